package generate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Every counter of an affine nest stays within these bounds, so that it may be off by two in a subscript.
const (
	gridSide     = 16
	firstCounter = 2
	lastCounter  = gridSide - 3
)

// nestWriter writes a program of affine loop nests.
type nestWriter struct {
	*generator
	element string // the type of all arrays

	// Chosen for each nest.
	targets, sources []string // names of arrays
	shiftShare       int      // of the subscripts that are off by a little, in percent
	counters         []string // outermost first
}

// Nests returns a program for the loop planner: functions of imperfect, triangular and repeated nests.
// It calls them with arrays that overlap, with empty ranges, and with counters at the ends of int.
func Nests(seed uint64) Wide { return nestsOf(seed, plainFlavour) }

func nestsOf(seed uint64, elements flavour) Wide {
	g := &nestWriter{generator: &generator{random: rand.New(rand.NewPCG(seed, 1))}}
	g.element = oneOf(g.generator, "int", "int", "float")
	if elements == charFlavour {
		g.element, g.flavour = "char", charFlavour
	}
	g.line("%[1]s a[%[2]d][%[2]d], b[%[2]d][%[2]d], c[%[2]d][%[2]d], big[%[3]d][%[2]d];", g.element, gridSide, gridSide+2)
	g.line("%[1]s u[%[2]d], v[%[2]d], e[%[3]d], f[%[3]d], total;", g.element, gridSide, gridSide*gridSide)
	g.line("int hash;")
	count := int(g.between(1, 2))
	for i := range count {
		g.block(fmt.Sprintf("void nest%d(int n, int m, int base, int w, %[2]s x[][%[3]d], %[2]s y[][%[3]d], %[2]s p[])", i, g.element, gridSide), g.nests)
	}
	g.block("void renew()", func() { g.everyElement(g.renew) })
	g.block("int main()", func() {
		g.line("renew();")
		for i := range count {
			g.calls(i)
		}
		g.line("putint(hash);")
		g.line("return 0;")
	})
	return g.wide()
}

func (g *nestWriter) everyElement(visit func(element string, salt int)) {
	g.line("int k = 0;")
	g.block(fmt.Sprintf("while (k < %d)", gridSide*gridSide), func() {
		g.line("int i = k / %[1]d, j = k %% %[1]d;", gridSide)
		for salt, element := range []string{"a[i][j]", "b[i][j]", "c[i][j]", "big[i + 1][j]", "u[j]", "v[j]", "e[k]", "f[k]", "total"} {
			visit(element, salt)
		}
		g.line("k = k + 1;")
	})
}

// renew adds an element to the hash, and gives it a small value again, so that floats stay finite.
func (g *nestWriter) renew(element string, salt int) {
	if g.element == "float" {
		g.line("if (%[1]s > -1e5 && %[1]s < 1e5) { int part = %[1]s * 16384; hash = hash * 31 + part; }", element)
		g.line("%s = ((i * %d + j * j + i * j) %% 7 - 2) * 0.11;", element, salt+1)
	} else {
		g.line("hash = hash * 31 + %s;", element)
		g.line("%s = (i * %d + j * j + i * j) %% 7 - 2;", element, salt+1)
	}
}

func (g *nestWriter) calls(function int) {
	grids := oneOf(g.generator, []string{"big, c"}, []string{"a, b", "b, a"}, []string{"a, b", "a, a", "big, c", "c, c"})
	for range 2 {
		g.line("{ int round = getint();")
		rounds := g.between(2, 4)
		g.input = append(g.input, fmt.Sprint(rounds))
		for range rounds {
			bound := func() int64 {
				return oneOf(g.generator, lastCounter, lastCounter, g.between(-1, lastCounter), g.between(firstCounter, lastCounter))
			}
			base := oneOf(g.generator, 0, 0, 0, -5, 1<<28-4, math.MaxInt32-gridSide, math.MinInt32+gridSide)
			g.input = append(g.input, fmt.Sprint(bound(), bound(), base, oneOf[int64](g.generator, gridSide, gridSide, gridSide-1, 3, 0)))
		}
		g.block("while (round > 0)", func() {
			g.line("int n = getint(); int m = getint(); int base = getint(); int w = getint();")
			g.line("nest%d(n, m, base, w, %s, %s);", function, oneOf(g.generator, grids...), oneOf(g.generator, "u", "v", "u", "a[3]", "e"))
			g.line("renew();")
			g.line("round = round - 1;")
		})
		g.line("}")
	}
}

func (g *nestWriter) nests() {
	all := []string{"a", "b", "c", "a", "b", "c", "x", "y", "u", "v", "p", "e", "f"}
	for range g.between(1, 2) {
		g.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		g.targets, g.sources = all[:g.between(1, 2)], all[g.between(0, 2):g.between(3, 5)]
		g.shiftShare = oneOf(g.generator, 0, 0, 10, 40)
		depth := oneOf(g.generator, 2, 2, 2, 3, 3, 3, 3, 4)
		switch kind := g.random.IntN(10); {
		case kind < 2:
			g.neighbours(min(depth-1, 2))
		case kind < 4:
			g.sources, g.shiftShare = slices.Concat(g.targets, g.targets, g.sources[:1]), 50
			g.timeSteps(min(depth-1, 2))
		case kind == 4:
			g.sweep([]span{g.span(), g.span(), g.span()}, g.product)
		default:
			g.nest(depth)
		}
	}
}

// span is the range of a loop, from its least value to its greatest.
type span struct {
	least, most string
	step        int64
	offset      string // which the counter has, and its uses take off again
}

func (g *nestWriter) span() span {
	s := span{
		least: oneOf(g.generator, "2", "2", "2", "3"), most: oneOf(g.generator, "n", "n", "n - 1", "m", fmt.Sprint(lastCounter)),
		step: oneOf[int64](g.generator, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, 2, -2, 3),
	}
	if len(g.counters) > 0 && g.chance(30) {
		if outer := oneOf(g.generator, g.counters...); g.chance(50) {
			s.least = outer + oneOf(g.generator, "", " + 1")
		} else {
			s.most = outer + oneOf(g.generator, "", " - 1")
		}
	} else if g.chance(8) {
		s.offset = "base"
	}
	return s
}

func (g *nestWriter) loop(s span, body func()) {
	name := g.name("i")
	counter, least, most := name, s.least, s.most
	if s.offset != "" {
		counter, least, most = fmt.Sprintf("(%s - %s)", name, s.offset), least+" + "+s.offset, most+" + "+s.offset
	}
	start, test := least, oneOf(g.generator, name+" <= "+most, name+" < "+most+" + 1")
	if s.step < 0 {
		start, test = most, name+" >= "+least
	}
	g.line("int %s = %s;", name, start)
	g.block("while ("+test+")", func() {
		g.counters = append(g.counters, counter)
		body()
		g.counters = g.counters[:len(g.counters)-1]
		g.line("%[1]s = %[1]s + %[2]d;", name, s.step)
	})
}

func (g *nestWriter) subscript(counter string) string {
	switch {
	case g.chance(g.shiftShare):
		return fmt.Sprintf("%s + %d", counter, oneOf(g.generator, -1, -1, 1, 1, 2, -2))
	case g.chance(2):
		return fmt.Sprintf("%d - %s", gridSide-1, counter)
	case g.chance(1):
		return fmt.Sprintf("%s / 2", counter)
	}
	return counter
}

// elementOf subscripts one of the arrays by two of the counters, which are mostly in the order of their loops.
func (g *nestWriter) elementOf(arrays, counters []string) string {
	column := g.random.IntN(len(counters))
	if g.chance(50) {
		column = len(counters) - 1
	}
	row := g.random.IntN(max(column, 1))
	if g.chance(20) {
		row, column = column, row
	}
	i, j := g.subscript(counters[row]), g.subscript(counters[column])
	switch name := oneOf(g.generator, arrays...); name {
	case "u", "v", "p":
		return fmt.Sprintf("%s[%s]", name, j)
	case "e":
		return fmt.Sprintf("e[(%s) * %d + %s]", i, gridSide, j)
	case "f":
		return fmt.Sprintf("f[(%s) * %s + %s]", i, oneOf(g.generator, "w", "(n + 2)", "(n + 2)"), j)
	default:
		return fmt.Sprintf("%s[%s][%s]", name, i, j)
	}
}

func (g *nestWriter) operand() string { return g.elementOf(g.sources, g.counters) }

func (g *nestWriter) term() string {
	return oneOf(g.generator, g.operand(), g.operand()+" * "+g.operand(), g.operand()+" * "+g.operand(), g.operand()+" - "+oneOf(g.generator, g.counters...))
}

func (g *nestWriter) update() {
	target := g.elementOf(g.targets, g.counters)
	switch kind := g.random.IntN(20); {
	case kind < 2:
		g.line("total = total + %s;", g.term())
	case kind == 10:
		g.line("total = %s; %s = total;", g.term(), target)
	case kind < 4:
		g.line("if (%[2]s < %[1]s) %[1]s = %[2]s;", target, g.term())
	case kind == 4:
		g.line("if (%s > 0) %s = %s; else %s = 1;", g.operand(), target, g.term(), g.elementOf(g.targets, g.counters))
	case kind < 10:
		g.line("%s = %s + %s;", target, g.term(), g.operand())
	default:
		g.line("%[1]s = %[1]s - %[2]s;", target, g.term())
	}
}

// nest writes loops with statements, scalars and guards between them.
func (g *nestWriter) nest(depth int) {
	if depth == 0 {
		g.update()
		return
	}
	inner := func() { g.loop(g.span(), func() { g.nest(depth - 1) }) }
	if len(g.counters) == 0 {
		inner()
		return
	}
	switch kind := g.random.IntN(20); {
	case kind < 7 && depth == 1:
		g.reduce()
	case kind == 7:
		g.update()
		inner()
	case kind == 8:
		inner()
		g.update()
	case kind == 9:
		g.loop(g.span(), g.update)
		inner()
	case kind == 10:
		inner()
		inner()
	case kind < 13:
		g.block(fmt.Sprintf("if (%s != 0)", g.operand()), inner)
	case kind == 13:
		g.block(fmt.Sprintf("if (%s %s %s)", oneOf(g.generator, g.counters...), g.relation(), oneOf(g.generator, "m", "5", g.counters[0])), inner)
	case kind == 14:
		factor := g.name("s")
		g.line("%s %s = %s;", g.element, factor, g.term())
		g.line("%s = %s;", g.elementOf(g.targets, g.counters), factor)
		g.loop(g.span(), func() {
			g.line("%[1]s = %[1]s - %[2]s * %[3]s;", g.elementOf(g.targets, g.counters), factor, g.operand())
		})
	default:
		inner()
	}
}

// reduce writes a loop that carries scalars: a dot product, a minimum, a filter or just the last value.
func (g *nestWriter) reduce() {
	target, sum, last := g.elementOf(g.targets, g.counters), g.name("s"), g.name("s")
	g.line("%s %s = %s, %s = 1;", g.element, sum, oneOf(g.generator, "0", target), last)
	g.loop(g.span(), func() {
		switch g.random.IntN(9) {
		case 2:
			g.line("%s = %s;", sum, g.term())
		case 0:
			g.line("if (%[2]s < %[1]s) %[1]s = %[2]s;", sum, g.term())
		case 1:
			next := g.name("s")
			g.line("%s %s = %s - %s + %s;", g.element, next, sum, last, g.operand())
			g.line("%s = %s; %s = %s; %s = %s;", last, sum, sum, next, g.elementOf(g.targets, g.counters), next)
		default:
			g.line("%[1]s = %[1]s + %[2]s;", sum, g.term())
		}
	})
	g.line("%s = %s;", oneOf(g.generator, target, target, target, "total"), oneOf(g.generator, sum, sum, sum+" / 3", "total + "+sum))
}

// product writes a step of a product of matrices, as a candidate for packing.
func (g *nestWriter) product() {
	counters := slices.Clone(g.counters)
	g.random.Shuffle(len(counters), func(i, j int) { counters[i], counters[j] = counters[j], counters[i] })
	element := func(array string, row, column int) string {
		return fmt.Sprintf("%s[%s][%s]", array, g.subscript(counters[row]), g.subscript(counters[column]))
	}
	g.line("%[1]s = %[1]s + %[2]s * %[3]s;", element(oneOf(g.generator, "c", "c", "x"), 0, 1), element("a", 0, 2), element(oneOf(g.generator, "b", "y"), 2, 1))
}

// neighbours writes nests over one range, as candidates for fusion.
func (g *nestWriter) neighbours(depth int) {
	spans := []span{g.span(), g.span()}
	for range g.between(2, 3) {
		g.sweep(spans[:depth], g.update)
		g.sources = slices.Concat(g.sources, g.targets)
	}
}

func (g *nestWriter) sweep(spans []span, body func()) {
	if len(spans) == 0 {
		body()
	} else {
		g.loop(spans[0], func() { g.sweep(spans[1:], body) })
	}
}

// timeSteps repeats one or two stencils, as candidates for skewing.
func (g *nestWriter) timeSteps(depth int) {
	spans, steps := []span{g.span(), g.span()}, g.name("t")
	g.line("int %s = m;", steps)
	g.block(fmt.Sprintf("while (%s > 3)", steps), func() {
		for range g.between(1, 2) {
			g.sweep(spans[:depth], func() {
				at := func(array string) string {
					for i := range 2 - depth {
						array += fmt.Sprintf("[%d]", i+1)
					}
					for _, counter := range g.counters {
						array += "[" + g.subscript(counter) + "]"
					}
					return array
				}
				grid := func() string { return at(oneOf(g.generator, "a", "b", "a", "b", "x")) }
				g.line("%s = (%s + %s - %s) / 2;", grid(), grid(), grid(), grid())
			})
		}
		g.line("%[1]s = %[1]s - %[2]d;", steps, g.between(1, 2))
	})
}
