package scalar

import (
	"math"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// LowerFloatCompares branches on the bits of a float that is compared with a
// constant. Positive floats are ordered as their bits are, and an integer
// branch compares by itself, where a float needs a slow instruction first.
// The result depends on the sign of a NaN, so opt.CorrectOrder limits the passes that may follow.
var LowerFloatCompares = &pass.Pass{
	Name:         "lower-float-compares",
	Doc:          "compare floats with positive constants as integers",
	PreservesCFG: true,
	OnFunc:       lowerFloatCompares,
}

func lowerFloatCompares(f *pass.Func) (changed bool) {
	for _, b := range f.Blocks {
		// Outside loops, loading the integer constants costs more than it saves.
		if len(b.Succs) != 2 || b.Last().Args[0].Op != ir.OpFCmp || f.Facts.Loops().Of(b) == nil {
			continue
		}
		if test := b.Last().Args[0]; test.NumUses() == 1 {
			if equal := compareBits(test, f.Target); equal != nil {
				test.ReplaceWith(equal)
				changed = true
			}
		}
	}
	return changed
}

func compareBits(test *ir.Value, target pass.Target) *ir.Value {
	infinity := ir.FloatBits(ir.F32, math.Inf(1))
	x, y, pred := test.Args[0], test.Args[1], test.FloatPred()
	if x.Type != ir.F32 || !y.IsConst() || y.Aux < 0 || y.Aux >= infinity {
		return nil
	}
	// The edge is the first bit pattern on the upper side. It must be above both zeros.
	edge := y.Aux
	if pred == ir.OGT || pred == ir.OLE {
		edge++
	}
	b := ir.Before(test)
	switch {
	case edge == 0:
	case pred == ir.OGT || pred == ir.OGE:
		above := b.BinaryConst(ir.OpAdd, b.Emit(ir.OpBitcast, ir.I32, x), -edge)
		return b.ICmp(ir.ULT, above, b.Const(ir.I32, infinity+1-edge)) // NaNs lie above infinity
	case (pred == ir.OLT || pred == ir.OLE) && isNeverNegativeNaN(x, target):
		return b.ICmp(ir.SLT, b.Emit(ir.OpBitcast, ir.I32, x), b.Const(ir.I32, edge))
	}
	return nil
}

func isNeverNegativeNaN(v *ir.Value, target pass.Target) bool {
	switch v.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv:
		return !target.SignedNaNs
	case ir.OpFAbs, ir.OpSIToFP:
		return true
	}
	return false
}
