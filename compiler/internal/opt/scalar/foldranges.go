package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// FoldRanges makes the rewrites that depend on the ranges and known bits of the operands.
var FoldRanges = &pass.Pass{
	Name:         "fold-ranges",
	Doc:          "simplify with integer ranges, known bits and implied conditions",
	PreservesCFG: true,
	OnFunc:       foldRanges,
}

// exactInFloat bounds the integers that every float type holds exactly.
const exactInFloat = 1 << 24

// rangeFolder rewrites one instruction. Its methods return an equal value, or nil.
type rangeFolder struct {
	ir.Builder
	ranges *analysis.Ranges
	v      *ir.Value
	x, y   *ir.Value // the first and the last operand
}

func foldRanges(f *pass.Func) (changed bool) {
	ranges := f.Facts.Ranges()
	for _, b := range f.Facts.Order() {
		for v := range b.Values() {
			if !v.Type.IsInt() || v.NumUses() == 0 || !v.Op.IsPure() && v.Op != ir.OpPhi {
				continue
			}
			folder := rangeFolder{ir.Before(v), ranges, v, v.Args[0], v.Args[len(v.Args)-1]}
			if equal := folder.fold(); equal != nil {
				// v stays for DCE: the conditions that ranges holds may mention it.
				v.ReplaceUses(equal)
				changed = true
			}
		}
	}
	return changed
}

func (r *rangeFolder) of(v *ir.Value) analysis.Range { return r.ranges.At(v, r.v.Block) }

func (r *rangeFolder) fold() *ir.Value {
	v := r.v
	if only, ok := r.ranges.Of(v).Single(); ok {
		return r.Const(v.Type, only)
	}
	if v.Type == ir.I1 && v.Op != ir.OpICmp {
		return nil
	}
	switch v.Op {
	case ir.OpICmp:
		return r.comparison()
	case ir.OpSMin:
		return r.extreme(ir.SLE)
	case ir.OpSMax:
		return r.extreme(ir.SGE)
	case ir.OpUMin:
		return r.extreme(ir.ULE)
	case ir.OpUMax:
		return r.extreme(ir.UGE)
	case ir.OpAbs:
		return r.absolute()
	case ir.OpAnd:
		return r.mask()
	case ir.OpMul:
		return r.withKnownOperand()
	case ir.OpSDiv, ir.OpSRem, ir.OpUDiv, ir.OpURem:
		return r.division()
	case ir.OpSExt:
		if r.x.Op == ir.OpTrunc && r.x.Args[0].Type == v.Type && r.of(r.x.Args[0]).Within(r.x.Type.Min(), r.x.Type.Max()) && r.x.Type != ir.I1 {
			return r.x.Args[0]
		}
	case ir.OpFPToSI:
		if r.x.Op == ir.OpSIToFP && r.x.Args[0].Type == v.Type && r.of(r.x.Args[0]).Within(-exactInFloat, exactInFloat) {
			return r.x.Args[0]
		}
	}
	return nil
}

func (r *rangeFolder) comparison() *ir.Value {
	pred := r.v.Pred()
	if holds, known := r.decide(pred); known {
		return r.Func().Bool(holds)
	}
	bound, isConstant := r.y.Int()
	if !isConstant || r.x.Type == ir.I1 {
		return nil
	}
	if pred.IsEquality() && r.x.Block != nil {
		if known := r.ranges.Bits(r.x, r.v.Block); known.Zeros&bound != 0 || known.Ones&^bound != 0 {
			return r.Func().Bool(pred == ir.NE)
		}
	}
	if pred.IsSigned() && r.x.Op == ir.OpAdd && r.x.NumUses() == 1 && r.x.Args[1].IsConst() && r.ranges.NeverWraps(r.x, r.v.Block) {
		if moved, fits := r.of(r.y).Exact(ir.OpSub, r.of(r.x.Args[1]), r.x.Type); fits {
			return r.ICmp(pred, r.x.Args[0], r.Const(r.x.Type, moved.Lo))
		}
	}
	return nil
}

// decide seeks no proof about the test of a loop's counter, since that would be long and nearly always fail.
func (r *rangeFolder) decide(pred ir.Pred) (holds, known bool) {
	if b := r.v.Block; r.x.Op == ir.OpAdd && r.x.Args[0].Op == ir.OpPhi && b.Last().Op == ir.OpBranch && b.Last().Args[0] == r.v &&
		slices.Contains(b.Succs, r.x.Args[0].Block) {
		return r.of(r.x).Decide(pred, r.of(r.y))
	}
	return r.ranges.Decide(pred, r.x, r.y, r.v.Block)
}

// extreme folds a minimum or maximum, which is x if x pred y.
func (r *rangeFolder) extreme(pred ir.Pred) *ir.Value {
	switch {
	case r.ranges.Holds(pred, r.x, r.y, r.v.Block):
		return r.x
	case r.ranges.Holds(pred, r.y, r.x, r.v.Block):
		return r.y
	}
	return nil
}

func (r *rangeFolder) absolute() *ir.Value {
	switch span := r.of(r.x); {
	case span.NonNegative():
		return r.x
	case span.Hi <= 0:
		return r.Binary(ir.OpSub, r.Const(r.x.Type, 0), r.x)
	}
	return nil
}

func (r *rangeFolder) mask() *ir.Value {
	mask, ok := r.y.Int()
	if !ok {
		return nil
	}
	switch known := r.ranges.Bits(r.x, r.v.Block); {
	case mask|known.Zeros == -1:
		return r.x
	case mask&^(known.Zeros|known.Ones) == 0:
		return r.Const(r.v.Type, mask&known.Ones)
	}
	return nil
}

// withKnownOperand replaces an operand by the constant that a dominating branch shows it to equal.
func (r *rangeFolder) withKnownOperand() *ir.Value {
	if only, ok := r.of(r.y).Single(); ok && !r.y.IsConst() {
		return r.BinaryConst(r.v.Op, r.x, only)
	}
	if only, ok := r.of(r.x).Single(); ok && !r.x.IsConst() {
		return r.Binary(r.v.Op, r.Const(r.x.Type, only), r.y)
	}
	return nil
}

func (r *rangeFolder) division() *ir.Value {
	if known := r.withKnownOperand(); known != nil {
		return known
	}
	isQuotient := r.v.Op == ir.OpSDiv || r.v.Op == ir.OpUDiv
	isSigned := r.v.Op == ir.OpSDiv || r.v.Op == ir.OpSRem
	dividend, divisor := r.of(r.x), r.of(r.y)
	if isSigned && divisor.Lo > 0 && dividend.Within(1-divisor.Lo, divisor.Lo-1) ||
		dividend.NonNegative() && r.ranges.Holds(ir.SLT, r.x, r.y, r.v.Block) {
		if isQuotient {
			return r.Const(r.v.Type, 0)
		}
		return r.x
	}
	if !isSigned {
		return nil
	}
	if quotient := r.exactQuotient(); quotient != nil {
		if isQuotient {
			return quotient
		}
		return r.Const(r.v.Type, 0)
	}
	if d, ok := r.y.Int(); ok && d > 0 && isPowerOfTwo(r.v.Type, d) && dividend.NonNegative() {
		if isQuotient {
			return r.BinaryConst(ir.OpLShr, r.x, log2(d))
		}
		return r.BinaryConst(ir.OpAnd, r.x, d-1)
	}
	return nil
}

// exactQuotient returns x / y if that is known to leave no remainder and needs no division.
func (r *rangeFolder) exactQuotient() *ir.Value {
	d, isConstant := r.y.Int()
	if r.x.Op == ir.OpMul && r.ranges.NeverWraps(r.x, r.v.Block) {
		a, b := r.x.Args[0], r.x.Args[1]
		switch {
		case a == r.y:
			return b
		case b == r.y:
			return a
		case isConstant && d > 0 && b.IsConst() && b.Aux%d == 0:
			return r.BinaryConst(ir.OpMul, a, b.Aux/d)
		}
	}
	if isConstant && d > 0 && isPowerOfTwo(r.v.Type, d) && r.lowBitsAreClear(d-1) {
		return r.BinaryConst(ir.OpAShr, r.x, log2(d))
	}
	return nil
}

// lowBitsAreClear reports whether x & mask is zero, by how x is computed or because a branch has tested it.
func (r *rangeFolder) lowBitsAreClear(mask int64) bool {
	for _, use := range someUses(r.x) {
		test := use.User
		if test.Op == ir.OpAnd && test.Args[1].IsConst() && test.Args[1].Aux&mask == mask &&
			r.ranges.Tested(test, r.v.Block) == (analysis.Range{}) {
			return true
		}
	}
	return r.ranges.Bits(r.x, r.v.Block).Zeros&mask == mask
}
