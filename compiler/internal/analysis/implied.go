package analysis

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// Decide reports whether the outcome of x p y is known in block b, and what it is.
// Beyond ranges, it chains the comparisons of dominating branches, and reasons by induction over phis.
func (r *Ranges) Decide(p ir.Pred, x, y *ir.Value, b *ir.Block) (holds, known bool) {
	return r.decide(p, x, y, site{block: b})
}

// DecideOnEdge is Decide for when control goes from one block to the other.
func (r *Ranges) DecideOnEdge(p ir.Pred, x, y *ir.Value, from, to *ir.Block) (holds, known bool) {
	return r.decide(p, x, y, site{from, to})
}

// Holds reports whether x p y is known to be true in block b.
func (r *Ranges) Holds(p ir.Pred, x, y *ir.Value, b *ir.Block) bool {
	holds, known := r.Decide(p, x, y, b)
	return holds && known
}

func (r *Ranges) decide(p ir.Pred, x, y *ir.Value, at site) (holds, known bool) {
	if x.Type == ir.I1 {
		return false, false
	}
	if x.IsConst() {
		p, x, y = p.Swap(), y, x
	}
	var space [conditionLimit]condition
	for _, c := range r.guards.appendKnown(space[:0], x, at) {
		if c.other == y && c.offset == 0 && (implies(c.pred, p) || implies(c.pred, p.Not())) {
			return implies(c.pred, p), true
		}
	}
	if !x.Type.IsInt() {
		return false, false
	}
	xs, ys := r.at(x, at, freshDepth), r.at(y, at, freshDepth)
	if holds, known = xs.Decide(p, ys); known {
		return holds, true
	}
	if p.IsUnsigned() {
		if !xs.NonNegative() || !ys.NonNegative() {
			return false, false
		}
		p = signedPred(p)
	}
	// Against a constant, only a chain through another value can add to the ranges.
	if y.IsConst() && !r.isRelated(x, at) {
		return false, false
	}
	if r.proves(p, x, y, at) {
		return true, true
	}
	return false, r.proves(p.Not(), x, y, at)
}

func (r *Ranges) isRelated(v *ir.Value, at site) bool {
	var space [conditionLimit]condition
	for _, c := range r.guards.appendKnown(space[:0], v, at) {
		if !c.other.IsConst() {
			return true
		}
	}
	return false
}

// implies reports whether x p y makes x q y true.
func implies(p, q ir.Pred) bool {
	switch p {
	case ir.EQ:
		return q.Holds(ir.I32, 0, 0)
	case ir.SLT, ir.SGT, ir.ULT, ir.UGT:
		return q == p || q == ir.NE || q == p.Swap().Not()
	}
	return q == p
}

func (r *Ranges) proves(p ir.Pred, x, y *ir.Value, at site) bool {
	atMost := func(x, y *ir.Value, slack int64) bool {
		proof := prover{Ranges: r, steps: proofSteps}
		return proof.atMost(bound{x, y, slack}, at)
	}
	switch p {
	case ir.SLT:
		return atMost(x, y, -1)
	case ir.SLE:
		return atMost(x, y, 0)
	case ir.SGT:
		return atMost(y, x, -1)
	case ir.SGE:
		return atMost(y, x, 0)
	case ir.NE:
		return atMost(x, y, -1) || atMost(y, x, -1)
	}
	return atMost(x, y, 0) && atMost(y, x, 0)
}
