package toolchain

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestCostMatchesTheEmulator(t *testing.T) {
	// Writing the counters out takes a fixed number of instructions, which would swamp a short run.
	const mostErrorPercent, mostOverhead, exitInstructions = 0.5, 4, 100_000
	plugin := step(t, "plugin.so", "gcc", "-O2", "-shared", "-fPIC", "../../compiler/internal/riscv/count/testdata/plugin.c")
	forEachProgram(t, []string{"performance"}, func(t *testing.T, p program) {
		for _, input := range []string{p.source, gccAssembly(t, p.source)} {
			plain, counted := step(t, "x", tooltest.Sysy(t), "-w", input), p.withCounters(t, input)
			want := p.measure(t, plugin, plain)
			first, _ := counted.count(t)
			second := filepath.Join(t.TempDir(), "counts")
			instrumented := p.measure(t, plugin, "-E", counters.Variable+"="+second, counted.executable)
			if string(first) != tooltest.Read(t, second) {
				t.Error("two runs wrote different counters")
			}
			got := counted.wholeCost(t, first)
			errorPercent := max(percentApart(got.Cost, want.Cost), percentApart(got.Instructions, want.Instructions))
			overhead := float64(instrumented.Instructions) / float64(want.Instructions+exitInstructions)
			t.Logf("%s: counted %+v, measured %+v, in %.2f times the instructions", filepath.Base(input), got, want, overhead)
			if errorPercent > mostErrorPercent || overhead > mostOverhead {
				t.Errorf("the limits are %v%% and %v times", mostErrorPercent, mostOverhead)
			}
		}
	})
}

func percentApart(got, want uint64) float64 { return 100 * math.Abs(float64(got)/float64(want)-1) }

// measure returns what the plugin sees an executable do. args are the rest of qemu's command line.
func (p program) measure(t *testing.T, plugin string, args ...string) (cost profile.Cost) {
	stderr, _ := p.run(t, "under the plugin", tooltest.Qemu, append([]string{"-plugin", plugin}, args...)...)
	_, figures, _ := strings.Cut(stderr, "measured ")
	if _, err := fmt.Sscan(figures, &cost.Instructions, &cost.Cost); err != nil {
		t.Fatalf("%v in %q", err, stderr)
	}
	return cost
}

// BenchmarkCounters reports the processor time of a counted run, as a multiple of a plain run's.
func BenchmarkCounters(b *testing.B) {
	for _, source := range benchmarks(b) {
		b.Run(strings.TrimSuffix(filepath.Base(source), ".sy"), func(b *testing.B) {
			p := newProgram(b, source)
			plain, counted := step(b, "x", tooltest.Sysy(b), source), p.withCounters(b, source)
			var with, without time.Duration
			for b.Loop() {
				_, plainTime := p.run(b, "without counters", tooltest.Qemu, plain)
				_, countedTime := counted.count(b)
				with, without = with+countedTime, without+plainTime
			}
			b.ReportMetric(float64(with)/float64(without), "slowdown")
		})
	}
}

// A profile is taken under -g, and must describe the code that runs without it.
func TestDebugInformationChangesNoCode(t *testing.T) {
	debugging := regexp.MustCompile(`(?m)^\t\.(file|loc|cfi_\w+)\b.*\n`)
	for _, source := range benchmarks(t) {
		plain, debugged := tooltest.Build(t, tooltest.Sysy(t), "-S", source), tooltest.Build(t, tooltest.Sysy(t), "-S", "-g", source)
		if bytes.Equal(debugged, plain) || !bytes.Equal(debugging.ReplaceAll(debugged, nil), plain) {
			t.Errorf("%s: -g must add its directives, and change nothing else", source)
		}
	}
}
