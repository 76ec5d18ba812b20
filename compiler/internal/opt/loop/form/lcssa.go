package form

import (
	"iter"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// LCSSA is the form in which a loop's values are used outside it only by the phis
// of its exits, so that copying the loop repairs all later uses. A pass that copies
// few loops calls Loop.Close on those instead.
var LCSSA = &pass.Pass{
	Name:         "lcssa",
	Doc:          "route each value that leaves a loop through a phi at the exit",
	NeedsLoop:    true,
	Requires:     Simplified,
	Preserves:    Simplified,
	PreservesCFG: true,
	OnFunc:       func(f *pass.Func) bool { return Each(f, 1, (*Loop).Close) },
}

// Close puts l in the form of LCSSA, and reports whether it was not.
func (l *Loop) Close() bool { return CloseValues(l.Loop, l.Values()) }

// CloseValues is Close for some of the values of l.
func CloseValues(l *analysis.Loop, values iter.Seq[*ir.Value]) bool {
	var exits []*ir.Block
	for v := range values {
		outer := outerUses(v, l)
		if len(outer) == 0 {
			continue
		}
		if exits == nil {
			exits = ExitBlocks(l)
		}
		variable := ir.NewVariable(v.Type)
		phis := make([]*ir.Value, len(exits))
		for i, exit := range exits {
			phis[i] = exit.PrependPhi(v.Type, slices.Repeat([]*ir.Value{v}, len(exit.Preds))...)
			variable.Define(exit, phis[i])
		}
		for _, use := range outer {
			if len(exits) == 1 {
				use.User.SetArg(use.Index, phis[0])
			} else {
				variable.Rewrite(use)
			}
		}
		// No use is reached from an exit that v does not dominate.
		for _, phi := range phis {
			if phi.NumUses() == 0 {
				phi.Remove()
			}
		}
	}
	return exits != nil
}

// outerUses returns the uses of v that lie beyond the edges that leave l.
func outerUses(v *ir.Value, l *analysis.Loop) []ir.Use {
	var outer []ir.Use
	for _, use := range v.Uses() {
		if !l.Contains(use.Block()) {
			outer = append(outer, use)
		}
	}
	return outer
}

// ExitBlocks returns the targets of the edges that leave l, each once.
func ExitBlocks(l *analysis.Loop) []*ir.Block {
	var blocks []*ir.Block
	for _, exit := range l.Exits() {
		if preds := exit.To.Preds; preds[slices.IndexFunc(preds, l.Contains)] == exit.From {
			blocks = append(blocks, exit.To)
		}
	}
	return blocks
}
