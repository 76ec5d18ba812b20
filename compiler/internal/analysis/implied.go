package analysis

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

const (
	proofSteps = 24      // that one inequality may take
	proofPreds = 4       // of a phi that a proof goes through
	slackLimit = 1 << 40 // keeps a proof's sums from overflowing
)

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

// bound claims that x <= y + slack, in arithmetic that does not wrap.
type bound struct {
	x, y  *ir.Value
	slack int64
}

// prover searches, depth first, for a chain of bounds.
type prover struct {
	*Ranges
	steps      int
	hypothesis bound // of the induction in progress
}

func (p *prover) atMost(goal bound, at site) bool {
	switch {
	case goal.x == goal.y:
		return goal.slack >= 0 && goal.x.Op != ir.OpUndef
	case goal.x == p.hypothesis.x && goal.y == p.hypothesis.y:
		return goal.slack >= p.hypothesis.slack
	case p.steps == 0 || goal.slack < -slackLimit || goal.slack > slackLimit:
		return false
	}
	p.steps--
	xs, ys := p.at(goal.x, at, 0), p.at(goal.y, at, 0)
	if xs.isEmpty() || ys.isEmpty() {
		return true
	}
	if gap, ok := xs.unbounded(ir.OpSub, ys); ok && (gap.Hi <= goal.slack || gap.Lo > goal.slack) {
		return gap.Hi <= goal.slack
	}
	return p.byConditions(goal, at) || p.byLeftOperands(goal, at) || p.byRightOperands(goal, at) || p.byInduction(goal)
}

// byConditions replaces x by something that a branch found to be no less.
func (p *prover) byConditions(goal bound, at site) bool {
	var space [conditionLimit]condition
	for _, c := range p.guards.appendKnown(space[:0], goal.x, at) {
		if c.other.IsConst() || c.offset < -slackLimit || c.offset > slackLimit {
			continue
		}
		if c.offset != 0 {
			if _, fits := p.at(goal.x, at, 0).Exact(ir.OpAdd, Range{c.offset, c.offset}, goal.x.Type); !fits {
				continue
			}
		}
		slack := goal.slack + c.offset
		if c.pred == ir.SLT {
			slack++
		}
		// An equality leads straight back, so it is followed only to the goal.
		usable := c.pred == ir.SLT || c.pred == ir.SLE || c.pred == ir.EQ && c.other == goal.y
		if usable && p.atMost(bound{c.other, goal.y, slack}, at) {
			return true
		}
	}
	return false
}

// addend returns the range of what v adds to its operand i, if v is a sum or difference that does not wrap.
func (p *prover) addend(v *ir.Value, i int, at site) (Range, bool) {
	if v.Op != ir.OpAdd && (v.Op != ir.OpSub || i != 0) || v.Args[i].IsConst() {
		return Range{}, false
	}
	other := p.at(v.Args[1-i], at, 0)
	_, fits := p.at(v.Args[i], at, 0).Exact(v.Op, other, v.Type)
	if !fits || other.isEmpty() || !other.Within(-slackLimit, slackLimit) {
		return Range{}, false
	}
	if v.Op == ir.OpSub {
		return Range{-other.Hi, -other.Lo}, true
	}
	return other, true
}

// byLeftOperands replaces x by an operand that it cannot exceed.
func (p *prover) byLeftOperands(goal bound, at site) bool {
	x := goal.x
	through := func(i int, excess int64) bool { return p.atMost(bound{x.Args[i], goal.y, goal.slack - excess}, at) }
	nonNegative := func(i int) bool { return p.at(x.Args[i], at, 0).NonNegative() }
	switch x.Op {
	case ir.OpAdd, ir.OpSub:
		for i := range x.Args {
			if added, ok := p.addend(x, i, at); ok && through(i, added.Hi) {
				return true
			}
		}
	case ir.OpSMin:
		return through(0, 0) || through(1, 0)
	case ir.OpSMax:
		return through(0, 0) && through(1, 0)
	case ir.OpSRem, ir.OpURem:
		return nonNegative(1) && through(1, -1)
	case ir.OpSDiv, ir.OpUDiv, ir.OpAShr, ir.OpLShr, ir.OpAnd:
		return nonNegative(0) && through(0, 0)
	}
	return false
}

// byRightOperands replaces y by an operand that it is not below.
func (p *prover) byRightOperands(goal bound, at site) bool {
	y := goal.y
	through := func(i int, excess int64) bool { return p.atMost(bound{goal.x, y.Args[i], goal.slack + excess}, at) }
	switch y.Op {
	case ir.OpAdd, ir.OpSub:
		for i := range y.Args {
			if added, ok := p.addend(y, i, at); ok && through(i, added.Lo) {
				return true
			}
		}
	case ir.OpSMax:
		return through(0, 0) || through(1, 0)
	case ir.OpSMin:
		return through(0, 0) && through(1, 0)
	}
	return false
}

// byInduction proves a bound on a phi for each edge into its block, assuming it of the phi's earlier values.
func (p *prover) byInduction(goal bound) bool {
	phi, other := goal.x, goal.y
	if !p.isPhiBelow(phi, other) {
		if phi, other = other, phi; !p.isPhiBelow(phi, other) {
			return false
		}
	}
	outer := p.hypothesis
	p.hypothesis = goal
	proved := true
	for i, pred := range phi.Block.Preds {
		step := bound{phi.Args[i], other, goal.slack}
		if phi == goal.y {
			step.x, step.y = other, phi.Args[i]
		}
		proved = proved && p.atMost(step, site{pred, phi.Block})
	}
	p.hypothesis = outer
	return proved
}

// isPhiBelow reports whether v is a small phi, and other is fixed before its block is entered.
func (p *prover) isPhiBelow(v, other *ir.Value) bool {
	return v.Op == ir.OpPhi && p.keepsEntrances(v.Block) && !other.IsConst() &&
		(other.Op == ir.OpParam || other.Block != nil && other.Block != v.Block && p.dom.Dominates(other.Block, v.Block))
}

// entrances are the ids of a block's predecessors, each plus one. They are all zero if there are too many.
type entrances [proofPreds]int32

func entrancesOf(b *ir.Block) (e entrances) {
	if len(b.Preds) <= proofPreds {
		for i, pred := range b.Preds {
			e[i] = pred.ID + 1
		}
	}
	return e
}

// keepsEntrances reports whether b has the few predecessors that it had when analysed. If one now
// goes to a copy of b, the conditions on b's phis also describe values that those no longer list.
func (r *Ranges) keepsEntrances(b *ir.Block) bool {
	return len(b.Preds) <= proofPreds && int(b.ID) < len(r.entrances) && r.entrances[b.ID] == entrancesOf(b)
}
