package toolchain

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/harness/machine"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

var crossCompilers = map[machine.Machine][]string{
	machine.RISCV64: {"riscv64-linux-gnu-g++ -fpermissive", "clang-19 --target=riscv64-linux-gnu"},
	machine.RISCV32: {"riscv64-linux-gnu-g++ -fpermissive -march=rv32im -mabi=ilp32", "clang-19 --target=riscv32-unknown-elf -march=rv32im"},
	machine.AArch64: {"aarch64-linux-gnu-g++ -fpermissive", "clang-19 --target=aarch64-linux-gnu"},
	machine.ARMv7:   {"arm-linux-gnueabihf-g++ -fpermissive", "clang-19 --target=arm-linux-gnueabihf"},
}

// checkMachines compiles a source in every way, and asks each product which machine it is for.
func checkMachines(t *testing.T, source string) {
	const flags = " -xc++ -w -Wno-narrowing -fno-exceptions -fno-operator-names -include ../../toolchains/host/sylib.h -S -o - "
	for want, commands := range crossCompilers {
		for _, command := range commands {
			for _, level := range []string{"-O0", "-O2"} {
				words := strings.Fields(command + flags + level)
				assembly := tooltest.Run(t, words[0], append(words[1:], source)...)
				if got := machine.Of([]byte(assembly)); got != want {
					t.Errorf("%s %s: the machine is %q", command, level, got)
				}
				// Teams' compilers seldom state the instruction set.
				if mismatch := want.Mismatch([]byte(strings.ReplaceAll(assembly, ".attribute", "#")), noSample); mismatch != "" {
					t.Errorf("%s %s: %s", command, level, mismatch)
				}
			}
		}
	}
}

func TestMachineOfOtherCompilersOutput(t *testing.T) {
	checkMachines(t, "../../benchmarks/sudoku.sy")
}

// The benchmarks are left out: clang takes many minutes on one of them.
func TestMachineOfTheCorpus(t *testing.T) {
	forEachProgram(t, []string{"functional", "hidden_functional"}, func(t *testing.T, p program) { checkMachines(t, p.source) })
}

func TestWhatTeamsEmitIsForTheRightMachine(t *testing.T) {
	paths, _ := filepath.Glob("testdata/emitted/*")
	if len(paths) == 0 {
		t.Fatal("no files in testdata/emitted")
	}
	for _, path := range paths {
		if mismatch := machine.RISCV64.Mismatch([]byte(tooltest.Read(t, path)), noSample); mismatch != "" {
			t.Errorf("%s: %s", path, mismatch)
		}
	}
}

func noSample() []byte { return nil }
