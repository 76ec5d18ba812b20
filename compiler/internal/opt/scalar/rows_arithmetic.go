package scalar

import (
	"math"
	"math/bits"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

func sumRows() []row {
	return []row{
		{"add(x, 0)", "x", nil},
		{"add(add(x, c), d)", "add(x, add(c, d))", nil},
		{"add(sub(c, x), d)", "sub(add(c, d), x)", nil},
		{"add(xor(x, -1), c)", "sub(sub(c, 1), x)", nil},
		{"add(x, sub(0, y))", "sub(x, y)", nil},
		{"add(sub(x, y), y)", "x", nil},
		{"add(sub(x, y), sub(y, z))", "sub(x, z)", nil},
		{"add(x, x)", "mul(x, 2)", nil},
		{"add(mul!(x, c), x)", "mul(x, add(c, 1))", nil},
		{"add(mul!(x, c), mul!(x, d))", "mul(x, add(c, d))", nil},
		{"add(mul!(x, y), mul!(x, z))", "mul(x, add(y, z))", factorIsVariable},
		{"add(mul(sdiv(x, y), y), srem(x, y))", "x", nil},

		{"sub(x, c)", "add(x, sub(0, c))", nil},
		{"sub(x, x)", "0", nil},
		{"sub(c, add(x, d))", "sub(sub(c, d), x)", nil},
		{"sub(c, sub(d, x))", "add(x, sub(c, d))", nil},
		{"sub(x, sub(0, y))", "add(x, y)", nil},
		{"sub(0, sub!(x, y))", "sub(y, x)", nil},
		{"sub(add(x, y), y)", "x", nil},
		{"sub(x, add(x, y))", "sub(0, y)", nil},
		{"sub(x, sub(x, y))", "y", nil},
		{"sub(sub(x, y), x)", "sub(0, y)", nil},
		{"sub(add(x, y), add(x, z))", "sub(y, z)", nil},
		{"sub(sub(x, y), sub(x, z))", "sub(z, y)", nil},
		{"sub(sub(x, z), sub(y, z))", "sub(x, y)", nil},
		{"sub(mul!(x, c), x)", "mul(x, sub(c, 1))", nil},
		{"sub(mul!(x, c), mul!(x, d))", "mul(x, sub(c, d))", nil},
		{"sub(mul!(x, y), mul!(x, z))", "mul(x, sub(y, z))", factorIsVariable},
		{"sub(x, mul!(sdiv!(x, y), y))", "srem(x, y)", nil},

		{"smin(x, x)", "x", nil},
		{"smin(x, max)", "x", nil},
		{"smin(x, min)", "min", nil},
		{"smin(smin(x, c), d)", "smin(x, smin(c, d))", nil},
		{"smin(smin(x, y), y)", "smin(x, y)", nil},
		{"smin(smax(x, y), y)", "y", nil},
		{"smax(x, x)", "x", nil},
		{"smax(x, min)", "x", nil},
		{"smax(x, max)", "max", nil},
		{"smax(smax(x, c), d)", "smax(x, smax(c, d))", nil},
		{"smax(smax(x, y), y)", "smax(x, y)", nil},
		{"smax(smin(x, y), y)", "y", nil},
		{"umin(x, x)", "x", nil},
		{"umin(x, 0)", "0", nil},
		{"umax(x, x)", "x", nil},
		{"umax(x, 0)", "x", nil},
		{"abs(abs(x))", "abs(x)", nil},
		{"abs(sub(0, x))", "abs(x)", nil},
	}
}

func productRows() []row {
	return []row{
		{"mul(x, 0)", "0", nil},
		{"mul(x, 1)", "x", nil},
		{"mul(x, -1)", "sub(0, x)", nil},
		{"mul(mul!(x, c), d)", "mul(x, mul(c, d))", nil},
		{"mul(mul(x, c), d)", "mul(x, mul(c, d))", func(m *match) bool { return multiplyCost(m.tuning, m.t.Wrap(m.c*m.d)) <= multiplyCost(m.tuning, m.d) }},
		{"mul(shl!(x, c), d)", "mul(x, shl(d, c))", nil},
		{"mul(sub(0, x), c)", "mul(x, sub(0, c))", nil},
		{"mul(sub(0, x), sub(0, y))", "mul(x, y)", nil},
		{"mul(x, shl!(1, y))", "shl(x, y)", nil},

		{"sdiv(x, 1)", "x", nil},
		{"sdiv(x, -1)", "sub(0, x)", nil},
		{"sdiv(x, min)", "zext(eq(x, min))", nil},
		{"sdiv(0, x)", "0", nil},
		{"sdiv(x, x)", "1", nil},
		{"sdiv(sdiv(x, c), d)", "sdiv(x, mul(c, d))", func(m *match) bool { return m.c > 0 && m.d > 0 && m.c <= m.t.Max()/m.d }},
		{"sdiv(sdiv(x, c), d)", "0", func(m *match) bool {
			return m.c > 0 && m.d > 0 && uint64(m.c) > analysis.Magnitude(m.t.Min())/uint64(m.d)
		}},
		{"sdiv(srem(x, y), y)", "0", nil},
		{"sdiv(sub(x, srem(x, y)), y)", "sdiv(x, y)", nil},

		{"srem(x, 1)", "0", nil},
		{"srem(x, c)", "srem(x, sub(0, c))", func(m *match) bool { return m.c < 0 && m.c != m.t.Min() }},
		{"srem(0, x)", "0", nil},
		{"srem(x, x)", "0", nil},
		{"srem(srem(x, y), y)", "srem(x, y)", nil},
		{"srem(srem!(x, c), d)", "srem(x, d)", func(m *match) bool { return m.d > 0 && m.c%m.d == 0 }},
		{"srem(mul(x, c), d)", "0", func(m *match) bool { return m.d > 0 && isPowerOfTwo(m.t, m.d) && m.c%m.d == 0 }},

		{"udiv(x, c)", "lshr(x, k)", logOfC},
		{"udiv(x, shl(1, y))", "lshr(x, y)", nil},
		{"urem(x, c)", "and(x, sub(c, 1))", logOfC},
		{"urem(x, shl(1, y))", "and(x, add(shl(1, y), -1))", nil},
		{"urem(urem(x, y), y)", "urem(x, y)", nil},
	}
}

func bitRows() []row {
	return []row{
		{"and(x, 0)", "0", nil},
		{"and(x, -1)", "x", nil},
		{"and(x, x)", "x", nil},
		{"and(and(x, c), d)", "and(x, and(c, d))", nil},
		{"and(add(x, c), d)", "and(x, d)", cIsAboveMaskD},
		{"and(srem(x, c), d)", "and(x, d)", cIsAboveMaskD},
		{"and(or(x, y), y)", "y", nil},
		{"and(x, xor(x, -1))", "0", nil},
		{"or(x, 0)", "x", nil},
		{"or(x, -1)", "-1", nil},
		{"or(x, x)", "x", nil},
		{"or(or(x, c), d)", "or(x, or(c, d))", nil},
		{"or(and(x, y), y)", "y", nil},
		{"or(and(x, c), and(x, d))", "and(x, or(c, d))", nil},
		{"or(x, xor(x, -1))", "-1", nil},
		{"xor(x, 0)", "x", nil},
		{"xor(x, x)", "0", nil},
		{"xor(xor(x, c), d)", "xor(x, xor(c, d))", nil},
		{"xor(xor(x, y), y)", "x", nil},
		{"xor(cmp(x, y), -1)", "notcmp(x, y)", nil},
		{"xor(zext!(cmp!(x, y)), 1)", "zext(notcmp(x, y))", nil},

		{"shl(x, 0)", "x", nil},
		{"shl(0, x)", "0", nil},
		{"shl(shl(x, c), d)", "shl(x, add(c, d))", shiftsAddUp},
		{"shl(mul!(x, c), d)", "mul(x, shl(c, d))", nil},
		{"lshr(x, 0)", "x", nil},
		{"lshr(0, x)", "0", nil},
		{"lshr(lshr(x, c), d)", "lshr(x, add(c, d))", shiftsAddUp},
		{"ashr(x, 0)", "x", nil},
		{"ashr(0, x)", "0", nil},
		{"ashr(ashr(x, c), d)", "ashr(x, add(c, d))", shiftsAddUp},
	}
}

func castRows() []row {
	return []row{
		{"zext(zext(x))", "zext(x)", nil},
		{"zext(ne(and(x, 1), 0))", "and(x, 1)", keepsType},
		{"sext(sext(x))", "sext(x)", nil},
		{"sext(zext(x))", "zext(x)", nil},
		{"trunc(trunc(x))", "trunc(x)", nil},
		{"trunc(zext(x))", "x", keepsType},
		{"trunc(sext(x))", "x", keepsType},
		{"trunc(zext(x))", "zext(x)", func(m *match) bool { return m.x().Type < m.t }},
		{"trunc(sext(x))", "sext(x)", func(m *match) bool { return m.x().Type < m.t }},
		{"trunc(add(zext(x), c))", "add(x, c)", keepsType},
		{"bitcast(bitcast(x))", "x", nil},
	}
}

// floatRows are exact for every operand, but for which NaN comes out.
func floatRows() []row {
	return []row{
		{"fadd(x, c)", "x", func(m *match) bool { return m.c == m.t.Min() }}, // negative zero
		{"fadd(x, fneg(y))", "fsub(x, y)", nil},
		{"fsub(x, 0)", "x", nil},
		{"fsub(x, fneg(y))", "fadd(x, y)", nil},
		{"fmul(x, 1)", "x", nil},
		{"fmul(x, -1)", "fneg(x)", nil},
		{"fmul(x, 2)", "fadd(x, x)", nil},
		{"fmul(fneg(x), fneg(y))", "fmul(x, y)", nil},
		{"fmul(fneg(x), c)", "fmul(x, fneg(c))", nil},
		{"fdiv(x, c)", "fmul(x, k)", exactReciprocalOfC},
		{"fdiv(fneg(x), fneg(y))", "fdiv(x, y)", nil},
		{"fneg(fneg(x))", "x", nil},
		{"fabs(fneg(x))", "fabs(x)", nil},
		{"fabs(fabs(x))", "fabs(x)", nil},
		{"fptrunc(fpext(x))", "x", nil},
	}
}

func logOfC(m *match) bool {
	m.k = log2(m.c)
	return isPowerOfTwo(m.t, m.c)
}

// cIsAboveMaskD reports whether adding any multiple of c leaves the bits of d as they are.
func cIsAboveMaskD(m *match) bool {
	return bits.Len64(uint64(m.d)) <= bits.TrailingZeros64(uint64(m.c))
}

func shiftsAddUp(m *match) bool {
	width := int64(m.t.Bits())
	return 0 <= m.c && m.c < width && 0 <= m.d && m.d < width-m.c
}

// factorIsVariable leaves constant factors to Reassociate, which knows what they cost.
func factorIsVariable(m *match) bool { return !m.x().IsConst() }

func keepsType(m *match) bool { return m.x().Type == m.t }

func exactReciprocalOfC(m *match) bool {
	divisor := ir.FloatFromBits(m.t, m.c)
	fraction, _ := math.Frexp(divisor)
	m.k = ir.FloatBits(m.t, 1/divisor)
	return math.Abs(fraction) == 0.5 && ir.FloatFromBits(m.t, m.k)*divisor == 1
}
