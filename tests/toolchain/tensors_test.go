package toolchain

import (
	"path/filepath"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestTensorsAreAsFastAsLoops(t *testing.T) {
	tooltest.Slow(t)
	sources, err := filepath.Glob("../../benchmarks/tensors/*.sy")
	if err != nil || len(sources) == 0 {
		t.Fatalf("no benchmarks: %v", err)
	}
	// A timer passes its line, and the size of that number would shift the code that follows.
	ours := func(t *testing.T, input string) string {
		return step(t, "x", tooltest.Sysy(t), input, "-Dstarttime()=_sysy_starttime(0)", "-Dstoptime()=_sysy_stoptime(0)")
	}
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			p, loops := newProgram(t, source), filepath.Join(filepath.Dir(source), "loops", filepath.Base(source))
			executables := []string{ours(t, source), ours(t, loops), ours(t, gccAssembly(t, loops))}
			for _, executable := range executables {
				p.run(t, "under qemu", tooltest.Qemu, executable)
			}
			for _, c := range core.All() {
				var spent [3]float64
				for i, executable := range executables {
					profile, _ := simulate(t, c, executable, inputOf(source), 1<<30)
					spent[i] = float64(profile.Timed.Cycles)
				}
				t.Logf("%s: %.0f cycles, %.4f of our loops and %.3f of gcc's", c.Name, spent[0], spent[0]/spent[1], spent[0]/spent[2])
				if spent[0] == 0 || spent[0] > spent[1] || spent[0] > 0.6*spent[2] {
					t.Fail()
				}
			}
		})
	}
}
