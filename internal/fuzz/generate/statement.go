package generate

import (
	"fmt"
	"slices"
	"strings"
)

const maxBlockDepth = 6

// chooseStatementKinds weighs the kinds of statement. Each program stresses some
// and lacks others, which reaches further than one even mixture does.
func (g *generator) chooseStatementKinds() []choice {
	kinds := []choice{
		{8, g.ifStatement}, {3, g.ifChain}, {2, g.guardedRange}, {4, g.selection}, {4, g.jump},
		{4, g.declaration}, {1, g.localArray}, {2, g.rotation}, {1, g.pressure}, {1, g.truncation}, {2, g.lateValue},
		{6, g.anyCall}, {2, g.output},
		{14, g.plainLoop}, {12, g.nest}, {5, g.siblingLoops}, {4, g.fillOrCopy}, {7, g.reductionLoop},
		{3, g.searchLoop}, {2, g.shrinkingLoop}, {5, g.digitLoop}, {7, g.erraticLoop}, {2, g.quotientTest},
		{6, g.repetition}, {5, g.recurrence}, {1, g.powerTable}, {2, g.windowSum}, {6, g.streams}, {3, g.lateTest},
	}
	if g.strict { // Most of those above aim at passes that few compilers have.
		for _, kind := range slices.Concat(g.formKinds(), g.machineKinds()) {
			kinds = append(kinds, choice{2 * kind.weight, kind.action})
		}
	}
	if g.isCourse() {
		kinds = append(kinds, choice{8, g.courseDeclaration})
	}
	narrow := g.chance(50)
	for i := range kinds {
		if kinds[i].weight *= oneOf(g, 0, 1, 1, 1, 4); narrow && g.chance(75) {
			kinds[i].weight = 0
		}
	}
	if narrow {
		return append(kinds, choice{2, g.assignment})
	}
	return append(kinds, choice{18, g.assignment})
}

// statements writes up to count statements, starting none after the given number of lines.
func (g *generator) statements(count, lines int) {
	for end := g.lines + lines; count > 0 && g.lines < end; count-- {
		if g.depth >= maxBlockDepth || g.chance(12*(g.depth-1)) {
			g.choose(choice{1, g.assignment}, choice{1, g.output})
		} else {
			g.choose(g.statementKinds...)
		}
	}
}

func (g *generator) body() { g.statements(int(g.between(1, 3)), 8) }

func (g *generator) declare(e expr) expr {
	name := g.name("v")
	g.line("%s %s = %v;", typeName(e.float), name, e)
	v := unknown(name, e.float)
	g.variables = append(g.variables, variable{expr: v, local: true, assignable: true})
	return v
}

// fix declares a variable that keeps the value of e.
func (g *generator) fix(e expr) expr {
	name := g.name("t")
	g.line("%s %s = %v;", typeName(e.float), name, e)
	e.text = name
	g.addFixed(e)
	return e
}

func (g *generator) locals() {
	g.declare(g.leaf(false))
	for range g.between(0, 2) {
		g.declare(g.leaf(g.wantsFloat()))
	}
	if g.chance(50) {
		g.fix(g.bounded[0])
	}
}

func (g *generator) declaration() bool {
	if e := g.value(g.wantsFloat(), 2); g.chance(50) {
		g.fix(e)
	} else {
		g.declare(e)
	}
	return true
}

func (g *generator) localArray() bool {
	a := g.newArray(g.wantsFloat())
	if g.repeats*a.length() > 10*g.maxRepeats {
		return false
	}
	g.current.cost += g.repeats * a.length() / 4
	g.declareArray(a, func() expr { return g.leaf(a.float) })
	return true
}

// scalar returns a variable that may be assigned; every function has an integer one.
func (g *generator) scalar(float bool) expr {
	v, ok := recent(g, g.variables, func(v variable) bool {
		return v.assignable && v.float == float && (v.local || !g.current.pure)
	})
	if !ok {
		return g.scalar(false)
	}
	return v.expr
}

func (g *generator) writableArray() (array, bool) {
	writable := slices.DeleteFunc(slices.Clone(g.arrays), func(a array) bool { return a.constant || !a.local && g.current.pure })
	if len(writable) == 0 {
		return array{}, false
	}
	return oneOf(g, writable...), true
}

func (g *generator) target() expr {
	if a, ok := g.writableArray(); ok && g.chance(45) {
		return g.element(a)
	}
	return g.scalar(g.wantsFloat())
}

func (g *generator) assignment() bool {
	target := g.target()
	e := g.value(target.float && g.chance(90), int(g.between(1, 3)))
	if g.chance(60) {
		e = g.binary(target, oneOf(g, "+", "+", "+", "-", "*"), e)
	}
	g.line("%v = %v;", target, e)
	return true
}

func (g *generator) output() bool {
	if g.current.pure || g.repeats > 200 || !g.has(Output) {
		return false
	}
	g.print(g.value(g.wantsFloat(), 2))
	return true
}

func (g *generator) ifStatement() bool {
	condition := g.condition(2)
	if g.chance(5) {
		condition = g.value(g.wantsFloat(), 1).text
	}
	if f, ok := recent(g, g.functions, func(f *function) bool { return !f.void }); ok && g.chance(15) {
		if call, ok := g.call(f); ok { // && and || order its effects
			condition = fmt.Sprintf("%s %s %s > 0", g.grouped(condition), oneOf(g, "&&", "||"), call)
		}
	}
	g.line("if (%s) {", condition)
	g.indented(g.body)
	if g.chance(45) {
		g.line("} else {")
		g.indented(g.body)
	}
	g.line("}")
	return true
}

// ifChain tests one value again and again, as a switch would, or sets a flag and then tests that.
func (g *generator) ifChain() bool {
	if g.chance(40) {
		flag := g.declare(literal(g.between(0, 1)))
		g.block("if ("+g.condition(1)+")", func() {
			g.assignment()
			g.line("%v = %d;", flag, g.between(0, 2))
		})
		g.statements(int(g.between(0, 1)), 1)
		g.block(fmt.Sprintf("if (%v %s %d)", flag, g.relation(), g.between(0, 1)), g.body)
		return true
	}
	key := g.fix(oneOf(g, g.counter(), g.binary(g.leaf(false), "%", literal(oneOf[int64](g, 6, 20)))))
	relation, keyword := oneOf(g, "==", "==", "==", "<", ">="), "if"
	cases, body := g.between(2, 6), func() { g.statements(1, 1) }
	if g.chance(15) { // enough for a jump table
		cases, body = g.between(12, 18), func() { g.assignment() }
	}
	value := max(key.low, -3)
	for range cases {
		value = wrap(value + oneOf[int64](g, 1, 1, 1, 1, 2, 0))
		g.line("%s (%v %s %v) {", keyword, key, relation, literal(value))
		g.indented(body)
		keyword = "} else if"
	}
	g.line("}")
	return true
}

// lateValue declares a variable without a value, and reads it only once it has one.
func (g *generator) lateValue() bool {
	h, ok := g.anyHeader()
	if !ok {
		return false
	}
	v, isSet := unknown(g.name("u"), g.wantsFloat()), g.name("set")
	g.line("%s %v; int %s = 0;", typeName(v.float), v, isSet)
	use := func() { g.block("if ("+isSet+")", func() { g.sink(v) }) }
	set := func() {
		e := g.value(v.float, 1)
		if g.chance(50) {
			e = g.fix(e)
		}
		g.line("if (%s) { %v = %v; %s = 1; }", g.condition(0), v, e, isSet)
	}
	g.loop(h, func() {
		for _, step := range oneOf(g, []func(){set}, []func(){use, set}, []func(){set, use}) {
			step()
		}
	})
	use()
	return true
}

// guardedRange uses a value as a subscript or divisor only where a test has made that safe.
func (g *generator) guardedRange() bool {
	e := g.fix(oneOf(g, g.leaf(false), g.binary(g.counter(), oneOf(g, "+", "-"), g.counter()), g.binary(g.integer(1), "%", literal(2*g.side))))
	e.low, e.high = g.between(0, 1), g.side-1
	g.block(fmt.Sprintf("if (%[1]v >= %[2]d && %[1]v < %[3]v)", e, e.low, g.known(g.side)), func() {
		g.bounded = append(g.bounded, e, e)
		g.body()
	})
	return true
}

// selection writes a minimum, a maximum, an absolute value or a conditional correction.
func (g *generator) selection() bool {
	target := g.target()
	e := g.value(target.float, 1)
	switch g.random.IntN(4) {
	case 0:
		g.line("if (%[1]v %[2]s 0) %[1]v = -%[1]v;", target, g.relation())
	case 1:
		g.line("if (%[1]v %[2]s %[3]v) %[1]v = %[1]v - %[3]v;", target, g.relation(), g.leaf(target.float))
	case 2:
		g.line("if (%[1]s) %[2]v = %[3]v; else %[2]v = %[4]v;", g.condition(1), target, e, g.leaf(target.float))
	default:
		g.line("if (%[3]v %[2]s %[1]v) %[1]v = %[3]v;", target, g.relation(), e)
	}
	return true
}

func (g *generator) jump() bool {
	switch {
	case len(g.loops) > 0 && g.chance(45):
		g.line("if (%s) break;", g.condition(1))
	case len(g.loops) > 0 && g.chance(80):
		g.line("if (%s) { %s continue; }", g.condition(1), g.loops[len(g.loops)-1])
	case g.current.name == "main":
		return false
	default:
		g.line("if (%s) %s", g.condition(1), g.returnStatement())
	}
	return true
}

// rotation moves values round, which makes phis that depend on each other.
func (g *generator) rotation() bool {
	first := g.target()
	saved, to := g.fix(first), first
	for range g.between(1, 3) {
		if from := g.target(); from.float == first.float {
			g.line("%v = %v;", to, from)
			to = from
		}
	}
	g.line("%v = %v;", to, saved)
	return true
}

// pressure keeps more values alive than there are registers.
func (g *generator) pressure() bool {
	if g.depth > 2 || g.lines > 100 {
		return false
	}
	float := g.wantsFloat()
	g.line("{")
	g.indented(func() {
		values := make([]expr, g.between(12, 36))
		for i := range values {
			values[i] = g.declare(g.leaf(float))
		}
		mix := func() {
			for i, v := range values {
				if g.chance(40) {
					g.line("%v = %v;", v, g.binary(v, oneOf(g, "+", "-"), values[(i+1)%len(values)]))
				}
			}
			g.choose(choice{2, g.anyCall}, choice{1, g.output}, choice{1, g.assignment})
		}
		if h, ok := g.anyHeader(); ok {
			g.loop(h, mix)
		} else {
			mix()
		}
		terms := make([]string, len(values))
		for i, v := range values {
			terms[i] = v.text
		}
		joint := oneOf(g, " + ", " - ", " * 3 + ")
		if float && !g.has(FloatProducts) {
			joint = " - "
		}
		g.sink(unknown("("+strings.Join(terms, joint)+")", float))
	})
	g.line("}")
	return true
}

// sink makes the program's result depend on e.
func (g *generator) sink(e expr) {
	target := g.scalar(e.float)
	switch {
	case g.checksum != "" || g.has(Output) && !g.current.pure && g.repeats < 20 && (g.strict || g.chance(60)):
		g.print(e)
	case target.float == e.float:
		g.line("%[1]v = %[1]v + %[2]v;", target, e)
	case g.has(Branches):
		g.line("if (%[2]v > 1.0) %[1]v = %[1]v + 1;", target, e)
	}
}

// truncation converts a float to an integer, which is defined only in range.
func (g *generator) truncation() bool {
	if g.floatShare == 0 {
		return false
	}
	g.line("if (%[1]v > -2e9 && %[1]v < 2e9) %[2]v = %[1]v;", g.fix(g.value(true, 2)), g.scalar(false))
	return true
}
