package generate

import (
	"fmt"
	"slices"
)

// Tensors returns the tensor program of a seed, with its plain form.
func Tensors(seed uint64) Wide {
	g := newWide(seed, 3)
	g.flavour = tensorFlavour
	if g.chance(10) { // too large for temporaries in the frame
		g.side = oneOf[int64](g, 33, 36, 40)
	}
	g.sizes = []int64{g.side, oneOf(g, g.side, 1, 2, 3, 4, 9, g.side+1)}
	g.floatShare = oneOf(g, 0, 25, 50, 75)
	g.statementKinds = g.chooseStatementKinds()
	weight := 0
	for _, kind := range g.statementKinds {
		weight += kind.weight
	}
	weight = weight/oneOf(g, 4, 8) + 1
	g.statementKinds = append(g.statementKinds, choice{5 * weight, g.tensorAssignment}, choice{2 * weight, g.localTensor},
		choice{weight, g.tensorCallStatement}, choice{weight, g.tensorCondition}, choice{weight, g.tensorLoop})
	g.globals()
	for i := range g.between(3, 7) {
		a := g.newTensor()
		a.constant = i > 0 && g.chance(25)
		if last := g.arrays[len(g.arrays)-1]; last.constant && g.chance(70) { // so that its initializer has operands
			a.dims = last.dims
		}
		if g.declareTensor(a, "", true); !a.constant && g.chance(75) {
			g.readArray(a)
		}
	}
	g.meddler()
	for range g.between(0, 3) {
		g.function()
	}
	g.main()
	return g.wide()
}

func (g *generator) newTensor() array {
	m, n, few := oneOf(g, g.sizes...), oneOf(g, g.sizes...), g.between(1, 3)
	dims := oneOf(g, []int64{m}, []int64{m, n}, []int64{m, n}, []int64{m, m}, []int64{few, m, n}, []int64{few, m, m}, []int64{few, g.between(1, 2), m, n})
	return array{name: g.name("m"), dims: dims, float: g.wantsFloat(), local: g.current != nil, flavour: tensorFlavour}
}

// meddler writes the first function, which changes a little of each global. That shows when an operand is read.
func (g *generator) meddler() {
	f := &function{name: g.name("f"), cost: 20}
	g.block("int "+f.name+"()", func() {
		for _, a := range g.arrays {
			for i := 0; i < 3 && !a.constant; i++ {
				element := a.name
				for _, dim := range a.dims {
					element += fmt.Sprintf("[%d]", g.between(0, dim-1))
				}
				g.line("%[1]s = %[1]s + 1;", element)
			}
		}
		result := literal(g.between(1, 9))
		for _, v := range g.variables {
			if v.assignable {
				if g.line("%[1]v = %[1]v + 1;", v); !v.float {
					result = v.expr
				}
			}
		}
		g.line("return %v;", result)
	})
	g.functions = append(g.functions, f)
}

// storable returns a tensor or a scalar that may be stored in a.
func (g *generator) storable(a array, constant bool) tensor {
	d := demand{a.dims, a.float, constant}
	if _, ok := g.viewFor(d); !ok || g.chance(7) {
		return g.scalarOperand(d)
	}
	return g.converted(g.tensorValue(d, oneOf(g, 0, 1, 1, 1, 2, 2, 3)), a.float)
}

// converted may make floats of ints that are to be stored as ints. They stay in range.
func (g *generator) converted(t tensor, float bool) tensor {
	if !float && g.floatShare > 0 && g.chance(10) {
		return g.withLiteral(g.withLiteral(t, "%", "1000"), "*", "0.75")
	}
	return t
}

// declareTensor gives a new tensor its values in any way. A static one is initialized once, by a constant.
func (g *generator) declareTensor(a array, storage string, constant bool) {
	// Without operands it would get a scalar, and elements that are all alike hide wrong subscripts.
	_, hasOperands := g.viewFor(demand{a.dims, a.float, constant})
	if storage == "" && (g.chance(20) || !hasOperands && g.chance(80)) {
		g.declareArray(a, func() expr {
			if constant {
				return g.constant(a.float)
			}
			return g.leaf(a.float)
		})
		return
	}
	t := g.storable(a, constant)
	declarator, qualifier := fmt.Sprintf("%s %s%s", typeName(a.float), a.name, subscripts(a.dims)), storage
	if a.constant {
		qualifier += "const "
	}
	text, plain, fill := fmt.Sprintf("%stensor %s = %s;", qualifier, declarator, t.text), storage+declarator+"; ", g.copyTo(a, t)
	switch {
	case g.current == nil:
		g.read(both("", fill))
	case storage != "":
		plain += fmt.Sprintf("static int %[1]s; if (!%[1]s) { %[1]s = 1; %[2]s }", g.name("done"), fill)
	default:
		if plain += fill; !a.constant && g.chance(30) {
			text = fmt.Sprintf("tensor %s; %s = %s;", declarator, a.name, t.text)
		}
	}
	g.line("%s", both(text, plain))
	g.arrays = append(g.arrays, a)
}

func (g *generator) localTensor() bool {
	a := g.newTensor()
	if v, ok := g.anyView(func(view) bool { return true }); ok && g.chance(70) {
		a.dims = v.shape()
	}
	if !g.affordsElements(a.length()) {
		return false
	}
	storage := ""
	if a.constant = g.chance(12); !g.current.pure && g.chance(15) {
		storage, a.local = "static ", false
	}
	g.declareTensor(a, storage, a.constant || storage != "")
	g.showTensor(a)
	return true
}

func (g *generator) tensorAssignment() bool {
	v, ok := g.anyView(func(v view) bool {
		return !v.whole.constant && (v.whole.local || !g.current.pure) && g.affordsElements(array{dims: v.shape()}.length())
	})
	if ok {
		target := g.place(v, false)
		g.assignTensor(target, g.storable(target.array, false))
		g.showTensor(v.whole)
	}
	return ok
}

func (g *generator) assignTensor(target, value tensor) {
	g.line("%s", both(target.text+" = "+value.text+";", target.steps+g.copyTo(target.array, value)))
}

// showTensor makes the result depend on values that may soon be overwritten.
func (g *generator) showTensor(t array) {
	if !g.current.pure && g.repeats*t.length() < 2000 && (g.current.name == "main" || t.length() < 200) && !t.constant {
		g.printArray(t)
	} else if g.chance(70) {
		g.sink(g.element(t))
	}
}

// tensorLoop repeats a tensor statement, with a counter for its subscripts.
func (g *generator) tensorLoop() bool {
	h, ok := g.headerOver(g.between(2, 3))
	if ok {
		g.loop(h, func() {
			g.tensorAssignment()
			g.statements(int(g.between(0, 1)), 1)
		})
	}
	return ok
}

func (g *generator) tensorCallStatement() bool {
	call, ok := g.affordableCall(oneOf(g, slices.Concat(g.functions, g.tensorFunctions)...))
	if ok {
		g.line("%s", both(call.text+";", call.steps))
	}
	return ok
}

// tensorCondition has a call, and so the temporaries of its arguments, in a condition that may skip it.
func (g *generator) tensorCondition() bool {
	isLoop, outer := g.chance(40) && g.affords(3), g.repeats
	if isLoop {
		g.repeats *= 3
	}
	first := "(" + g.condition(0) + ")"
	call, ok := g.scalarCall(true, 100)
	if g.repeats = outer; !ok {
		return false
	}
	holds, relation := g.name("holds"), " "+g.relation()+" 0"
	test := func(first string) (text, steps string) {
		return first + " && " + call.text + relation, fmt.Sprintf("%[1]s = 0; if (%[2]s) { %[3]s %[1]s = %[4]s; }", holds, first, call.steps, call.name+relation)
	}
	g.line("%s", both("", "int "+holds+";"))
	if !isLoop {
		text, steps := test(first)
		g.block(both("if ("+text+")", steps+" if ("+holds+")"), g.body)
		return true
	}
	i := g.name("i")
	text, steps := test(i + " < 3")
	g.line("int %s = 0;", i)
	g.repeated(both(text, "1"), 3, fmt.Sprintf("%[1]s = %[1]s + 1;", i), func() {
		g.line("%s", both("", steps+" if (!"+holds+") break;"))
		g.body()
	})
	return true
}

// chooseTensorResult gives f the type of a global, or of part of one, and a parameter that may alias that.
func (g *generator) chooseTensorResult(f *function) {
	v, _ := g.anyView(func(v view) bool { return !v.whole.constant })
	if g.chance(70) {
		dims := v.whole.dims[max(v.skipped-1, 0):]
		f.params = append(f.params, parameter{unknown(g.name("p"), v.whole.float), dims, tensorFlavour})
	}
	if g.chance(60) {
		f.dims, f.float, f.void = v.shape(), v.whole.float, false
	}
}

// result is the last parameter of the plain form of a function that returns a tensor.
func (f *function) result() array { return array{name: "result", dims: f.dims, float: f.float} }

func (g *generator) tensorReturn(t tensor) string {
	t = g.converted(t, g.current.float)
	return both("return "+t.text+";", "{ "+g.copyTo(g.current.result(), t)+" return; }")
}

// tensorBody writes a function that returns a tensor. Its base case, if it recurses, comes first or last.
func (g *generator) tensorBody() {
	f := g.current
	d := demand{dims: f.dims, mayFloat: f.float}
	outer := g.maxRepeats
	if f.cycle != nil {
		g.maxRepeats = 200
	}
	g.locals()
	if _, ok := g.viewFor(d); !ok || g.chance(50) {
		g.declareTensor(array{name: g.name("m"), dims: f.dims, float: f.float, local: true, flavour: tensorFlavour}, "", false)
	}
	finish := func() {
		g.statements(int(g.between(0, 2)), 6)
		g.line("%s", g.returnStatement())
	}
	recurse := func() {
		g.statements(int(g.between(0, 1)), 3)
		call := func() tensor {
			callee, n := g.nextCall()
			t, _ := g.tensorCall(callee, g.asScalar(n)) // Its own parameters would do.
			return t
		}
		t := call()
		if f.calls = f.params[0].high + 1; !f.relays && g.chance(35) {
			t, f.calls = g.elementwise(t, oneOf(g, "+", "-"), call()), 2<<f.params[0].high
		}
		for range g.between(0, 2) {
			t = g.tensorOperation(t, d, 1)
		}
		g.line("%s", g.tensorReturn(t))
	}
	switch {
	case f.cycle == nil:
		finish()
	case f.relays:
		recurse()
	case g.chance(50):
		g.block(fmt.Sprintf("if (%v < 1)", f.params[0]), finish)
		recurse()
	default:
		g.block(fmt.Sprintf("if (%v > 0)", f.params[0]), recurse)
		finish()
	}
	g.maxRepeats = outer
}

// useTensors has main call each function that returns a tensor, and do a few statements of its own.
func (g *generator) useTensors() {
	for _, f := range g.tensorFunctions {
		v, _ := g.anyView(func(v view) bool {
			return !v.whole.constant && slices.Equal(v.shape(), f.dims) && (v.whole.float || !f.float)
		})
		target := g.place(v, false)
		if call, ok := g.affordableCall(f); ok {
			g.assignTensor(target, call)
			g.printArray(v.whole)
		}
	}
	for range g.between(3, 8) {
		g.choose(choice{5, g.tensorAssignment}, choice{2, g.localTensor}, choice{1, g.tensorCallStatement}, choice{1, g.assignment})
	}
}
