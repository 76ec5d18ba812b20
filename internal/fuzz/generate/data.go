package generate

import (
	"fmt"
	"math"
	"slices"
)

// data declares what a strict program works on. That is global, or else at the start of main.
func (g *generator) data() {
	inputs := []int64{g.side, g.between(0, g.side), g.number()}
	if g.chance(25) {
		inputs = append(inputs, oneOf(g, math.MaxInt32-g.between(0, 9), math.MinInt32+g.between(0, 9)))
	}
	for _, value := range inputs {
		if g.has(Input) {
			g.inputVariable(value)
		} else {
			name := g.name("in")
			g.line("int %s = %v;", name, literal(value))
			g.addFixed(expr{text: name, low: value, high: value})
		}
	}
	g.floatConstants()
	for range g.between(0, 2) {
		g.namedConstant()
	}
	for range g.between(1, 3) {
		name, float := g.name("g"), g.wantsFloat()
		switch {
		case g.current == nil && g.chance(25):
			g.line("%s %s;", typeName(float), name)
		case g.floatShare > 0 && g.chance(20):
			g.line("%s %s = %s;", typeName(float), name, oneOf(g, "2.75", "-3.5", "7 / 2", "1e3", "1 / 4.0", "16777217"))
		default:
			g.line("%s %s = %v;", typeName(float), name, g.initial(float))
		}
		g.variables = append(g.variables, variable{expr: unknown(name, float), assignable: true})
	}
	if !g.has(Arrays) {
		return
	}
	for i := range g.between(1, 3) {
		a := g.newArray(i > 0 && g.wantsFloat())
		a.constant = i > 0 && g.has(Constants) && g.chance(25)
		g.declareArray(a, func() expr { return g.initial(a.float) })
		if a.constant && g.chance(60) {
			g.constantFromElement(a)
		}
		if !a.constant && g.has(Input) && g.chance(60) {
			for _, row := range g.someRows(a) {
				g.readArray(row)
			}
		}
	}
}

// someRows returns a few rows of a, as arrays of one dimension.
func (g *generator) someRows(a array) (rows []array) {
	last := len(a.dims) - 1
	for range min(2*last+1, 3) {
		row := array{name: a.name, dims: a.dims[last:], float: a.float}
		for _, dim := range a.dims[:last] {
			row.name += fmt.Sprintf("[%d]", g.between(0, dim-1))
		}
		if !slices.ContainsFunc(rows, func(other array) bool { return other.name == row.name }) {
			rows = append(rows, row)
		}
	}
	return rows
}

// everyRow visits the rows of a in loops, or else a few of them.
func (g *generator) everyRow(a array, visit func(row array)) {
	if len(a.dims) == 1 || !g.has(Loops) {
		for _, row := range g.someRows(a) {
			visit(row)
		}
		return
	}
	g.countTo(a.dims[0], func(i string) {
		g.everyRow(array{name: a.name + "[" + i + "]", dims: a.dims[1:], float: a.float}, visit)
	})
}

func (g *generator) countTo(end int64, body func(counter string)) {
	i := g.name("i")
	g.line("int %s = 0;", i)
	g.repeated(fmt.Sprint(i, " < ", end), end, fmt.Sprintf("%[1]s = %[1]s + 1;", i), func() { body(i) })
}

// showArray makes the result of a strict program depend on an array.
func (g *generator) showArray(a array) {
	show := g.print
	if !g.has(Output) || g.current.pure {
		show = g.sink
	}
	g.everyRow(a, func(row array) {
		switch {
		case g.has(Output) && !g.current.pure && !a.constant:
			g.line("put%sarray(%d, %s);", map[bool]string{true: "f"}[a.float], row.dims[0], row.name)
		case g.has(Loops):
			g.countTo(row.dims[0], func(i string) { show(unknown(row.name+"["+i+"]", a.float)) })
		default:
			for range 3 {
				show(unknown(fmt.Sprintf("%s[%d]", row.name, g.between(0, row.dims[0]-1)), a.float))
			}
		}
	})
}

// strictResult ends main. Without output, the exit code is a checksum.
func (g *generator) strictResult() {
	variables, arrays := g.variables, g.arrays
	if !g.has(Output) {
		g.checksum = g.declare(literal(0)).text
	}
	for _, v := range variables {
		if v.assignable {
			g.print(v.expr)
		}
	}
	for _, a := range arrays {
		if !a.constant || g.chance(50) {
			g.showArray(a)
		}
	}
	if g.has(Output) {
		g.line("return %v;", oneOf(g, literal(0), g.integer(1)))
	} else {
		g.line("return %s;", g.checksum)
	}
}

// addToChecksum stands in for printing.
func (g *generator) addToChecksum(e expr) {
	switch {
	case !e.float:
		g.line("%[1]s = (%[1]s * 31 + %[2]v %% 251 + 251) %% 251;", g.checksum, e)
	case g.has(Branches):
		g.line("if (%[2]v > 1) %[1]s = %[1]s + 1;", g.checksum, e)
	}
}
