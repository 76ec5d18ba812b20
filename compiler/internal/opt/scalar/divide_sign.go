package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/cost"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

const (
	sliceLimit     = 32      // instructions followed from a dividend
	wrappingFactor = 1 << 14 // a product with such a factor is meant to scatter, and is likely to wrap
)

// mayBeNegative reports whether the dividend needs the correction that rounds toward zero.
func (d *division) mayBeNegative() bool { return d.isSigned() && !d.dividend.NonNegative() }

// ifNegative chooses by the sign of the dividend.
func (d *division) ifNegative(negative func() *ir.Value, otherwise *ir.Value) *ir.Value {
	if !d.mayBeNegative() {
		return otherwise
	}
	return d.Select(d.ICmp(ir.SLT, d.x, d.Const(ir.I32, 0)), negative(), otherwise)
}

// addIfNegative returns v, plus addend if the dividend is negative.
func (d *division) addIfNegative(v, addend *ir.Value) *ir.Value {
	if d.randomSign {
		return d.Binary(ir.OpAdd, v, d.zeroUnlessNegative(addend))
	}
	return d.ifNegative(func() *ir.Value { return d.Binary(ir.OpAdd, v, addend) }, v)
}

// zeroUnlessNegative returns v for a negative dividend and zero for another, without a branch.
func (d *division) zeroUnlessNegative(v *ir.Value) *ir.Value {
	if v.IsInt(1) {
		return d.BinaryConst(ir.OpLShr, d.x, 31)
	}
	return d.Binary(ir.OpAnd, d.BinaryConst(ir.OpAShr, d.x, 31), v)
}

// hasRandomSign reports whether v is likely to be negative as often as not. That holds for a negation,
// a difference of loaded values, and a hash: a product with a large factor, or one that feeds itself unreduced.
func hasRandomSign(v *ir.Value, loops *analysis.LoopForest) bool {
	return slices.ContainsFunc(backwardSlice(v, loops), func(source *ir.Value) bool {
		switch {
		case source.Op == ir.OpSub:
			return source == v && v.Args[0].IsInt(0) || source.Args[0].Op == ir.OpLoad && source.Args[1].Op == ir.OpLoad
		case source.Op != ir.OpMul || !source.Args[1].IsConst():
			return false
		}
		factor := analysis.Magnitude(source.Args[1].Aux)
		return factor >= wrappingFactor || factor >= cost.MinHashFactor && slices.Contains(backwardSlice(source.Args[0], loops), source)
	})
}

// backwardSlice lists v and the nearest instructions of its loop whose magnitude affects that of v.
func backwardSlice(v *ir.Value, loops *analysis.LoopForest) []*ir.Value {
	if v.Block == nil {
		return nil
	}
	found, loop := append(make([]*ir.Value, 0, sliceLimit), v), loops.Of(v.Block)
	add := func(v *ir.Value) {
		if v.Block != nil && loops.Of(v.Block) == loop && len(found) < sliceLimit && !slices.Contains(found, v) {
			found = append(found, v)
		}
	}
	for i := 0; i < len(found); i++ {
		switch next := found[i]; next.Op {
		case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpXor, ir.OpPhi:
			for _, arg := range next.Args[:min(len(next.Args), sliceLimit)] {
				add(arg)
			}
		case ir.OpLoad:
			// A recurrence may go through a global, from one call to the next.
			for _, use := range someUses(next.Args[0]) {
				if use.User.Op == ir.OpStore && next.Args[0].Op == ir.OpGlobal {
					add(use.User.Args[1])
				}
			}
		}
	}
	return found
}
