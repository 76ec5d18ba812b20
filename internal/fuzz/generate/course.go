package generate

import "fmt"

// This file has the forms of -std=buaa. A char is read as an int of any value, and only ints are stored in one.

func (g *generator) isCourse() bool { return g.flavour == charFlavour }

// scalarFlavour is that of a new variable, parameter or result.
func (g *generator) scalarFlavour() flavour {
	if g.isCourse() && g.chance(40) {
		return charFlavour
	}
	return plainFlavour
}

var spelledChars = map[int64]string{0: `\0`, 7: `\a`, '\t': `\t`, '\n': `\n`, '"': `\"`, '\'': `\'`, '\\': `\\`, ' ': " ", '0': "0", 'A': "A", 'z': "z", '~': "~"}

func (g *generator) char() int64 {
	return oneOf[int64](g, 0, 7, '\t', '\n', '"', '\'', '\\', ' ', '0', 'A', 'z', '~')
}

func (g *generator) charLiteral() expr {
	value := g.char()
	return expr{text: "'" + spelledChars[value] + "'", low: value, high: value}
}

// stringLiteral leaves room for a zero byte in an array of the length.
func (g *generator) stringLiteral(length int64) (text string) {
	for range g.between(0, min(length-1, 40)) {
		if value := g.char(); value != 0 { // A digit after it would be octal.
			text += spelledChars[value]
		}
	}
	return `"` + text + `"`
}

// courseDeclaration declares a char, or a variable that outlives the call.
func (g *generator) courseDeclaration() bool {
	v := variable{expr: unknown(g.name("c"), false), local: g.current.pure || g.chance(70), assignable: true}
	if v.local {
		g.line("char %v = %v;", v, g.integer(2))
	} else {
		g.line("static %s %v = %v;", g.scalarFlavour().typeName(false), v, g.constant(false))
	}
	g.variables = append(g.variables, v)
	return true
}

// courseGlobal declares a global that starts with the values of earlier ones.
func (g *generator) courseGlobal() {
	a, v := oneOf(g, g.arrays...), variable{expr: unknown(g.name("g"), false), assignable: true}
	g.line("%s %v = %v + %s%s;", g.scalarFlavour().typeName(false), v, oneOf(g, g.variables...), a.name, subscripts(make([]int, len(a.dims))))
	g.variables = append(g.variables, v)
}

func (g *generator) printf(e expr) {
	if g.chance(80) {
		g.line(`printf("%%d ", %v);`, e)
	} else {
		g.line(`printf("<%%c%%d>\n", 'm' + %v %% 10, %v);`, g.leaf(false), e)
	}
}

// forLoop is repeated as a for statement, where a continue needs nothing before it.
func (g *generator) forLoop(counter string, h header, condition string, body func()) {
	first, last := fmt.Sprint(counter, " = ", h.start), fmt.Sprintf("%[1]s = %[1]s + %[2]v", counter, h.step)
	g.line("int %s;", counter)
	switch v := g.scalar(false); g.random.IntN(6) {
	case 0:
		first += fmt.Sprintf(", %[1]v = %[1]v - %[2]s", v, counter)
	case 1:
		last += fmt.Sprintf(", %[1]v = %[1]v + %[2]s", v, counter)
	case 2:
		g.line("%s;", first)
		first = ""
	}
	if condition == "1" {
		condition = ""
	}
	outer := g.repeats
	g.repeats *= max(h.trips, 1)
	g.block(fmt.Sprintf("for (%s; %s; %s)", first, condition, last), func() {
		g.loops = append(g.loops, "")
		body()
	})
	g.repeats = outer
}
