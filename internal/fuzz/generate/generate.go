// Package generate writes random SysY programs that are rich in what optimizers
// look for. Those of [Strict] mean the same to every correct compiler. Those of
// [New] and [Tensors] are wider: they rely on wrapping and on our dialects, and may print a NaN.
//
// A program is valid by construction. Each integer expression carries bounds,
// which keep subscripts in range and divisors from zero; each loop has a known
// greatest trip count; and calls with effects stand where order cannot matter.
// The generator knows the program's input, and the compiler does not.
package generate

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// Program is SysY source, with one statement on each line, and its standard input.
type Program struct{ Source, Input string }

// Wide is a program that relies on what our compiler defines.
type Wide struct {
	Source, Input string
	Dialect       lang.Dialect
	// Plain, in a tensor program, does the same as Source with loops over arrays.
	Plain string
}

func newWide(seed, stream uint64) *generator {
	g := &generator{random: rand.New(rand.NewPCG(seed, stream)), repeats: 1, maxRepeats: 10000}
	g.side = oneOf[int64](g, 4, 5, 7, 8, 10, 13, 16, 18, 19, 20, 21)
	g.literalShare = oneOf(g, 25, 50, 75, 95)
	return g
}

// New returns the wide program of a seed. One in eight is like that of Nests, and about as many are in BUAA's dialect.
func New(seed uint64) Wide {
	if seed%64 == 8 {
		return nestsOf(seed, charFlavour)
	}
	if seed%8 == 0 {
		return Nests(seed)
	}
	g := newWide(seed, 0)
	if g.chance(3) { // large enough for whole rows to be copied at once
		g.side, g.maxRepeats = oneOf[int64](g, 33, 40, 64, 70), 40000
	}
	if seed%8 == 3 {
		g.flavour = charFlavour
	} else {
		g.floatShare = oneOf(g, 0, 0, 10, 25, 60)
	}
	g.statementKinds = g.chooseStatementKinds()
	g.globals()
	if g.chance(20) {
		g.largeArrays()
	}
	if g.chance(4) {
		g.subproblems()
	}
	for range oneOf(g, 0, 1, 1, 2, 2, 3) {
		g.function()
	}
	g.main()
	return g.wide()
}

func (g *generator) wide() Wide {
	p := g.program()
	w := Wide{Source: p.Source, Input: p.Input}
	switch g.flavour {
	case tensorFlavour:
		w.Source, w.Plain = forms(p.Source)
	case charFlavour:
		w.Dialect = lang.BUAA
	}
	return w
}

func (g *generator) program() Program {
	if len(g.input) == 0 {
		return Program{Source: g.text.String()}
	}
	return Program{g.text.String(), strings.Join(g.input, " ") + "\n"}
}

type generator struct {
	random *rand.Rand
	text   bytes.Buffer
	depth  int // of blocks
	lines  int
	names  int

	strict  bool
	without Features
	refused bool // a line of the current choice shows a feature that is left out

	// Chosen once, so that programs differ in character and arrays fit each other.
	side           int64 // the usual dimension
	floatShare     int   // in percent
	literalShare   int   // of the values that could as well come from the input
	smallShare     int   // of the numbers that are kept small
	maxRepeats     int64
	statementKinds []choice
	flavour        flavour // that its arrays and variables may have

	input     []string
	readInput []string // the statements that main starts with
	functions []*function

	// Only tensor programs have these.
	sizes           []int64     // the usual dimensions
	tensorFunctions []*function // those that return a tensor
	callDepth       int         // of the calls whose arguments are being written

	// Only strict programs have these.
	floats                []expr // see floatConstants
	checksum              string // the variable that stands in for output
	probe, toInt, toFloat string // names of functions, if they are there
	hasHugeFrame          bool

	scope
	current *function
	repeats int64 // how often the current statement may run in one call of its function
}

// scope is what the current statement may use. Leaving a block restores it.
type scope struct {
	variables  []variable
	arrays     []array
	bounded    []expr // values that stay in narrow bounds; the innermost counter is last
	seen       []expr // to be computed again
	constants  []expr // ints that are const
	conditions []string
	loops      []string // for each enclosing loop, the statement that must precede a continue
}

type variable struct {
	expr
	local, assignable bool
}

type array struct {
	name            string
	dims            []int64
	float           bool
	local, constant bool
	unsized         bool // it is a parameter
	flavour         flavour
}

// flavour tells a type of a dialect from the int or float that it is like.
type flavour uint8

const (
	plainFlavour flavour = iota
	tensorFlavour
	charFlavour
)

func (f flavour) typeName(float bool) string {
	switch f {
	case tensorFlavour:
		return both("tensor ", "") + typeName(float)
	case charFlavour:
		return "char"
	}
	return typeName(float)
}

// choice is an alternative with its weight. Its action reports whether it was possible.
type choice struct {
	weight int
	action func() bool
}

// choose runs one of the choices. If that shows a feature that is left out, it is taken
// back and loses half its weight, which keeps retries in nested blocks from multiplying.
func (g *generator) choose(choices ...choice) {
	for !g.refused {
		total := 0
		for _, c := range choices {
			total += c.weight
		}
		i := 0
		for point := g.random.IntN(total); point >= choices[i].weight; i++ {
			point -= choices[i].weight
		}
		length, lines, input, outer := g.text.Len(), g.lines, g.input, g.scope
		if done := choices[i].action(); g.refused {
			g.text.Truncate(length)
			g.lines, g.input, g.scope, g.refused = lines, input, outer, false
			choices[i].weight /= 2
		} else if done {
			return
		}
	}
}

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *generator) between(low, high int64) int64 { return low + g.random.Int64N(high-low+1) }

func oneOf[T any](g *generator, items ...T) T { return items[g.random.IntN(len(items))] }

// recent picks one of the items that match, favouring the last.
func recent[T any](g *generator, items []T, match func(T) bool) (item T, ok bool) {
	matching := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !match(item) })
	if len(matching) == 0 {
		return item, false
	}
	return matching[max(g.random.IntN(len(matching)), g.random.IntN(len(matching)))], true
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) line(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	g.text.WriteString(strings.Repeat("  ", g.depth) + line + "\n")
	g.refused = g.refused || !g.allows(line)
	g.lines++
	if g.current != nil {
		g.current.cost += g.repeats
	}
}

// indented writes the inside of a block.
func (g *generator) indented(body func()) {
	outer := g.scope
	g.depth++
	body()
	g.depth--
	g.scope = outer
}

func (g *generator) block(header string, body func()) {
	g.line("%s {", header)
	g.indented(body)
	g.line("}")
}

func typeName(float bool) string {
	if float {
		return "float"
	}
	return "int"
}

func (g *generator) wantsFloat() bool { return g.chance(g.floatShare) }

func (g *generator) globals() {
	inputs := []int64{g.side, g.between(0, g.side), g.between(2, 40), g.number()}
	if g.chance(50) {
		inputs = append(inputs, oneOf(g, math.MaxInt32-g.between(0, 9), math.MinInt32+g.between(0, 9)))
	}
	for _, value := range inputs {
		g.inputVariable(value)
	}
	if g.chance(40) {
		name, value := g.name("K"), g.number()
		g.line("%sint %s = %v;", oneOf(g, "const ", ""), name, literal(value))
		g.addFixed(expr{text: name, low: value, high: value})
	}
	for range g.between(1, 3) {
		name, float := g.name("g"), g.wantsFloat()
		g.line("%s %s = %v;", g.scalarFlavour().typeName(float), name, g.constant(float))
		g.variables = append(g.variables, variable{expr: unknown(name, float), assignable: true})
	}
	count := g.between(2, 5)
	if g.flavour == tensorFlavour {
		count = 1
	}
	for i := range count {
		a := g.newArray(i > 0 && g.wantsFloat())
		a.constant = i > 1 && g.chance(15)
		g.declareArray(a, func() expr { return g.constant(a.float) })
		if !a.constant && g.chance(85) {
			g.readArray(a)
		}
	}
	if g.isCourse() {
		g.courseGlobal()
	}
}

func (g *generator) inputVariable(value int64) {
	name := g.name("in")
	g.line("int %s;", name)
	g.read(name + " = getint();")
	g.input = append(g.input, fmt.Sprint(value))
	g.addFixed(expr{text: name, low: value, high: value})
}

// read writes a statement that reads the input for a declaration. For a global, it waits for main.
func (g *generator) read(statement string) {
	if g.current == nil {
		g.readInput = append(g.readInput, statement)
	} else {
		g.line("%s", statement)
	}
}

// addFixed puts a variable that never changes in scope.
func (g *generator) addFixed(e expr) {
	g.variables = append(g.variables, variable{expr: e})
	if !e.float && e.high-e.low < 1000 {
		g.bounded = append(g.bounded, e)
	}
}

func (g *generator) newArray(float bool) array {
	s := g.side
	shapes := [][]int64{{s}, {s}, {s + 2}, {4 * s}, {s * s}, {s * s}, {s, s}, {s, s}, {s, s}, {s + 1, s}, {3}, {2, s, s}, {2, 2}}
	if g.strict {
		shapes = slices.DeleteFunc(append(shapes, []int64{1}, []int64{3, 2}, []int64{2, 3, 2}, []int64{2, 1, 3}, []int64{2, 2, 2, 3}), func(dims []int64) bool {
			return len(dims) > 1 && !g.has(Matrices) || array{dims: dims}.length() > 500
		})
	}
	a := array{name: g.name("a"), dims: oneOf(g, shapes...), float: float, local: g.current != nil}
	if g.isCourse() && g.chance(70) {
		a.flavour = charFlavour
	}
	return a
}

func (a array) length() int64 {
	length := int64(1)
	for _, dim := range a.dims {
		length *= dim
	}
	return length
}

func subscripts[T any](indices []T) string {
	var text strings.Builder
	for _, index := range indices {
		fmt.Fprintf(&text, "[%v]", index)
	}
	return text.String()
}

func (g *generator) declareArray(a array, element func() expr) {
	var initializer func(dims []int64) string
	initializer = func(dims []int64) string {
		items := make([]string, g.between(0, min(dims[0], 7/int64(len(dims)))))
		braced := len(dims) > 1 && g.chance(70)
		for i := range items {
			if braced {
				items[i] = initializer(dims[1:])
			} else {
				items[i] = element().text
			}
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	qualifier := ""
	if a.constant {
		qualifier = "const "
	}
	declarator := fmt.Sprintf("%s%s %s%s", qualifier, a.flavour.typeName(a.float), a.name, g.dimensions(a.dims))
	switch {
	case a.flavour == charFlavour && len(a.dims) == 1 && g.chance(50):
		g.line("%s = %s;", declarator, g.stringLiteral(a.dims[0]))
	case !g.strict:
		g.line("%s = %s;", declarator, initializer(a.dims))
	case g.current == nil && !a.constant && g.chance(20):
		g.line("%s;", declarator)
	default:
		room := oneOf(g, 6, 12, 30)
		g.line("%s = %s;", declarator, g.initializer(a.dims, &room, element))
	}
	g.arrays = append(g.arrays, a)
}

func (g *generator) readArray(a array) {
	g.input = append(g.input, fmt.Sprint(a.length()))
	wide := g.chance(30)
	for range a.length() {
		switch {
		case a.float:
			g.input = append(g.input, fmt.Sprint(float64(g.between(-400, 400))/10))
		case wide:
			g.input = append(g.input, fmt.Sprint(g.number()))
		default:
			g.input = append(g.input, fmt.Sprint(g.between(-9, 30)))
		}
	}
	reader := "getarray"
	if a.float {
		reader = "getfarray"
	}
	if a.flavour == charFlavour {
		g.read("getint(); " + g.each(a.dims, func(at string) string { return a.name + at + " = getint();" }))
	} else {
		g.read(fmt.Sprintf("%s(%s);", reader, a.name))
	}
}

func (g *generator) main() {
	g.current = &function{name: "main"}
	g.block("int main()", func() {
		for _, statement := range g.readInput {
			g.line("%s", statement)
		}
		if !g.has(Globals) {
			g.data()
		}
		g.locals()
		for _, f := range g.functions {
			g.supplyArrays(f)
			g.statements(int(g.between(0, 1)), 1)
			for range oneOf(g, 1, 1, 2, 3) {
				g.callStatement(f)
			}
		}
		if g.flavour == tensorFlavour {
			g.useTensors()
		}
		g.statements(int(g.between(1, 4)), 25)
		if g.strict {
			g.statements(5, 60-g.lines) // A short program would waste a run of the compiler.
			g.strictResult()
			return
		}
		for _, v := range g.variables {
			if v.assignable && g.chance(90) {
				g.print(v.expr)
			}
		}
		for _, a := range g.arrays {
			g.printArray(a)
		}
		g.line("return %v;", g.integer(1))
	})
}

func (g *generator) print(e expr) {
	switch {
	case !g.has(Output):
		g.addToChecksum(e)
	case e.float:
		g.line("putfloat(%v); putch(32);", e)
	case g.isCourse():
		g.printf(e)
	default:
		g.line("putint(%v); putch(32);", e)
	}
}

func (g *generator) printArray(a array) {
	switch {
	case a.constant:
	case g.chance(10):
		g.print(g.element(a))
	case a.flavour == charFlavour:
		g.line("%s", g.each(a.dims, func(at string) string { return `printf("%d ", ` + a.name + at + ");" }))
	case a.float:
		g.line("putfarray(%d, %s);", a.length(), a.name)
	default:
		g.line("putarray(%d, %s);", a.length(), a.name)
	}
}
