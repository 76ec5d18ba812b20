package isel

import (
	"math"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// relations says how a branch tests each predicate.
var relations = [...]struct {
	branch  isa.Op
	swapped bool
}{
	ir.EQ: {isa.BEQ, false}, ir.NE: {isa.BNE, false},
	ir.SLT: {isa.BLT, false}, ir.SGE: {isa.BGE, false}, ir.SGT: {isa.BLT, true}, ir.SLE: {isa.BGE, true},
	ir.ULT: {isa.BLTU, false}, ir.UGE: {isa.BGEU, false}, ir.UGT: {isa.BLTU, true}, ir.ULE: {isa.BGEU, true},
}

// comparison returns the parts of an integer comparison, with any constant last.
func comparison(v *ir.Value) (pred ir.Pred, x, y *ir.Value) {
	if v.Args[0].IsConst() {
		return v.Pred().Swap(), v.Args[1], v.Args[0]
	}
	return v.Pred(), v.Args[0], v.Args[1]
}

// ordered returns v in a form whose order in a register is that of pred.
// Sign extension keeps the unsigned order too.
func (s *selector) ordered(pred ir.Pred, v *ir.Value) mir.Reg {
	if pred.IsSigned() {
		return s.signed(v)
	}
	return s.reg(v)
}

// neighbour returns the test that equals "x pred c" and has the other strictness.
// It fails at the ends of the range.
func neighbour(pred ir.Pred, c int64) (ir.Pred, int64, bool) {
	lowest, highest := int64(math.MinInt64), int64(math.MaxInt64)
	if pred.IsUnsigned() {
		lowest, highest = 0, -1
	}
	switch pred {
	case ir.SLT, ir.ULT, ir.SGE, ir.UGE:
		return pred.Swap().Not(), c - 1, c != lowest
	case ir.SLE, ir.ULE, ir.SGT, ir.UGT:
		return pred.Swap().Not(), c + 1, c != highest
	}
	return pred, c, false
}

func (s *selector) branch(condition *ir.Value) {
	op, x, y := s.test(condition)
	s.emit(mir.Inst{Op: op, Src: [2]mir.Reg{x, y}})
}

// test returns the branch that is taken if condition holds.
func (s *selector) test(condition *ir.Value) (op isa.Op, x, y mir.Reg) {
	switch {
	case condition.Op == ir.OpFCmp && onlyBranchesHere(condition):
		flag, inverted := s.floatFlag(condition)
		if inverted {
			return isa.BEQ, flag, mir.Zero
		}
		return isa.BNE, flag, mir.Zero
	case condition.Op != ir.OpICmp:
		return isa.BNE, s.reg(condition), mir.Zero
	}
	pred, left, right := comparison(condition)
	x = s.ordered(pred, left)
	if c, ok := right.Int(); ok && right.Type != ir.I1 {
		if other, d, ok := neighbour(pred, c); ok && c != 0 && (d == 0 || mir.ConstantCost(d) < mir.ConstantCost(c)) {
			pred, c = other, d
		}
		y = s.constant(c)
	} else {
		y = s.ordered(pred, right)
	}
	if relations[pred].swapped {
		x, y = y, x
	}
	return relations[pred].branch, x, y
}

func onlyBranchesHere(v *ir.Value) bool {
	last := v.Block.Last()
	return v.NumUses() == 1 && last.Op == ir.OpBranch && last.Args[0] == v
}

// compare computes a comparison as 0 or 1, unless it is left to its block's branch.
func (s *selector) compare(v *ir.Value) mir.Reg {
	if onlyBranchesHere(v) {
		return mir.Zero
	}
	flagOf := s.integerFlag
	if v.Op == ir.OpFCmp {
		flagOf = s.floatFlag
	}
	flag, inverted := flagOf(v)
	if inverted {
		return s.immediate(isa.XORI, flag, 1)
	}
	return flag
}

// integerFlag computes a comparison or its inverse.
func (s *selector) integerFlag(v *ir.Value) (flag mir.Reg, inverted bool) {
	pred, left, right := comparison(v)
	x := s.ordered(pred, left)
	c, isConstant := right.Int()
	isConstant = isConstant && right.Type != ir.I1
	if pred == ir.EQ || pred == ir.NE {
		switch {
		case !isConstant || !mir.FitsImmediate(c):
			x = s.binary(isa.XOR, x, s.reg(right))
		case c != 0:
			x = s.immediate(isa.XORI, x, c)
		}
		if pred == ir.EQ {
			return s.immediate(isa.SLTIU, x, 1), false
		}
		return s.binary(isa.SLTU, mir.Zero, x), false
	}
	less, lessImmediate := isa.SLT, isa.SLTI
	if pred.IsUnsigned() {
		less, lessImmediate = isa.SLTU, isa.SLTIU
	}
	var y mir.Reg
	if isConstant {
		if other, d, ok := neighbour(pred, c); ok && !isStrict(pred) {
			pred, c = other, d
		}
		if !relations[pred].swapped && mir.FitsImmediate(c) {
			return s.immediate(lessImmediate, x, c), !isStrict(pred)
		}
		y = s.constant(c)
	} else {
		y = s.ordered(pred, right)
	}
	if relations[pred].swapped {
		x, y = y, x
	}
	return s.binary(less, x, y), !isStrict(pred)
}

func isStrict(pred ir.Pred) bool {
	return relations[pred].branch == isa.BLT || relations[pred].branch == isa.BLTU
}

// floatFlag computes a comparison or its inverse, whichever is false for NaN.
func (s *selector) floatFlag(v *ir.Value) (flag mir.Reg, inverted bool) {
	pred, t := v.FloatPred(), v.Args[0].Type
	if inverted = pred&ir.UNO != 0; inverted {
		pred = pred.Not()
	}
	x, y := s.reg(v.Args[0]), s.reg(v.Args[1])
	if pred == ir.OGT || pred == ir.OGE {
		pred, x, y = pred.Swap(), y, x
	}
	equal, less := precisions{isa.FEQS, isa.FEQD}.of(t), precisions{isa.FLTS, isa.FLTD}.of(t)
	switch pred {
	case ir.OEQ:
		flag = s.binary(equal, x, y)
	case ir.OLT:
		flag = s.binary(less, x, y)
	case ir.OLE:
		flag = s.binary(precisions{isa.FLES, isa.FLED}.of(t), x, y)
	case ir.ONE:
		flag = s.binary(isa.OR, s.binary(less, x, y), s.binary(less, y, x))
	case ir.ORD:
		flag = s.binary(isa.AND, s.binary(equal, x, x), s.binary(equal, y, y))
	}
	return flag, inverted
}
