package depend

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// side is one of the two runs of an instruction that a problem compares.
type side int

const (
	first side = iota
	second
	both // for a value that is the same in the two
)

// variable stands for the wrapped value of a polynomial on one side.
type variable struct {
	poly scev.Poly
	side side
}

type sidedValue struct {
	value *ir.Value
	side  side
}

// problem turns what is known of two runs into a system.
type problem struct {
	system
	scev       *scev.Analysis
	scope      *analysis.Loop    // its values may differ between the sides
	loops      [2]*analysis.Loop // the innermost around each side, or nil
	variables  []variable
	subscripts []sidedValue // the values that an access shows to be far from wrapping
}

// sideOf returns s, or both if p cannot differ between the sides.
func (q *problem) sideOf(p scev.Poly, s side) side {
	if p.Mentions(q.scope.Defines) {
		return s
	}
	return both
}

// variable returns the variable for p, unless there are too many.
func (q *problem) variable(p scev.Poly, s side) (x linear, ok bool) {
	v := variable{p, q.sideOf(p, s)}
	index := slices.IndexFunc(q.variables, func(known variable) bool { return known.side == v.side && known.poly.Equal(p) })
	if index >= 0 {
		x.coefs[index] = 1
		return x, true
	}
	if len(q.variables) == maxVariables {
		return x, false
	}
	x.coefs[len(q.variables)] = 1
	q.variables = append(q.variables, v)
	bounds := scev.Interval{Lo: ir.I32.Min(), Hi: ir.I32.Max()}
	if q.loops[s] != nil {
		bounds = q.scev.Range(p, q.loops[s])
	}
	q.bound(x, bounds)
	return x, true
}

func (q *problem) bound(x linear, bounds scev.Interval) {
	q.require(x.shifted(-bounds.Lo))
	q.require(x.times(-1).shifted(bounds.Hi))
}

// congruent returns a linear form that equals p modulo 2^32.
func (q *problem) congruent(p scev.Poly, s side) (linear, bool) {
	sum := linear{constant: p.Const}
	for _, term := range p.Terms {
		x, ok := q.variable(productOf(term), s)
		if !ok {
			return sum, false
		}
		sum = sum.plus(x, term.Coef)
	}
	return sum, true
}

// exact returns a linear form that equals the value of p.
func (q *problem) exact(p scev.Poly, s side) (linear, bool) {
	if len(p.Terms) == 0 || p.Const == 0 && p.ShiftedAtom() != nil || q.loops[s] != nil && q.addsUp(p, q.loops[s]) {
		return q.congruent(p, s)
	}
	if atom := p.ShiftedAtom(); atom != nil && analysis.Magnitude(p.Const) <= scev.SmallOffset &&
		slices.Contains(q.subscripts, sidedValue{atom, q.sideOf(p, s)}) {
		return q.congruent(p, s)
	}
	return q.variable(p, s)
}

// addsUp reports whether p is the plain sum of its terms in l: neither it nor any product in it wraps.
func (q *problem) addsUp(p scev.Poly, l *analysis.Loop) bool {
	return q.scev.IsExact(p, l) && !slices.ContainsFunc(p.Terms, func(term scev.Term) bool {
		return len(term.Atoms()) > 1 && !q.scev.IsExact(productOf(term), l)
	})
}

// productOf returns a term without its coefficient.
func productOf(term scev.Term) scev.Poly {
	term.Coef = 1
	return scev.Poly{Type: ir.I32, Terms: []scev.Term{term}}
}

// assume adds what the loops around one side guarantee about the variables so far.
func (q *problem) assume(s side) {
	if q.loops[s] == nil {
		return
	}
	isRelevant := func(p scev.Poly) bool {
		return p.Mentions(func(atom *ir.Value) bool {
			return slices.ContainsFunc(q.variables, func(v variable) bool { return v.poly.ShiftedAtom() == atom })
		})
	}
	for _, known := range q.scev.Relations(q.loops[s]) {
		if !known.Pred.IsSigned() || !isRelevant(known.X) && !isRelevant(known.Y) {
			continue
		}
		x, knowsX := q.exact(known.X, s)
		y, knowsY := q.exact(known.Y, s)
		if knowsX && knowsY {
			q.require(atLeastZero(known.Pred, x, y))
		}
	}
}

// atLeastZero returns the constraint that says x pred y, for a signed relation.
func atLeastZero(pred ir.Pred, x, y linear) linear {
	if pred == ir.SLT || pred == ir.SLE {
		x, y, pred = y, x, pred.Swap()
	}
	if pred == ir.SGT {
		x.constant--
	}
	return x.plus(y, -1)
}

// assumeAccessed adds the bounds that an access puts on its subscripts.
func (q *problem) assumeAccessed(address scev.Address, s side) {
	for _, subscript := range address.Subscripts {
		p := subscript.Poly
		if !subscript.IsSmallIfAccessed() || p.ShiftedAtom() == nil || analysis.Magnitude(p.Const) > scev.SmallOffset {
			continue
		}
		bounds := scev.Interval{Lo: -1 << 30, Hi: 1 << 30}
		if 0 < subscript.Extent && subscript.Extent <= bounds.Hi {
			bounds = scev.Interval{Lo: 0, Hi: subscript.Extent - 1}
		}
		if x, ok := q.congruent(p, s); ok {
			q.bound(x, bounds)
			q.subscripts = append(q.subscripts, sidedValue{p.ShiftedAtom(), q.sideOf(p, s)})
		}
	}
}

// allowsZeros reports whether all the differences may be multiples of 2^32 at once.
func (q *problem) allowsZeros(differences []linear) bool {
	asZeros := func() (constraints []linear) {
		for _, d := range differences {
			constraints = append(constraints, d, d.times(-1))
		}
		return constraints
	}
	if q.allows(asZeros()...) {
		return true
	}
	count := len(differences)
	differences = slices.DeleteFunc(differences, func(d linear) bool {
		return q.allows(d.shifted(-1<<32)) || q.allows(d.times(-1).shifted(-1<<32))
	})
	return len(differences) < count && q.allows(asZeros()...)
}
