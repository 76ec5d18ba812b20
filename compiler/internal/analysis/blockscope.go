package analysis

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxInductionPreds bounds the predecessors of a phi that a proof goes through.
const maxInductionPreds = 4

// Holds reports whether x p y is known to be true in block b.
func (r *Ranges) Holds(p ir.Pred, x, y *ir.Value, b *ir.Block) bool {
	holds, known := r.Decide(p, x, y, b)
	return holds && known
}

// Decide reports whether the outcome of x p y is known in block b, and what it is.
func (r *Ranges) Decide(p ir.Pred, x, y *ir.Value, b *ir.Block) (holds, known bool) {
	return r.DecideOnEdge(p, x, y, b, nil)
}

// DecideOnEdge is Decide for when control goes from one block to the other.
func (r *Ranges) DecideOnEdge(p ir.Pred, x, y *ir.Value, from, to *ir.Block) (holds, known bool) {
	if x.Type == ir.I1 {
		return false, false
	}
	r.terms, r.relations = r.terms[:0], r.relations[:0]
	s := &blockScope{r, site{from, to}}
	return Decide(s, p, s.Poly(x), s.Poly(y), true)
}

// blockScope is the Scope of one block or edge. Every value is an atom there, since the solver has a range for each.
type blockScope struct {
	ranges *Ranges
	site
}

func (s *blockScope) Poly(v *ir.Value) Poly {
	if v.IsConst() {
		return Constant(PolyType(v.Type), v.Aux)
	}
	r := s.ranges
	r.terms = append(r.terms, Term{1, [maxFactors]*ir.Value{v}})
	return Poly{Type: PolyType(v.Type), Terms: slices.Clip(r.terms[len(r.terms)-1:])}
}

func (s *blockScope) Range(p Poly) Range {
	bounds, _ := p.Evaluate(func(v *ir.Value) Range { return s.ranges.at(v, s.site, freshDepth) })
	return bounds
}

func (s *blockScope) Relations(about Poly) []Relation {
	v := about.ShiftedAtom()
	if v == nil {
		return nil
	}
	var space [guardLimit]Guard
	r, first := s.ranges, len(s.ranges.relations)
	for _, c := range r.guards.appendKnown(space[:0], v, s.site) {
		r.relations = append(r.relations, Relation{c.Pred, about.Plus(c.Offset - about.Const), s.Poly(c.Y)})
	}
	return r.relations[first:]
}

// keepsEntrances reports whether b has the few predecessors that it had when analysed. If one has
// gone to a copy of b, the guards about b's phis also describe values that those phis do not list.
func (r *Ranges) keepsEntrances(b *ir.Block) bool {
	return len(b.Preds) <= maxInductionPreds && int(b.ID) < len(r.entrances) && r.entrances[b.ID] == entrancesOf(b)
}

// entrances are the ids of a block's predecessors, each plus one. They are all zero if there are too many.
type entrances [maxInductionPreds]int32

func entrancesOf(b *ir.Block) (e entrances) {
	if len(b.Preds) <= maxInductionPreds {
		for i, pred := range b.Preds {
			e[i] = pred.ID + 1
		}
	}
	return e
}
