package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// HoistCommon moves what both sides of a branch begin with above the branch.
var HoistCommon = &pass.Pass{
	Name:         "hoist-common",
	Doc:          "compute above a branch what both of its sides compute",
	PreservesCFG: true,
	OnFunc:       hoistCommon,
}

// hoistWindow bounds the instructions of each side that are compared.
const hoistWindow = 16

func hoistCommon(f *pass.Func) (changed bool) {
	var left, right []*ir.Value
	for _, b := range slices.Backward(f.Facts.Order()) {
		if len(b.Succs) != 2 || len(b.Succs[0].Preds) != 1 || len(b.Succs[1].Preds) != 1 {
			continue
		}
		left, right = appendHoistable(left[:0], b.Succs[0]), appendHoistable(right[:0], b.Succs[1])
		// An equal instruction on the other side has the same operands, so they are defined above both.
		for _, v := range left {
			i := slices.IndexFunc(right, func(other *ir.Value) bool { return other.Flags == v.Flags && sameValue(v, other) })
			if i >= 0 {
				v.MoveBefore(b.Last())
				mergeInto(v, right[i])
				changed = true
			}
		}
	}
	return changed
}

// appendHoistable appends the instructions that could as well run at the start of b, given their operands.
func appendHoistable(out []*ir.Value, b *ir.Block) []*ir.Value {
	afterEffect := false
	for v, seen := b.First(), 0; v != nil && seen < hoistWindow; v, seen = v.Next(), seen+1 {
		afterEffect = afterEffect || v.HasEffect()
		if v.Type != ir.I1 && (v.CanSpeculate() || !afterEffect && (v.Op.IsPure() || v.Op == ir.OpLoad)) {
			out = append(out, v)
		}
	}
	return out
}
