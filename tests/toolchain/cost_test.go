package toolchain

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/report/profile"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestCostMatchesTheEmulator(t *testing.T) {
	const mostErrorPercent, mostSlowdown = 0.5, 3
	var lock sync.Mutex
	var errorPercents, slowdowns []float64
	t.Cleanup(func() {
		if len(slowdowns) > 0 {
			slices.Sort(slowdowns)
			t.Logf("%d executables: the worst error is %.4f%%; counters take %.2f times as long at the median, and %.2f at worst",
				len(slowdowns), slices.Max(errorPercents), slowdowns[len(slowdowns)/2], slices.Max(slowdowns))
		}
	})
	plugin := step(t, "plugin.so", "gcc", "-O2", "-shared", "-fPIC", "../../compiler/internal/riscv/count/testdata/plugin.c")
	forEachProgram(t, []string{"performance"}, func(t *testing.T, p program) {
		for _, input := range []string{p.source, gccAssembly(t, p.source)} {
			plain, counted := step(t, "x", tooltest.Sysy(t), "-w", input), p.withCounters(t, input)
			want := p.measure(t, plugin, plain)
			counters, slowdown := counted.race(t, plain)
			got := counted.wholeCost(t, counters)
			errorPercent := max(percentApart(got.Cost, want.Cost), percentApart(got.Instructions, want.Instructions))
			t.Logf("%s: counted %+v, measured %+v, in %.2f times the time", filepath.Base(input), got, want, slowdown)
			if errorPercent > mostErrorPercent || slowdown > mostSlowdown {
				t.Errorf("the limits are %v%% and %v times", mostErrorPercent, mostSlowdown)
			}
			lock.Lock()
			errorPercents, slowdowns = append(errorPercents, errorPercent), append(slowdowns, slowdown)
			lock.Unlock()
		}
	})
}

func percentApart(got, want uint64) float64 { return 100 * math.Abs(float64(got)/float64(want)-1) }

// measure returns what the plugin sees an ordinary executable do.
func (p program) measure(t *testing.T, plugin, executable string) (cost profile.Cost) {
	stderr, _ := p.run(t, "under the plugin", tooltest.Qemu, "-plugin", plugin, executable)
	_, figures, _ := strings.Cut(stderr, "measured ")
	if _, err := fmt.Sscan(figures, &cost.Instructions, &cost.Cost); err != nil {
		t.Fatalf("%v in %q", err, stderr)
	}
	return cost
}

// race runs the program in turn with its plain twin, twice or until the times are long enough to
// compare. It returns the counters, which must be the same each time, and the ratio of the times.
func (c countedProgram) race(t *testing.T, plain string) (first []byte, slowdown float64) {
	var with, without time.Duration
	for round := 0; round < 2 || without < 300*time.Millisecond; round++ {
		_, plainTime := c.run(t, "without counters", tooltest.Qemu, plain)
		counters, countedTime := c.count(t)
		with, without = with+countedTime, without+plainTime
		if first == nil {
			first = counters
		} else if !bytes.Equal(counters, first) {
			t.Fatal("two runs wrote different counters")
		}
	}
	return first, float64(with) / float64(without)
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
