package analysis

import (
	"math/bits"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

const bitsDepth = 4 // operands followed from the value asked about

// KnownBits says which bits of an integer, sign-extended to 64, are always clear or always set.
type KnownBits struct{ Zeros, Ones int64 }

// trailingZeros returns how many of the lowest bits are clear.
func (k KnownBits) trailingZeros() int { return bits.TrailingZeros64(uint64(^k.Zeros)) }

// lowKnown returns how many of the lowest bits are known.
func (k KnownBits) lowKnown() int { return bits.TrailingZeros64(uint64(^(k.Zeros | k.Ones))) }

func (k KnownBits) common(l KnownBits) KnownBits {
	return KnownBits{k.Zeros & l.Zeros, k.Ones & l.Ones}
}

// lowBits knows the lowest count bits of x.
func lowBits(x int64, count int) KnownBits {
	mask := int64(1)<<count - 1
	return KnownBits{^x & mask, x & mask}
}

// Bits returns the known bits of an integer other than an I1, in block b.
func (r *Ranges) Bits(v *ir.Value, b *ir.Block) KnownBits { return r.bits(v, b, bitsDepth) }

func (r *Ranges) bits(v *ir.Value, b *ir.Block, depth int) KnownBits {
	// The members of a range share the bits above the highest in which its ends differ.
	span := r.At(v, b)
	shared := int64(-1) << bits.Len64(uint64(span.Lo^span.Hi))
	known := KnownBits{^span.Lo & shared, span.Lo & shared}
	if depth > 0 && v.Block != nil && v.Type != ir.I1 {
		computed := r.bitsFromOperands(v, depth-1)
		known.Zeros |= v.Type.Wrap(computed.Zeros)
		known.Ones |= v.Type.Wrap(computed.Ones)
	}
	return known
}

func (r *Ranges) bitsFromOperands(v *ir.Value, depth int) KnownBits {
	operand := func(i int) KnownBits { return r.bits(v.Args[i], v.Block, depth) }
	switch v.Op {
	case ir.OpAnd:
		x, y := operand(0), operand(1)
		return KnownBits{x.Zeros | y.Zeros, x.Ones & y.Ones}
	case ir.OpOr:
		x, y := operand(0), operand(1)
		return KnownBits{x.Zeros & y.Zeros, x.Ones | y.Ones}
	case ir.OpXor:
		x, y := operand(0), operand(1)
		return KnownBits{x.Zeros&y.Zeros | x.Ones&y.Ones, x.Zeros&y.Ones | x.Ones&y.Zeros}
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		x, y := operand(0), operand(1)
		result, _ := ir.EvalArithmetic(v.Op, ir.I64, x.Ones, y.Ones)
		count := min(x.lowKnown(), y.lowKnown())
		if v.Op == ir.OpMul {
			count = min(x.lowKnown()+y.trailingZeros(), y.lowKnown()+x.trailingZeros())
		}
		return lowBits(result, count)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return shiftedBits(v, operand(0))
	case ir.OpTrunc:
		return operand(0)
	case ir.OpSelect:
		return operand(1).common(operand(2))
	case ir.OpPhi:
		return r.phiBits(v, depth)
	}
	return KnownBits{}
}

func shiftedBits(v *ir.Value, x KnownBits) KnownBits {
	shift, ok := v.Args[1].Int()
	switch {
	case !ok || shift < 0 || shift >= int64(v.Type.Bits()):
		return KnownBits{}
	case v.Op == ir.OpShl:
		return KnownBits{x.Zeros<<shift | (1<<shift - 1), x.Ones << shift}
	case v.Op == ir.OpLShr:
		return KnownBits{^int64(v.Type.Unsigned(^x.Zeros) >> shift), int64(v.Type.Unsigned(x.Ones) >> shift)}
	}
	return KnownBits{x.Zeros >> shift, x.Ones >> shift}
}

// phiBits joins two operands. One that adds a step to the phi keeps the bits below the step's lowest.
func (r *Ranges) phiBits(phi *ir.Value, depth int) KnownBits {
	if len(phi.Args) != 2 {
		return KnownBits{}
	}
	known := KnownBits{-1, -1}
	for i, arg := range phi.Args {
		if arg.Op == ir.OpAdd && arg.Args[0] == phi {
			kept := int64(1)<<r.bits(arg.Args[1], arg.Block, depth).trailingZeros() - 1
			known = known.common(KnownBits{kept, kept})
		} else {
			known = known.common(r.bits(arg, phi.Block.Preds[i], depth))
		}
	}
	return known
}
