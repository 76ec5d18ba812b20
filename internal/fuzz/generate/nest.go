package generate

import (
	"fmt"
	"slices"
)

// kernel writes an update of an element from others, with or without a dependence on it.
func (g *generator) kernel() {
	a, ok := g.writableArray()
	if !ok {
		g.reduction()
		return
	}
	counters := g.loopCounters()
	order := g.shuffled(counters)
	operand := func() expr {
		other, ok := recent(g, g.arrays, func(other array) bool { return other.float == a.float })
		switch kind := g.random.IntN(10); {
		case kind == 0:
			return g.leaf(false)
		case kind < 3 || !ok:
			other = a
		}
		if g.chance(50) {
			return g.sweptElement(other, order)
		}
		return g.sweptElement(other, g.shuffled(counters))
	}
	target, e := g.sweptElement(a, order), operand()
	if g.chance(70) {
		e = g.binary(e, oneOf(g, "+", "*", "*", "-"), operand())
	}
	if g.chance(50) {
		e = g.binary(target, "+", e)
	}
	switch kind := g.random.IntN(20); {
	case kind < 2 && !e.float:
		g.line("%v = %v;", target, g.binary(e, "%", g.divisor()))
	case kind == 2:
		g.line("if (%[2]v %[3]s %[1]v) %[1]v = %[2]v;", target, e, g.relation())
	case kind == 3:
		g.line("if (%v %s %v) %v = %v;", g.counter(), g.relation(), oneOf(g, g.bounded...), target, e)
	default:
		g.line("%v = %v;", target, e)
	}
}

// edgeKernel treats the edges of a grid apart, as a stencil does.
func (g *generator) edgeKernel() {
	counters := g.loopCounters()
	for range g.between(1, 3) {
		at := g.random.IntN(len(counters))
		neighbour := g.plus(counters[at], g.between(-2, 2))
		if g.chance(40) {
			edge := oneOf(g, literal(g.between(0, 2)), g.known(g.side-g.between(0, 2)))
			g.block(fmt.Sprintf("if (%v %s %v)", neighbour, g.relation(), edge), oneOf(g, g.kernel, g.reduction))
			continue
		}
		g.block(fmt.Sprintf("if (%[1]v >= 0 && %[1]v < %[2]v)", neighbour, g.known(g.side)), func() {
			neighbour.low, neighbour.high = 0, g.side-1
			moved := slices.Clone(counters)
			moved[at] = neighbour
			g.bounded = append(g.bounded, moved...)
			g.kernel()
		})
	}
}

// windowSum adds up neighbours in two or three rows, most of which the last iteration read too.
func (g *generator) windowSum() bool {
	from, ok := recent(g, g.arrays, func(a array) bool { return len(a.dims) == 2 && a.dims[0] >= g.side && a.dims[1] == g.side })
	h := header{start: literal(1), relation: "<", bound: g.known(g.side - 1), step: literal(1), trips: g.side, low: 1, high: g.side - 2}
	if !ok || !g.affords(g.side*g.side) {
		return false
	}
	g.loop(h, func() {
		g.loop(h, func() {
			counters := g.bounded[len(g.bounded)-2:]
			sum := literal(0)
			for dy := g.between(-1, 0); dy <= 1; dy++ {
				for dx := int64(-1); dx <= 1; dx++ {
					element := unknown(from.name+subscripts([]expr{g.plus(counters[0], dy), g.plus(counters[1], dx)}), from.float)
					for range oneOf(g, 1, 1, 1, 1, 1, 1, 1, 1, 0, 2) {
						sum = g.binary(sum, "+", element)
					}
				}
			}
			if to, ok := g.writableArray(); ok && (to.float || !sum.float) {
				g.line("%v = %v;", g.sweptElement(to, counters), sum)
			} else {
				g.sink(sum)
			}
		})
	})
	return true
}

// loopCounters returns the last few bounded values that vary, or else any bounded value.
func (g *generator) loopCounters() []expr {
	counters := slices.DeleteFunc(slices.Clone(g.bounded), expr.isExact)
	if len(counters) == 0 {
		return g.bounded[:1]
	}
	return counters[max(len(counters)-max(len(g.loops), 1), 0):]
}

func (g *generator) shuffled(items []expr) []expr {
	items = slices.Clone(items)
	g.random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// sweptElement subscripts the last dimensions of a by the last counters, give or take
// a little. A long dimension takes two, as the rows of a flat array.
func (g *generator) sweptElement(a array, counters []expr) expr {
	indices := make([]expr, len(a.dims))
	next := func() expr {
		if len(counters) == 0 {
			return literal(0)
		}
		counter := counters[len(counters)-1]
		counters = counters[:len(counters)-1]
		return counter
	}
	for i, dim := range slices.Backward(a.dims) {
		index := next()
		if dim >= g.side*g.side && len(counters) > 0 {
			index = g.binary(g.binary(next(), "*", g.known(g.side-oneOf[int64](g, 0, 0, 0, 1))), "+", index)
		}
		switch shifted := g.plus(index, oneOf[int64](g, 0, 0, 0, 1, -1, g.between(-2, 2))); {
		case shifted.within(0, dim-1):
			indices[i] = shifted
		case index.within(0, dim-1):
			indices[i] = index
		default:
			indices[i] = g.inRange(0, dim-1)
		}
	}
	return unknown(a.name+subscripts(indices), a.float)
}

// nest writes loops in loops, mostly perfectly nested, as candidates for interchange, blocking and unroll-and-jam.
func (g *generator) nest() bool {
	if !g.affords(g.side * g.side) {
		return false
	}
	g.nestLevels(oneOf(g, 2, 2, 3))
	return true
}

func (g *generator) nestLevels(levels int) {
	h, ok := g.sweepHeader()
	switch {
	case levels == 0 || !ok:
		for range oneOf(g, 1, 1, 1, 2) {
			oneOf(g, g.kernel, g.kernel, g.kernel, g.kernel, g.kernel, g.kernel, g.edgeKernel, g.reduction, g.body)()
		}
	case levels == 1 && g.chance(25):
		g.dotProduct(h)
	default:
		g.loop(h, func() {
			switch kind := g.random.IntN(20); {
			case levels == 1:
			case kind == 0:
				g.kernel()
			case kind < 3:
				g.line("if (%v %s 0) { %s continue; }", g.sweptOperand(false), g.relation(), g.loops[len(g.loops)-1])
			}
			if g.nestLevels(levels - 1); levels > 1 && g.chance(15) {
				g.kernel()
			}
		})
	}
}

func (g *generator) sweptOperand(float bool) expr {
	if a, ok := recent(g, g.arrays, func(a array) bool { return a.float == float }); ok {
		return g.sweptElement(a, g.shuffled(g.loopCounters()))
	}
	return g.constant(float)
}

func (g *generator) dotProduct(h header) {
	target := g.target()
	if a, ok := g.writableArray(); ok {
		target = g.sweptElement(a, g.shuffled(g.loopCounters()))
	}
	sum := g.declare(oneOf(g, target, g.constant(target.float)))
	g.loop(h, func() {
		g.line("%v = %v;", sum, g.binary(sum, "+", g.binary(g.sweptOperand(sum.float), "*", g.sweptOperand(sum.float))))
	})
	g.line("%v = %v;", target, sum)
}

// siblingLoops writes loops or nests over one range, as candidates for fusion.
func (g *generator) siblingLoops() bool {
	h, ok := g.sweepHeader()
	if !ok {
		return false
	}
	h.start, h.bound = g.fix(h.start), g.fix(h.bound)
	nested := g.chance(25) && g.affords(h.trips*h.trips)
	g.withFewArrays(func() {
		for range g.between(2, 3) {
			if body := oneOf(g, g.kernel, g.kernel, g.kernel, g.kernel, g.reduction); nested {
				g.loop(h, func() { g.loop(h, body) })
			} else {
				g.loop(h, body)
			}
		}
	})
	return true
}

// withFewArrays makes statements likely to share their data.
func (g *generator) withFewArrays(write func()) {
	all := g.arrays
	if len(all) > 2 {
		g.arrays = []array{oneOf(g, all...), oneOf(g, all...)}
	}
	write()
	g.arrays = all
}

// fillOrCopy writes a loop that is, or nearly is, a memset, a memcpy or a memmove.
func (g *generator) fillOrCopy() bool {
	to, ok := g.writableArray()
	if !ok {
		return false
	}
	h, ok := g.headerOver(to.dims[len(to.dims)-1])
	if !ok {
		return false
	}
	source := oneOf(g, literal(0), literal(0), literal(-1), literal(0x01010101), g.leaf(to.float))
	from, _ := recent(g, g.arrays, func(a array) bool { return a.float == to.float && a.dims[len(a.dims)-1] > h.high-2 })
	store := func(levels int) {
		counters := g.bounded[len(g.bounded)-levels:]
		if from.name != "" && g.chance(50) {
			source = g.sweptElement(from, counters)
		}
		g.line("%v = %v;", g.sweptElement(to, counters), source)
	}
	if len(to.dims) > 1 && g.chance(50) && g.affords(h.trips*h.trips) {
		g.loop(h, func() { g.loop(h, func() { store(2) }) })
	} else {
		g.loop(h, func() { store(1) })
	}
	return true
}

// repetition does the same work again and again, on data that seldom or never changes.
func (g *generator) repetition() bool {
	trips := oneOf(g, g.between(0, 5), g.between(0, 5), 20)
	if !g.affords(trips * g.side) {
		return false
	}
	name := g.name("i")
	g.line("int %s = %v;", name, g.known(trips))
	g.repeated(name+" > 0", trips, fmt.Sprintf("%[1]s = %[1]s - 1;", name), func() {
		sometimes := func(body func()) {
			g.block(fmt.Sprintf("if (%s %% %d == 1)", name, g.between(2, 3)), body)
		}
		work := func() {
			g.choose(choice{2, g.anyCall}, choice{2, g.reductionLoop}, choice{1, g.searchLoop}, choice{1, g.nest},
				choice{1, g.fillOrCopy}, choice{1, g.assignment})
		}
		g.withFewArrays(func() {
			if g.chance(30) { // then an iteration may read nothing of the one before
				g.fillOrCopy()
			}
			if g.chance(30) {
				sometimes(work)
			} else {
				work()
			}
			if g.chance(50) {
				sometimes(g.kernel)
			}
		})
	})
	return true
}
