package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/depend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

const (
	maxDependences = 64  // as many as a set holds
	maxPairs       = 160 // of accesses that may touch the same memory
	// far stands for a distance without a known bound.
	far = 1 << 32
	// maxRows bounds the rows of a flat array and their length, so that their product cannot wrap.
	maxRows = 1<<15 + 1<<10
)

// dependence says that runs of one statement must come before runs of another, which lie so far away in each dimension.
type dependence struct {
	from, to int
	distance [maxDepth]analysis.Range
}

func (d *dependence) covers(other *dependence) bool {
	for dim, distance := range other.distance {
		if !d.distance[dim].Covers(distance) {
			return false
		}
	}
	return d.from == other.from && d.to == other.to
}

type dependences struct {
	list []dependence
	// By dimension: those whose distance may be negative, and those whose distance must be positive.
	backward, carried [maxDepth]set
}

func (d *dependences) all() set { return 1<<len(d.list) - 1 }

func (d *dependences) add(found dependence) {
	if !slices.ContainsFunc(d.list, func(known dependence) bool { return known.covers(&found) }) {
		d.list = append(slices.DeleteFunc(d.list, func(known dependence) bool { return found.covers(&known) }), found)
	}
}

func (d *dependences) index(depth int) {
	for dim := range depth {
		d.backward[dim], d.carried[dim] = 0, 0
		for i := range d.list {
			if least := d.list[i].distance[dim].Lo; least < 0 {
				d.backward[dim] = d.backward[dim].with(i)
			} else if least > 0 {
				d.carried[dim] = d.carried[dim].with(i)
			}
		}
	}
}

// within returns those of the dependences that start and end in a group of statements.
func (d *dependences) within(live, group set) (found set) {
	for i := range live.all() {
		if group.has(d.list[i].from) && group.has(d.list[i].to) {
			found = found.with(i)
		}
	}
	return found
}

// relation says when two accesses touch the same memory: only if the sides of each equation are equal.
// The first side is about the point of the first access, and the second about that of the second.
type relation struct {
	equations [][2]linear
	complete  bool // equal sides also mean the same address
}

// mayShare reports whether two accesses may touch the same array or scalar.
func (n *nest) mayShare(a, b *access) bool {
	if a.scalar != nil || b.scalar != nil {
		return a.scalar == b.scalar
	}
	x, y := a.address.Base, b.address.Base
	if a.typ != b.typ && a.value.Flags&b.value.Flags&ir.Typed != 0 {
		return false
	}
	return n.Memory.MayShareObject(a.value.Args[0], b.value.Args[0]) &&
		!slices.Contains(n.apart, [2]*ir.Value{x, y}) && !slices.Contains(n.apart, [2]*ir.Value{y, x})
}

// relate returns the relation of two accesses that may share memory.
func (n *nest) relate(a, b *access) *relation {
	if known := n.relations[[2]*access{a, b}]; known != nil {
		return known
	}
	if n.relations == nil {
		n.relations = map[[2]*access]*relation{}
	}
	r := &relation{}
	n.relations[[2]*access{a, b}] = r
	if a.scalar != nil {
		for dim := range a.scalar.scope.dims().all() {
			r.equations = append(r.equations, [2]linear{analysis.Unit(dim), analysis.Unit(dim)})
		}
		r.complete = true
		return r
	}
	if a.address.Base != b.address.Base || n.defines(a.address.Base) || a.typ.Size() != b.typ.Size() {
		return r
	}
	equations, ok := depend.Equate(a.address, b.address)
	r.complete = ok && a.typ == b.typ
	pair := [2]*statement{a.statement, b.statement}
	for _, sides := range equations {
		if forms, ok := n.equation(sides, pair); ok && n.fitsInt(forms[0]) && n.fitsInt(forms[1]) {
			r.equations = append(r.equations, forms)
		} else if rows, columns, ok := n.delinearize(sides, pair); ok {
			r.equations = append(r.equations, rows, columns)
		} else {
			r.complete = false
		}
	}
	return r
}

// equation returns forms that are congruent if two polynomials are. Invariants that both have cancel.
func (n *nest) equation(sides [2]analysis.Poly, pair [2]*statement) (forms [2]linear, ok bool) {
	x, left, knowsLeft := n.split(sides[0], pair[0])
	y, right, knowsRight := n.split(sides[1], pair[1])
	if !knowsLeft || !knowsRight {
		return forms, false
	}
	rest, ok := n.overParameters(left, false)
	other, knowsOther := n.overParameters(right, false)
	if !ok || !knowsOther {
		other = linear{}
		rest, ok = n.overParameters(left.Sub(right), false)
	}
	return [2]linear{x.AddScaled(rest, 1), y.AddScaled(other, 1)}, ok
}

// delinearize splits row * length + column = row' * length + column' in two, if both columns lie within a row.
func (n *nest) delinearize(sides [2]analysis.Poly, pair [2]*statement) (rows, columns [2]linear, ok bool) {
	length := n.rowLength(sides[0])
	if length == nil {
		if length = n.rowLength(sides[1]); length == nil {
			return rows, columns, false
		}
	}
	var row, column [2]analysis.Poly
	for i, side := range sides {
		row[i], column[i] = side.Factor(length)
	}
	variable, ok := n.parameter(analysis.Atom(ir.I32, length), false)
	rows, knowsRows := n.equation(row, pair)
	columns, knowsColumns := n.equation(column, pair)
	if !ok || !knowsRows || !knowsColumns {
		return rows, columns, false
	}
	for i, s := range pair {
		if !n.solver.Implies(columns[i], s.domain, n.facts) || !n.solver.Implies(negation(columns[i].Sub(analysis.Unit(variable))), s.domain, n.facts) {
			return rows, columns, false
		}
	}
	return rows, columns, n.keepWithin(analysis.Unit(variable), maxRows) && n.keepWithin(rows[0], maxRows) && n.keepWithin(rows[1], maxRows)
}

// findDependences fails if there are too many.
func (n *nest) findDependences() bool {
	pairs := 0
	for i, a := range n.accesses {
		for _, b := range n.accesses[i:] {
			if !a.writes && !b.writes || a.scalar != nil && a.scalar.isSum && a.scalar.users.size() == 1 || !n.mayShare(a, b) {
				continue
			}
			if pairs++; pairs > maxPairs {
				return n.Refuse("over %d pairs of its accesses may touch the same memory", maxPairs)
			}
			n.addDependences(a, b)
		}
	}
	if len(n.dependences.list) > maxDependences {
		return n.Refuse("it has over %d dependences", maxDependences)
	}
	n.dependences.index(n.depth)
	return true
}

// addDependences adds one for each loop that can decide which of two accesses to the same memory comes first.
func (n *nest) addDependences(a, b *access) {
	// The variables after the dimensions are the distances from the point of a to that of b.
	moved := func(x linear) linear {
		copy(x.Coefs[n.depth:], x.Coefs[:n.depth])
		return x
	}
	s, t := a.statement, b.statement
	constraints := mapped(t.domain, moved)
	for _, sides := range n.relate(a, b).equations {
		difference := sides[0].Sub(moved(sides[1]))
		constraints = append(constraints, difference, difference.Scale(-1))
	}
	distances, ok := n.solver.Project(uint(n.allDims()|n.parameterVariables()), constraints, s.domain, n.facts)
	if !ok {
		return
	}
	for dim := range sharedDims(s, t).all() {
		step := analysis.Unit(n.depth + dim)
		if !slices.Contains(distances, step.Scale(-1)) {
			n.addDependence(s, t, 1, append(distances, step.Plus(-1)))
		}
		if a != b && !slices.Contains(distances, step) {
			n.addDependence(t, s, -1, append(distances, negation(step)))
		}
		distances = append(distances, step, step.Scale(-1))
	}
	if s.index < t.index {
		n.addDependence(s, t, 1, distances)
	} else if t.index < s.index {
		n.addDependence(t, s, -1, distances)
	}
}

// addDependence adds the box round the solutions of the constraints, times sign.
func (n *nest) addDependence(from, to *statement, sign int64, constraints []linear) {
	d := dependence{from: from.index, to: to.index}
	isBox := !slices.ContainsFunc(constraints, func(x linear) bool { return variablesOf(x).size() > 1 })
	for dim := range n.depth {
		bounds, ok := constraints, true
		if !isBox {
			bounds, ok = n.solver.Project(^uint(1<<(n.depth+dim)), constraints)
		}
		d.distance[dim] = analysis.Range{Lo: -far, Hi: far}
		for i := range bounds {
			if coef := bounds[i].Coefs[n.depth+dim] * sign; coef > 0 {
				d.distance[dim].Lo = max(d.distance[dim].Lo, -bounds[i].Const)
			} else if coef < 0 {
				d.distance[dim].Hi = min(d.distance[dim].Hi, bounds[i].Const)
			}
		}
		if !ok || d.distance[dim].IsEmpty() {
			return
		}
	}
	n.dependences.add(d)
}
