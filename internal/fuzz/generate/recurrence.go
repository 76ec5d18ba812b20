package generate

import (
	"fmt"
	"strings"
)

// longHeader counts by any small step, far enough for skipping ahead to pay.
func (g *generator) longHeader() (header, bool) {
	trips := oneOf(g, g.between(0, 40), g.between(30, 600), g.between(2000, 9000))
	start, step := g.between(-2, 2), oneOf[int64](g, 1, 1, 1, -1, 2, -3)
	end := start + step*trips
	h := header{start: literal(start), step: literal(step), relation: "<", trips: trips, low: min(start, end), high: max(start, end)}
	if step < 0 {
		h.relation = ">"
	}
	h.bound = g.plus(g.bounded[0], end-g.bounded[0].low)
	if g.chance(25) {
		h.bound = literal(end)
	}
	return h, g.affords(trips)
}

// recurrence writes a loop that only steps a few variables, each from the others.
func (g *generator) recurrence() bool {
	h, ok := g.longHeader()
	if !ok {
		return false
	}
	float := g.wantsFloat()
	variables := make([]expr, g.between(1, 4))
	for i := range variables {
		variables[i] = g.declare(g.leaf(float))
	}
	invariant := g.fix(g.value(float, 1))
	g.loop(h, func() {
		counter := g.bounded[len(g.bounded)-1]
		if g.chance(35) && !float { // all at once
			old := g.fix(variables[0])
			for i, v := range variables[1:] {
				g.line("%v = %v;", variables[i], v)
			}
			g.line("%v = %v;", variables[len(variables)-1], oneOf(g, old, g.binary(old, "+", oneOf(g, variables...))))
			return
		}
		for _, v := range variables {
			g.line("%v = %v;", v, g.nextTerm(v, oneOf(g, invariant, g.constant(float), oneOf(g, variables...), counter)))
		}
	})
	for _, v := range variables {
		g.sink(v)
	}
	return true
}

func (g *generator) nextTerm(v, other expr) expr {
	sum := g.binary(v, oneOf(g, "+", "+", "-"), other)
	if v.float {
		return sum
	}
	return oneOf(g, sum, sum, g.binary(g.binary(v, "*", g.constant(false)), "+", other), g.binary(sum, "%", g.divisor()),
		g.binary(v, oneOf(g, "*", "/"), literal(1<<g.between(1, 4))))
}

// powerTable divides by an entry of a table of powers, as programs without shifts do.
func (g *generator) powerTable() bool {
	entries := make([]string, g.between(2, 31))
	first := g.between(0, 31-int64(len(entries)))
	for i := range entries {
		entries[i] = fmt.Sprint(int64(1) << (first + int64(i)))
	}
	if g.chance(15) {
		entries[len(entries)-1] = "3"
	}
	table := g.name("powers")
	g.line("const int %s[%d] = {%s};", table, len(entries), strings.Join(entries, ", "))
	power := expr{text: fmt.Sprintf("%s[%v]", table, g.inRange(0, int64(len(entries))-1)), low: 1, high: 1 << 30}
	e := g.binary(g.integer(1), oneOf(g, "/", "/", "%"), power)
	g.sink(oneOf(g, e, g.binary(e, "%", literal(2))))
	return true
}
