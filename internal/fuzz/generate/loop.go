package generate

import (
	"fmt"
	"math"
	"slices"
)

// header describes a counted loop.
type header struct {
	start, bound, step expr
	relation           string
	trips              int64 // at most
	low, high          int64 // of the counter in the body
	wraps              bool  // the counter passes the end of int; low and high then bound its distance from start
}

func holds(x int64, relation string, y int64) bool {
	switch relation {
	case "<":
		return x < y
	case "<=":
		return x <= y
	case ">":
		return x > y
	case ">=":
		return x >= y
	}
	return x != y
}

func (g *generator) affords(trips int64) bool {
	return g.has(Loops) && g.repeats*max(trips, 1) <= g.maxRepeats
}

func (g *generator) sweepHeader() (header, bool) { return g.headerOver(g.side) }

// headerOver counts over most of a dimension, between bounds that may depend on outer counters.
func (g *generator) headerOver(dim int64) (header, bool) {
	first, end := literal(oneOf[int64](g, 0, 0, 1, 1, 2)), g.known(dim-oneOf[int64](g, 0, 0, 1, 1, 2))
	switch g.random.IntN(16) {
	case 0:
		first = g.inRange(0, dim)
	case 1, 2:
		end = g.inRange(0, dim)
	case 3:
		end = g.known(oneOf(g, 0, 1, 2, 3, 4*g.side, g.side*g.side))
	}
	step := oneOf(g, 1, 1, 1, 1, 1, g.between(1, 4))
	h := header{start: first, relation: "<", bound: end, step: literal(step), low: first.low, high: max(end.high-1, first.low)}
	switch g.random.IntN(12) {
	case 0:
		h.relation, h.bound = "<=", g.plus(end, -1)
	case 1:
		h.start, h.relation, h.bound, h.step = g.plus(end, -1), ">=", first, literal(-step)
	case 2:
		h.start, h.relation, h.bound, h.step = g.plus(end, -1), ">", g.plus(first, -1), literal(-step)
	case 3:
		h.step = g.known(step)
	case 4:
		// The counter could step over a bound that the body changes.
		if step == 1 && first.high <= end.low && (end.isExact() || slices.Contains(g.bounded, end)) {
			h.relation = "!="
		}
	}
	h.trips = (h.high-h.low)/step + 1
	return h, g.affords(h.trips)
}

// exactHeader has any start, stride and relation. It is tried out, since it may wrap or never end.
func (g *generator) exactHeader() (header, bool) {
	step := oneOf(g, 1, 1, 1, -1, -1, 2, -2, 3, -3, 7, g.number())
	trips := oneOf(g, 0, 1, 2, g.between(3, 9), g.between(3, 20), g.between(10, 70))
	edge := oneOf[int64](g, math.MaxInt32, math.MinInt32)
	start := wrap(oneOf(g, g.between(-9, 9), g.number(), edge-step*trips+g.between(-2, 2), edge-step*(trips/2), edge))
	bound := wrap(start + step*trips + oneOf(g, 0, 0, g.between(-2, 2)))
	h := header{start: g.known(start), bound: g.known(bound), step: literal(step), low: start, high: start}
	h.relation = oneOf(g, "<", "<=", ">", ">=", "!=")
	if g.chance(15) {
		h.step = g.known(step)
	}
	for i := start; holds(i, h.relation, bound); i = wrap(i + step) {
		if h.trips++; h.trips > 100 || g.strict && wrap(i+step) != i+step {
			return h, false
		}
		h.low, h.high = min(h.low, i), max(h.high, i)
	}
	if distance := step * max(h.trips-1, 0); h.high-h.low > max(distance, -distance) && wrap(distance) == distance {
		h.wraps, h.low, h.high = true, min(distance, 0), max(distance, 0)
	}
	return h, (h.trips > 0 || g.chance(15)) && g.affords(h.trips)
}

func (g *generator) anyHeader() (header, bool) {
	if g.chance(60) {
		return g.sweepHeader()
	}
	for range 8 {
		if h, ok := g.exactHeader(); ok {
			return h, true
		}
	}
	return header{}, false
}

// repeated writes a loop whose body runs at most trips times. advance ends the body, and precedes a continue.
func (g *generator) repeated(condition string, trips int64, advance string, body func()) {
	outer := g.repeats
	g.repeats *= max(trips, 1)
	g.block("while ("+condition+")", func() {
		g.loops = append(g.loops, advance)
		body()
		g.line("%s", advance)
	})
	g.repeats = outer
}

func (g *generator) loop(h header, body func()) {
	name := g.name("i")
	counter := expr{text: name, low: h.low, high: h.high}
	if h.wraps {
		counter.text = fmt.Sprintf("(%s - %v)", name, h.start)
	}
	condition := fmt.Sprintf("%s %s %v", name, h.relation, h.bound)
	advance := fmt.Sprintf("%[1]s = %[1]s + %[2]v;", name, h.step)
	exit := ""
	switch g.random.IntN(40) {
	case 0:
		condition += " && " + g.grouped(g.withoutCalls(func() string { return g.condition(0) }))
	case 1:
		if exit = "if (!(" + condition + ")) break;"; g.strict {
			exit = "if (" + condition + ") {} else break;"
		}
		condition = "1"
	}
	inside := func() {
		if exit != "" {
			g.line("%s", exit)
		}
		if h.wraps {
			g.addFixed(unknown(name, false))
		}
		g.variables, g.bounded = append(g.variables, variable{expr: counter}), append(g.bounded, counter)
		body()
	}
	if g.isCourse() && g.chance(75) {
		g.forLoop(name, h, condition, inside)
	} else {
		g.line("int %s = %v;", name, h.start)
		g.repeated(condition, h.trips, advance, inside)
	}
	if g.chance(15) {
		g.addFixed(unknown(name, false))
	}
}

// withoutCalls is for text that runs more often than g.repeats says.
func (g *generator) withoutCalls(write func() string) string {
	functions := g.functions
	g.functions = nil
	defer func() { g.functions = functions }()
	return write()
}

func (g *generator) plainLoop() bool {
	h, ok := g.anyHeader()
	if ok {
		g.loop(h, oneOf(g, g.body, g.body, g.body, g.body, g.edgeKernel))
	}
	return ok
}

// reduction writes an update of a scalar that may have a closed form.
func (g *generator) reduction() {
	sum, i := g.scalar(g.wantsFloat()), g.bounded[len(g.bounded)-1]
	term := oneOf(g, i, g.constant(false), g.leaf(sum.float), g.leaf(sum.float), g.scalar(false), g.binary(i, "*", i),
		g.binary(i, "*", g.leaf(false)), g.binary(g.binary(i, "*", i), "*", g.counter()), g.binary(i, oneOf(g, "/", "%"), g.divisor()),
		g.binary(g.binary(i, "*", literal(oneOf[int64](g, 6, 60, 6<<24))), "/", literal(oneOf[int64](g, 2, 3, 4))), g.sweptOperand(sum.float))
	e := g.binary(sum, oneOf(g, "+", "+", "+", "-"), term)
	switch kind := g.random.IntN(10); {
	case kind == 0:
		e = term
	case kind == 1:
		e = g.binary(g.binary(sum, "*", g.constant(false)), "+", term)
	case kind == 2:
		g.line("if (%s) %v = %v;", g.condition(0), sum, e)
		return
	case kind < 5 && !sum.float:
		e = g.binary(e, "%", g.divisor())
	}
	g.line("%v = %v;", sum, e)
}

func (g *generator) reductionLoop() bool {
	h, ok := g.anyHeader()
	if !ok {
		return false
	}
	sum := g.declare(oneOf(g, literal(0), g.leaf(false)))
	g.loop(h, func() {
		for range oneOf(g, 1, 1, 2, 3) {
			g.reduction()
		}
	})
	g.sink(sum)
	return true
}

// searchLoop leaves early, and uses its counter afterwards.
func (g *generator) searchLoop() bool {
	h, ok := g.anyHeader()
	if !ok {
		return false
	}
	found := g.declare(literal(-1))
	g.loop(h, func() {
		counter := g.bounded[len(g.bounded)-1]
		g.statements(int(g.between(0, 1)), 1)
		g.line("if (%s) { %v = %v; break; }", g.condition(1), found, counter)
		g.statements(int(g.between(0, 1)), 1)
	})
	g.sink(found)
	return true
}

// shrinkingLoop takes a number apart digit by digit, or multiplies its counter.
func (g *generator) shrinkingLoop() bool {
	if !g.affords(32) {
		return false
	}
	name, base := g.name("i"), g.known(oneOf[int64](g, 2, 2, 2, 3, 10, 16))
	counter := unknown(name, false)
	condition, advance := name+oneOf(g, " > 0", " != 0", "", " > 1"), "/"
	if g.chance(30) {
		counter.low, counter.high = 1, g.side-1
		condition, advance = fmt.Sprintf("%s < %v", name, g.known(g.side)), "*"
		g.line("int %s = 1;", name)
	} else {
		g.line("int %s = %v;", name, g.integer(1))
	}
	g.repeated(condition, 32, fmt.Sprintf("%[1]s = %[1]s %[2]s %[3]v;", name, advance, base), func() {
		g.addFixed(counter)
		g.bounded = append(g.bounded, g.binary(counter, "%", base))
		oneOf(g, g.reduction, g.body)()
	})
	return true
}
