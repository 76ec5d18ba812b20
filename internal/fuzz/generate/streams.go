package generate

import "fmt"

// streams writes a loop for the scheduler: slow arithmetic on elements that lie a few places from
// those that it stores, at distances that only the input tells. It runs with no, one, two and more trips.
func (g *generator) streams() bool {
	const rounds = 4
	a, ok := recent(g, g.arrays, func(a array) bool { return !a.constant && a.dims[len(a.dims)-1] >= 10 })
	if !ok {
		return false
	}
	length := a.dims[len(a.dims)-1]
	most := min(length*2/3, 40)
	if !g.affords(2 * rounds * most) {
		return false
	}
	outer := header{start: literal(0), relation: "<", bound: g.known(2 * rounds), step: literal(1), trips: 2 * rounds, high: 2*rounds - 1}
	g.loop(outer, func() {
		round := g.bounded[len(g.bounded)-1]
		trips := g.fix(expr{text: fmt.Sprintf("(%[1]v * %[1]v * %[1]v / 2 + %[1]v %% 2) %% %d", round, most+1), high: most})
		h := header{start: literal(0), relation: "<", bound: trips, step: literal(1), trips: most, high: most - 1}
		if g.chance(25) {
			h.start, h.relation, h.bound, h.step = g.plus(trips, -1), ">=", literal(0), literal(-1)
		}
		starts := []string{g.streamStart(a, round, length-most), g.streamStart(a, round, length-most)}
		other, ok := recent(g, g.arrays, func(b array) bool { return b.float == a.float && b.dims[len(b.dims)-1] >= length })
		if ok && !other.constant {
			starts = append(starts, g.streamStart(other, round, length-most))
		}
		carried := []expr{g.declare(g.leaf(a.float)), g.declare(g.leaf(a.float))}
		g.loop(h, func() { g.streamBody(starts, carried) })
		for _, v := range carried {
			g.sink(v)
		}
	})
	return true
}

// streamStart returns an element of a, but for the rest of its last subscript. That starts at no more than room.
func (g *generator) streamStart(a array, round expr, room int64) string {
	text := a.name
	for _, dim := range a.dims[:len(a.dims)-1] {
		text += fmt.Sprintf("[%v]", oneOf(g, g.known(g.between(0, min(dim-1, 1))), g.binary(round, "%", literal(min(dim, 2)))))
	}
	room = min(room, oneOf[int64](g, 2, 4, 12))
	return fmt.Sprintf("%s[%v + ", text, oneOf(g, literal(g.between(0, room)), g.known(g.between(0, room)), g.binary(round, "%", literal(room+1))))
}

func (g *generator) streamBody(starts []string, carried []expr) {
	counter, float := g.bounded[len(g.bounded)-1], carried[0].float
	element := func() expr { return unknown(oneOf(g, starts...)+counter.text+"]", float) }
	for range g.between(1, 3) {
		e := g.binary(element(), "*", oneOf(g, element(), g.constant(float), oneOf(g, carried...)))
		if e = g.binary(e, oneOf(g, "+", "-"), oneOf(g, element(), oneOf(g, carried...))); !float && g.chance(40) {
			e = g.binary(e, oneOf(g, "%", "/"), g.divisor())
		}
		switch v := oneOf(g, carried...); g.random.IntN(10) {
		case 0:
			g.line("%v = %v; %[2]v = %[3]v;", carried[0], carried[1], e)
		case 1:
			g.line("%v = %[1]v + %v;", v, e)
		case 2:
			g.line("if (%v < %v) %v = %v;", element(), v, oneOf(g, v, element()), e)
		case 3, 4:
			g.line("%v = %v;", v, oneOf(g, g.binary(v, "*", element()), g.binary(g.binary(v, "*", g.constant(float)), "+", element())))
		default:
			g.line("%v = %v;", element(), e)
		}
	}
}

// lateTest writes a loop whose exit waits for slow arithmetic, as one that converges does.
func (g *generator) lateTest() bool {
	const trips = 7
	if !g.affords(trips) {
		return false
	}
	float := g.chance(50) && (!g.strict || g.floatShare > 0 && g.has(FloatProducts))
	x := unknown(g.name("x"), float)
	g.line("%s %v = %v;", typeName(float), x, g.known(g.between(1, 5)))
	carried := []expr{g.declare(g.leaf(float)), g.declare(g.leaf(float))}
	condition := fmt.Sprintf("%[1]v * %[1]v * %[1]v < %v", x, g.known(oneOf[int64](g, 0, 9, 200, 30000, 2000000)))
	g.repeated(condition, trips, fmt.Sprintf("%[1]v = %[1]v * %v + 1;", x, g.known(g.between(2, 3))), func() {
		for range g.between(0, 3) {
			v := oneOf(g, carried...)
			g.line("%v = %v;", v, oneOf(g, x, oneOf(g, carried...), g.binary(g.binary(x, "*", x), "+", v), g.binary(g.binary(v, "*", x), "-", g.anyElement(float))))
		}
	})
	g.sink(x)
	g.sink(oneOf(g, carried...))
	return true
}
