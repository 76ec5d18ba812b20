package llvm

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// extremumOp returns the operation called smin, smax, umin or umax.
func extremumOp(name string) ir.Op {
	for op := ir.OpSMin; op <= ir.OpUMax; op++ {
		if name == op.String() {
			return op
		}
	}
	return ir.OpInvalid
}

// integerIntrinsic is laneIntrinsic for an integer type t.
func (p *funcParser) integerIntrinsic(family string, t, result *textType) (int, func(lanes) *ir.Value) {
	b := p.b
	if op := extremumOp(family); op != ir.OpInvalid {
		return 2, func(v lanes) *ir.Value { return b.Binary(op, v[0], v[1]) }
	}
	switch family {
	case "abs":
		return 2, func(v lanes) *ir.Value { return p.signExtended(b.Emit(ir.OpAbs, t.scalar, v[0]), t) }
	case "usub.sat":
		return 2, func(v lanes) *ir.Value { return p.arithmetic(ir.OpSub, t, b.Binary(ir.OpUMax, v[0], v[1]), v[1]) }
	case "uadd.sat":
		return 2, func(v lanes) *ir.Value {
			return p.arithmetic(ir.OpAdd, t, b.Binary(ir.OpUMin, v[0], b.Not(v[1])), v[1])
		}
	case "sadd.sat", "ssub.sat":
		return 2, func(v lanes) *ir.Value {
			wrapped, overflows := p.overflowing(family[:len("sadd")], t, v[0], v[1])
			limit := b.BinaryConst(ir.OpXor, b.BinaryConst(ir.OpAShr, v[0], int64(t.bits-1)), 1<<(t.bits-1)-1)
			return b.Select(overflows, limit, wrapped)
		}
	case "scmp", "ucmp":
		less := map[string]ir.Pred{"scmp": ir.SLT, "ucmp": ir.ULT}[family]
		if result.scalar.IsInt() {
			return 2, func(v lanes) *ir.Value {
				above := p.resize(b.ICmp(less, v[1], v[0]), result.scalar, ir.OpZExt)
				return b.Select(b.ICmp(less, v[0], v[1]), b.Const(result.scalar, -1), above)
			}
		}
	case "fshl", "fshr":
		if !t.isOdd() && t.scalar != ir.I1 {
			return 3, func(v lanes) *ir.Value { return funnelShift(b, family == "fshl", v[0], v[1], v[2]) }
		}
	}
	return p.bitIntrinsic(family, t)
}

// bitIntrinsic computes in 64 bits, whatever the width of t.
func (p *funcParser) bitIntrinsic(family string, t *textType) (int, func(lanes) *ir.Value) {
	b, width := p.b, int64(t.bits)
	widely := func(compute func(x *ir.Value) *ir.Value) func(lanes) *ir.Value {
		return func(v lanes) *ir.Value {
			x := p.resize(p.zeroExtended(v[0], t), ir.I64, ir.OpZExt)
			return p.signExtended(p.resize(compute(x), t.scalar, ir.OpZExt), t)
		}
	}
	switch family {
	case "ctpop":
		return 1, widely(func(x *ir.Value) *ir.Value { return countOnes(b, x) })
	case "ctlz":
		return 2, widely(func(x *ir.Value) *ir.Value {
			for shift := int64(1); shift < width; shift *= 2 {
				x = b.Binary(ir.OpOr, x, b.BinaryConst(ir.OpLShr, x, shift))
			}
			return b.Binary(ir.OpSub, b.Const(ir.I64, width), countOnes(b, x))
		})
	case "cttz":
		return 2, widely(func(x *ir.Value) *ir.Value {
			below := b.Binary(ir.OpAnd, b.Not(x), b.BinaryConst(ir.OpAdd, x, -1))
			return countOnes(b, b.BinaryConst(ir.OpAnd, below, 1<<width-1))
		})
	case "bswap", "bitreverse":
		unit := map[string]int64{"bswap": 8, "bitreverse": 1}[family]
		return 1, widely(func(x *ir.Value) *ir.Value {
			for shift, mask := int64(32), int64(1<<32-1); shift >= unit; shift, mask = shift/2, mask^mask<<(shift/2) {
				low, high := b.BinaryConst(ir.OpAnd, x, mask), b.BinaryConst(ir.OpAnd, b.BinaryConst(ir.OpLShr, x, shift), mask)
				x = b.Binary(ir.OpOr, b.BinaryConst(ir.OpShl, low, shift), high)
			}
			return b.BinaryConst(ir.OpLShr, x, 64-width)
		})
	}
	return 0, nil
}

// countOnes adds up the bits of an I64: in pairs, in fours, in bytes, and then the bytes by a multiplication.
func countOnes(b ir.Builder, x *ir.Value) *ir.Value {
	for i, mask := range [...]int64{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f} {
		x = b.Binary(ir.OpAdd, b.BinaryConst(ir.OpAnd, x, mask), b.BinaryConst(ir.OpAnd, b.BinaryConst(ir.OpLShr, x, 1<<i), mask))
	}
	return b.BinaryConst(ir.OpLShr, b.BinaryConst(ir.OpMul, x, 0x0101010101010101), 56)
}

// funnelShift shifts the concatenation of high and low. The half that moves out
// of the way does so in two steps, since a count of zero would need a shift by the width.
func funnelShift(b ir.Builder, left bool, high, low, count *ir.Value) *ir.Value {
	mask := int64(high.Type.Bits() - 1)
	count = b.BinaryConst(ir.OpAnd, count, mask)
	rest := b.BinaryConst(ir.OpXor, count, mask)
	if left {
		return b.Binary(ir.OpOr, b.Binary(ir.OpShl, high, count), b.Binary(ir.OpLShr, b.BinaryConst(ir.OpLShr, low, 1), rest))
	}
	return b.Binary(ir.OpOr, b.Binary(ir.OpShl, b.BinaryConst(ir.OpShl, high, 1), rest), b.Binary(ir.OpLShr, low, count))
}

// overflowing returns the wrapped result of an operation such as sadd or umul, and whether that
// differs from the true one. It returns nil for any other operation.
func (p *funcParser) overflowing(operation string, t *textType, x, y *ir.Value) (wrapped, overflows *ir.Value) {
	b := p.b
	isNegative := func(v *ir.Value) *ir.Value { return b.ICmp(ir.SLT, v, b.Const(v.Type, 0)) }
	switch operation {
	case "uadd":
		wrapped = p.arithmetic(ir.OpAdd, t, x, y)
		return wrapped, b.ICmp(ir.ULT, wrapped, x)
	case "usub":
		return p.arithmetic(ir.OpSub, t, x, y), b.ICmp(ir.ULT, x, y)
	case "sadd":
		wrapped = p.arithmetic(ir.OpAdd, t, x, y)
		return wrapped, b.Binary(ir.OpXor, b.ICmp(ir.SLT, wrapped, x), isNegative(y))
	case "ssub":
		wrapped = p.arithmetic(ir.OpSub, t, x, y)
		return wrapped, b.Binary(ir.OpXor, b.ICmp(ir.SGT, wrapped, x), isNegative(y))
	case "smul", "umul":
		extend, upperHalf := func(v *ir.Value) *ir.Value { return p.resize(v, ir.I64, ir.OpSExt) }, ir.OpSMulHi
		if operation == "umul" {
			extend, upperHalf = func(v *ir.Value) *ir.Value { return p.resize(p.zeroExtended(v, t), ir.I64, ir.OpZExt) }, ir.OpUMulHi
		}
		wrapped, x, y = p.arithmetic(ir.OpMul, t, x, y), extend(x), extend(y)
		low, fittingHigh := b.Binary(ir.OpMul, x, y), b.Const(ir.I64, 0)
		if operation == "smul" {
			fittingHigh = b.BinaryConst(ir.OpAShr, low, 63)
		}
		return wrapped, b.Binary(ir.OpOr, b.ICmp(ir.NE, low, extend(wrapped)), b.ICmp(ir.NE, b.Binary(upperHalf, x, y), fittingHigh))
	}
	return nil, nil
}

// checkedArithmetic reads the arguments of an intrinsic such as sadd.with.overflow.
func (p *funcParser) checkedArithmetic(name token, operation string, result *textType) typed {
	args := p.intrinsicArguments(name, 2)
	t := args[0].t
	if !t.scalar.IsInt() || !args[1].t.resembles(t) || len(result.fields) != 2 || !result.fields[0].resembles(t) || result.fields[1].scalar != ir.I1 {
		p.failAt(name.offset, "wrong arguments for '@%s'", name.text)
	}
	wrapped, overflows := p.overflowing(operation, t, args[0].Value, args[1].Value)
	if wrapped == nil {
		p.failAt(name.offset, "unsupported intrinsic '@%s'", name.text)
	}
	slot := p.newSlot(result)
	p.storeValue(slot, typed{wrapped, t}, slotAlignment, 0)
	p.b.Store(p.b.Offset(slot, result.offsets[1]), overflows, 0)
	return typed{slot, result}
}
