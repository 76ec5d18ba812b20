package toolchain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// Under qemu the process's first stack lies below the guard, so a frame that passed over it would go unnoticed.
func TestALargeFrameFaultsInTheGuard(t *testing.T) {
	const text = `int f(int d) {
		int t[%d];
		t[0] = d; t[1] = 0;
		if (d > 0) t[1] = f(d - 1);
		return t[getch() %% 2] + t[1];
	}
	int main() { f(getint()); return 7; }`
	for _, elements := range []int{200_000, 1_000_000, 30_000_000} {
		for _, level := range []string{"-O0", "-O1"} {
			source := tooltest.Temp(t, "deep.sy", fmt.Appendf(nil, text, elements))
			executable := tooltest.Build(t, tooltest.Sysy(t), "-w", level, source)
			fitting := (1<<30 - 1<<17) / (4*elements + 64)
			for depth, want := range map[int]int{fitting - 1: 7, fitting + 1: -1} {
				if got := tooltest.Emulate(t, executable, fmt.Sprint(depth)); got.ExitCode != want {
					t.Errorf("%d elements, %s, depth %d: got %+v, want the exit code %d", elements, level, depth, got, want)
				}
			}
		}
	}
}

func TestAnOrdinaryFrameIsNotProbed(t *testing.T) {
	for elements, want := range map[int]bool{100_000: false, 200_000: true} {
		source := tooltest.Temp(t, "f.sy", fmt.Appendf(nil, "int main() { int t[%d]; return getarray(t); }", elements))
		if got := strings.Contains(string(tooltest.Build(t, tooltest.Sysy(t), "-S", source)), ".probe:"); got != want {
			t.Errorf("%d elements: probed is %t", elements, got)
		}
	}
}
