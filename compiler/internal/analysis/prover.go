package analysis

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

const (
	proofSteps = 24      // that one inequality may take
	proofPreds = 4       // of a phi that a proof goes through
	slackLimit = 1 << 40 // keeps a proof's sums from overflowing
)

// bound claims that x <= y + slack, in arithmetic that does not wrap.
type bound struct {
	x, y  *ir.Value
	slack int64
}

// side is x or y of a bound.
type side bool

const lesser, greater side = false, true

func (b bound) on(s side) *ir.Value {
	if s == lesser {
		return b.x
	}
	return b.y
}

// replace returns a bound that implies b, given that one side of b is v plus a member of added.
func (b bound) replace(s side, v *ir.Value, added Range) bound {
	if s == lesser {
		return bound{v, b.y, b.slack - added.Hi}
	}
	return bound{b.x, v, b.slack + added.Lo}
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
	return p.byConditions(goal, at) || p.byOperands(goal, lesser, at) || p.byOperands(goal, greater, at) ||
		p.byInduction(goal, lesser) || p.byInduction(goal, greater)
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

// byOperands replaces one side of the goal by an operand: x by one that it cannot exceed, y by one that it is not below.
func (p *prover) byOperands(goal bound, s side, at site) bool {
	v := goal.on(s)
	through := func(i int, added Range) bool { return p.atMost(goal.replace(s, v.Args[i], added), at) }
	nonNegative := func(i int) bool { return p.at(v.Args[i], at, 0).NonNegative() }
	var zero Range
	switch v.Op {
	case ir.OpAdd, ir.OpSub:
		for i := range v.Args {
			if added, ok := p.addend(v, i, at); ok && through(i, added) {
				return true
			}
		}
	case ir.OpSMin, ir.OpSMax:
		if eitherWillDo := (v.Op == ir.OpSMin) == (s == lesser); eitherWillDo {
			return through(0, zero) || through(1, zero)
		}
		return through(0, zero) && through(1, zero)
	case ir.OpSRem, ir.OpURem:
		return s == lesser && nonNegative(1) && through(1, Range{-1, -1})
	case ir.OpSDiv, ir.OpUDiv, ir.OpAShr, ir.OpLShr, ir.OpAnd:
		return s == lesser && nonNegative(0) && through(0, zero)
	}
	return false
}

// byInduction proves a bound on a phi for each edge into its block, assuming it of the phi's earlier values.
func (p *prover) byInduction(goal bound, s side) bool {
	phi := goal.on(s)
	if !p.isPhiBelow(phi, goal.on(!s)) {
		return false
	}
	outer := p.hypothesis
	p.hypothesis = goal
	proved := true
	for i, pred := range phi.Block.Preds {
		proved = proved && p.atMost(goal.replace(s, phi.Args[i], Range{}), site{pred, phi.Block})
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
