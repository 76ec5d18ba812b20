package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxProductTests bounds the comparisons of one quotient that each get a product.
const maxProductTests = 2

// isOnlyOrdered reports whether d is a quotient that only branches use, to compare its order with other numbers.
// In another block the other number must be loaded: a counter would lose the trip count of its loop.
func (d *division) isOnlyOrdered() bool {
	return d.v.Op == ir.OpSDiv && d.v.NumUses() <= maxProductTests && !slices.ContainsFunc(d.v.Uses(), func(use ir.Use) bool {
		test := use.User
		if test.Op != ir.OpICmp || !test.Pred().IsSigned() {
			return true
		}
		other := test.Args[1-use.Index]
		return other == d.v || test.Block != d.v.Block && other.Op != ir.OpLoad
	})
}

// compareProducts turns z <= x / y into z * y <= x in 64 bits. It divides only if x is negative or y is not positive.
func (d *division) compareProducts() {
	x, y := d.v.Args[0], d.v.Args[1]
	for _, use := range slices.Clone(d.v.Uses()) {
		test, at := use.User, ir.Before(use.User)
		pred, z := test.Pred(), test.Args[1-use.Index]
		if use.Index == 0 {
			pred = pred.Swap()
		}
		// z < q is z + 1 <= q.
		isStrict := pred == ir.SLT || pred == ir.SGE
		product := func(z, y *ir.Value) *ir.Value {
			wide := at.Emit(ir.OpSExt, ir.I64, z)
			if isStrict {
				wide = at.BinaryConst(ir.OpAdd, wide, 1)
			}
			return at.Binary(ir.OpMul, wide, y)
		}
		// The rare way scales the quotient itself, so that both end in one comparison.
		isUsual := at.ICmp(ir.ULT, at.Binary(ir.OpOr, x, y), at.Const(ir.I32, ir.I32.Min()))
		scale := at.Select(isUsual, y, at.Const(ir.I32, 1))
		limit := at.Select(isUsual, x, at.Binary(ir.OpSDiv, x, y))
		result := ir.SGT
		if pred == ir.SLT || pred == ir.SLE {
			result = ir.SLE
		}
		test.ReplaceWith(at.ICmp(result, product(z, at.Emit(ir.OpSExt, ir.I64, scale)), at.Emit(ir.OpSExt, ir.I64, limit)))
	}
	d.v.Remove()
}
