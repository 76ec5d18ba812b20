package toolchain

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/profile"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// A program is a case of the public corpus.
type program struct {
	source, stdin, expected string
}

func forEachProgram(t *testing.T, folders []string, test func(*testing.T, program)) {
	tooltest.Slow(t)
	for _, folder := range folders {
		sources, err := filepath.Glob(filepath.Join(tooltest.Corpus(t), folder, "*.sy"))
		if err != nil || len(sources) == 0 {
			t.Fatalf("no cases in %s: %v", folder, err)
		}
		for _, source := range sources {
			stem := strings.TrimSuffix(source, ".sy")
			t.Run(folder+"/"+filepath.Base(stem), func(t *testing.T) {
				t.Parallel()
				stdin, _ := os.ReadFile(stem + ".in") // most cases have none
				test(t, program{source, string(stdin), tooltest.Read(t, stem+".out")})
			})
		}
	}
}

// run checks what the command prints and returns, whatever the spacing, and gives its standard error.
func (p program) run(t *testing.T, what, command string, args ...string) string {
	t.Helper()
	result := tooltest.Try(t, p.stdin, command, args...)
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if got := fmt.Sprintln(result.Stdout, result.ExitCode); squeeze(got) != squeeze(p.expected) {
		t.Errorf("%s: got %.200q, want %.200q", what, got, p.expected)
	}
	return result.Stderr
}

// step runs a tool, and returns the path of its output, which is called name.
func step(t *testing.T, name, tool string, args ...string) string {
	t.Helper()
	return tooltest.Temp(t, name, tooltest.Build(t, tool, args...))
}

const asSysY = "-march=rv64gc -x c++ -w -fwrapv -ffp-contract=off -fno-exceptions -fno-pie -mcmodel=medany -fno-operator-names -include ../../toolchains/host/sylib.h "

func gccAssembly(t *testing.T, source string) string {
	return step(t, "gcc.s", tooltest.GNU+"g++", append(strings.Fields(asSysY+"-fsingle-precision-constant -fpermissive -O2 -S"), source)...)
}

func clangAssembly(t *testing.T, source string) string {
	const flags = "--target=riscv64-linux-gnu -cl-single-precision-constant -Wno-narrowing -O3 -Xclang -disable-llvm-passes -emit-llvm -c"
	path := step(t, "x.bc", "clang-19", append(strings.Fields(asSysY+flags), source)...)
	path = step(t, "x.bc", "opt-19", "-passes=internalize,default<O3>", "-internalize-public-api-list=main", path)
	return step(t, "clang.s", "llc-19", "-O3", path)
}

func TestOtherCompilersAssembly(t *testing.T) {
	sysy := tooltest.Sysy(t)
	forEachProgram(t, []string{"functional", "hidden_functional", "performance"}, func(t *testing.T, p program) {
		for _, assembly := range []string{gccAssembly(t, p.source), clangAssembly(t, p.source)} {
			p.run(t, filepath.Base(assembly), tooltest.Qemu, step(t, "x", sysy, assembly))
		}
	})
}

func TestOurObjectsUnderOtherLinkers(t *testing.T) {
	sysy := tooltest.Sysy(t)
	onLibc := step(t, "sylib.o", tooltest.GNU+"gcc", "-c", "../../toolchains/host/sylib.c")
	forEachProgram(t, []string{"functional", "hidden_functional"}, func(t *testing.T, p program) {
		object := step(t, "x.o", sysy, "-w", "-c", p.source)
		tooltest.Quiet(t, tooltest.GNU+"readelf", "-a", object)
		p.run(t, "GNU ld", tooltest.Qemu, "-s", "1024M", step(t, "x", tooltest.GNU+"gcc", "-static", object, onLibc))
		p.run(t, "lld", tooltest.Qemu, step(t, "x", "ld.lld-19", object, "../../compiler/internal/runtime/built/runtime.elf"))
	})
}

func TestCostMatchesTheEmulator(t *testing.T) {
	sysy := tooltest.Sysy(t)
	plugin := step(t, "plugin.so", "gcc", "-O2", "-shared", "-fPIC", "../../compiler/internal/count/testdata/plugin.c")
	forEachProgram(t, []string{"performance"}, func(t *testing.T, p program) {
		for _, input := range []string{p.source, gccAssembly(t, p.source)} {
			var want profile.Cost
			_, figures, _ := strings.Cut(p.run(t, input, tooltest.Qemu, "-plugin", plugin, step(t, "x", sysy, "-w", input)), "measured ")
			if _, err := fmt.Sscan(figures, &want.Instructions, &want.Cost); err != nil {
				t.Fatal(err)
			}
			got := p.count(t, sysy, input)
			t.Logf("%s: counted %d, measured %d", filepath.Base(input), got.Cost, want.Cost)
			if math.Abs(float64(got.Cost)/float64(want.Cost)-1) > 0.005 {
				t.Errorf("%s: counted %+v, but the emulator saw %+v", input, got, want)
			}
		}
	})
}

func (p program) count(t *testing.T, sysy, input string) profile.Cost {
	mapPath, countersPath := filepath.Join(t.TempDir(), "map.json"), filepath.Join(t.TempDir(), "counts")
	p.run(t, input+" with counters", tooltest.Qemu, "-E", profile.CountersVariable+"="+countersPath, step(t, "x", sysy, "-w", input, "-count="+mapPath))
	blocks, err := profile.ReadMap([]byte(tooltest.Read(t, mapPath)))
	if err != nil {
		t.Fatal(err)
	}
	counters, err := profile.ReadCounters([]byte(tooltest.Read(t, countersPath)))
	if err != nil {
		t.Fatal(err)
	}
	report, err := profile.Measure(blocks, counters, profile.DefaultWeights())
	if err != nil {
		t.Fatal(err)
	}
	return report.Whole
}
