package analysis

import (
	"fmt"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Verify is Module.Verify, plus the check that every definition dominates its
// reachable uses. A fault in a function is an *ir.VerifyError.
func Verify(m *ir.Module) error {
	if err := m.Verify(); err != nil {
		return err
	}
	for _, f := range m.Funcs {
		if err := verifyDominance(f); err != nil {
			return err
		}
	}
	return nil
}

// VerifyFunc is Verify for one function, without its module's symbols.
func VerifyFunc(f *ir.Func) error {
	if err := f.Verify(); err != nil {
		return err
	}
	return verifyDominance(f)
}

func verifyDominance(f *ir.Func) error {
	if !f.HasBody() {
		return nil
	}
	dom := NewCache(f, nil).Dominators()
	passed := make([]bool, f.NumValues())
	for _, b := range dom.Preorder() {
		for v := range b.Values() {
			for i, arg := range v.Args {
				at := ir.Use{User: v, Index: i}.Block()
				late := v.Op != ir.OpPhi && arg.Block == b && !passed[arg.ID]
				if late || dom.Reachable(at) && !dom.AvailableAtEnd(arg, at) {
					return &ir.VerifyError{Func: f, Value: v, Cause: fmt.Errorf("operand %d does not dominate this use", i)}
				}
			}
			passed[v.ID] = true
		}
	}
	return nil
}
