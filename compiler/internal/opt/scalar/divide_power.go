package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// powerDepth bounds the operands followed to show that a divisor is a power of two.
const powerDepth = 4

// byPowerOfTwo divides by the positive 1 << shift, which is mask + 1.
func (d *division) byPowerOfTwo(shift, mask *ir.Value) *ir.Value {
	if !d.isRemainder() {
		return d.ifNegative(func() *ir.Value {
			return d.Binary(ir.OpAShr, d.Binary(ir.OpAdd, d.x, mask), shift)
		}, d.Binary(ir.OpAShr, d.x, shift))
	}
	low, zero := d.Binary(ir.OpAnd, d.x, mask), d.Const(ir.I32, 0)
	if wanted, ok := comparedWith(d.v); ok && wanted == 0 {
		return low
	} else if ok && wanted > 0 && mask.IsConst() && !d.dividend.NonNegative() {
		// With the sign bit kept, a negative dividend matches no positive remainder.
		return d.BinaryConst(ir.OpAnd, d.x, mask.Aux|ir.I32.Min())
	}
	return d.ifNegative(func() *ir.Value {
		if mask.IsInt(1) {
			return d.Binary(ir.OpSub, zero, low)
		}
		return d.Select(d.ICmp(ir.EQ, low, zero), low, d.Binary(ir.OpSub, low, d.y))
	}, low)
}

// logarithm returns the shift that d's divisor is 1 shifted by, or nil if it may be anything but a positive power of two.
func (l *divisionLowering) logarithm(d *division) *ir.Value {
	switch {
	case !d.isSigned():
		return nil
	case d.y.Op == ir.OpLoad:
		return l.tableLogarithm(d)
	case d.divisor.NonNegative() && isDoubled(d.y, nil, powerDepth):
		return l.buildLogarithm(d.y)
	}
	return nil
}

// tableLogarithm handles a divisor from a constant table in which each entry is
// twice the one before. The table may end in zeros, which nothing can be divided by.
func (l *divisionLowering) tableLogarithm(d *division) *ir.Value {
	address := d.y.Args[0]
	if address.Op != ir.OpIndex || address.Aux != 4 || address.Args[0].Op != ir.OpGlobal || address.Args[1].Type != ir.I32 {
		return nil
	}
	table := l.f.Facts.Program.Constant(address.Args[0].Sym)
	if table == nil || len(table.Data) == 0 || !isPowerOfTwo(ir.I32, table.Data[0].Bits) {
		return nil
	}
	first := table.Data[0].Bits
	for i, entry := range table.Data {
		if entry.Bits <= 0 || entry != (ir.Datum{Offset: 4 * int64(i), Type: ir.I32, Bits: first << i}) {
			return nil
		}
	}
	return d.BinaryConst(ir.OpAdd, address.Args[1], log2(first))
}

// isDoubled reports whether v comes of powers of two by doubling alone. Then it
// is a power of two until it overflows, through the least integer, to zero for good.
func isDoubled(v *ir.Value, phis []*ir.Value, depth int) bool {
	switch {
	case v.IsConst():
		return isPowerOfTwo(v.Type, v.Aux)
	case slices.Contains(phis, v):
		return true
	case depth == 0:
		return false
	case v.Op == ir.OpMul:
		return isDoubled(v.Args[0], phis, depth-1) && isDoubled(v.Args[1], phis, depth-1)
	case v.Op == ir.OpPhi && len(v.Args) == 2:
		phis = append(phis, v)
		return isDoubled(v.Args[0], phis, depth-1) && isDoubled(v.Args[1], phis, depth-1)
	}
	return false
}

// buildLogarithm mirrors what isDoubled accepted, with sums for products.
func (l *divisionLowering) buildLogarithm(v *ir.Value) *ir.Value {
	if v.IsConst() {
		return l.f.Const(v.Type, log2(v.Aux))
	}
	if known := l.logarithms[v]; known != nil {
		return known
	}
	undefined := l.f.Undef(v.Type)
	var shift *ir.Value
	if v.Op == ir.OpPhi {
		shift = v.Block.PrependPhi(v.Type, undefined, undefined)
	} else {
		shift = ir.Before(v).Binary(ir.OpAdd, undefined, undefined)
	}
	l.logarithms[v] = shift
	for i, arg := range v.Args {
		shift.SetArg(i, l.buildLogarithm(arg))
	}
	return shift
}
