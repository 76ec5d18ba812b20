package difftest

import (
	"context"
	"sort"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Culprit is the run of a pass after which a program first goes wrong.
type Culprit struct {
	Pass     string
	Function string // empty for a module pass
	// Before and After are the module without and with that run, as LLVM text.
	Before, After []byte
}

// Bisect finds the pass behind a failure of the optimizer, by letting only the
// first so many passes run. It returns nil for any other failure.
func (c *Checker) Bisect(ctx context.Context, program Program, failure *Failure) *Culprit {
	s, err := newSubject(ctx, program, maxSteps)
	if err != nil || failure.Stage != Optimizer || failure.IsHang() {
		return nil
	}
	build := failure.Build
	build.VerifyPasses = true
	var runs []Culprit
	try := func(limit int) (*ir.Module, error) {
		runs = runs[:0]
		m := s.module.Clone()
		return m, c.checkOptimizer(ctx, s, m, build, func(p *pass.Pass, function string) bool {
			if len(runs) == limit {
				return false
			}
			runs = append(runs, Culprit{Pass: p.Name, Function: function})
			return true
		})
	}
	if _, err := try(-1); err == nil {
		return nil
	}
	harmless := sort.Search(len(runs), func(limit int) bool {
		_, err := try(limit + 1)
		return err != nil
	})
	before, _ := try(harmless)
	after, _ := try(harmless + 1)
	culprit := runs[len(runs)-1]
	culprit.Before = llvm.PrintWith(before, llvm.Options{Bare: true})
	if !failure.isCrash() { // a crash may leave what cannot be printed
		culprit.After = llvm.PrintWith(after, llvm.Options{Bare: true})
	}
	return &culprit
}
