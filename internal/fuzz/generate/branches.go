package generate

import "fmt"

// erraticLoop writes a loop around small branches on loaded data, which masks can replace.
func (g *generator) erraticLoop() bool {
	a, ok := g.writableArray()
	h, affordable := g.sweepHeader()
	if !ok || !affordable {
		return false
	}
	kept := []expr{g.declare(g.leaf(false)), g.declare(g.leaf(false)), g.declare(g.leaf(a.float))}
	g.loop(h, func() {
		for range g.between(1, 2) {
			// The two elements may be one, and a parameter may be any array.
			other, _ := g.writableArray()
			g.erraticBranch(g.element(a), g.element(oneOf(g, a, other)), kept)
		}
	})
	for _, v := range kept {
		g.sink(v)
	}
	return true
}

func (g *generator) erraticBranch(x, y expr, kept []expr) {
	test := func() string {
		if !x.float && g.chance(30) {
			return fmt.Sprintf(oneOf(g, "%v %% 2", "%v %% 2 == 1", "%v / 4 %% 2 == 0", "%v < 0", "%v >= 0"), x)
		}
		return fmt.Sprint(x, " ", g.relation(), " ", oneOf(g, y, y, y, g.constant(x.float), kept[0]))
	}
	side := func() {
		for range g.between(1, 2) {
			g.erraticStatement(x, y, kept)
		}
	}
	condition := test()
	if g.chance(25) {
		condition += oneOf(g, " && ", " || ") + test()
	}
	g.line("if (%s) {", condition)
	g.indented(side)
	if g.chance(40) {
		g.line("} else {")
		g.indented(side)
	}
	g.line("}")
}

func (g *generator) erraticStatement(x, y expr, kept []expr) {
	v := oneOf(g, kept...)
	// A float that is out of range has no conversion to int.
	like := func(target expr) expr {
		if e := oneOf(g, x, y, oneOf(g, kept...), g.constant(false), literal(1)); e.float == target.float {
			return e
		}
		return g.constant(target.float)
	}
	switch kind := g.random.IntN(10); {
	case kind < 3:
		g.line("%v = %v;", v, g.binary(v, oneOf(g, "+", "+", "-"), like(v)))
	case kind < 5:
		g.line("%v = %v;", v, like(v))
	case kind < 7 && x.float == y.float:
		old := g.fix(x)
		g.line("%v = %v;", x, y)
		g.line("%v = %v;", y, old)
	case kind < 8 && !v.float:
		g.line("%v = %v;", v, g.binary(g.binary(v, "+", like(v)), "%", g.divisor()))
	default:
		target := oneOf(g, x, y)
		g.line("%v = %v;", target, like(target))
	}
}

// quotientTest compares a number with a quotient, as a search for divisors does.
func (g *generator) quotientTest() bool {
	divisor := oneOf(g, g.divisor(), g.reduced(g.anyElement(false), 1, 50), g.reduced(g.integer(1), 1, 9), g.reduced(g.integer(1), -9, -2))
	quotient := g.binary(g.leaf(false), "/", divisor)
	x := oneOf(g, g.leaf(false), g.counter(), g.anyElement(false), literal(g.between(-2, 2)))
	if g.chance(50) {
		x, quotient = quotient, x
	}
	g.block(fmt.Sprint("if (", x, " ", g.relation(), " ", quotient, ")"), func() { g.assignment() })
	return true
}
