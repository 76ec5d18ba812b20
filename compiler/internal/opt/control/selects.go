package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// ExpandSelects runs SelectsToBranches while other passes can still clean up after it.
var ExpandSelects = &pass.Pass{
	Name:   "expand-selects",
	Doc:    "turn selects into branches that compute only the chosen value",
	OnFunc: func(f *pass.Func) bool { return SelectsToBranches(f.Func) },
}

const (
	selectWindow = 24  // instructions before a select in which others may share its branch
	maxSinkUses  = 4   // of an instruction that sinks
	maxSunk      = 128 // instructions for one value, so that a chain of selects takes linear time
)

// SelectsToBranches turns every select into a branch, and moves into each side what only that side needs.
// The back end calls it too, for the selects that it makes itself and for code that is not optimized.
func SelectsToBranches(f *ir.Func) (changed bool) {
	// New blocks are appended, so the selects that move into them come up in turn.
	for i := 0; i < len(f.Blocks); i++ {
		b := f.Blocks[i]
		// From the bottom, so that splitting moves each instruction once.
		for v := b.Last(); v != nil; v = v.Prev() {
			if v.Op == ir.OpSelect {
				expandSelect(v)
				v, changed = b.Last(), true
			}
		}
	}
	return changed
}

func expandSelect(last *ir.Value) {
	head, condition, group := last.Block, last.Args[0], selectGroup(last)
	join := last.SplitBefore()
	ifTrue, ifFalse := head.Func.NewBlock(), head.SplitEdge(join)
	ir.AtEnd(ifTrue).At(last.Pos).Jump(join)
	head.AddBranch(condition, ifTrue)
	for _, v := range group {
		v.ReplaceWith(join.PrependPhi(v.Type, v.Args[2], v.Args[1]))
	}
	for phi := range join.Phis() {
		Sink(phi.Args[0], head, ifFalse)
		Sink(phi.Args[1], head, ifTrue)
	}
	// A choice between two values at hand is best left as a branch over one move.
	if ifTrue.First() != ifTrue.Last() || ifFalse.First() != ifFalse.Last() {
		head.Last().Aux = guessHint(condition)
	}
}

// selectGroup returns last and the selects shortly before it that test the same
// condition and that nothing up to last uses.
func selectGroup(last *ir.Value) []*ir.Value {
	group, used := []*ir.Value{last}, slices.Clone(last.Args)
	for v, steps := last.Prev(), 0; v != nil && v.Op != ir.OpPhi && steps < selectWindow; v, steps = v.Prev(), steps+1 {
		if v.Op == ir.OpSelect && v.Args[0] == last.Args[0] && !slices.Contains(used, v) {
			group = append(group, v)
		}
		used = append(used, v.Args...)
	}
	return group
}

// Sink moves v from one block to the start of its successor if only that uses it, and then its operands likewise.
func Sink(v *ir.Value, from, to *ir.Block) {
	for work, sunk := []*ir.Value{v}, 0; len(work) > 0 && sunk < maxSunk; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if v.Block == from && v.Op.IsPure() && v.NumUses() <= maxSinkUses &&
			!slices.ContainsFunc(v.Uses(), func(use ir.Use) bool { return use.Block() != to }) {
			v.MoveBefore(to.First())
			work, sunk = append(work, v.Args...), sunk+1
		}
	}
}

// guessHint expects numbers not to be negative, and to pass their range checks.
func guessHint(condition *ir.Value) int64 {
	switch {
	case condition.Op != ir.OpICmp:
	case condition.Pred() == ir.SLT && condition.Args[1].IsInt(0):
		return ir.HintUnlikely
	case condition.Pred() == ir.ULT, condition.Pred() == ir.SGT && condition.Args[1].IsInt(-1):
		return ir.HintLikely
	}
	return ir.HintNone
}
