package control

import (
	"math/bits"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// masker chooses between values without a branch. Side 0 is where its condition holds.
type masker struct {
	ir.Builder
	condition  *ir.Value
	resolve    func(*ir.Value) *ir.Value
	hasExtrema bool
	depth      int                    // the choices of operands so far
	blends     map[[2]*ir.Value]blend // by options
}

// blend is a way to compute a choice.
type blend struct {
	size     int // in instructions, without the mask and the operands
	operands []*ir.Value
	build    formula
}

// size returns the instructions of all the choices so far.
func (m *masker) size() int {
	size := m.maskSize()
	for _, b := range m.blends {
		size += b.size
	}
	return size
}

// maskSize returns the instructions from the operands of the condition to a mask.
func (m *masker) maskSize() int {
	switch test := m.condition; {
	case test.Op != ir.OpICmp:
	case isSignTest(test.Pred(), test.Args[1]) || isSignTest(test.Pred().Not(), test.Args[1]):
		return 1
	case test.Pred().IsEquality() && !test.Args[1].IsInt(0):
		return 3
	}
	return 2
}

func isSignTest(pred ir.Pred, y *ir.Value) bool {
	return pred == ir.SLT && y.IsInt(0) || pred == ir.SLE && y.IsInt(-1)
}

// directSide returns the side whose flag takes no inversion.
func (m *masker) directSide() int {
	if test := m.condition; test.Op == ir.OpICmp {
		switch pred := test.Pred(); {
		case isSignTest(pred.Not(), test.Args[1]), pred == ir.EQ, pred == ir.SLE, pred == ir.SGE, pred == ir.ULE, pred == ir.UGE:
			return 1
		}
	}
	return 0
}

// flag returns 1 on a side, and 0 on the other.
func (m *masker) flag(t ir.Type, side int) *ir.Value {
	if side == 0 {
		return m.Emit(ir.OpZExt, t, m.condition)
	}
	return m.Emit(ir.OpZExt, t, m.Not(m.condition))
}

// mask returns all ones on a side, and 0 on the other.
func (m *masker) mask(t ir.Type, side int) *ir.Value {
	if test := m.condition; test.Op == ir.OpICmp && test.Args[0].Type == t {
		pred, top := test.Pred(), int64(t.Bits()-1)
		if side == 1 {
			pred = pred.Not()
		}
		if isSignTest(pred, test.Args[1]) {
			return m.BinaryConst(ir.OpAShr, test.Args[0], top)
		}
		if bit, ok := testedBit(test); ok && pred == ir.NE && !bit.Args[1].IsInt(1) {
			up := top - int64(bits.TrailingZeros64(uint64(bit.Args[1].Aux)))
			return m.BinaryConst(ir.OpAShr, m.BinaryConst(ir.OpShl, bit.Args[0], up), top)
		}
	}
	if side != m.directSide() {
		return m.BinaryConst(ir.OpAdd, m.flag(t, 1-side), -1)
	}
	return m.Binary(ir.OpSub, m.Const(t, 0), m.flag(t, side))
}

// only returns v on a side, and 0 on the other.
func (m *masker) only(v *ir.Value, side int) *ir.Value {
	if v.IsInt(1) {
		return m.flag(v.Type, side)
	}
	if v.IsConst() && v.Aux > 0 && v.Aux&(v.Aux-1) == 0 {
		return m.Binary(ir.OpMul, m.flag(v.Type, side), v)
	}
	return m.Binary(ir.OpAnd, v, m.mask(v.Type, side))
}

// choose returns the way to get one option on each side. It has no build if there is none.
func (m *masker) choose(options [2]*ir.Value) blend {
	x, y := m.resolve(options[0]), m.resolve(options[1])
	options = [2]*ir.Value{x, y}
	b, ok := m.blends[options]
	switch {
	case ok:
	case x == y:
		return blend{0, options[:1], func() *ir.Value { return x }}
	case x.Type == ir.I32 || x.Type == ir.I64:
		b = m.chooseInteger(options)
	case x.Type == ir.F32:
		b = m.chooseFloat(options)
	case x.Op == ir.OpIndex && y.Op == ir.OpIndex:
		b = m.chooseElement(x, y)
	}
	m.blends[options] = b
	return b
}

func (m *masker) chooseInteger(options [2]*ir.Value) blend {
	if build := (choice{m.Builder, options[0], m.condition, options[0], options[1]}).extreme(); build != nil && m.hasExtrema {
		return blend{1, options[:], build}
	}
	direct := m.directSide()
	base, constant := splitConstant(options[direct])
	if otherBase, otherConstant := splitConstant(options[1-direct]); base == otherBase || base != nil && otherBase != nil && m.resolve(base) == m.resolve(otherBase) {
		side, step := direct, constant-otherConstant
		if constant == 0 {
			side, step = 1-direct, -step
		}
		other := options[1-side]
		size := 2
		if step > 0 && step&(step-1) == 0 || other.IsInt(0) {
			size = 1 // the flag serves for the mask
		}
		return blend{size, []*ir.Value{other}, func() *ir.Value {
			added := m.only(m.Const(other.Type, step), side)
			if other.IsInt(0) {
				return added
			}
			return m.Binary(ir.OpAdd, other, added)
		}}
	}
	for _, side := range [...]int{direct, 1 - direct} {
		v, other := options[side], options[1-side]
		if v.Op == ir.OpZExt && v.Args[0].Type == ir.I1 && (other.IsInt(0) || other.IsInt(1)) {
			// The flag of a second test, after && or ||.
			op := [...]ir.Op{ir.OpAnd, ir.OpOr}[other.Aux]
			return blend{1, options[:], func() *ir.Value { return m.Binary(op, v, m.flag(v.Type, side^int(other.Aux))) }}
		}
		if other.IsInt(0) {
			return blend{1, []*ir.Value{v}, func() *ir.Value { return m.only(v, side) }}
		}
		if operand := m.appliedTo(v, other); operand != nil {
			var operands [2]*ir.Value
			operands[side], operands[1-side] = operand, m.Const(v.Type, 0)
			return m.chooseOperand(v.Op, other, operands)
		}
	}
	if x, y := options[0], options[1]; x.Op == ir.OpAdd && y.Op == ir.OpAdd && m.resolve(x.Args[0]) == m.resolve(y.Args[0]) {
		return m.chooseOperand(ir.OpAdd, x.Args[0], [2]*ir.Value{x.Args[1], y.Args[1]})
	}
	v, other := options[direct], options[1-direct]
	size := 3
	if _, isSwap := m.blends[[2]*ir.Value{options[1], options[0]}]; isSwap {
		size = 1
	}
	return blend{size, options[:], func() *ir.Value { return m.exchange(v, other, direct) }}
}

// exchange returns v on a side, and other on the other.
func (m *masker) exchange(v, other *ir.Value, side int) *ir.Value {
	return m.Binary(ir.OpXor, other, m.only(m.Binary(ir.OpXor, v, other), side))
}

// chooseOperand applies op to x and one of the options.
func (m *masker) chooseOperand(op ir.Op, x *ir.Value, options [2]*ir.Value) blend {
	if m.depth++; m.depth > maxFlatPhis {
		return blend{}
	}
	y := m.choose(options)
	if y.build == nil {
		return y
	}
	return blend{1, append([]*ir.Value{x}, y.operands...), func() *ir.Value { return m.Binary(op, x, y.build()) }}
}

// appliedTo returns the y for which v is x op y, if a y of zero would leave x as it is.
func (m *masker) appliedTo(v, x *ir.Value) *ir.Value {
	switch {
	case v.Op != ir.OpAdd && v.Op != ir.OpSub && v.Op != ir.OpXor && v.Op != ir.OpOr:
	case m.resolve(v.Args[0]) == x:
		return v.Args[1]
	case m.resolve(v.Args[1]) == x && v.Op.IsCommutative():
		return v.Args[0]
	}
	return nil
}

// chooseFloat goes through the integer registers.
func (m *masker) chooseFloat(options [2]*ir.Value) blend {
	const size = 9 // three moves, which count double, and a choice between integers
	return blend{size, options[:], func() *ir.Value {
		side := m.directSide()
		v, other := m.Emit(ir.OpBitcast, ir.I32, options[side]), m.Emit(ir.OpBitcast, ir.I32, options[1-side])
		return m.Emit(ir.OpBitcast, ir.F32, m.exchange(v, other, side))
	}}
}

// chooseElement chooses between two elements of one array by their subscripts.
func (m *masker) chooseElement(x, y *ir.Value) blend {
	if m.resolve(x.Args[0]) != m.resolve(y.Args[0]) || x.Aux != y.Aux || x.Args[1].Type != y.Args[1].Type {
		return blend{}
	}
	subscript := m.choose([2]*ir.Value{x.Args[1], y.Args[1]})
	if subscript.build == nil {
		return blend{}
	}
	return blend{2, append(x.Args[:1:1], subscript.operands...), func() *ir.Value { return m.Index(x.Args[0], subscript.build(), x.Aux) }}
}

const longestExtremum = 4

// extremumSize returns the instructions that maskExtremum makes of v.
func extremumSize(v *ir.Value) int {
	if v.Op == ir.OpAbs || v.Args[1].IsInt(0) {
		return longestExtremum - 1
	}
	return longestExtremum
}

// maskExtremum computes a 32-bit minimum, maximum or absolute value from a sign.
func maskExtremum(v *ir.Value) *ir.Value {
	at, x := ir.Before(v), v.Args[0]
	if v.Op == ir.OpAbs {
		sign := at.BinaryConst(ir.OpAShr, x, 31)
		return at.Binary(ir.OpSub, at.Binary(ir.OpXor, x, sign), sign)
	}
	// In 64 bits the difference cannot wrap.
	y := v.Args[1]
	difference := at.Binary(ir.OpSub, at.Emit(ir.OpSExt, ir.I64, x), at.Emit(ir.OpSExt, ir.I64, y))
	shortfall := at.Emit(ir.OpTrunc, ir.I32, at.Binary(ir.OpAnd, difference, at.BinaryConst(ir.OpAShr, difference, 63)))
	if v.Op == ir.OpSMin {
		return at.Binary(ir.OpAdd, y, shortfall)
	}
	return at.Binary(ir.OpSub, x, shortfall)
}
