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

		{"slt(sdiv!(x, c), d)", "slt(x, k)", dividendsOfD},
		{"sgt(sdiv!(x, c), d)", "sgt(x, l)", dividendsOfD},
		{"eq(sdiv!(x, c), d)", "ule(sub(x, k), sub(l, k))", dividendsOfD},
		{"ne(sdiv!(x, c), d)", "ugt(sub(x, k), sub(l, k))", dividendsOfD},

		{"cmp(select!(x, c, d), y)", "select(x, k, l)", func(m *match) bool {
			y := m.values[1]
			return y.IsConst() && m.decideBoth(m.c, m.d, y.Aux)
		}},
	}
}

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

// dividendsOfD sets k and l to the least and the greatest x for which x / c is d, if neither is cut off by the type.
func dividendsOfD(m *match) bool {
	if m.c <= 0 || m.d >= m.t.Max()/m.c || m.d <= m.t.Min()/m.c {
		return false
	}
	m.k, m.l = m.c*m.d, m.c*m.d
	if m.d <= 0 {
		m.k -= m.c - 1
	}
	if m.d >= 0 {
		m.l += m.c - 1
	}
	return true
}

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
