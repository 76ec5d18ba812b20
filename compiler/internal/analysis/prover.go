package analysis

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// proofSteps bounds the goals that the proof of one inequality may try.
const proofSteps = 32

// Relation says that X Pred Y, for the wrapped values of two polynomials of one type.
type Relation struct {
	Pred ir.Pred
	X, Y Poly
}

// mentions reports whether r has an atom of p.
func (r *Relation) mentions(p Poly) bool {
	inP := func(x *ir.Value) bool { return p.Mentions(func(y *ir.Value) bool { return x == y }) }
	return r.X.Mentions(inP) || r.Y.Mentions(inP)
}

// Scope supplies what is known in one part of a function: a block, an edge or a loop.
type Scope interface {
	// Poly returns an integer or a pointer as a polynomial.
	Poly(v *ir.Value) Poly
	// Range bounds the wrapped value of p. It may be empty where control never comes.
	Range(p Poly) Range
	// Relations returns relations that hold, among them those that are about p.
	Relations(about Poly) []Relation
}

// Decide reports whether the outcome of x pred y is known in a scope, and what it is. It tries the
// relations as they stand, then the ranges, and last a proof. Only with refute does it look for a proof of the opposite.
func Decide(s Scope, pred ir.Pred, x, y Poly, refute bool) (holds, known bool) {
	if len(x.Terms) == 0 {
		pred, x, y = pred.Swap(), y, x
	}
	onlyRanges := len(y.Terms) == 0 && x.ShiftedAtom() != nil
	for _, r := range s.Relations(x) {
		if r.Y.Equal(x) {
			r = Relation{r.Pred.Swap(), r.Y, r.X}
		}
		if r.X.Equal(x) && r.Y.Equal(y) && (r.Pred.Implies(pred) || r.Pred.Implies(pred.Not())) {
			return r.Pred.Implies(pred), true
		}
		onlyRanges = onlyRanges && (len(r.Y.Terms) == 0 && r.X.ShiftedAtom() != nil || !r.mentions(x))
	}
	xs, ys := s.Range(x), s.Range(y)
	if holds, known = xs.Decide(pred, ys); known {
		return holds, true
	}
	if pred.IsUnsigned() {
		if !xs.NonNegative() || !ys.NonNegative() {
			return false, false
		}
		pred = pred.Signed()
	}
	// If a value is compared only with constants, its range says all that a proof could.
	if onlyRanges {
		return false, false
	}
	p := prover{Variables: Variables{List: make([]Variable, 0, 4)}}
	right, knowsRight := p.Exact(y, s, 0)
	left, knowsLeft := p.Exact(x, s, 0)
	if !knowsLeft || !knowsRight {
		return false, false
	}
	holds = p.compares(pred, left, right, s)
	return holds, holds || refute && p.compares(pred.Not(), left, right, s)
}

// prover shows that linear forms are not negative. It searches depth first, and each
// step cancels one variable of the goal by a relation, by its definition or by induction.
type prover struct {
	Variables
	steps int
	tried uint // the variables that earlier branches of the search have cancelled in this scope, as bits
	// During an induction, the hypothesis holds for the earlier values of the variable phi.
	hypothesis Linear
	phi        int
}

func (p *prover) compares(pred ir.Pred, x, y Linear, s Scope) bool {
	switch pred {
	case ir.EQ:
		return p.compares(ir.SLE, x, y, s) && p.compares(ir.SGE, x, y, s)
	case ir.NE:
		return p.compares(ir.SLT, x, y, s) || p.compares(ir.SGT, x, y, s)
	}
	p.steps = proofSteps
	return p.proves(Constraint(pred, x, y), s)
}

// proves reports whether goal >= 0 throughout s.
func (p *prover) proves(goal Linear, s Scope) bool {
	goal, small := goal.Normalize()
	if !small {
		return false
	}
	// The hypothesis applies only if the goal has the phi in it. Otherwise the phi may have no earlier value yet.
	if p.hypothesis.Coefs[p.phi] != 0 && goal.Coefs[p.phi] != 0 {
		if rest, ok := p.bounds(goal.Sub(p.hypothesis), s); ok && rest.NonNegative() {
			return true
		} else if goal.Coefs == p.hypothesis.Coefs {
			return false
		}
	}
	if bounds, ok := p.bounds(goal, s); ok && (bounds.NonNegative() || bounds.Hi < 0) {
		return bounds.NonNegative()
	}
	if p.steps == 0 {
		return false
	}
	p.steps--
	count, tried := len(p.List), p.tried
	_, inBlock := s.(*blockScope)
	defer func() { p.List, p.tried = p.List[:count], tried }()
	for _, sign := range [...]int64{-1, 1} {
		for i, coef := range goal.Coefs[:count] {
			if coef*sign <= 0 || p.tried>>i&1 != 0 {
				continue
			}
			before := p.tried
			if p.byRelations(goal, i, s) || p.byDefinition(goal, i, s) {
				return true
			}
			// The order of two steps does not matter, so the remaining branches need not try these again.
			p.List, p.tried = p.List[:count], before|1<<i
		}
	}
	// A loop's scope has no edges, and its ranges already follow its counters.
	for _, sign := range [...]int64{-1, 1} {
		for i := 0; i < count && inBlock; i++ {
			if p.List, p.tried = p.List[:count], 0; goal.Coefs[i]*sign > 0 && p.byInduction(goal, i, s) {
				return true
			}
		}
	}
	return false
}

// using proves what is left of the goal once the constraint fact has cancelled variable i in it.
func (p *prover) using(fact, goal Linear, i int, s Scope) bool {
	fact, small := fact.Normalize()
	if !small || fact.Coefs[i]*goal.Coefs[i] <= 0 {
		return false
	}
	return p.proves(goal.Scale(int64(Magnitude(fact.Coefs[i]))).AddScaled(fact, -int64(Magnitude(goal.Coefs[i]))), s)
}

func (p *prover) byRelations(goal Linear, i int, s Scope) bool {
	v, count := p.List[i].Poly, len(p.List)
	// A block lists x < y under both x and y, so there it is enough to look for upper bounds.
	_, inBlock := s.(*blockScope)
	for _, r := range s.Relations(v) {
		if r.Pred != ir.EQ && (!r.Pred.IsSigned() || inBlock && goal.Coefs[i] > 0) {
			continue
		}
		// A comparison of v with a constant is already part of its range.
		wrongWay := r.Pred != ir.EQ && (r.Pred == ir.SLT || r.Pred == ir.SLE) != (goal.Coefs[i] < 0)
		if direct := r.X.Equal(v); direct && (wrongWay || len(r.Y.Terms) == 0) || !direct && !r.mentions(v) {
			continue
		}
		p.List = p.List[:count]
		x, knowsX := p.Exact(r.X, s, 0)
		y, knowsY := p.Exact(r.Y, s, 0)
		switch difference := x.Sub(y); {
		case !knowsX || !knowsY:
		case r.Pred != ir.EQ:
			if p.using(Constraint(r.Pred, x, y), goal, i, s) {
				return true
			}
		// An equality is used only if it brings in no other variable, or the next step could undo this one.
		case mentionsAll(goal, difference) && (p.using(difference, goal, i, s) || p.using(difference.Scale(-1), goal, i, s)):
			return true
		}
	}
	return false
}

// mentionsAll reports whether x has every variable of y.
func mentionsAll(x, y Linear) bool {
	for i, coef := range y.Coefs {
		if coef != 0 && x.Coefs[i] == 0 {
			return false
		}
	}
	return true
}

// substituting proves the goal with q + added in place of variable i.
func (p *prover) substituting(q Poly, added int64, goal Linear, i int, s Scope) bool {
	x, ok := p.Exact(q, s, 0)
	return ok && p.proves(goal.AddScaled(x.Plus(added).Sub(Unit(i)), goal.Coefs[i]), s)
}

// byDefinition replaces a value by what its operands say of it.
func (p *prover) byDefinition(goal Linear, i int, s Scope) bool {
	v, needsUpperBound := p.List[i].AsAtom(), goal.Coefs[i] < 0
	if v == nil || v.Type != p.List[i].Type {
		return false
	}
	through := func(operand int, added int64) bool { return p.substituting(s.Poly(v.Args[operand]), added, goal, i, s) }
	nonNegative := func(operand int) bool { return s.Range(s.Poly(v.Args[operand])).NonNegative() }
	switch v.Op {
	case ir.OpAdd, ir.OpSub:
		x, y, sign := s.Poly(v.Args[0]), s.Poly(v.Args[1]), int64(1)
		if v.Op == ir.OpSub {
			sign = -1
		}
		_, fits := s.Range(x).Exact(v.Op, s.Range(y), v.Type)
		return fits && p.substituting(x.AddScaled(y, sign), 0, goal, i, s)
	case ir.OpSMin, ir.OpSMax:
		if eitherWillDo := (v.Op == ir.OpSMin) == needsUpperBound; eitherWillDo {
			return through(0, 0) || through(1, 0)
		}
		p.tried = 0 // each case may need its own steps
		return through(0, 0) && through(1, 0)
	case ir.OpSRem, ir.OpURem:
		return needsUpperBound && nonNegative(1) && through(1, -1)
	case ir.OpSDiv, ir.OpUDiv, ir.OpAShr, ir.OpLShr, ir.OpAnd:
		return needsUpperBound && nonNegative(0) && through(0, 0)
	}
	return false
}

// byInduction proves the goal for each edge into the block of a phi, assuming it of the phi's earlier values.
func (p *prover) byInduction(goal Linear, i int, s Scope) bool {
	phi, ranges := p.List[i].AsAtom(), s.(*blockScope).ranges
	if phi == nil || phi.Op != ir.OpPhi || !ranges.keepsEntrances(phi.Block) {
		return false
	}
	// Only what is computed before the phi's block is the same on its edges. Any other variable is replaced by its bound.
	mayDiffer := func(v *ir.Value) bool {
		return v.Op != ir.OpParam && (v.Block == nil || v.Block == phi.Block || !ranges.dom.Dominates(v.Block, phi.Block))
	}
	for j, coef := range goal.Coefs[:len(p.List)] {
		if j != i && coef != 0 && p.List[j].Mentions(mayDiffer) {
			term, ok := p.bounds(Unit(j).Scale(coef), s)
			if !ok || Magnitude(term.Lo) > maxConstant {
				return false
			}
			goal.Coefs[j], goal.Const = 0, goal.Const+term.Lo
		}
	}
	if mentionsAll(Unit(i), goal) { // the range solver already covers a phi against a constant
		return false
	}
	defer func(hypothesis Linear, phi int) { p.hypothesis, p.phi = hypothesis, phi }(p.hypothesis, p.phi)
	p.hypothesis, p.phi = goal, i
	for edge, pred := range phi.Block.Preds {
		if !p.substituting(s.Poly(phi.Args[edge]), 0, goal, i, &blockScope{ranges, site{pred, phi.Block}}) {
			return false
		}
	}
	return true
}
