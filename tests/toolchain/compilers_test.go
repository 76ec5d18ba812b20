package toolchain

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const asSysY = "-march=rv64gc -x c++ -w -fwrapv -ffp-contract=off -fno-exceptions -fno-pie -mcmodel=medany -fno-operator-names -include ../../toolchains/host/sylib.h "

func gccAssembly(t testing.TB, source string) string {
	return step(t, "gcc.s", tooltest.GNU+"g++", append(strings.Fields(asSysY+"-fsingle-precision-constant -fpermissive -O2 -S"), source)...)
}

func clangAssembly(t testing.TB, source string) string {
	const flags = "--target=riscv64-linux-gnu -cl-single-precision-constant -Wno-narrowing -O3 -Xclang -disable-llvm-passes -emit-llvm -c"
	path := step(t, "x.bc", "clang-19", append(strings.Fields(asSysY+flags), source)...)
	path = step(t, "x.bc", "opt-19", "-passes=internalize,default<O3>", "-internalize-public-api-list=main", path)
	return step(t, "clang.s", "llc-19", "-O3", path)
}

// What teams get from a bare clang -S is position-independent, and has directives that only LLVM knows.
func TestPlainClangAssembly(t *testing.T) {
	p := newProgram(t, "../../benchmarks/sudoku.sy")
	assembly := step(t, "clang.s", "clang-19", "--target=riscv64-linux-gnu", "-xc++", "-O2", "-S", "-include", "../../toolchains/host/sylib.h", p.source)
	p.run(t, "clang", tooltest.Qemu, step(t, "x", tooltest.Sysy(t), assembly))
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
		p.run(t, "lld", tooltest.Qemu, step(t, "x", "ld.lld-19", object, "../../compiler/internal/riscv/runtime/built/runtime.elf"))
	})
}
