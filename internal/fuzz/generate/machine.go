package generate

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// machineKinds are statements of strict programs that try a compiler's optimizer and back end.
func (g *generator) machineKinds() []choice {
	return []choice{
		{10, g.edgeArithmetic}, {4, g.swapLoop}, {5, g.irregularLoop}, {8, g.reload}, {2, g.deepExpression}, {6, g.unordered}, {3, g.floatIdentity},
		{3, g.largeFrame}, {3, g.farBranch}, {1, g.pressure}, {2, g.mixedPressure},
	}
}

// hidden returns an expression of a value, which a compiler can tell only if the first bounded value is no input.
func (g *generator) hidden(value int64) expr {
	if e := g.plus(g.bounded[0], value-g.bounded[0].low); e.isExact() {
		return e
	}
	return g.plus(g.binary(g.bounded[0], "-", literal(g.bounded[0].low)), value)
}

// edgeNumber is at the edge of an immediate of RISC-V or Arm, or is a factor or divisor with a shortcut.
func (g *generator) edgeNumber() int64 {
	return wrap(oneOf[int64](g, 1, 1, -1) * oneOf(g, g.between(1, 17), 1<<g.between(1, 5), 1<<g.between(1, 31), 1<<g.between(1, 31)+g.between(-1, 1),
		g.between(2047, 2049), g.between(1, 1<<19)<<12+oneOf[int64](g, 0, 0x7ff, 0x800, 0xfff),
		oneOf[int64](g, 255, 257, 4095, 4097, 65535, 65537, 0x7ffff7ff, 0x7ffff800, math.MaxInt32, 641, 1000, 1000000007)))
}

// edgeArithmetic applies a constant to values at which shortcuts go wrong.
func (g *generator) edgeArithmetic() bool {
	for count := g.between(1, 4); count > 0; {
		c := g.edgeNumber()
		if g.chance(4) { // It looks like a power of two, and has no negation.
			c = math.MinInt32
		}
		value := wrap(oneOf(g, g.between(-40, 40), g.between(-40, -1), c*g.between(-3, 3)+g.between(-1, 1), g.random.Int64(), math.MaxInt32, math.MinInt32))
		x, y, op := expr{text: g.name("t"), low: value, high: value}, literal(c), oneOf(g, "+", "-", "*", "*", "/", "/", "%", "%", "<")
		declaration := fmt.Sprintf("int %v = %v;", x, oneOf(g, g.hidden(value), g.hidden(value), g.hidden(value), literal(value)))
		if g.chance(15) {
			x, y = y, x
		}
		switch {
		case op == "<" && g.has(Branches):
			g.line("%s", declaration)
			g.marked(func(mark func() string) { g.line("if (%v %s %v) %s", x, g.relation(), y, mark()) })
		case op == "<" || y.low == 0 || x.low == math.MinInt32 && y.low == -1 || !g.binary(x, op, y).isExact():
			continue
		default:
			g.line("%s", declaration)
			g.sink(g.binary(x, op, y))
		}
		count--
	}
	return true
}

// swapLoop makes phis that read each other, and one whose old value outlives the loop.
func (g *generator) swapLoop() bool {
	trips := g.between(1, 7)
	if !g.affords(trips) {
		return false
	}
	float := g.wantsFloat()
	values := make([]expr, g.between(2, 4))
	for i := range values {
		values[i] = g.declare(unknown(g.known(g.between(-9, 99)).text, float))
	}
	g.loop(header{start: literal(0), relation: "<", bound: g.hidden(trips), step: literal(1), trips: trips, high: trips - 1}, func() {
		old := g.fix(values[0])
		for i, v := range values[1:] {
			g.line("%v = %v;", values[i], v)
		}
		g.line("%v = %v;", values[len(values)-1], oneOf(g, old, old, g.plus(values[0], 1), g.binary(old, "+", values[0])))
	})
	for _, v := range values {
		g.sink(v)
	}
	return true
}

// irregularLoop looks counted, but its body moves the counter or the bound. Both are used afterwards.
func (g *generator) irregularLoop() bool {
	end := g.between(0, 12)
	if !g.affords(end + 1) {
		return false
	}
	i, bound := unknown(g.name("i"), false), unknown(g.name("n"), false)
	g.line("int %v = 0, %v = %v;", i, bound, g.known(end))
	condition := fmt.Sprintf(oneOf(g, "%[1]v < %[2]v", "%[1]v <= %[2]v", "%[2]v > %[1]v", "%[1]v * 2 < %[2]v", "%[1]v + 1 < %[2]v"), i, bound)
	g.repeated(condition, end+1, fmt.Sprintf("%[1]v = %[1]v + 1;", i), func() {
		g.addFixed(expr{text: i.text, high: end})
		oneOf(g, g.reduction, g.body)()
		move := oneOf(g, fmt.Sprintf("%[1]v = %[1]v + 2;", i), fmt.Sprintf("%[1]v = %[1]v - 1;", bound))
		if g.has(Branches) && g.chance(70) {
			move = fmt.Sprintf("if (%s) %s", g.condition(0), move)
		}
		g.line("%s", move)
	})
	g.sink(g.binary(g.binary(i, "*", literal(16)), "+", bound))
	return true
}

// reload uses a place before and after something that may change it: a call, or a store under another name.
func (g *generator) reload() bool {
	place, change := g.scalar(g.wantsFloat()), func() { g.choose(choice{9, g.anyCall}, choice{1, g.assignment}) }
	if v, ok := recent(g, g.variables, func(v variable) bool { return v.assignable && !v.local && !g.current.pure }); ok {
		place = v.expr
	}
	if a, ok := g.writableArray(); ok && g.chance(65) {
		at := int64(g.random.IntN(int(min(slices.Min(a.dims), 2))))
		element := func(a array, index func(int64) expr) expr {
			text := a.name
			for _, dim := range a.dims {
				text += fmt.Sprintf("[%v]", index(min(at, dim-1)))
			}
			return unknown(text, a.float)
		}
		place = element(a, literal)
		if other, _ := g.writableArray(); g.chance(70) {
			change = func() {
				g.line("%[1]v = %[1]v + %d;", element(other, oneOf(g, literal, g.hidden)), g.between(1, 99))
			}
		}
	}
	step := func(string) {
		before := place
		if g.chance(50) {
			g.line("%v = %v;", place, g.leaf(place.float))
		} else {
			before = g.fix(place)
		}
		change()
		g.sink(g.binary(place, "+", before))
	}
	if g.affords(3) && g.chance(40) {
		g.countTo(3, step)
	} else {
		step("")
	}
	return true
}

// aliasFunction writes a function whose arrays are the same in some calls and apart in others, and main's calls of it.
func (g *generator) aliasFunction() {
	if !g.has(ArrayParameters|Globals|Output) || !g.chance(15) {
		return
	}
	name, global, other, x, y := g.name("f"), g.name("a"), g.name("a"), g.name("p"), g.name("p")
	g.line("int %s[2] = {%d, %d}, %s[2];", global, g.between(1, 99), g.between(1, 99), other)
	g.block(fmt.Sprintf("int %s(int %s[], int %s[])", name, x, y), func() {
		place := func() string { return fmt.Sprintf("%s[%d]", oneOf(g, global, x, y), oneOf(g, 0, 0, 0, 1)) }
		for range g.between(3, 6) {
			g.line("%s = %s;", place(), oneOf(g, fmt.Sprint(g.between(1, 99)), fmt.Sprint(place(), " + ", g.between(1, 99))))
		}
		g.line("return %s[0] + %s[0] * 3 + %s[0] * 7;", global, x, y)
	})
	for range g.between(2, 4) {
		g.read(fmt.Sprintf("putint(%s(%s, %s)); putch(32);", name, oneOf(g, global, other), oneOf(g, global, other)))
	}
}

// mixedPressure keeps more ints and more floats alive across calls than there are registers to save them in.
func (g *generator) mixedPressure() bool {
	if g.floatShare == 0 || g.repeats > 1 || g.lines > 100 {
		return false
	}
	values := make([]expr, g.between(28, 36))
	for i := range values {
		values[i] = unknown(g.name("t"), i%2 == 0)
		g.line("%s %v = %v;", typeName(values[i].float), values[i], g.hidden(g.between(-99, 99)))
	}
	for _, v := range values {
		g.sink(v)
	}
	return true
}

// deepExpression has more operands waiting than there are registers.
func (g *generator) deepExpression() bool {
	float := g.wantsFloat()
	e := g.value(float, 1)
	for range g.between(8, 34) {
		e = g.binary(g.binary(g.scalar(float), oneOf(g, "+", "-"), literal(g.between(1, 9))), oneOf(g, "+", "-"), e)
	}
	g.sink(e)
	return true
}

// unordered compares a NaN, for which a comparison is not the negation of its opposite.
func (g *generator) unordered() bool {
	if g.floatShare == 0 {
		return false
	}
	zero, nan := g.name("t"), g.name("t")
	g.line("float %s = %v;", zero, oneOf(g, g.hidden(0), g.known(0)))
	g.line("float %s = %s / %[2]s;", nan, zero)
	g.marked(func(mark func() string) {
		for range g.between(2, 5) {
			g.line("if (%s %s %s) %s%s", nan, g.relation(), oneOf(g, nan, zero, g.leaf(true).text), mark(), oneOf(g, "", " else "+mark()))
		}
	})
	return true
}

// floatIdentity invites a rewrite that holds for real numbers, and not for floats.
func (g *generator) floatIdentity() bool {
	if g.floatShare == 0 {
		return false
	}
	x := g.fix(unknown(g.hidden(g.between(-99, 99)).text, true))
	y, c := g.fix(g.binary(x, "/", literal(oneOf[int64](g, 3, 7, 10)))), g.constant(true)
	g.sink(oneOf(g, y, g.binary(g.binary(y, "+", literal(1<<20)), "-", literal(1<<20)), g.binary(g.binary(y, "*", y), "-", c),
		g.binary(g.binary(y, "*", c), "+", x), g.binary(g.binary(y, "+", c), "+", g.constant(true)), g.binary(x, "*", literal(0)),
		unknown(fmt.Sprintf("(- %v)", g.binary(x, "-", x)), true)))
	return true
}

// largeFrame declares an array that puts offsets beyond an immediate. Its largest is well within a stack of 8 MiB.
func (g *generator) largeFrame() bool {
	if !g.has(Arrays|Large) || g.repeats > 4 {
		return false
	}
	name, length, float := g.name("a"), oneOf(g, g.between(501, 520), 600, 1030, 2100), g.wantsFloat()
	isSet := g.chance(50)
	if g.current.name == "main" && !g.hasHugeFrame && g.chance(40) {
		length, isSet, g.hasHugeFrame = oneOf[int64](g, 9000, 20000, 270000, 270000), false, true
	}
	g.current.cost += g.repeats * min(length, 2100) / 16
	g.line("%s %s[%d]%s;", typeName(float), name, length, map[bool]string{true: oneOf(g, " = {}", " = {1, 2}")}[isSet])
	places := []int64{0, min(g.between(510, 513), length-2), length - 1}
	for _, at := range places {
		if !isSet || g.chance(50) {
			g.line("%s[%d] = %v;", name, at, g.leaf(float))
		}
	}
	g.choose(choice{3, g.anyCall}, choice{1, g.assignment})
	for _, at := range places {
		g.sink(unknown(fmt.Sprintf("%s[%v]", name, oneOf(g, literal(at), g.hidden(at))), float))
	}
	return true
}

// farBranch jumps over more than the 4 KiB that a branch reaches.
func (g *generator) farBranch() bool {
	if !g.has(Large) || g.repeats > 1 || g.lines > 150 || g.chance(50) {
		return false
	}
	v := g.declare(g.hidden(g.between(1, 99)))
	body := func() {
		for range 40 {
			var line strings.Builder
			for range 5 {
				fmt.Fprintf(&line, " %[1]v = (%[1]v * %[1]v + %d) %% 10007;", v, g.between(3000, 9999))
			}
			g.line("%s", line.String()[1:])
		}
	}
	if g.affords(2) && g.chance(50) {
		g.loop(header{start: literal(0), relation: "<", bound: g.hidden(2), step: literal(1), trips: 2, high: 1}, body)
	} else {
		g.block(fmt.Sprintf("if (%v %s 50)", v, g.relation()), body)
	}
	g.sink(v)
	return true
}
