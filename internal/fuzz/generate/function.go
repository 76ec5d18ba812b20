package generate

import (
	"slices"
	"strings"
)

type function struct {
	name        string
	params      []parameter
	void, float bool
	pure        bool  // it writes only its own variables, so a call may stand anywhere
	cost        int64 // statements that one call may run
	static      bool
	flavour     flavour
	dims        []int64 // of a result that is a tensor

	// Only recursive functions have these.
	cycle     []*function // those that it may call with a smaller first argument
	relays    bool        // it has no base case, and passes its first argument to the first of the cycle
	callsNext bool
	calls     int64 // of the cycle's functions that one call may lead to
}

// parameter is a scalar, which callers keep within its bounds, or an array of at least its dimensions.
type parameter struct {
	expr
	dims    []int64
	flavour flavour
}

func (g *generator) declarationOf(p parameter) string {
	if p.dims == nil {
		return p.flavour.typeName(p.float) + " " + p.text
	}
	return p.flavour.typeName(p.float) + " " + p.text + "[]" + g.dimensions(p.dims[1:])
}

func (g *generator) newParameter() parameter {
	p := parameter{expr: unknown(g.name("p"), g.wantsFloat()), flavour: g.scalarFlavour()}
	switch kind := g.random.IntN(10); {
	case kind < 3 && g.has(ArrayParameters): // the shape of part of a global, so that callers have one to pass
		a, ok := recent(g, g.arrays, func(a array) bool { return !a.constant })
		if !ok {
			a = g.newArray(p.float)
		}
		p.float, p.dims = a.float, slices.Clone(a.dims[g.random.IntN(len(a.dims)):])
		p.dims[0] = min(p.dims[0], oneOf(g, g.side, p.dims[0]))
		if p.flavour = a.flavour; g.flavour == tensorFlavour { // Tensors and arrays pass for one another.
			p.flavour = oneOf(g, tensorFlavour, tensorFlavour, plainFlavour)
		}
	case kind < 5:
		p.float, p.low, p.high = false, 0, g.side-g.between(0, 1)
	}
	return p
}

func (g *generator) function() {
	f := &function{name: g.name("f"), pure: g.chance(45)}
	f.void = !f.pure && g.chance(45)
	f.float = !f.void && g.wantsFloat()
	recursive := g.chance(40) && g.has(Recursion)
	if recursive {
		f.params = append(f.params, parameter{expr: expr{text: g.name("n"), low: -1, high: g.between(3, 8)}})
	}
	count := g.between(0, 4)
	if (g.chance(8) || g.strict && g.chance(12)) && g.has(ManyArguments) {
		count = g.between(8, 22)
	}
	floatShare := g.floatShare
	if g.strict && count >= 8 && floatShare > 0 && g.chance(50) { // enough to run out of either kind of register
		count, g.floatShare = count+6, oneOf(g, 60, 100)
	}
	for range count {
		f.params = append(f.params, g.newParameter())
	}
	g.floatShare = floatShare
	if g.flavour == tensorFlavour {
		if g.chooseTensorResult(f); recursive {
			f.params[0].high = g.between(2, 4)
		}
	}
	f.flavour, f.static = g.scalarFlavour(), !g.strict && g.chance(15)
	members := []*function{f}
	if recursive && !g.strict {
		members = g.cycleOf(f)
	}
	for i, member := range members {
		if i > 0 || !g.strict && g.chance(20) {
			g.prototype(member)
		}
	}
	cost, calls := int64(0), int64(1)
	for _, member := range members {
		if recursive {
			member.cycle = members
		}
		g.define(member)
		cost, calls = cost+member.cost, max(calls, member.calls)
	}
	for i, member := range members {
		switch member.cost = cost * calls; {
		case i > 0 && g.chance(40): // Only its cycle calls it.
		case member.dims != nil:
			g.tensorFunctions = append(g.tensorFunctions, member)
		default:
			g.functions = append(g.functions, member)
		}
	}
}

func (g *generator) define(f *function) {
	g.current = f
	g.block(g.heading(f), func() {
		g.enterParameters()
		if f.dims != nil {
			g.tensorBody()
			return
		}
		if f.cycle != nil {
			g.recursiveBody()
			return
		}
		g.locals()
		g.statements(int(g.between(0, 4)), 20)
		g.useParameters()
		if g.strict {
			g.strictReturn()
		} else {
			g.line("%s", g.returnStatement())
		}
	})
	g.current = nil
}

func (g *generator) enterParameters() {
	if !g.has(Globals) {
		g.floatConstants()
	}
	if g.current.pure && g.chance(50) || !g.has(Globals) { // a function of its arguments and of constants alone
		g.arrays = slices.DeleteFunc(slices.Clone(g.arrays), func(a array) bool { return !a.constant })
		g.variables, g.bounded = nil, nil
		g.addFixed(literal(g.side))
	}
	for _, p := range g.current.params {
		switch {
		case p.dims != nil:
			g.arrays = append(g.arrays, array{name: p.text, dims: p.dims, float: p.float, unsized: true, flavour: p.flavour})
		case p.high-p.low < 1000:
			g.addFixed(p.expr)
		default:
			g.variables = append(g.variables, variable{expr: p.expr, local: true, assignable: true})
		}
	}
}

// useParameters keeps most of a long list of parameters from being dead.
func (g *generator) useParameters() {
	if len(g.current.params) < 8 {
		return
	}
	for _, p := range g.current.params {
		if p.dims == nil && g.chance(85) {
			g.sink(p.expr)
		}
	}
}

// strictReturn shows a function's variables, and ends it in one of the ways that people do.
func (g *generator) strictReturn() {
	for _, v := range g.variables {
		if v.local && len(g.current.params) < 8 && g.chance(50) {
			g.sink(v.expr)
		}
	}
	switch {
	case g.current.void && g.chance(60):
	case g.has(Branches) && g.chance(25):
		g.line("if (%s) %s else %s", g.condition(0), g.returnStatement(), g.returnStatement())
	case g.has(Loops) && g.chance(10):
		g.line("while (1) { %s }", g.returnStatement())
	default:
		g.line("%s", g.returnStatement())
	}
}

func (g *generator) returnStatement() string {
	if g.current.void {
		return "return;"
	}
	if d := (demand{dims: g.current.dims, mayFloat: g.current.float}); d.dims != nil {
		return g.tensorReturn(g.tensorValue(d, int(g.between(0, 2))))
	}
	e := g.value(g.current.float, 1)
	if v, ok := recent(g, g.variables, func(v variable) bool { return v.local && v.float == e.float }); ok {
		e = g.binary(v.expr, "+", e)
	}
	return "return " + e.text + ";"
}

// recursiveBody writes a body whose first parameter falls with each call.
func (g *generator) recursiveBody() {
	f := g.current
	n := f.params[0].expr
	if !f.relays {
		g.line("if (%v %s) %s", n, oneOf(g, "<= 0", "< 1", "< 2"), g.returnStatement())
		n.low = 1
	}
	g.bounded = append(g.bounded, n)
	g.declare(g.leaf(false))
	outer := g.maxRepeats
	g.maxRepeats = 20
	g.statements(int(g.between(0, 2)), 5)
	self := func() string {
		callee, first := g.nextCall()
		args := []string{first.text}
		for _, p := range callee.params[1:] {
			arg, _ := g.argument(p) // the parameter itself would do
			if slices.ContainsFunc(f.params, func(own parameter) bool { return own.text == p.text }) {
				if p.dims == nil && p.high-p.low > 1000 && g.chance(50) {
					arg = oneOf(g, g.plus(p.expr, -1), g.binary(p.expr, "+", n)).text
				}
				arg = oneOf(g, p.text, arg)
			}
			args = append(args, arg)
		}
		return callOf(callee, args)
	}
	if f.calls = n.high + 1; g.chance(40) && !f.relays {
		f.calls = 2 << n.high
	}
	g.recursiveCalls(self, f.calls > n.high+1)
	g.maxRepeats = outer
}

func (g *generator) recursiveCalls(self func() string, twice bool) {
	f := g.current
	op := oneOf(g, "+", "+", "+", "*", "-")
	switch {
	case twice && !g.strict && g.chance(25):
		g.countTo(2, func(string) {
			if f.void {
				g.line("%s;", self())
			} else {
				g.sink(g.fix(unknown(self(), f.float)))
			}
		})
		g.line("%s", g.returnStatement())
	case f.void:
		if twice {
			g.line("%s;", self())
			g.statements(1, 1)
		}
		g.line("%s;", self())
		g.statements(int(g.between(0, 1)), 1)
	case twice && f.pure:
		e := g.binary(unknown(self(), f.float), op, unknown(self(), f.float))
		if !f.float && g.chance(30) {
			e = g.binary(e, "%", g.divisor())
		}
		g.line("return %v;", e)
	case twice:
		first := g.fix(unknown(self(), f.float))
		g.statements(int(g.between(0, 1)), 1)
		g.line("return %v;", g.binary(first, op, unknown(self(), f.float)))
	default:
		for last := false; !last; {
			term, prefix := g.fix(g.value(f.float, 1)), ""
			if last = g.chance(60); !last {
				prefix = "if (" + g.condition(1) + ") "
			}
			call := unknown(self(), f.float)
			g.line("%sreturn %v;", prefix, oneOf(g, call, call, g.binary(term, op, call), g.binary(call, op, term)))
		}
	}
}

func (g *generator) arrayFor(p parameter) (array, bool) {
	return recent(g, g.arrays, func(a array) bool {
		skipped := len(a.dims) - len(p.dims)
		return !a.constant && a.float == p.float && (a.flavour == charFlavour) == (p.flavour == charFlavour) && skipped >= 0 &&
			a.dims[skipped] >= p.dims[0] && slices.Equal(a.dims[skipped+1:], p.dims[1:])
	})
}

func (g *generator) argument(p parameter) (string, bool) {
	switch {
	case p.dims != nil:
		a, ok := g.arrayFor(p)
		if !ok {
			return "", false
		}
		a.dims = a.dims[:len(a.dims)-len(p.dims)]
		return g.element(a).text, true
	case p.high-p.low < 1000:
		return oneOf(g, g.inRange(p.low, p.high), g.known(p.high), g.known(g.between(p.low, p.high))).text, true
	case g.strict && g.chance(25): // It may be a call, across which the other arguments must last.
		return g.value(p.float, 1).text, true
	}
	return oneOf(g, g.constant(p.float), g.leaf(p.float), g.leaf(false), g.binary(g.leaf(p.float), "+", g.leaf(p.float))).text, true
}

// supplyArrays declares the arrays that f takes, where there are no globals to pass.
func (g *generator) supplyArrays(f *function) {
	for _, p := range f.params {
		if g.has(Globals) || p.dims == nil {
			continue
		}
		if _, ok := g.argument(p); !ok {
			g.declareArray(array{name: g.name("a"), dims: p.dims, float: p.float, local: true}, func() expr { return g.initial(p.float) })
		}
	}
}

// mayCall reports whether the current function may call f, and can afford that here.
func (g *generator) mayCall(f *function) bool {
	return (f.pure || !g.current.pure) && (g.repeats*f.cost <= 10*g.maxRepeats || g.current.name == "main" && g.repeats == 1)
}

func callOf(f *function, args []string) string { return f.name + "(" + strings.Join(args, ", ") + ")" }

func (g *generator) call(f *function) (string, bool) {
	if !g.mayCall(f) {
		return "", false
	}
	args := make([]string, len(f.params))
	for i, p := range f.params {
		var ok bool
		if args[i], ok = g.argument(p); !ok {
			return "", false
		}
	}
	g.current.cost += g.repeats * f.cost
	return callOf(f, args), true
}

func (g *generator) callStatement(f *function) bool {
	call, ok := g.call(f)
	switch {
	case !ok:
	case f.void || !f.pure && g.chance(20):
		g.line("%s;", call)
	default:
		g.sink(g.fix(unknown(call, f.float)))
	}
	return ok
}

func (g *generator) anyCall() bool {
	return len(g.functions) > 0 && g.callStatement(oneOf(g, g.functions...))
}
