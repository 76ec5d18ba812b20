//go:build end_to_end

package bazel

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const casesPerBatch = 100

// smallProgram takes a number that makes it differ from all the others, and reads a limit.
const smallProgram = `int step(int x) { return (x * 31 + %d) %% 10007; }
int main() {
  int a[16], n = getint(), i = 0, x = 1;
  while (i < n) { x = step(x); a[i] = x; i = i + 1; }
  while (i > 0) { i = i - 1; x = x + a[i]; }
  putint(x);
  return 0;
}
`

// oneCase is what a user's script does for each source. The first argument is the compiler, and the second qemu.
const oneCase = `case=${2%.sy}; out=../script/${case##*/}
"$0" "$2" -o "$out" && { "$1" "$out" <"$case.in" 2>/dev/null; printf '\n%d\n' $?; } | cmp -s - "$case.out"`

// writeCase writes a small case, a thousand to a folder. The seed decides its program.
func (w *workspace) writeCase(number, seed int) {
	limit, x, sum := 8+number%8, 1, 0
	for range limit {
		x = (x*31 + seed) % 10007
		sum += x
	}
	stem := fmt.Sprintf("cases/%d/%d", number/1000, number)
	w.write(stem+".sy", fmt.Sprintf(smallProgram, seed))
	w.write(stem+".in", fmt.Sprintln(limit))
	w.write(stem+".out", fmt.Sprintf("%d\n0\n", x+sum))
}

// writeCorpus replaces the cases. Their seeds start at firstSeed.
func (w *workspace) writeCorpus(count, batches, firstSeed int) {
	w.run("rm", "-rf", "cases")
	for number := range count {
		w.writeCase(number, firstSeed+number)
	}
	w.write("cases/BUILD.bazel", fmt.Sprintf(`load("@rules_sysy//rules:defs.bzl", "sysy_corpus")
sysy_corpus(name = "cases", srcs = glob(["**/*.sy"]), batches = %d)
`, batches))
}

// childTime returns the processor time of this process's ended children.
func childTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage) // It cannot fail with these arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// treeTime returns the processor time of a process and all beneath it, ended or not.
func treeTime(b *testing.B, root int) time.Duration {
	processes, err := procfs.AllProcs()
	if err != nil {
		b.Fatal(err)
	}
	var found []procfs.ProcStat
	children := map[int][]procfs.ProcStat{}
	for _, process := range processes {
		if stat, err := process.Stat(); err == nil && stat.PID == root {
			found = append(found, stat)
		} else if err == nil {
			children[stat.PPID] = append(children[stat.PPID], stat)
		}
	}
	ticks := 0
	for i := 0; i < len(found); i++ {
		ticks += int(found[i].UTime+found[i].STime) + found[i].CUTime + found[i].CSTime
		found = append(found, children[found[i].PID]...)
	}
	return time.Duration(ticks) * 10 * time.Millisecond
}

// A meter counts what `bazel test` costs in a workspace whose server is running.
type meter struct {
	*workspace
	b          *testing.B
	server     int
	outputBase string
}

// newMeter starts a server in a workspace from `sysy init`, has it test another corpus, and empties its caches.
func newMeter(b *testing.B, warmUpCases, warmUpBatches int, keepsOptions bool) meter {
	m := meter{workspace: newWorkspace(b), b: b}
	m.run(sysy, "init", "--rules="+prebuilt+".tar.gz")
	if !keepsOptions {
		m.write(".bazelrc", "")
	}
	m.writeCorpus(warmUpCases, warmUpBatches, 1<<24)
	m.bazel("test", "//cases")
	m.bazel("clean") // This also ends the workers.
	m.server, _ = strconv.Atoi(m.info("server_pid"))
	m.outputBase = m.info("output_base")
	return m
}

func (m meter) info(key string) string {
	lines := strings.Split(strings.TrimSpace(m.bazel("info", key)), "\n")
	return lines[len(lines)-1]
}

// test returns the processor time of the client, the server, the workers and all their children.
func (m meter) test(executed int) float64 {
	before := childTime() + treeTime(m.b, m.server)
	output := m.bazel("test", "//cases", "--test_summary=terse")
	spent := childTime() + treeTime(m.b, m.server) - before
	m.expect(output, fmt.Sprintf(`Executed %d out of \d+ tests: \d+ tests pass\.`, executed))
	return spent.Seconds()
}

func (m meter) diskKB() float64 {
	size, _ := strconv.ParseFloat(strings.Fields(m.run("du", "-sk", m.outputBase))[0], 64)
	return size
}

// script returns the processor time of xargs, with the same compiler and qemu. It fails if a case does.
func (m meter) script() float64 {
	qemu, err := filepath.EvalSymlinks(filepath.Join(m.outputBase, "external/rules_sysy++sysy+sysy_qemu/qemu-riscv64"))
	if err != nil {
		m.b.Fatal(err)
	}
	products := filepath.Join(m.folder, "script")
	defer os.RemoveAll(products)
	tooltest.Write(m.b, products, "one.sh", oneCase)
	command := exec.Command("sh", "-c", `find . -name '*.sy' | xargs -P2 -n1 sh -c "$(cat ../script/one.sh)" "$0" "$1"`, sysy, qemu)
	command.Dir = filepath.Join(m.folder, "cases")
	before := childTime()
	if output, err := command.CombinedOutput(); err != nil {
		m.b.Fatalf("the script failed: %v\n%s", err, output)
	}
	return (childTime() - before).Seconds()
}

// measureUnbatched sums several short runs, since one varies by a tenth. Each has a new server, which is the slowest.
func measureUnbatched(b *testing.B, keepsOptions bool) {
	const count, rounds = 300, 3
	var first, script float64
	for range rounds {
		m := newMeter(b, 2, 0, keepsOptions)
		m.writeCorpus(count, 0, 0)
		first += m.test(count)
		script += m.script()
		m.bazel("shutdown")
	}
	b.ReportMetric(script/rounds, "script-s")
	b.ReportMetric(first/script, "first/script")
}

// BenchmarkScale sets the processor time of Bazel against that of a script. Run it with -benchtime 1x.
func BenchmarkScale(b *testing.B) {
	b.Run("300 unbatched", func(b *testing.B) { measureUnbatched(b, true) })
	b.Run("300 unbatched with no bazelrc", func(b *testing.B) { measureUnbatched(b, false) })
	b.Run("10000", func(b *testing.B) {
		const count = 10000
		m := newMeter(b, 300, 3, true)
		m.writeCorpus(count, count/casesPerBatch, 0)
		empty := m.diskKB()
		first := m.test(count / casesPerBatch)
		b.ReportMetric((m.diskKB()-empty)/count, "KB/case")
		m.writeCase(1234, 2*count)
		edit := m.test(1)
		m.writeCase(count, count)
		add := m.test(1)
		script := m.script()
		b.ReportMetric(script, "script-s")
		b.ReportMetric(first, "first-s")
		b.ReportMetric(first/script, "first/script")
		b.ReportMetric(edit/script, "edit/script")
		b.ReportMetric(add/script, "add/script")
	})
	b.Run("100000", func(b *testing.B) {
		tooltest.Slow(b)
		const count = 100000
		m := newMeter(b, 300, 3, true)
		m.writeCorpus(count, count/casesPerBatch, 0)
		b.ReportMetric(m.test(count/casesPerBatch), "first-s")
		heap, _ := strconv.ParseFloat(strings.TrimSuffix(m.info("used-heap-size-after-gc"), "MB"), 64)
		b.ReportMetric(heap, "heap-MB")
	})
}
