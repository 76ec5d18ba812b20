package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// ExpandSelects turns selects into branches, and moves into each side what only that side needs.
var ExpandSelects = &pass.Pass{
	Name:   "expand-selects",
	Doc:    "turn selects into branches that compute only the chosen value",
	OnFunc: expandSelects,
}

// sinkUses bounds the uses of an instruction that moves into one side.
const sinkUses = 4

func expandSelects(f *pass.Func) (changed bool) {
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

func expandSelect(v *ir.Value) {
	head, condition := v.Block, v.Args[0]
	join := v.SplitBefore()
	sides := [2]*ir.Block{head.Func.NewBlock(), head.SplitEdge(join)}
	ir.AtEnd(sides[0]).At(v.Pos).Jump(join)
	head.AddBranch(condition, sides[0])
	values := [2]*ir.Value{v.Args[1], v.Args[2]}
	v.ReplaceWith(join.PrependPhi(v.Type, values[1], values[0]))
	for i, side := range sides {
		sinkInto(side, values[i], head)
	}
	// A side that is only an edge leaves no jump to place.
	if sides[0].First() != sides[0].Last() && sides[1].First() != sides[1].Last() {
		head.Last().Aux = guessHint(condition)
	}
}

// sinkInto moves v from head to side if only side uses it, and then its operands likewise.
func sinkInto(side *ir.Block, v *ir.Value, head *ir.Block) {
	for work := []*ir.Value{v}; len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if v.Block == head && v.Op.IsPure() && v.NumUses() <= sinkUses &&
			!slices.ContainsFunc(v.Uses(), func(use ir.Use) bool { return use.Block() != side }) {
			v.MoveBefore(side.First())
			work = append(work, v.Args...)
		}
	}
}

// guessHint expects numbers not to be negative, and to pass their range checks.
func guessHint(condition *ir.Value) int64 {
	switch {
	case condition.Op != ir.OpICmp:
	case condition.Pred() == ir.SLT && condition.Args[1].IsInt(0):
		return ir.HintUnlikely
	case condition.Pred() == ir.ULT:
		return ir.HintLikely
	}
	return ir.HintNone
}
