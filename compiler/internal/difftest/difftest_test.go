package difftest_test

import (
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/difftest"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/memory"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func programs(t *testing.T, first, count uint64) []difftest.Program {
	all := make([]difftest.Program, count)
	for i := range count {
		all[i] = difftest.Generate(t.Context(), first+i)
	}
	return all
}

func check(t *testing.T, checker *difftest.Checker, programs ...difftest.Program) []*difftest.Failure {
	t.Helper()
	failures, err := checker.Check(t.Context(), programs)
	if err != nil {
		t.Fatal(err)
	}
	return failures
}

// checkSeeds checks the programs of so many seeds, in all ways. flag is how the command selects them.
func checkSeeds(t *testing.T, count uint64, flag string, program func(seed uint64) difftest.Program) {
	tooltest.Need(t, "g++")
	tooltest.Need(t, "qemu-riscv64")
	checker := &difftest.Checker{Pipeline: opt.Pipeline, Scratch: t.TempDir()}
	for first := uint64(1); first <= count; {
		batch := make([]difftest.Program, min(50, count+1-first))
		for i := range batch {
			batch[i] = program(first + uint64(i))
		}
		for _, failure := range check(t, checker, batch...) {
			if failure != nil {
				t.Errorf("%v\nTo reduce it: go run ./compiler/internal/difftest/cmd -n 1 -seed %d %s", failure, first, flag)
			}
			first++
		}
	}
}

func TestGeneratedPrograms(t *testing.T) {
	count := uint64(50)
	if tooltest.IsFull() {
		count = 1000
	}
	checkSeeds(t, count, "", func(seed uint64) difftest.Program { return difftest.Generate(t.Context(), seed) })
}

func TestTensorProgramsAgreeWithTheirPlainForms(t *testing.T) {
	count := uint64(24)
	if tooltest.IsFull() {
		count = 2000
	}
	checkSeeds(t, count, "-tensors", generate.Tensors)
}

func TestGCCJudgesByThePlainForm(t *testing.T) {
	tooltest.Need(t, "g++")
	tooltest.Need(t, "qemu-riscv64")
	program := difftest.Program{Source: "tensor int t[1] = {3}; int main() { t = t * t; return t[0]; }", Plain: "int main() { return 6; }"}
	if failure := check(t, &difftest.Checker{Pipeline: opt.Pipeline, Scratch: t.TempDir()}, program)[0]; failure == nil || failure.Stage != difftest.GCC {
		t.Errorf("got %v", failure)
	}
}

func TestASeedFixesItsProgram(t *testing.T) {
	if first := generate.New(7); first != generate.New(7) || first == generate.New(8) {
		t.Error("programs do not follow their seeds")
	}
}

// sabotaged returns a pipeline with a pass that does damage to each signed division.
func sabotaged(damage func(*ir.Value)) pass.Step {
	harmless := &pass.Pass{Name: "harmless", OnFunc: func(*pass.Func) bool { return false }}
	faulty := &pass.Pass{Name: "faulty", OnFunc: func(f *pass.Func) bool {
		for v := range f.Values() {
			if v.Op == ir.OpSDiv {
				damage(v)
			}
		}
		return true
	}}
	return pass.Once("sabotaged", harmless, memory.Mem2Reg, faulty, harmless)
}

func TestFindsShrinksAndBlames(t *testing.T) {
	for name, damage := range map[string]func(*ir.Value){
		"wrong result": func(v *ir.Value) { v.Op = ir.OpUDiv },
		"invalid IR":   func(v *ir.Value) { v.Op = ir.OpFDiv },
		"panic":        func(*ir.Value) { panic("planted") },
	} {
		t.Run(name, func(t *testing.T) {
			checker := &difftest.Checker{Pipeline: sabotaged(damage)}
			for _, program := range programs(t, 1, 100) {
				failure := check(t, checker, program)[0]
				if failure == nil {
					continue
				}
				small, failure := checker.Reduce(t.Context(), program, failure)
				if failure.Stage != difftest.Optimizer || len(small.Source) > len(program.Source)/4 || !strings.Contains(small.Source, " / ") {
					t.Errorf("%v, reduced to:\n%s", failure, small.Source)
				}
				if culprit := checker.Bisect(t.Context(), small, failure); culprit == nil || culprit.Pass != "faulty" {
					t.Errorf("blamed %+v", culprit)
				}
				return
			}
			t.Error("no program shows the fault")
		})
	}
}

func TestRejectsInvalidPrograms(t *testing.T) {
	checker := &difftest.Checker{Pipeline: opt.Pipeline}
	failures := check(t, checker,
		difftest.Program{Source: "int a[2]; int main() { return a[getint()]; }", Input: "2"},
		difftest.Program{Source: "int main() { return undeclared; }"},
	)
	for i, failure := range failures {
		if failure == nil || failure.Stage != difftest.FrontEnd {
			t.Errorf("program %d: got %v", i, failure)
		}
	}
}
