package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// powerLimit bounds the instructions followed to show that a divisor is a power of two.
const powerLimit = 8

// byPowerOfTwo divides by 1 << shift, which is mask + 1. Only a variable divisor may be the least integer.
func (d *division) byPowerOfTwo(shift, mask *ir.Value) *ir.Value {
	if d.isRemainder() {
		return d.remainderByMask(mask)
	}
	isPositive := d.y.IsConst() || d.divisor.NonNegative()
	if d.randomSign && isPositive {
		return d.Binary(ir.OpAShr, d.addIfNegative(d.x, mask), shift)
	}
	return d.ifNegative(func() *ir.Value {
		quotient := d.Binary(ir.OpAShr, d.Binary(ir.OpAdd, d.x, mask), shift)
		if isPositive {
			return quotient
		}
		return d.Select(d.ICmp(ir.SLT, d.y, d.Const(ir.I32, 0)), d.negate(quotient), quotient)
	}, d.Binary(ir.OpAShr, d.x, shift))
}

func (d *division) remainderByMask(mask *ir.Value) *ir.Value {
	wanted, isCompared := comparedWith(d.v)
	switch {
	case isCompared && wanted == 0, !d.mayBeNegative():
		return d.Binary(ir.OpAnd, d.x, mask)
	case isCompared && wanted > 0 && mask.IsConst():
		// With the sign bit kept, a negative dividend matches no positive remainder.
		return d.BinaryConst(ir.OpAnd, d.x, mask.Aux|ir.I32.Min())
	case d.randomSign:
		bias := d.zeroUnlessNegative(mask)
		return d.Binary(ir.OpSub, d.Binary(ir.OpAnd, d.Binary(ir.OpAdd, d.x, bias), mask), bias)
	}
	low := d.Binary(ir.OpAnd, d.x, mask)
	return d.ifNegative(func() *ir.Value {
		if mask.IsInt(1) {
			return d.negate(low)
		}
		return d.Select(d.ICmp(ir.EQ, low, d.Const(ir.I32, 0)), low, d.Binary(ir.OpSub, low, d.y))
	}, low)
}

// logarithm returns the shift that d's divisor is 1 shifted by, or nil if it may have several bits.
func (l *divisionLowering) logarithm(d *division) *ir.Value {
	if search := (powerSearch{program: l.f.Facts.Program}); !d.isSigned() || !search.hasOneBit(d.y) {
		return nil
	}
	return l.buildLogarithm(d.y)
}

// powerSearch shows that a value has at most one bit set. Zero is never a divisor, so its logarithm may be anything.
type powerSearch struct {
	program *analysis.Program
	seen    []*ir.Value
}

// hasOneBit accepts shifts, products and phis of powers of two. If the bit is shifted out, the value is zero and stays so.
func (s *powerSearch) hasOneBit(v *ir.Value) bool {
	switch {
	case v.IsConst():
		return v.Aux == 0 || isPowerOfTwo(v.Type, v.Aux)
	case slices.Contains(s.seen, v):
		return true
	case len(s.seen) == powerLimit || v.Type != ir.I32 && v.Type != ir.I64:
		return false
	}
	s.seen = append(s.seen, v)
	switch v.Op {
	case ir.OpShl, ir.OpLShr, ir.OpTrunc:
		return s.hasOneBit(v.Args[0])
	case ir.OpMul, ir.OpPhi:
		return len(v.Args) <= powerLimit && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !s.hasOneBit(arg) })
	case ir.OpLoad:
		_, _, ok := tableLogarithms(v, s.program)
		return ok
	}
	return false
}

// tableLogarithms accepts a load from a constant table whose entry i is 1 << (first + step*i), or else zero.
func tableLogarithms(load *ir.Value, program *analysis.Program) (first, step int64, ok bool) {
	address, size := load.Args[0], load.Type.Size()
	if address.Op != ir.OpIndex || address.Aux != size || address.Args[0].Op != ir.OpGlobal || address.Args[1].Type != load.Type {
		return 0, 0, false
	}
	table := program.Constant(address.Args[0].Sym)
	if table == nil || len(table.Data) < 2 || len(table.Data) > int(load.Type.Bits()) {
		return 0, 0, false
	}
	a, b := table.Data[0], table.Data[1]
	step = log2(b.Bits) - log2(a.Bits)
	first = log2(a.Bits) - step*(a.Offset/size)
	return first, step, !slices.ContainsFunc(table.Data, func(entry ir.Datum) bool {
		return entry.Type != load.Type || entry.Offset%size != 0 || !isPowerOfTwo(entry.Type, entry.Bits) ||
			log2(entry.Bits) != first+step*(entry.Offset/size)
	})
}

// buildLogarithm mirrors what hasOneBit accepted, with sums for products.
func (l *divisionLowering) buildLogarithm(v *ir.Value) *ir.Value {
	if v.IsConst() {
		return l.f.Const(v.Type, log2(v.Aux))
	}
	if known := l.logarithms[v]; known != nil {
		return known
	}
	b := ir.Before(v)
	var shift *ir.Value
	switch v.Op {
	case ir.OpPhi:
		// Record the phi before building its operands, which may lead back to it.
		shift = v.Block.PrependPhi(v.Type)
		l.logarithms[v] = shift
		for _, arg := range v.Args {
			shift.AddArg(l.buildLogarithm(arg))
		}
	case ir.OpMul:
		shift = b.Binary(ir.OpAdd, l.buildLogarithm(v.Args[0]), l.buildLogarithm(v.Args[1]))
	case ir.OpShl:
		shift = b.Binary(ir.OpAdd, l.buildLogarithm(v.Args[0]), v.Args[1])
	case ir.OpLShr:
		shift = b.Binary(ir.OpSub, l.buildLogarithm(v.Args[0]), v.Args[1])
	case ir.OpTrunc:
		shift = b.Emit(ir.OpTrunc, v.Type, l.buildLogarithm(v.Args[0]))
	default:
		first, step, _ := tableLogarithms(v, l.f.Facts.Program)
		shift = b.BinaryConst(ir.OpAdd, b.BinaryConst(ir.OpMul, v.Args[0].Args[1], step), first)
	}
	l.logarithms[v] = shift
	return shift
}
