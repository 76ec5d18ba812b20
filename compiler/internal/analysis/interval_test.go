package analysis

import (
	"math/rand/v2"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// anyRange returns a range of type t, with ends near zero or the limits more often than not, and a member.
func anyRange(random *rand.Rand, t ir.Type) (Range, int64) {
	end := func() int64 {
		anchors := []int64{0, 0, t.Min(), int64(random.Uint64()) >> random.UintN(64)}
		return t.Wrap(anchors[random.IntN(len(anchors))] + random.Int64N(9) - 4)
	}
	a, b, member := end(), end(), end()
	if random.IntN(4) == 0 {
		b = a
	}
	r := Range{min(a, b), max(a, b)}
	return r, min(max(member, r.Lo), r.Hi)
}

func TestRangeArithmeticHoldsItsMembers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		for _, typ := range []ir.Type{ir.I8, ir.I32, ir.I64} {
			xs, x := anyRange(random, typ)
			ys, y := anyRange(random, typ)
			for op := ir.OpAdd; op <= ir.OpAbs; op++ {
				if (op == ir.OpSMulHi || op == ir.OpUMulHi) && typ != ir.I64 {
					continue
				}
				if result, ok := ir.EvalArithmetic(op, typ, x, y); ok && !xs.apply(op, ys, typ).Contains(result) {
					t.Fatalf("%v %v of %v and %v is %v, but of %d and %d it is %d", op, typ, xs, ys, xs.apply(op, ys, typ), x, y, result)
				}
			}
			for p := ir.EQ; p <= ir.ULE; p++ {
				if p.Holds(typ, x, y) && !xs.Satisfying(p, ys).Contains(x) {
					t.Fatalf("%v %v %v leaves %v, without %d", xs, p, ys, xs.Satisfying(p, ys), x)
				}
				if holds, known := xs.Decide(p, ys); known && holds != p.Holds(typ, x, y) {
					t.Fatalf("%v %v %v is decided as %v, but not so for %d and %d", xs, p, ys, holds, x, y)
				}
			}
			for _, to := range []ir.Type{ir.I1, ir.I16, ir.I64} {
				for _, op := range []ir.Op{ir.OpTrunc, ir.OpZExt, ir.OpSExt} {
					if to != typ && to < typ == (op == ir.OpTrunc) && !xs.convert(op, typ, to).Contains(ir.EvalCast(op, typ, to, x)) {
						t.Fatalf("%v of %v %v to %v is %v, without that of %d", op, typ, xs, to, xs.convert(op, typ, to), x)
					}
				}
			}
		}
	}
}
