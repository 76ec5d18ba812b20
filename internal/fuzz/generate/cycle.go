package generate

import (
	"slices"
	"strings"
)

// cycleOf returns f and up to three functions like it, which all call each other. They have
// its arrays and some of its scalars, in any order, so that each can call the others.
func (g *generator) cycleOf(f *function) []*function {
	members := []*function{f}
	for range oneOf(g, 0, 0, 1, 1, 1, 2, 3) {
		other := *f
		other.name, other.static = g.name("f"), g.chance(20)
		rest := slices.DeleteFunc(slices.Clone(f.params[1:]), func(p parameter) bool { return p.dims == nil && g.chance(20) })
		g.random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
		other.params = append(f.params[:1:1], rest...)
		members = append(members, &other)
	}
	members[len(members)-1].relays = len(members) > 1 && g.chance(30)
	return members
}

// nextCall returns a function of the current one's cycle, and the first argument for it.
// The first call that a function makes is of the next one, which closes the cycle.
func (g *generator) nextCall() (*function, expr) {
	f := g.current
	n := f.params[0].expr
	if f.relays {
		return f.cycle[0], n
	}
	callee := f.cycle[(slices.Index(f.cycle, f)+1)%len(f.cycle)]
	if len(f.cycle) > 1 && f.callsNext {
		callee = oneOf(g, f.cycle...)
	}
	f.callsNext, n.low = true, 1
	return callee, oneOf(g, g.plus(n, -1), g.plus(n, -1), g.plus(n, -2), g.binary(n, "/", literal(2)))
}

func (g *generator) prototype(f *function) {
	unnamed := *f
	if g.chance(40) {
		unnamed.params = slices.Clone(f.params)
		for i := range unnamed.params {
			unnamed.params[i].text = ""
		}
	}
	g.line("%s;", g.heading(&unnamed))
}

func (g *generator) heading(f *function) string {
	declared := make([]string, len(f.params))
	for i, p := range f.params {
		declared[i] = g.declarationOf(p)
	}
	result, list := f.flavour.typeName(f.float), strings.Join(declared, ", ")
	switch {
	case f.void:
		result = "void"
	case f.dims != nil:
		result = both("tensor "+typeName(f.float), "void")
		last := g.declarationOf(parameter{expr: unknown(f.result().name, f.float), dims: f.dims})
		if list != "" {
			last = ", " + last
		}
		list += both("", last)
	}
	if f.static {
		result = "static " + result
	}
	return result + " " + f.name + "(" + list + ")"
}
