package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// embed gives each loop a dimension, and each statement a coordinate in the dimensions in which it has no loop:
// just before or just after the loop of a deepest statement. Any choice is correct, because the dependences
// are measured afterwards. A good one leaves them all pointing forward.
func (r *reader) embed() {
	for _, l := range r.loops {
		l.dim = r.chooseDim(l)
	}
	var reach magnitude
	for _, m := range r.reach[:r.depth] {
		reach = reach.max(m)
	}
	for dim := range r.depth {
		r.reach[dim] = reach
	}
	for _, s := range r.statements {
		if s.loop.level < r.depth-1 {
			r.embedShallow(s)
		}
		s.domain = r.withoutRedundant(s.domain, r.facts)
	}
}

func (r *reader) chooseDim(l *loop) int {
	least, most := 0, r.depth-1
	if l.parent != nil {
		least = l.parent.dim + 1
	}
	for _, inner := range r.loops {
		if l.Encloses(inner.Loop) {
			most = min(most, r.depth-1-(inner.level-l.level))
		}
	}
	// Follow the deep loop that subscripts an array as l does.
	for _, a := range r.accesses {
		if least == most || !a.writes || !l.Encloses(a.statement.loop.Loop) {
			continue
		}
		for deep := range r.members(r.deepest()) {
			for other := deep.loop; other != nil; other = other.parent {
				if least <= other.level && other.level <= most &&
					slices.ContainsFunc(deep.accesses, func(b *access) bool { return b.writes && subscriptAlike(a, l.counter, b, other.counter) }) {
					return other.level
				}
			}
		}
	}
	return most
}

// subscriptAlike reports whether a has the counter x in the place of the same array where b has y.
func subscriptAlike(a *access, x *ir.Value, b *access, y *ir.Value) bool {
	return a.address.Base == b.address.Base && slices.ContainsFunc(a.address.Subscripts, func(p analysis.Subscript) bool {
		return p.Poly.ShiftedAtom() == x && slices.ContainsFunc(b.address.Subscripts, func(q analysis.Subscript) bool {
			return q.Poly.ShiftedAtom() == y && p.Scale == q.Scale
		})
	})
}

// sharedDims returns the dimensions of the loops that are around both statements.
func sharedDims(a, b *statement) set {
	l := a.loop
	for l != nil && !l.Encloses(b.loop.Loop) {
		l = l.parent
	}
	return l.dims()
}

func (r *reader) embedShallow(s *statement) {
	s.substitute(func(x linear) linear {
		moved := x
		clear(moved.Coefs[:r.depth])
		for l := s.loop; l != nil; l = l.parent {
			moved.Coefs[l.dim] = x.Coefs[l.level]
		}
		return moved
	})
	var host *statement
	for deep := range r.members(r.deepest()) {
		if host == nil || sharedDims(s, deep) > sharedDims(s, host) || sharedDims(s, deep) == sharedDims(s, host) && host.index < s.index {
			host = deep
		}
	}
	for l := host.loop; l != nil; l = l.parent {
		if s.loop.dims().has(l.dim) {
			continue
		}
		outside := l.lower.Plus(1)
		if host.index < s.index && l.upper.Coefs[l.dim] == -1 {
			outside = l.upper.Plus(1)
		}
		s.domain = append(s.domain, outside, outside.Scale(-1))
	}
}

// maxSkew bounds the factors and shifts of skewing. Larger ones leave tiles with little in common.
const maxSkew = 4

// skew moves the points so that no dependence leads backward in any dimension. It shifts statements against
// each other, and adds multiples of the first coordinate to the others.
func (n *nest) skew() {
	for dim := range n.depth {
		for factor := int64(0); n.dependences.backward[dim] != 0; factor++ {
			if factor > maxSkew || dim == 0 && factor > 0 || !n.canMove(dim) {
				return
			}
			if shifts, ok := n.shiftsFor(dim, factor); ok {
				n.move(dim, 0, factor, shifts)
			}
		}
	}
}

// stagger makes each row lag behind the one before it, so far that the lanes of one iteration need nothing of each other: a wavefront.
func (n *nest) stagger() {
	row, column, lag := n.depth-2, n.depth-1, int64(1)
	for i := range n.dependences.carried[row].all() {
		lag = max(lag, 1-n.dependences.list[i].distance[column].Lo)
	}
	if lag <= maxSkew && n.canMove(column) {
		n.move(column, row, lag, [maxStatements]int64{})
	}
}

// canMove reports whether no scalar has an element for each coordinate of a dimension.
func (n *nest) canMove(dim int) bool {
	return !slices.ContainsFunc(n.scalars, func(s *scalar) bool { return s.scope.dims().has(dim) })
}

// shiftsFor returns the least shifts of the statements that, with the factor, make all distances in a dimension at least zero.
func (n *nest) shiftsFor(dim int, factor int64) (shifts [maxStatements]int64, ok bool) {
	for changed := true; changed; {
		changed = false
		for _, d := range n.dependences.list {
			if least := shifts[d.from] - d.distance[dim].Lo - factor*d.distance[0].Lo; shifts[d.to] < least {
				if least > maxSkew || d.distance[dim].Lo == -far {
					return shifts, false
				}
				shifts[d.to], changed = least, true
			}
		}
	}
	return shifts, true
}

// move adds to one coordinate of each point a multiple of another, and the shift of its statement.
func (n *nest) move(dim, by int, factor int64, shifts [maxStatements]int64) {
	for _, s := range n.statements {
		old := analysis.Unit(dim).AddScaled(analysis.Unit(by), -factor).Plus(-shifts[s.index])
		s.substitute(func(x linear) linear { return replace(x, dim, old) })
	}
	n.reach[dim] = n.magnitudeOf(analysis.Unit(dim).AddScaled(analysis.Unit(by), factor).Plus(maxSkew))
	for i := range n.dependences.list {
		d := &n.dependences.list[i]
		least := d.distance[dim].Lo + factor*d.distance[by].Lo + shifts[d.to] - shifts[d.from]
		if d.distance[dim].Lo == -far || factor > 0 && d.distance[by].Lo == -far {
			least = -far
		}
		d.distance[dim] = analysis.Range{Lo: max(least, -far), Hi: far}
	}
	n.dependences.index(n.depth)
	n.relations, n.skewed = nil, true
}
