package scalar

import (
	"math"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// LowerFloatCompares branches on the bits of a float that is compared with a
// constant. Positive floats are ordered as their bits are, and an integer
// branch compares by itself, where a float needs a slow instruction first.
var LowerFloatCompares = &pass.Pass{
	Name:         "lower-float-compares",
	Doc:          "compare floats with positive constants as integers",
	Family:       pass.Scalar,
	PreservesCFG: true,
	Exposes:      pass.Scalar,
	OnFunc:       lowerFloatCompares,
}

func lowerFloatCompares(f *pass.Func) (changed bool) {
	for _, b := range f.Blocks {
		// Outside loops, making the constants would take the gain.
		if len(b.Succs) != 2 || b.Last().Args[0].Op != ir.OpFCmp || f.Facts.Loops().Of(b) == nil {
			continue
		}
		if test := b.Last().Args[0]; test.NumUses() == 1 {
			if equal := compareBits(test); equal != nil {
				test.ReplaceWith(equal)
				changed = true
			}
		}
	}
	return changed
}

func compareBits(test *ir.Value) *ir.Value {
	infinity := ir.FloatBits(ir.F32, math.Inf(1))
	x, y, pred := test.Args[0], test.Args[1], test.FloatPred()
	if x.Type != ir.F32 || !y.IsConst() || y.Aux < 0 || y.Aux >= infinity {
		return nil
	}
	b := ir.Before(test)
	compare := func(p ir.Pred, add, bound int64) *ir.Value {
		return b.ICmp(p, b.BinaryConst(ir.OpAdd, b.Emit(ir.OpBitcast, ir.I32, x), add), b.Const(ir.I32, bound))
	}
	// The edge is the first bit pattern on the upper side. It must be above both zeros.
	edge := y.Aux
	if pred == ir.OGT || pred == ir.OLE {
		edge++
	}
	switch {
	case edge == 0:
	case pred == ir.OGT || pred == ir.OGE:
		return compare(ir.ULT, -edge, infinity+1-edge) // NaNs lie above infinity
	case (pred == ir.OLT || pred == ir.OLE) && isNeverNegativeNaN(x):
		return compare(ir.SLT, 0, edge)
	}
	return nil
}

// isNeverNegativeNaN relies on the target's arithmetic, which has a single, positive NaN.
func isNeverNegativeNaN(v *ir.Value) bool {
	switch v.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFAbs, ir.OpSIToFP:
		return true
	}
	return false
}
