package isel

import (
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// integerOps gives the instructions for 64 bits and for 32, on registers and with an immediate.
var integerOps = [ir.NumOps]struct{ long, word, longImmediate, wordImmediate isa.Op }{
	ir.OpAdd:    {isa.ADD, isa.ADDW, isa.ADDI, isa.ADDIW},
	ir.OpSub:    {long: isa.SUB, word: isa.SUBW},
	ir.OpMul:    {long: isa.MUL, word: isa.MULW},
	ir.OpSDiv:   {long: isa.DIV, word: isa.DIVW},
	ir.OpSRem:   {long: isa.REM, word: isa.REMW},
	ir.OpUDiv:   {long: isa.DIVU, word: isa.DIVUW},
	ir.OpURem:   {long: isa.REMU, word: isa.REMUW},
	ir.OpAnd:    {isa.AND, isa.AND, isa.ANDI, isa.ANDI},
	ir.OpOr:     {isa.OR, isa.OR, isa.ORI, isa.ORI},
	ir.OpXor:    {isa.XOR, isa.XOR, isa.XORI, isa.XORI},
	ir.OpShl:    {isa.SLL, isa.SLLW, isa.SLLI, isa.SLLIW},
	ir.OpLShr:   {isa.SRL, isa.SRLW, isa.SRLI, isa.SRLIW},
	ir.OpAShr:   {isa.SRA, isa.SRAW, isa.SRAI, isa.SRAIW},
	ir.OpSMin:   {long: isa.MIN, word: isa.MIN},
	ir.OpSMax:   {long: isa.MAX, word: isa.MAX},
	ir.OpUMin:   {long: isa.MINU, word: isa.MINU},
	ir.OpUMax:   {long: isa.MAXU, word: isa.MAXU},
	ir.OpSMulHi: {long: isa.MULH},
	ir.OpUMulHi: {long: isa.MULHU},
}

func (s *selector) integerArithmetic(v *ir.Value) mir.Reg {
	if v.Op == ir.OpAbs {
		x := s.signed(v.Args[0])
		return s.narrow(v.Type, s.binary(isa.MAX, x, s.apply(ir.OpSub, v.Type, mir.Zero, x)))
	}
	x, y := v.Args[0], v.Args[1]
	if v.Op.IsCommutative() && x.IsConst() {
		x, y = y, x
	}
	operand := s.reg
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return s.arithmetic(v, s.reg(x), y, operand)
	case ir.OpUDiv, ir.OpURem, ir.OpLShr:
		if v.Type < ir.I32 {
			operand = s.unsigned
		}
	case ir.OpSDiv, ir.OpSRem, ir.OpSMin, ir.OpSMax:
		operand = s.signed
	}
	return s.narrow(v.Type, s.arithmetic(v, operand(x), y, operand))
}

// arithmetic applies v's operation to x and y, taking y from operand unless it is a constant with a better way.
func (s *selector) arithmetic(v *ir.Value, x mir.Reg, y *ir.Value, operand func(*ir.Value) mir.Reg) mir.Reg {
	if c, ok := y.Int(); ok {
		switch v.Op {
		case ir.OpAdd:
			return s.addConstant(v.Type, x, c)
		case ir.OpSub:
			return s.addConstant(v.Type, x, -c)
		case ir.OpMul:
			if s.isExact(v) {
				return s.multiply(ir.I64, x, c, false)
			}
			return s.multiply(v.Type, x, c, onlyLowWordUsed(v))
		case ir.OpShl, ir.OpLShr, ir.OpAShr:
			return s.applyImmediate(v.Op, v.Type, x, c&int64(max(v.Type.Bits(), 32)-1))
		case ir.OpAnd:
			return s.mask(v.Type, x, c)
		case ir.OpOr, ir.OpXor:
			if mir.FitsImmediate(c) {
				return s.applyImmediate(v.Op, v.Type, x, c)
			}
		}
	}
	if v.Op == ir.OpAdd && slices.ContainsFunc(v.Args, isSmallMultiple) && s.isExact(v) {
		return s.apply(v.Op, ir.I64, x, operand(y))
	}
	return s.apply(v.Op, v.Type, x, operand(y))
}

// isExact reports whether the 32-bit v never wraps, so that the instructions of Zba, which extend nothing, can compute it.
func (s *selector) isExact(v *ir.Value) bool {
	return s.Optimize && s.Arch.Zba() && v.Type == ir.I32 && s.facts.Ranges().NeverWraps(v, v.Block)
}

func isSmallMultiple(v *ir.Value) bool {
	return v.Op == ir.OpMul && (v.Args[1].IsInt(2) || v.Args[1].IsInt(4) || v.Args[1].IsInt(8))
}

func (s *selector) apply(op ir.Op, t ir.Type, x, y mir.Reg) mir.Reg {
	if t.Bits() == 64 {
		return s.binary(integerOps[op].long, x, y)
	}
	return s.binary(integerOps[op].word, x, y)
}

func (s *selector) applyImmediate(op ir.Op, t ir.Type, x mir.Reg, imm int64) mir.Reg {
	if t.Bits() == 64 {
		return s.immediate(integerOps[op].longImmediate, x, imm)
	}
	return s.immediate(integerOps[op].wordImmediate, x, imm)
}

// inLoop reports whether constants are free here, since they will be built before the loop.
func (s *selector) inLoop() bool { return s.Optimize && s.block.Loop != nil }

func (s *selector) addConstant(t ir.Type, x mir.Reg, c int64) mir.Reg {
	switch half := c / 2; {
	case c == 0:
		return x
	case mir.FitsImmediate(c):
		return s.applyImmediate(ir.OpAdd, t, x, c)
	case !s.inLoop() && mir.FitsImmediate(c-half):
		return s.applyImmediate(ir.OpAdd, t, s.applyImmediate(ir.OpAdd, t, x, half), c-half)
	}
	return s.apply(ir.OpAdd, t, x, s.constant(c))
}

// mask computes x & c.
func (s *selector) mask(t ir.Type, x mir.Reg, c int64) mir.Reg {
	switch {
	case mir.FitsImmediate(c):
		return s.immediate(isa.ANDI, x, c)
	case c == 0xffff && s.Arch.Zbb():
		return s.binary(isa.ZEXTH, x, mir.Zero)
	case c == 0xffffffff && s.Arch.Zba():
		return s.binary(isa.ADDUW, x, mir.Zero)
	case c&(c+1) == 0 && !s.inLoop():
		shift := int64(bits.LeadingZeros64(uint64(c)))
		return s.immediate(isa.SRLI, s.immediate(isa.SLLI, x, shift), shift)
	}
	return s.apply(ir.OpAnd, t, x, s.constant(c))
}

// narrow restores the form of a t that a 32-bit instruction has computed.
func (s *selector) narrow(t ir.Type, x mir.Reg) mir.Reg {
	if t.IsInt() && t < ir.I32 {
		return s.truncate(t, x)
	}
	return x
}

// truncate returns the low bits of x as a t.
func (s *selector) truncate(t ir.Type, x mir.Reg) mir.Reg {
	switch {
	case t == ir.I1:
		return s.immediate(isa.ANDI, x, 1)
	case t == ir.I32:
		return s.immediate(isa.ADDIW, x, 0)
	case t == ir.I8 && s.Arch.Zbb():
		return s.binary(isa.SEXTB, x, mir.Zero)
	case t == ir.I16 && s.Arch.Zbb():
		return s.binary(isa.SEXTH, x, mir.Zero)
	}
	shift := int64(64 - t.Bits())
	return s.immediate(isa.SRAI, s.immediate(isa.SLLI, x, shift), shift)
}

// signed returns v, sign-extended to 64 bits.
func (s *selector) signed(v *ir.Value) mir.Reg {
	if v.Type == ir.I1 {
		return s.binary(isa.SUB, mir.Zero, s.reg(v))
	}
	return s.reg(v)
}

// unsigned returns v, zero-extended to 64 bits.
func (s *selector) unsigned(v *ir.Value) mir.Reg {
	switch {
	case v.Type == ir.I1 || v.Type.Bits() == 64:
		return s.reg(v)
	case v.IsConst():
		return s.constant(int64(v.Type.Unsigned(v.Aux)))
	}
	return s.mask(ir.I64, s.reg(v), int64(v.Type.Unsigned(-1)))
}

// onlyLowWordUsed reports whether the users of v would do without its sign extension.
func onlyLowWordUsed(v *ir.Value) bool {
	for _, use := range v.Uses() {
		switch use.User.Op {
		case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpSDiv, ir.OpSRem, ir.OpStore, ir.OpSIToFP:
		default:
			return false
		}
	}
	return true
}
