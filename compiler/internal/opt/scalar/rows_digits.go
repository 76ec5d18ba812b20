package scalar

// digitRows turn binary digits, which SysY can only take as x / c % 2, into bit
// masks. The digits of a negative number are those of its size, negated. What
// the rows make of x and y does not depend on c, so all the digits share it.
func digitRows() []row {
	const differing = "cmp(and(select(slt(xor(x, y), 0), or(abs(x), abs(y)), xor(abs(x), abs(y))), c), 0)"
	rows := []row{
		{"eqne(srem(sdiv(x, c), 2), 1)", "notcmp(and(smax(x, 0), c), 0)", cIsPlaceValue},
		{"eqne(and!(sdiv!(x, c), 1), 0)", "cmp(and(abs(x), c), 0)", cIsPlaceValue},
		{"eqne(srem(sdiv(x, c), 2), srem(sdiv(y, c), 2))", differing, cIsPlaceValue},
		{
			"eqne(srem(sdiv(x, c), 2), and(lshr(y, d), 1))", "cmp(and(select(slt(x, 0), or(abs(x), y), xor(x, y)), c), 0)",
			func(m *match) bool { return cIsPlaceValue(m) && log2(m.c) == m.d },
		},
		{"eqne(and!(lshr!(x, c), 1), 0)", "cmp(and(x, shl(1, c)), 0)", cIsShift},
		{"eqne(and!(lshr(x, c), 1), and!(lshr(y, c), 1))", "cmp(and(xor(x, y), shl(1, c)), 0)", cIsShift},
		{"and(add!(srem!(x, 2), srem!(y, 2)), 1)", "and(xor(x, y), 1)", nil},
		{"eqne(mul!(srem!(x, 2), srem!(y, 2)), 0)", "cmp(and(and(x, y), 1), 0)", nil},
		{"eqne(and!(x, c), and!(y, c))", "cmp(and(xor(x, y), c), 0)", nil},
		{"add(and!(x, c), and!(x, d))", "and(x, or(c, d))", masksAreDisjoint},
		{"add(add!(y, and!(x, c)), and!(x, d))", "add(y, and(x, or(c, d)))", masksAreDisjoint},
		{"sub(sub!(y, and!(x, c)), and!(x, d))", "sub(y, and(x, or(c, d)))", masksAreDisjoint},
	}
	// The same digit of two numbers, tested at once.
	for _, op := range []string{"and", "or", "xor"} {
		rows = append(rows,
			row{"eqne(and!(" + op + "!(sdiv(x, c), sdiv(y, c)), 1), 0)", "cmp(and(" + op + "(abs(x), abs(y)), c), 0)", cIsPlaceValue},
			row{"eqne(and!(" + op + "!(lshr(x, c), lshr(y, c)), 1), 0)", "cmp(and(" + op + "(x, y), shl(1, c)), 0)", cIsShift},
		)
	}
	return rows
}

func cIsPlaceValue(m *match) bool { return m.c > 0 && isPowerOfTwo(m.t, m.c) }

func cIsShift(m *match) bool { return 0 <= m.c && m.c < int64(m.t.Bits()) }

func masksAreDisjoint(m *match) bool { return m.c&m.d == 0 }
