package scalar

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

func comparisonRows() []row {
	return []row{
		{"cmp(x, x)", "k", func(m *match) bool { return m.decide(0, 0) }},
		{"slt(x, min)", "0", nil},
		{"sgt(x, max)", "0", nil},
		{"sle(x, max)", "1", nil},
		{"sge(x, min)", "1", nil},
		{"ult(x, 0)", "0", nil},
		{"ugt(x, -1)", "0", nil},
		{"ule(x, -1)", "1", nil},
		{"uge(x, 0)", "1", nil},
		{"sle(x, c)", "slt(x, add(c, 1))", func(m *match) bool { return m.c != m.t.Max() }},
		{"sge(x, c)", "sgt(x, sub(c, 1))", func(m *match) bool { return m.c != m.t.Min() }},
		{"ule(x, c)", "ult(x, add(c, 1))", func(m *match) bool { return m.c != -1 }},
		{"uge(x, c)", "ugt(x, sub(c, 1))", func(m *match) bool { return m.c != 0 }},
		{"ult(x, 1)", "eq(x, 0)", nil},
		{"ugt(x, 0)", "ne(x, 0)", nil},

		{"ne(x, 0)", "x", isBoolean},
		{"eq(x, 1)", "x", isBoolean},
		{"eq(x, 0)", "xor(x, 1)", isBoolean},
		{"ne(x, 1)", "xor(x, 1)", isBoolean},
		{"cmp(zext(x), c)", "select(x, k, l)", func(m *match) bool { return isBoolean(m) && m.decideBoth(1, 0, m.c) }},
		{"eqne(zext(x), zext(y))", "cmp(x, y)", func(m *match) bool { return m.x().Type == m.values[1].Type }},
		{"cmp(sext(x), sext(y))", "cmp(x, y)", func(m *match) bool { return m.x().Type == m.values[1].Type }},
		{"cmp(sext(x), c)", "cmp(x, c)", func(m *match) bool { return !isBoolean(m) && m.x().Type.Wrap(m.c) == m.c }},

		{"eqne(add!(x, c), d)", "cmp(x, sub(d, c))", nil},
		{"eqne(sub!(c, x), d)", "cmp(x, sub(c, d))", nil},
		{"eqne(xor!(x, c), d)", "cmp(x, xor(c, d))", nil},
		{"eqne(sub!(x, y), 0)", "cmp(x, y)", nil},
		{"eqne(xor!(x, y), 0)", "cmp(x, y)", nil},
		{"eqne(add(x, y), x)", "cmp(y, 0)", nil},
		{"eqne(add!(x, z), add!(y, z))", "cmp(x, y)", nil},
		{"eqne(abs(x), 0)", "cmp(x, 0)", nil},
		{"eqne(srem!(x, c), 0)", "cmp(and(x, sub(c, 1)), 0)", logOfC},
		{"eqne(mul!(sdiv!(x, y), y), x)", "cmp(srem(x, y), 0)", nil},
		{"eqne(and(x, c), c)", "notcmp(and(x, c), 0)", func(m *match) bool { return logOfC(m) && hasOneUse(m) }},

		{"cmp(select!(x, c, d), y)", "select(x, k, l)", func(m *match) bool {
			y := m.values[1]
			return y.IsConst() && m.decideBoth(m.c, m.d, y.Aux)
		}},
	}
}

// digitRows turn binary digits, which SysY can only take as x / c % 2, into bit
// masks. The digits of a negative number are those of its size, negated. What
// the rows make of x and y does not depend on c, so all the digits share it.
func digitRows() []row {
	const differing = "cmp(and(select(slt(xor(x, y), 0), or(abs(x), abs(y)), xor(abs(x), abs(y))), c), 0)"
	return []row{
		{"eqne(srem(sdiv(x, c), 2), 1)", "notcmp(and(smax(x, 0), c), 0)", cIsPlaceValue},
		{"eqne(and!(sdiv!(x, c), 1), 0)", "cmp(and(abs(x), c), 0)", cIsPlaceValue},
		{"eqne(srem(sdiv(x, c), 2), srem(sdiv(y, c), 2))", differing, cIsPlaceValue},
		{
			"eqne(srem(sdiv(x, c), 2), and(lshr(y, d), 1))", "cmp(and(select(slt(x, 0), or(abs(x), y), xor(x, y)), c), 0)",
			func(m *match) bool { return cIsPlaceValue(m) && log2(m.c) == m.d },
		},
		{"eqne(and!(lshr!(x, c), 1), 0)", "cmp(and(x, shl(1, c)), 0)", cIsShift},
		{"eqne(and!(lshr(x, c), 1), and!(lshr(y, c), 1))", "cmp(and(xor(x, y), shl(1, c)), 0)", cIsShift},
		{"eqne(and!(x, c), and!(y, c))", "cmp(and(xor(x, y), c), 0)", nil},
		{"add(and!(x, c), and!(x, d))", "and(x, or(c, d))", masksAreDisjoint},
		{"add(add!(y, and!(x, c)), and!(x, d))", "add(y, and(x, or(c, d)))", masksAreDisjoint},
		{"sub(sub!(y, and!(x, c)), and!(x, d))", "sub(y, and(x, or(c, d)))", masksAreDisjoint},
	}
}

func cIsPlaceValue(m *match) bool { return m.c > 0 && isPowerOfTwo(m.t, m.c) }

func cIsShift(m *match) bool { return 0 <= m.c && m.c < int64(m.t.Bits()) }

func masksAreDisjoint(m *match) bool { return m.c&m.d == 0 }

func selectRows() []row {
	return []row{
		{"select(x, y, y)", "y", nil},
		{"select(xor(x, 1), y, z)", "select(x, z, y)", nil},
		{"select(x, 1, 0)", "x", keepsType},
		{"select(x, 0, 1)", "xor(x, 1)", keepsType},
		{"select(x, y, 0)", "and(x, y)", keepsType},
		{"select(x, 1, y)", "or(x, y)", keepsType},
		{"select(x, 1, 0)", "zext(x)", widensBoolean},
		{"select(x, 0, 1)", "zext(xor(x, 1))", widensBoolean},
		{"select(x, select(x, y, z), z)", "select(x, y, z)", nil},
		{"select(x, y, select(x, y, z))", "select(x, y, z)", nil},
		{"select(eq(x, y), x, y)", "y", isInteger},
		{"select(ne(x, y), x, y)", "x", isInteger},
	}
}

func isBoolean(m *match) bool { return m.x().Type == ir.I1 }

func isInteger(m *match) bool { return m.t.IsInt() }

func widensBoolean(m *match) bool { return m.t.IsInt() && m.t != ir.I1 }

func hasOneUse(m *match) bool { return m.root.Args[0].NumUses() == 1 }

// decide sets k to the outcome of the matched comparison on two constants.
func (m *match) decide(left, right int64) bool {
	m.k = 0
	if m.pred.Holds(m.t, left, right) {
		m.k = 1
	}
	return true
}

// decideBoth sets k and l to the outcomes of comparing first and second with right.
func (m *match) decideBoth(first, second, right int64) bool {
	m.decide(second, right)
	m.l = m.k
	return m.decide(first, right)
}
