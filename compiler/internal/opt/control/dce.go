package control

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// DCE removes the instructions that no effect depends on, cycles of them included.
var DCE = &pass.Pass{
	Name:         "dce",
	Doc:          "remove instructions that no effect depends on",
	PreservesCFG: true,
	OnFunc:       removeDeadCode,
}

func removeDeadCode(f *pass.Func) (changed bool) {
	live, work := make([]bool, f.NumValues()), make([]*ir.Value, 0, 32)
	mark := func(v *ir.Value) {
		if v.Block != nil && !live[v.ID] {
			live[v.ID], work = true, append(work, v)
		}
	}
	for v := range f.Values() {
		if f.Facts.Program.HasEffect(v) {
			mark(v)
		}
		for len(work) > 0 {
			user := work[len(work)-1]
			work = work[:len(work)-1]
			for _, arg := range user.Args {
				mark(arg)
			}
		}
	}
	for v := range f.Values() {
		if !live[v.ID] {
			v.Remove()
			changed = true
		}
	}
	return changed
}
