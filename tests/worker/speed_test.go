package worker

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
	"github.com/rules-sysy/rules_sysy/internal/workertest"
)

func startWorker(t testing.TB, flags ...string) *workertest.Client {
	return workertest.Start(t, exec.Command(tooltest.Sysy(t), append(flags, "--persistent_worker")...))
}

// race links sources both ways, in turn so that noise hits both alike, and adds up the times.
type race struct {
	t             testing.TB
	folder        string
	worker        *workertest.Client
	oneShot, warm time.Duration
	jobs          int
}

func newRace(t testing.TB) *race { return &race{t: t, folder: t.TempDir(), worker: startWorker(t)} }

func (r *race) build(source string) {
	cold, warm := filepath.Join(r.folder, "cold"), filepath.Join(r.folder, "warm")
	start := time.Now()
	tooltest.Run(r.t, tooltest.Sysy(r.t), source, "-o", cold)
	middle := time.Now()
	response := r.worker.Do(workertest.Request{Arguments: []string{source, "-o", warm}})
	r.oneShot, r.warm, r.jobs = r.oneShot+middle.Sub(start), r.warm+time.Since(middle), r.jobs+1
	if response.ExitCode != 0 || tooltest.Read(r.t, cold) != tooltest.Read(r.t, warm) {
		r.t.Fatalf("the worker's %s differs from the one-shot one: %+v", source, response)
	}
}

func (r *race) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(r.oneShot.Seconds()*1000/float64(r.jobs), "one-shot-ms/job")
	b.ReportMetric(r.warm.Seconds()*1000/float64(r.jobs), "worker-ms/job")
	b.ReportMetric(float64(r.oneShot)/float64(r.warm), "speedup")
}

// The worker starts cold, so its time includes filling the caches.
func BenchmarkSharedHeaders(b *testing.B) {
	for b.Loop() {
		r := newRace(b)
		for name, text := range headers() {
			tooltest.Write(b, r.folder, name, text)
		}
		for i := range 200 {
			r.build(tooltest.Write(b, r.folder, fmt.Sprintf("program%d.sy", i), headerUser(i)))
		}
		r.report(b)
	}
}

func BenchmarkEditOneFunction(b *testing.B) {
	for b.Loop() {
		r, revisions := newRace(b), map[int]int{}
		r.build(tooltest.Write(b, r.folder, "large.sy", largeProgram(revisions)))
		r.oneShot, r.warm, r.jobs = 0, 0, 0
		for edit := range 10 {
			revisions[edit*23%routineCount]++
			r.build(tooltest.Write(b, r.folder, "large.sy", largeProgram(revisions)))
		}
		r.report(b)
	}
}

func BenchmarkOfficialCasesSeenOnce(b *testing.B) {
	sources, _ := filepath.Glob(filepath.Join(tooltest.Corpus(b), "*functional", "*.sy"))
	if len(sources) != 140 {
		b.Fatalf("found %d official cases, want 140", len(sources))
	}
	for b.Loop() {
		r := newRace(b)
		for _, source := range sources {
			r.build(source)
		}
		r.report(b)
	}
}

func BenchmarkEmptyProgram(b *testing.B) {
	folder, sysy := b.TempDir(), tooltest.Sysy(b)
	source, output := tooltest.Write(b, folder, "empty.c", "int main() { return 0; }\n"), filepath.Join(folder, "empty")
	var ours, gcc time.Duration
	for b.Loop() {
		start := time.Now()
		tooltest.Run(b, sysy, source, "-o", output)
		middle := time.Now()
		tooltest.Run(b, "riscv64-linux-gnu-gcc", "-static", source, "-o", output)
		ours, gcc = ours+middle.Sub(start), gcc+time.Since(middle)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.Seconds()*1000/float64(b.N), "sysy-ms")
	b.ReportMetric(gcc.Seconds()*1000/float64(b.N), "gcc-ms")
	b.ReportMetric(float64(ours)/float64(gcc), "ratio")
}
