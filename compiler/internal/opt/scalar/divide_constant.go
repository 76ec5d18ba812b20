package scalar

import (
	"math"
	"math/bits"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// The sequences here multiply x, in 64 bits, by a fraction m / 2^64 a little
// above 1 / d. The upper half of the product is the quotient rounded down. The
// lower half is the fraction that is left, and d times that is the remainder.
// Both are exact while the excess m * d - 2^64, times |x|, is below 2^64.

// reciprocalOf returns the m for a divisor above 2 that is no power of two, and
// dividends up to limit in size. Among the valid ones, it has the most trailing
// zeros, and so takes the fewest instructions to make.
func reciprocalOf(divisor, limit uint64) int64 {
	// With one bit less, m could be 2^63 for the divisor 3, which a signed product reads as negative.
	for shift := bits.Len64(divisor) + 1; shift < 64; shift++ {
		m := 1<<shift/divisor + 1
		if high, low := bits.Mul64(m*divisor-1<<shift, limit); high == 0 && low < 1<<shift {
			return int64(m << (64 - shift))
		}
	}
	return int64(math.MaxUint64/divisor + 1)
}

// wideDividend extends x to 64 bits. Sign extension costs no instruction.
func (d *division) wideDividend() *ir.Value {
	if d.isSigned() || d.dividend.NonNegative() {
		return d.Emit(ir.OpSExt, ir.I64, d.x)
	}
	return d.Emit(ir.OpZExt, ir.I64, d.x)
}

func (d *division) narrow(wide *ir.Value) *ir.Value { return d.Emit(ir.OpTrunc, ir.I32, wide) }

func (d *division) byConstant() *ir.Value {
	divisor, limit := analysis.Magnitude(d.y.Aux), max(analysis.Magnitude(d.dividend.Lo), analysis.Magnitude(d.dividend.Hi))
	if !d.isSigned() {
		divisor = ir.I32.Unsigned(d.y.Aux)
		if !d.dividend.NonNegative() {
			limit = math.MaxUint32
		}
	}
	if divisor > math.MaxInt32 {
		return nil
	}
	if bits.OnesCount64(divisor) == 1 {
		if d.y.Aux > 0 || d.isRemainder() {
			return nil
		}
		return d.negate(d.byPowerOfTwo(d.Const(ir.I32, log2(int64(divisor))), d.Const(ir.I32, int64(divisor)-1)))
	}
	if wanted, ok := comparedWith(d.v); ok && wanted == 0 && d.isRemainder() && d.isSigned() {
		d.nearMultiples = 0
		if divisor%2 == 0 {
			return d.isNoMultipleOfEven(divisor, limit)
		}
		return d.isNoMultipleOfOdd(int64(divisor))
	}
	m := d.Const(ir.I64, reciprocalOf(divisor, limit))
	if d.isRemainder() {
		return d.remainderBy(m, d.Const(ir.I64, int64(divisor)), d.Const(ir.I32, 1-int64(divisor)))
	}
	below := d.narrow(d.Binary(ir.OpSMulHi, d.wideDividend(), m))
	quotient := d.addIfNegative(below, d.Const(ir.I32, 1))
	if d.y.Aux < 0 {
		return d.negate(quotient)
	}
	return quotient
}

func (d *division) negate(v *ir.Value) *ir.Value { return d.Binary(ir.OpSub, d.Const(v.Type, 0), v) }

// remainderBy takes the fraction m, the divisor's size, and one minus that size.
func (d *division) remainderBy(m, size, correction *ir.Value) *ir.Value {
	above := d.narrow(d.Binary(ir.OpUMulHi, d.Binary(ir.OpMul, d.wideDividend(), m), size))
	return d.addIfNegative(above, correction)
}

// isNoMultipleOfOdd returns a value that is zero exactly when the remainder is. Multiplying by the
// inverse of the divisor maps its multiples to their quotients, which are the smallest numbers.
func (d *division) isNoMultipleOfOdd(divisor int64) *ir.Value {
	inverse := divisor
	for range 4 {
		inverse *= 2 - divisor*inverse // each step doubles the bits that are right
	}
	product, most := d.BinaryConst(ir.OpMul, d.x, inverse), math.MaxInt32/divisor
	if !d.dividend.NonNegative() {
		product, most = d.BinaryConst(ir.OpAdd, product, most), 2*most
	}
	return d.Emit(ir.OpZExt, ir.I32, d.ICmp(ir.UGT, product, d.Const(ir.I32, most)))
}

// isNoMultipleOfEven is the same for a divisor that has no inverse. With an m good for dividends
// twice as large, the fraction that is left is within m / 2 of zero just for the multiples.
func (d *division) isNoMultipleOfEven(divisor, limit uint64) *ir.Value {
	m := reciprocalOf(divisor, 2*limit+2*divisor)
	fraction := d.BinaryConst(ir.OpMul, d.wideDividend(), m)
	if !d.dividend.NonNegative() {
		fraction = d.BinaryConst(ir.OpAdd, fraction, m/2)
	}
	return d.Emit(ir.OpZExt, ir.I32, d.ICmp(ir.UGE, fraction, d.Const(ir.I64, m)))
}
