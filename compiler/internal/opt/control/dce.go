package control

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// DCE removes the instructions that no effect depends on, cycles of them included.
var DCE = &pass.Pass{
	Name:         "dce",
	Doc:          "remove instructions that no effect depends on",
	PreservesCFG: true,
	OnFunc:       removeDeadCode,
}

// liveValues is indexed by value id.
type liveValues []bool

func removeDeadCode(f *pass.Func) bool {
	spare := analysis.Spare[liveValues](f.Facts)
	*spare = scratch.Zeroed(*spare, f.NumValues())
	live, work, unmarked := *spare, make([]*ir.Value, 0, 128), 0
	mark := func(v *ir.Value) {
		if v.Block != nil && !live[v.ID] {
			live[v.ID], work = true, append(work, v)
			unmarked--
		}
	}
	for v := range f.Values() {
		if unmarked++; f.Facts.Program.HasEffect(v) {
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
	if unmarked == 0 {
		return false
	}
	for v := range f.Values() {
		if !live[v.ID] {
			v.Remove()
		}
	}
	return true
}
