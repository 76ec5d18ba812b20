package toolchain

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/sim"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// BenchmarkSimulatorAgainstTheJudge runs one executable of each public benchmark on the outside judge's
// models and on ours. It prints our cycles and our processor time as multiples of the judge's.
func BenchmarkSimulatorAgainstTheJudge(b *testing.B) {
	const leastCycles, leastInstructions = 1e6, 100e6
	plugin := step(b, "plugin.so", "gcc", "-O2", "-shared", "-fPIC", besideCorpus(b, "judge/cycles/plugin.c"))
	runtime := step(b, "sylib.o", tooltest.GNU+"gcc", "-O2", "-DCOUNT_OWN", "-c", besideCorpus(b, "judge/sylib.c"))
	sources, _ := filepath.Glob(besideCorpus(b, "corpus/performance/*.sy"))
	ratios, slowdowns := map[string][]float64{}, map[string][]float64{}
	for _, source := range sources {
		executable := step(b, "x", tooltest.GNU+"gcc", "-static", step(b, "x.s", tooltest.Sysy(b), "-w", "-S", source), runtime)
		report := filepath.Join(b.TempDir(), "report")
		_, judgeTime := newProgram(b, source).run(b, "under the judge", tooltest.Qemu, "-s", "1024M", "-plugin", plugin+",out="+report, executable)
		judged := map[string]float64{}
		for line := range strings.Lines(tooltest.Read(b, report)) {
			var name string
			var figure float64
			if _, err := fmt.Sscan(line, &name, &figure); err != nil {
				b.Fatal(err)
			}
			judged[name] = figure
		}
		row := fmt.Sprintf("%-32s", filepath.Base(source))
		for _, c := range core.All() {
			start := processorTime(b)
			profile, _ := simulate(b, c, executable, inputOf(source), sim.DefaultBudget)
			slowdown, own := float64(processorTime(b)-start)/float64(judgeTime), withoutInputAndOutput(profile)
			if ratio := float64(own.Cycles) / judged[c.Name]; judged[c.Name] > leastCycles {
				ratios[c.Name] = append(ratios[c.Name], ratio)
				row += fmt.Sprintf("  %s: cycles %.3f (%.0f%% dividing)", c.Name, ratio, 100*float64(own.Causes[cycles.Divide])/float64(own.Cycles))
			}
			if profile.Whole.Instructions > leastInstructions {
				slowdowns[c.Name] = append(slowdowns[c.Name], slowdown)
				row += fmt.Sprintf(" time %.2f", slowdown)
			}
		}
		fmt.Println(row)
	}
	for _, c := range core.All() {
		b.ReportMetric(medianError(ratios[c.Name]), c.Name+"-median-error")
		b.ReportMetric(slices.Max(slowdowns[c.Name]), c.Name+"-worst-slowdown")
	}
}

// withoutInputAndOutput is what the judge counts. Our code calls the runtime for nothing else.
func withoutInputAndOutput(profile *cycles.Profile) (own cycles.Cost) {
	for _, f := range profile.Functions {
		if !f.Runtime {
			own.Add(f.Whole)
		}
	}
	return own
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
