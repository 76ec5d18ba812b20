package depend

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// The two runs of instructions that a problem compares.
const (
	first = iota
	second
)

// problem turns what is known of two runs into a system.
type problem struct {
	*system
	analysis.Variables
	scev       *scev.Analysis
	loops      [2]*analysis.Loop // the innermost around each side, or nil
	subscripts [2][]*ir.Value    // by side: the values that an access shows to be small
}

func (q *problem) bound(x analysis.Linear, bounds analysis.Range) {
	q.require(x.Plus(-bounds.Lo))
	q.require(x.Scale(-1).Plus(bounds.Hi))
}

func (q *problem) congruent(p analysis.Poly, side int) (analysis.Linear, bool) {
	return q.Congruent(p, q.scev.Scope(q.loops[side]), side)
}

// exact returns a linear form that equals the value of p.
func (q *problem) exact(p analysis.Poly, side int) (analysis.Linear, bool) {
	if atom := p.ShiftedAtom(); atom != nil && analysis.Magnitude(p.Const) <= analysis.SmallOffset &&
		(slices.Contains(q.subscripts[side], atom) || !q.Varies(atom) && slices.Contains(q.subscripts[1-side], atom)) {
		return q.congruent(p, side)
	}
	return q.Exact(p, q.scev.Scope(q.loops[side]), side)
}

// assume adds what the loops around one side guarantee about the variables so far.
func (q *problem) assume(s int) {
	if q.loops[s] == nil {
		return
	}
	isRelevant := func(p analysis.Poly) bool {
		return p.Mentions(func(atom *ir.Value) bool {
			return slices.ContainsFunc(q.List, func(v analysis.Variable) bool { return v.ShiftedAtom() == atom })
		})
	}
	for _, known := range q.scev.Relations(q.loops[s]) {
		if !known.Pred.IsSigned() || !isRelevant(known.X) && !isRelevant(known.Y) {
			continue
		}
		x, knowsX := q.exact(known.X, s)
		y, knowsY := q.exact(known.Y, s)
		if knowsX && knowsY {
			q.require(analysis.Constraint(known.Pred, x, y))
		}
	}
}

// assumeAccessed adds the bounds that an access puts on its subscripts.
func (q *problem) assumeAccessed(address analysis.Address, s int) {
	for _, subscript := range address.Subscripts {
		p := subscript.Poly
		if !subscript.IsSmallIfAccessed() || p.ShiftedAtom() == nil || analysis.Magnitude(p.Const) > analysis.SmallOffset {
			continue
		}
		bounds := analysis.Range{Lo: -1 << 30, Hi: 1 << 30}
		if 0 < subscript.Extent && subscript.Extent <= bounds.Hi {
			bounds = analysis.Range{Lo: 0, Hi: subscript.Extent - 1}
		}
		if x, ok := q.congruent(p, s); ok {
			q.bound(x, bounds)
			q.subscripts[s] = append(q.subscripts[s], p.ShiftedAtom())
		}
	}
}

// allowsZeros reports whether all the differences may be multiples of 2^32 at once.
func (q *problem) allowsZeros(differences []analysis.Linear) bool {
	asZeros := func() []analysis.Linear {
		constraints := make([]analysis.Linear, 0, 8)
		for _, d := range differences {
			constraints = append(constraints, d, d.Scale(-1))
		}
		return constraints
	}
	if q.allows(asZeros()...) {
		return true
	}
	count := len(differences)
	differences = slices.DeleteFunc(differences, func(d analysis.Linear) bool {
		return q.allows(d.Plus(-1<<32)) || q.allows(d.Scale(-1).Plus(-1<<32))
	})
	return len(differences) < count && q.allows(asZeros()...)
}
