package generate

import (
	"fmt"
	"strings"
)

// formKinds are statements of strict programs that try a compiler's parser and its translation to IR.
func (g *generator) formKinds() []choice {
	return []choice{
		{4, g.danglingElse}, {10, g.shortCircuit}, {6, g.guardedOperation}, {8, g.oddCondition}, {4, g.bareBlock}, {3, g.idleStatement},
		{4, g.deadCode}, {3, g.declarators}, {3, g.namedConstant}, {6, g.freshArray}, {8, g.conversion}, {4, g.lateInput}, {1, g.timed}, {3, g.idleLoop},
	}
}

// mark returns a statement that shows whether it ran.
func (g *generator) mark() string {
	return fmt.Sprintf("%[1]v = %[1]v + %[2]d;", g.scalar(false), g.between(1, 99))
}

// marked runs write with a new variable for its marks, and shows that.
func (g *generator) marked(write func(mark func() string)) {
	v := g.declare(literal(0))
	write(func() string { return fmt.Sprintf("%[1]v = %[1]v * 3 + %[2]d;", v, g.between(1, 99)) })
	g.sink(v)
}

func (g *generator) danglingElse() bool {
	g.marked(func(mark func() string) {
		g.line("if (%s) if (%s) %s else %s%s", g.condition(0), g.condition(0), mark(), mark(), oneOf(g, "", "", " else "+mark()))
	})
	return true
}

// probeFunction writes a function that returns its argument, and leaves a trace of each call.
func (g *generator) probeFunction() {
	if !g.has(Functions|Logic) || !g.has(Output) && !g.has(Globals) {
		return
	}
	g.probe = g.name("probe")
	value, effect := g.name("p"), "putch(63);"
	if g.has(Globals) && (!g.has(Output) || g.chance(50)) {
		calls := g.name("calls")
		g.line("int %s;", calls)
		g.variables = append(g.variables, variable{expr: unknown(calls, false), assignable: true})
		effect = fmt.Sprintf("%[1]s = %[1]s + 1;", calls)
	}
	g.line("int %s(int %s) { %s return %[2]s; }", g.probe, value, effect)
}

// shortCircuit joins operands with effects, or with values other than 0 and 1.
func (g *generator) shortCircuit() bool {
	operand := func() string {
		e := oneOf(g, literal(g.between(0, 2)), g.known(oneOf[int64](g, 0, 0, 1, 2, 4, -1)), g.counter(), g.leaf(false))
		if g.probe != "" && !g.current.pure && g.repeats < 50 && g.chance(70) {
			e.text = fmt.Sprintf("%s(%v)", g.probe, e)
		} else if g.wantsFloat() {
			e = g.leaf(true)
		}
		return oneOf(g, "", "", "", "!") + e.text
	}
	g.marked(func(mark func() string) {
		for range g.between(2, 4) { // A wrong grouping shows for few values of the operands.
			condition := operand()
			for range g.between(1, 4) {
				condition += oneOf(g, " && ", " || ") + operand()
			}
			if g.has(Jumps) && g.chance(25) {
				g.line("while (%s) { %s break; }", condition, mark())
			} else {
				g.line("if (%s) %s%s", condition, mark(), oneOf(g, "", " else "+mark()))
			}
		}
	})
	return true
}

// idleLoop leaves nothing behind but the effects of its calls.
func (g *generator) idleLoop() bool {
	if g.probe == "" || g.current.pure || g.repeats >= 20 {
		return false
	}
	g.countTo(g.between(1, 4), func(i string) {
		g.line(oneOf(g, "%s(%s);", "int "+g.name("v")+" = %s(%s);"), g.probe, i)
	})
	return true
}

// guardedOperation divides by zero, or reads far outside an array, where a test keeps that from running.
func (g *generator) guardedOperation() bool {
	zero := g.fix(g.known(0))
	e := unknown(fmt.Sprint(g.leaf(false), oneOf(g, " / ", " % "), zero), false)
	if a, ok := recent(g, g.arrays, func(a array) bool { return len(a.dims) == 1 && !a.float }); ok && g.chance(30) {
		e.text = fmt.Sprintf("%s[(1 - %v) * 400000000]", a.name, zero)
	}
	switch g.random.IntN(4) {
	case 0:
		g.line("if (%v != 0 && %v > 1) %s", zero, e, g.mark())
	case 1:
		g.line("if (!%v || %v) %s", zero, e, g.mark())
	case 2:
		g.line("if (%v) %v = %v;", zero, g.scalar(false), e)
	default:
		if !g.affords(3) {
			return false
		}
		g.countTo(3, func(i string) { g.line("if (%v > %s) %v = %v;", zero, i, g.scalar(false), e) })
	}
	return true
}

// oddCondition uses a comparison or a negation as a number.
func (g *generator) oddCondition() bool {
	operand := func() expr {
		return oneOf(g, g.known(g.between(-2, 3)), g.known(g.between(0, 1)), g.leaf(g.wantsFloat()))
	}
	forms := []string{"%v < %v == %v", "%v == %v < %v", "%v != %v >= %v", "%v == %v == %v", "%v <= %v != %v", "!%v + !%v == %v",
		"!!%v == %v - %v", "-!%v < %v + !%v", "!-%v * 2 > !!!%v - %v", "%v > %v == !%v", "!!%[1]v == %[1]v", "!!%v + !!%v == 1 + !%v"}
	g.marked(func(mark func() string) {
		for range g.between(2, 4) {
			g.line("if (%s) %s", fmt.Sprintf(oneOf(g, forms...), operand(), operand(), operand()), mark())
		}
	})
	return true
}

func (g *generator) bareBlock() bool {
	g.line("{")
	g.indented(func() {
		g.assignment()
		v := g.declare(g.leaf(g.wantsFloat()))
		g.body()
		g.sink(v)
	})
	g.line("}")
	return true
}

func (g *generator) idleStatement() bool {
	switch g.random.IntN(6) {
	case 0:
		g.line(";")
	case 1:
		g.line("%v;", g.value(g.wantsFloat(), 1))
	case 2:
		g.line("if (%s) %s", g.condition(1), oneOf(g, ";", "{}", "; else ;", "{} else {}", "; else "+g.mark()))
	case 3:
		g.line("while (%v) %s", g.known(0), oneOf(g, ";", "{}", g.mark()))
	case 4:
		g.line("if (%d) %s else %s", g.between(0, 2), g.mark(), g.mark())
	default:
		g.line("{")
		g.line("}")
	}
	return true
}

// deadCode puts statements after a jump, or after branches that both jump.
func (g *generator) deadCode() bool {
	var jump string
	switch {
	case len(g.loops) > 0 && g.chance(70):
		jump = oneOf(g, "break;", g.loops[len(g.loops)-1]+" continue;")
	case g.current.name != "main":
		jump = g.returnStatement()
	default:
		g.line("while (1) { %s break; %s }", g.mark(), oneOf(g, g.mark(), "continue;", "break;", "return 1;"))
		return true
	}
	g.block("if ("+g.condition(0)+")", func() {
		if g.chance(30) {
			g.line("if (%s) { %s } else { %[2]s }", g.condition(0), jump)
		} else {
			g.line("%s", jump)
		}
		g.line("%s", oneOf(g, g.mark(), jump, "int "+g.name("v")+" = 1;"))
	})
	return true
}

// declarators declares several names at once, each from the one before.
func (g *generator) declarators() bool {
	float := g.wantsFloat()
	last, unset := g.leaf(float), g.name("v")
	parts := []string{unset}
	for range g.between(2, 3) {
		name := g.name("v")
		if g.has(Arrays) && g.chance(30) {
			parts, last = append(parts, fmt.Sprintf("%s[2] = {%v, %v}", name, g.leaf(float), last)), unknown(name+"[1]", float)
		} else {
			parts, last = append(parts, fmt.Sprintf("%s = %v", name, g.binary(last, "+", g.leaf(float)))), unknown(name, float)
		}
	}
	g.line("%s %s;", typeName(float), strings.Join(parts, ", "))
	g.line("%s = %v;", unset, last)
	g.sink(unknown(unset, float))
	return true
}

// freshArray shows a local array and then spoils it, so that each run of its initializer must clear it.
func (g *generator) freshArray() bool {
	if !g.has(Arrays) {
		return false
	}
	a := g.newArray(g.wantsFloat())
	if g.repeats*a.length() > 200 {
		return false
	}
	a.constant = g.has(Constants) && g.chance(15)
	write := func(string) {
		g.declareArray(a, func() expr {
			if a.constant || g.chance(50) {
				return g.initial(a.float)
			}
			return g.value(a.float, 1)
		})
		if g.showArray(a); !a.constant {
			g.line("%v = %d;", g.element(a), g.between(1, 99))
		}
	}
	if g.affords(2) && g.chance(50) {
		g.countTo(2, write)
	} else {
		write("")
	}
	return true
}

// conversionFunctions writes functions that convert as they return.
func (g *generator) conversionFunctions() {
	if g.floatShare == 0 || !g.has(Functions) || g.chance(50) {
		return
	}
	g.toInt, g.toFloat = g.name("whole"), g.name("real")
	g.line("int %s(float %s) { return %[2]s; }", g.toInt, g.name("p"))
	g.line("float %s(int %s) { return %[2]s; }", g.toFloat, g.name("p"))
}

// conversion mixes ints and floats. Its literals are exact, and each takes part in one step, so a double would do the same.
func (g *generator) conversion() bool {
	if g.floatShare == 0 {
		return false
	}
	exact := func() string { return oneOf(g, "0.75", "2.5", "-1.25", ".5", "3.", "-0.875", "1e1") }
	small := g.fix(unknown(fmt.Sprint(g.known(g.between(-20, 20)), oneOf(g, " + ", " - "), exact()), true))
	e := small
	switch kind := g.random.IntN(10); {
	case kind == 0:
		e = unknown(fmt.Sprint(g.leaf(true), oneOf(g, " + ", " - ", " / "), exact()), true)
	case kind == 1:
		e = unknown(g.integer(1).text, true)
	case kind == 2:
		g.marked(func(mark func() string) {
			g.line("if (%s) %s", oneOf(g, exact(), "!"+exact(), fmt.Sprint(small, " ", g.relation(), " ", oneOf(g, exact(), g.counter().text))), mark())
		})
	case kind == 3 && g.has(Constants):
		e = unknown(g.name("K"), false)
		g.line("const int %v = %s;", e, oneOf(g, exact(), "1e9", exact()+" + "+exact(), "7 / 2 + "+exact()))
	case kind == 4 && g.has(Output) && !g.current.pure && g.repeats < 20:
		g.line("putint(%v); putfloat(%v); putch(32);", small, g.leaf(false))
	case kind < 7 && g.toInt != "":
		e = oneOf(g, unknown(fmt.Sprintf("%s(%v)", g.toInt, oneOf(g, small, g.known(g.between(-9, 9)))), false),
			unknown(fmt.Sprintf("%s(%v) / 2", g.toFloat, oneOf(g, small, g.leaf(false))), true))
	case kind < 8:
		if e = g.target(); !e.float {
			g.line("%v = %v;", e, small)
		}
	default:
		e = unknown(oneOf(g, small.text, small.text, small.text+" / 2", exact()), false)
	}
	g.sink(g.fix(e))
	return true
}

// lateInput reads in the midst of main, where it runs once.
func (g *generator) lateInput() bool {
	if !g.has(Input) || g.current.name != "main" || g.depth != 1 {
		return false
	}
	switch {
	case g.wantsFloat():
		g.input = append(g.input, oneOf(g, "1.5", "-0.1", "0x1.8p+1", "7", "1e-3"))
		g.sink(g.declare(unknown("getfloat()", true)))
	case g.chance(40):
		g.input = append(g.input, oneOf(g, "A", "z", "#"))
		g.line("getch();") // the space before it
		g.sink(g.declare(unknown("getch()", false)))
	case g.has(Arrays) && g.chance(40):
		a := g.name("a")
		g.input = append(g.input, fmt.Sprint(2, g.number(), g.number()))
		g.line("int %s[3];", a)
		g.sink(g.declare(unknown("getarray("+a+")", false)))
		g.sink(unknown(a+"[1]", false))
	default: // An optimizer must keep a read whose result is not used.
		g.input = append(g.input, fmt.Sprint(g.number(), g.number()))
		g.line("%s", oneOf(g, "getint();", "int "+g.name("v")+" = getint() * 0;"))
		g.sink(g.declare(unknown("getint()", false)))
	}
	return true
}

func (g *generator) timed() bool {
	if !g.has(Timers) || g.current.name != "main" || g.depth != 1 {
		return false
	}
	g.line("starttime();")
	g.choose(choice{1, g.plainLoop}, choice{1, g.assignment})
	g.line("stoptime();")
	return true
}
