package generate

import (
	"fmt"
	"math"
)

// floatConstants declares the floats that stand for literals in the arithmetic of a strict program.
// C would take a literal there for a double, and round the steps after it differently.
func (g *generator) floatConstants() {
	g.floats = nil
	if g.floatShare == 0 {
		return
	}
	var constants []expr
	for range g.between(2, 4) {
		name, qualifier := g.name("c"), ""
		if g.has(Constants) && g.chance(70) {
			qualifier = "const "
		}
		e := g.floatLiteral()
		if qualifier != "" && len(constants) > 0 && g.chance(30) {
			e = g.binary(oneOf(g, constants...), oneOf(g, "+", "-", "*"), oneOf(g, oneOf(g, constants...), literal(3)))
		} else if qualifier != "" {
			constants = append(constants, unknown(name, true))
		}
		g.line("%sfloat %s = %v;", qualifier, name, e)
		g.floats = append(g.floats, unknown(name, true))
	}
}

// floatLiteral returns a literal that gives the same float by way of a double.
func (g *generator) floatLiteral() expr {
	forms := []string{
		"0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "0.1", "3.0", "-2.5", "0.25", "1.5", "7.3", "3.14159265", "-0.7", "100.125",
		"1e-3", "16777216.0", ".5", "5.", "1e2", "2.5E+1", "1.e1", ".3e-1", "12E-1", "03.14", "09.5", "1e-6", "123456.789",
	}
	switch {
	case g.has(Literals) && g.chance(20):
		forms = []string{"0x1.8p1", "0x1p-2", "0X1.921FB6P+1", "0x.AP-3", "0xAp0", "0x1.p4", "-0x1.99999ap-4", "0x1e.8p-1"}
	case g.smallShare < 90 && g.chance(10):
		forms = []string{"1e30", "3.4028234e38", "1e-30", "1.1754944e-38", "1e-40", "2147483648.0", "16777217.0"}
	}
	return unknown(oneOf(g, forms...), true)
}

// initial returns a constant that is converted to the type at once, and that C++ allows in braces.
func (g *generator) initial(float bool) expr {
	switch {
	case !float:
		return g.constantExpression(oneOf(g, 0, 0, 0, 1, 2))
	case g.chance(25):
		return unknown(literal(g.between(-9, 99)).text, true)
	}
	return g.floatLiteral()
}

// constantExpression returns an int that a compiler can compute, and that does not overflow.
func (g *generator) constantExpression(depth int) expr {
	if depth == 0 {
		if len(g.constants) > 0 && g.chance(40) {
			return oneOf(g, g.constants...)
		}
		return literal(g.number())
	}
	for {
		x, op, y := g.constantExpression(depth-1), oneOf(g, "+", "-", "-", "*", "/", "%"), g.constantExpression(g.random.IntN(depth))
		if g.chance(15) && x.low != math.MinInt32 {
			return g.signs(x)
		}
		if y.low == 0 || y.low == -1 {
			op = oneOf(g, "+", "-", "*")
		}
		if e := g.binary(x, op, y); e.isExact() {
			return e
		}
	}
}

// signs puts a few unary operators before e.
func (g *generator) signs(e expr) expr {
	for range g.between(1, 4) {
		sign := oneOf(g, "-", "-", "+")
		e.text = sign + e.text
		switch {
		case e.low == math.MinInt32:
			e = unknown(e.text, e.float)
		case sign == "-":
			e.low, e.high = -e.high, -e.low
		}
	}
	e.text = "(" + e.text + ")"
	return e
}

// namedConstant declares an int or two for later constant expressions to use.
func (g *generator) namedConstant() bool {
	if !g.has(Constants) {
		return false
	}
	name, e := g.name("K"), g.constantExpression(int(g.between(0, 2)))
	if g.chance(30) {
		other := g.name("K")
		g.line("const int %s = %v, %s = %[1]s / 2;", name, e, other)
		g.constants = append(g.constants, expr{text: other, low: e.low / 2, high: e.low / 2})
	} else {
		g.line("const int %s = %v;", name, e)
	}
	e.text = name
	g.constants = append(g.constants, e)
	g.addFixed(e)
	return true
}

// constantFromElement declares a constant that a compiler must read from a constant array. C++ takes none for a dimension.
func (g *generator) constantFromElement(a array) {
	name, element := g.name("K"), a.name
	for _, dim := range a.dims {
		element += fmt.Sprintf("[%d]", g.between(0, min(dim-1, 2)))
	}
	g.line("const %s %s = %s;", typeName(a.float), name, element)
	g.addFixed(unknown(name, a.float))
}

// dimensions writes the dimensions of an array, some as constant expressions.
func (g *generator) dimensions(dims []int64) (text string) {
	for _, dim := range dims {
		e := literal(dim)
		if g.strict && g.chance(25) {
			if base := g.constantExpression(oneOf(g, 0, 0, 1)); base.within(-1e9, 1e9) {
				e = g.plus(base, dim-base.low)
			}
		}
		text += fmt.Sprintf("[%v]", e)
	}
	return text
}

// initializer writes up to room elements of an array, with braces round some of its sub-arrays.
// A brace takes the largest sub-array that starts at its place.
func (g *generator) initializer(dims []int64, room *int, element func() expr) string {
	text, row := "", array{dims: dims[1:]}.length()
	end := oneOf(g, dims[0]*row, dims[0]*row, g.between(0, dims[0]*row), g.between(0, min(dims[0]*row, 7)))
	braceShare := oneOf(g, 0, 50, 50, 100)
	for at := int64(0); at < end && *room > 0; {
		if text != "" {
			text += ", "
		}
		level := 1
		for level < len(dims) && at%(array{dims: dims[level:]}).length() != 0 {
			level++
		}
		if level < len(dims) && g.chance(braceShare) {
			text += g.initializer(dims[level:], room, element)
			at += array{dims: dims[level:]}.length()
		} else {
			text += element().text
			at++
		}
		*room--
	}
	return "{" + text + "}"
}
