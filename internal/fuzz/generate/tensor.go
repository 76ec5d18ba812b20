package generate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// both returns text that reads one way in a tensor program, and another in its plain form. It does not nest.
func both(withTensors, plain string) string { return "\x01" + withTensors + "\x02" + plain + "\x03" }

// forms takes apart what both has joined.
func forms(text string) (withTensors, plain string) {
	pair := regexp.MustCompile("\x01([^\x02]*)\x02([^\x03]*)\x03")
	return pair.ReplaceAllString(text, "$1"), pair.ReplaceAllString(text, "$2")
}

// tensor is an expression in both forms. The plain one copies each operand and each
// result to a variable of its own, from left to right. Without dims it is a scalar.
type tensor struct {
	array          // where the plain form has the value
	steps   string // the plain statements that put it there
	text    string
	binding int // how tightly the text holds together
}

const (
	bindsAsSum = iota
	bindsAsProduct
	bindsAsOperand
)

func (t tensor) at(subscripts string) string {
	if t.dims == nil {
		return t.name
	}
	return t.name + subscripts
}

func (t tensor) operand(binding int) string {
	if t.binding < binding {
		return "(" + t.text + ")"
	}
	return t.text
}

// each returns loops that run a statement for all subscripts of a shape.
func (g *generator) each(dims []int64, statement func(subscripts string) string) string {
	if len(dims) == 0 {
		return statement("")
	}
	i := g.name("e")
	inner := g.each(dims[1:], func(rest string) string { return statement("[" + i + "]" + rest) })
	return fmt.Sprintf("{ int %[1]s = 0; while (%[1]s < %[2]d) { %[3]s %[1]s = %[1]s + 1; } }", i, dims[0], inner)
}

// copyTo returns the plain statements that compute t and store it.
func (g *generator) copyTo(target array, t tensor) string {
	return t.steps + g.each(target.dims, func(at string) string { return fmt.Sprintf("%s%s = %s;", target.name, at, t.at(at)) }) + "\n"
}

// temporary gives t a new variable, which is not yet written.
func (g *generator) temporary(t tensor) tensor {
	t.name = g.name("w")
	t.steps += fmt.Sprintf("%s %s%s; ", typeName(t.float), t.name, subscripts(t.dims))
	if g.current != nil {
		g.current.cost += g.repeats * t.length()
	}
	return t
}

// computed gives t a new variable, and writes each element of it.
func (g *generator) computed(t tensor, element func(subscripts string) string) tensor {
	t = g.temporary(t)
	t.steps += g.each(t.dims, func(at string) string { return fmt.Sprintf("%s = %s;", t.at(at), element(at)) }) + "\n"
	return t
}

func (g *generator) asScalar(e expr) tensor {
	return g.computed(tensor{array: array{float: e.float}, text: e.text, binding: bindsAsOperand}, func(string) string { return e.text })
}

// elementwise returns x op y, where one of them may be a scalar.
func (g *generator) elementwise(x tensor, op string, y tensor) tensor {
	t := joined(x, op, y)
	if t.dims = x.dims; x.dims == nil {
		t.dims = y.dims
	}
	return g.computed(t, func(at string) string { return x.at(at) + " " + op + " " + y.at(at) })
}

func joined(x tensor, op string, y tensor) tensor {
	binding := bindsAsProduct
	if op == "+" || op == "-" {
		binding = bindsAsSum
	}
	text := x.operand(binding) + " " + op + " " + y.operand(binding+1)
	return tensor{array{float: x.float || y.float}, x.steps + y.steps, text, binding}
}

func (g *generator) withLiteral(x tensor, op, literal string) tensor {
	return g.elementwise(x, op, g.asScalar(unknown(literal, strings.Contains(literal, "."))))
}

func (g *generator) product(x, y tensor) tensor {
	t := joined(x, "@", y)
	t.dims = []int64{x.dims[0], y.dims[1]}
	t = g.computed(t, func(string) string { return "0" })
	t.steps += g.each(t.dims, func(at string) string {
		split := strings.Index(at, "]") + 1
		return g.each(x.dims[1:], func(k string) string {
			return fmt.Sprintf("%[1]s = %[1]s + %[2]s * %[3]s;", t.at(at), x.at(at[:split]+k), y.at(k+at[split:]))
		})
	}) + "\n"
	if g.current != nil {
		g.current.cost += g.repeats * t.length() * x.dims[1]
	}
	return t
}

// demand says what an expression must be.
type demand struct {
	dims     []int64
	mayFloat bool
	constant bool
}

func (d demand) of(dims ...int64) demand {
	d.dims = dims
	return d
}

// view is a tensor, or the part of it that some subscripts select.
type view struct {
	whole   array
	skipped int
}

func (v view) shape() []int64 { return v.whole.dims[v.skipped:] }

func (g *generator) anyView(match func(view) bool) (view, bool) {
	var all []view
	for _, a := range g.arrays {
		for skipped := range a.dims {
			if v := (view{a, skipped}); a.flavour == tensorFlavour && (skipped > 0 || !a.unsized) && match(v) {
				all = append(all, v)
			}
		}
	}
	if len(all) == 0 {
		return view{}, false
	}
	return oneOf(g, all...), true
}

func (d demand) allows(v view) bool {
	return (d.mayFloat || !v.whole.float) && (!d.constant || v.whole.constant)
}

func (g *generator) viewFor(d demand) (view, bool) {
	return g.anyView(func(v view) bool { return d.allows(v) && slices.Equal(v.shape(), d.dims) })
}

// place returns a view itself, and no copy of it. Only its subscripts are computed.
func (g *generator) place(v view, constant bool) tensor {
	t := tensor{array: v.whole, text: v.whole.name, binding: bindsAsOperand}
	t.dims = v.shape()
	for _, dim := range v.whole.dims[:v.skipped] {
		index := g.asScalar(literal(g.between(0, dim-1)))
		if !constant {
			index = g.asScalar(g.inRange(0, dim-1))
			if call, ok := g.scalarCall(false, 15); ok {
				length := fmt.Sprint(dim)
				index = g.withLiteral(g.withLiteral(g.withLiteral(call, "%", length), "+", length), "%", length)
			}
		}
		t.text, t.name, t.steps = t.text+"["+index.text+"]", t.name+"["+index.name+"]", t.steps+index.steps
	}
	return t
}

func (g *generator) scalarOperand(d demand) tensor {
	float := d.mayFloat && g.wantsFloat()
	if d.constant {
		return g.asScalar(g.constant(float))
	}
	if call, ok := g.scalarCall(d.mayFloat, 35); ok {
		return call
	}
	return g.asScalar(g.value(float, 1))
}

// affordsElements reports whether the current statement may do so many operations on elements.
func (g *generator) affordsElements(count int64) bool {
	return g.repeats*count <= g.maxRepeats || g.repeats == 1 && count <= 10*g.maxRepeats
}

// tensorValue returns an expression that meets d. There must be a view that does.
func (g *generator) tensorValue(d demand, depth int) tensor {
	if depth > 0 && g.chance(85) {
		return g.tensorOperation(g.tensorValue(d, depth-1), d, depth-1)
	}
	suits := func(f *function) bool { return slices.Equal(f.dims, d.dims) && (d.mayFloat || !f.float) }
	if f, ok := recent(g, g.tensorFunctions, suits); ok && !d.constant && g.chance(25) {
		if call, ok := g.affordableCall(f); ok {
			return call
		}
	}
	v, _ := g.viewFor(d)
	t := g.place(v, d.constant)
	return g.computed(t, t.at)
}

// tensorOperation returns an operation that meets d, mostly with x as an operand.
func (g *generator) tensorOperation(x tensor, d demand, depth int) tensor {
	if len(d.dims) == 2 && g.chance(45) {
		if t, ok := g.someProduct(x, d, depth); ok {
			return t
		}
	}
	if g.chance(12) {
		sign, signed := oneOf(g, "-", "-", "+"), x
		signed.text, signed.binding = sign+" "+x.operand(bindsAsOperand), bindsAsOperand
		return g.computed(signed, func(at string) string { return sign + x.at(at) })
	}
	var y tensor
	if g.chance(40) {
		y = g.scalarOperand(d)
	} else {
		y = g.tensorValue(d, depth)
	}
	if g.chance(50) {
		x, y = y, x
	}
	op := oneOf(g, "+", "+", "+", "-", "-", "*", "*", "/", "%")
	switch float := x.float || y.float; {
	case op != "/" && op != "%":
	case float && (op == "%" || d.constant):
		op = "-"
	case float:
	case y.dims == nil && !d.constant && g.chance(70):
		y = g.asScalar(g.divisor())
	default: // neither 0 nor -1
		y = g.withLiteral(g.withLiteral(y, "%", "7"), oneOf(g, "+", "-"), "9")
	}
	return g.elementwise(x, op, y)
}

// someProduct has x for a factor if the shapes allow that.
func (g *generator) someProduct(x tensor, d demand, depth int) (tensor, bool) {
	rows, columns := d.dims[0], d.dims[1]
	v, ok := g.anyView(func(v view) bool {
		shape := v.shape()
		if len(shape) != 2 || shape[0] != rows || !d.allows(v) || !g.affordsElements(rows*shape[1]*columns) {
			return false
		}
		_, ok := g.viewFor(d.of(shape[1], columns))
		return ok
	})
	if !ok {
		return x, false
	}
	switch inner := v.shape()[1]; {
	case inner == columns && (inner != rows || g.chance(60)):
		return g.product(x, g.tensorValue(d.of(inner, columns), depth)), true
	case inner == rows:
		return g.product(g.tensorValue(d.of(rows, inner), depth), x), true
	default:
		return g.product(g.tensorValue(d.of(rows, inner), depth), g.tensorValue(d.of(inner, columns), depth)), true
	}
}

// scalarCall may return a call that has effects, or tensor expressions for arguments.
func (g *generator) scalarCall(mayFloat bool, percent int) (tensor, bool) {
	f, ok := recent(g, g.functions, func(f *function) bool { return !f.void && (mayFloat || !f.float) })
	if !ok || !g.chance(percent) {
		return tensor{}, false
	}
	return g.affordableCall(oneOf(g, f, f, g.functions[0]))
}

func (g *generator) affordableCall(f *function) (tensor, bool) {
	if g.callDepth > 2 || !g.mayCall(f) {
		return tensor{}, false
	}
	g.current.cost += g.repeats * f.cost
	return g.tensorCall(f)
}

// tensorCall returns a call of f with the given arguments first. In the plain form, a tensor result is a last parameter.
func (g *generator) tensorCall(f *function, args ...tensor) (tensor, bool) {
	g.callDepth++
	defer func() { g.callDepth-- }()
	for _, p := range f.params[len(args):] {
		arg, ok := g.tensorArgument(p)
		if !ok {
			return arg, false
		}
		args = append(args, arg)
	}
	t := tensor{array: array{dims: f.dims, float: f.float}, binding: bindsAsOperand}
	var texts, names []string
	for _, arg := range args {
		texts, names, t.steps = append(texts, arg.text), append(names, arg.name), t.steps+arg.steps
	}
	t.text = callOf(f, texts)
	switch {
	case f.dims != nil:
		t = g.temporary(t)
		t.steps += callOf(f, append(names, t.name)) + ";\n"
	case f.void:
		t.steps += callOf(f, names) + ";\n"
	default:
		t = g.computed(t, func(string) string { return callOf(f, names) })
	}
	return t, true
}

func (g *generator) tensorArgument(p parameter) (tensor, bool) {
	if p.dims == nil {
		text, _ := g.argument(p)
		return g.asScalar(unknown(text, p.float)), true
	}
	d := demand{dims: p.dims, mayFloat: p.float}
	if _, ok := g.viewFor(d); !ok || g.chance(50) || !g.affordsElements(array{dims: p.dims}.length()) {
		a, ok := g.arrayFor(p)
		if !ok {
			return tensor{}, false
		}
		return g.place(view{a, len(a.dims) - len(p.dims)}, false), true
	}
	t := g.tensorValue(d, 0)
	if !strings.HasSuffix(t.text, ")") || g.chance(50) { // Only a call is a temporary as it stands.
		t = g.tensorOperation(t, d, 0)
	}
	if p.float && !t.float {
		t = g.withLiteral(t, "*", "0.5")
	}
	return t, true
}
