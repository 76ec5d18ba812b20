package scev

import (
	"math"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Limits on the search for bounds.
const (
	maxGuardDistance = 24 // dominators to look at, for each loop
	maxGuards        = 24
	maxGuardedDepth  = 16 // of a loop that inherits those of its parent
	maxRangeDepth    = 3
)

// Interval is the signed numbers from Lo to Hi.
type Interval struct{ Lo, Hi int64 }

func fullInterval(t ir.Type) Interval { return Interval{t.Min(), t.Max()} }

func (i Interval) covers(j Interval) bool { return i.Lo <= j.Lo && j.Hi <= i.Hi }

func (i Interval) plus(j Interval) Interval { return Interval{i.Lo + j.Lo, i.Hi + j.Hi} }

// sweep returns all that the members of i pass when they move by travel.
func (i Interval) sweep(travel int64) Interval {
	return i.plus(Interval{min(travel, 0), max(travel, 0)})
}

func (i Interval) times(j Interval) Interval {
	a, b, c, d := i.Lo*j.Lo, i.Lo*j.Hi, i.Hi*j.Lo, i.Hi*j.Hi
	return Interval{min(a, b, c, d), max(a, b, c, d)}
}

// satisfying narrows i to the numbers that stand in relation pred to some number of j.
func (i Interval) satisfying(pred ir.Pred, j Interval) Interval {
	switch pred {
	case ir.EQ:
		return Interval{max(i.Lo, j.Lo), min(i.Hi, j.Hi)}
	case ir.SLT:
		i.Hi = min(i.Hi, j.Hi-1)
	case ir.SLE:
		i.Hi = min(i.Hi, j.Hi)
	case ir.SGT:
		i.Lo = max(i.Lo, j.Lo+1)
	case ir.SGE:
		i.Lo = max(i.Lo, j.Lo)
	case ir.ULT, ir.ULE:
		if j.Lo >= 0 {
			i.Lo = max(i.Lo, 0)
			return i.satisfying(pred-(ir.ULT-ir.SLT), j)
		}
	case ir.NE:
		if j == (Interval{i.Lo, i.Lo}) {
			i.Lo++
		}
	}
	return i
}

// Relation says that X Pred Y, for two I32 values.
type Relation struct {
	Pred ir.Pred
	X, Y Poly
}

// Relations returns relations that hold throughout l: the bounds of its counters, then its guards.
func (a *Analysis) Relations(l *analysis.Loop) []Relation {
	facts := a.factsOf(l)
	if facts.knowsRelations {
		return facts.relations
	}
	counters, guards := a.Counters(l), a.guards(l)
	relations := make([]Relation, 0, 2*len(counters)+len(guards))
	for _, c := range counters {
		if !c.Guarded {
			continue
		}
		current := a.Poly(c.Tested).Plus(-c.Step)
		relations = append(relations, Relation{c.Pred, current, c.Limit})
		if c.Finite && c.Pred != ir.NE {
			moved := ir.SLE
			if c.Rises() {
				moved = ir.SGE
			}
			relations = append(relations, Relation{moved, current, c.Start.Plus(-c.Step)})
		}
	}
	facts.relations, facts.knowsRelations = append(relations, guards...), true
	return facts.relations
}

// guards returns relations that hold whenever l is entered, those of the nearest branches first.
func (a *Analysis) guards(l *analysis.Loop) []Relation {
	facts := a.factsOf(l)
	if facts.knowsGuards {
		return facts.guards
	}
	facts.knowsGuards = true
	var guards []Relation
	b := l.Preheader()
	for range maxGuardDistance {
		if b == nil || l.Parent != nil && b == l.Parent.Header {
			break
		}
		// Branches of other loops are left out, so that a pass may edit those and keep the tree.
		if len(b.Preds) == 1 {
			if pred := b.Preds[0]; len(pred.Succs) == 2 && a.dom.Idom(b) == pred && a.forest.Of(pred) == l.Parent {
				guards = a.appendRelations(guards, pred.Last().Args[0], pred.Succs[0] == b, l)
			}
		}
		b = a.dom.Idom(b)
	}
	if l.Parent != nil && l.Depth <= maxGuardedDepth {
		if inherited := a.Relations(l.Parent); guards == nil {
			guards = inherited
		} else {
			guards = append(guards, inherited...)
		}
	}
	facts.guards = guards[:min(len(guards), maxGuards)]
	return facts.guards
}

func (a *Analysis) appendRelations(known []Relation, condition *ir.Value, holds bool, l *analysis.Loop) []Relation {
	if condition.Op == ir.OpICmp && condition.Args[0].Type == ir.I32 {
		pred := condition.Pred()
		if !holds {
			pred = pred.Not()
		}
		return append(known, Relation{pred, a.PolyAt(condition.Args[0], l.Header), a.PolyAt(condition.Args[1], l.Header)})
	}
	if condition.Op == ir.OpAnd && holds || condition.Op == ir.OpOr && !holds {
		for _, part := range condition.Args {
			if part.Op == ir.OpICmp {
				known = a.appendRelations(known, part, holds, l)
			}
		}
	}
	return known
}

// Holds reports whether x pred y is certain throughout l. Pred is signed or NE.
func (a *Analysis) Holds(pred ir.Pred, x, y Poly, l *analysis.Loop) bool {
	if x.Type != ir.I32 {
		return false
	}
	for _, known := range a.guards(l) {
		if known.X.Equal(x) && known.Y.Equal(y) && implies(known.Pred, pred) ||
			known.X.Equal(y) && known.Y.Equal(x) && implies(known.Pred.Swap(), pred) {
			return true
		}
	}
	left, right := a.Range(x, l), a.Range(y, l)
	if pred == ir.NE {
		return left.Hi < right.Lo || right.Hi < left.Lo
	}
	if failing := left.satisfying(pred.Not(), right); failing.Lo > failing.Hi {
		return true
	}
	distance, constant := x.Distance(y)
	return constant && analysis.Magnitude(distance) <= SmallOffset && pred.Holds(ir.I32, distance, 0) &&
		fullInterval(ir.I32).covers(right.plus(Interval{distance, distance}))
}

func implies(p, q ir.Pred) bool {
	return p == q || p == ir.SLT && (q == ir.SLE || q == ir.NE) || p == ir.SGT && (q == ir.SGE || q == ir.NE)
}

// Range returns bounds on p that hold throughout l.
func (a *Analysis) Range(p Poly, l *analysis.Loop) Interval {
	if p.Type != ir.I32 {
		return fullInterval(p.Type)
	}
	return a.polyRange(p, l, maxRangeDepth)
}

// IsExact reports whether, throughout l, the I32 polynomial p has the same value without wrapping.
func (a *Analysis) IsExact(p Poly, l *analysis.Loop) bool {
	_, exact := a.evaluate(p, l, maxRangeDepth)
	return exact && p.Type == ir.I32
}

func (a *Analysis) polyRange(p Poly, l *analysis.Loop, depth int) Interval {
	bounds, _ := a.evaluate(p, l, depth)
	if len(p.Terms) == 0 || p.Const == 0 && p.ShiftedAtom() != nil {
		return bounds
	}
	return a.narrow(bounds, p, l)
}

// narrow applies the guards that compare p itself.
func (a *Analysis) narrow(bounds Interval, p Poly, l *analysis.Loop) Interval {
	rough := func(q Poly) Interval {
		if x, ok := q.Int(); ok {
			return Interval{x, x}
		}
		return fullInterval(ir.I32)
	}
	guards := a.guards(l)
	for i := range guards {
		if known := &guards[i]; known.X.Equal(p) {
			bounds = bounds.satisfying(known.Pred, rough(known.Y))
		} else if known.Y.Equal(p) {
			bounds = bounds.satisfying(known.Pred.Swap(), rough(known.X))
		}
	}
	if bounds.Lo > bounds.Hi { // the loop never runs
		return fullInterval(ir.I32)
	}
	return bounds
}

// evaluate bounds p by the ranges of its atoms, and reports whether that rules out wrapping.
func (a *Analysis) evaluate(p Poly, l *analysis.Loop, depth int) (Interval, bool) {
	full := fullInterval(ir.I32)
	sum := Interval{p.Const, p.Const}
	for i := range p.Terms {
		product := Interval{p.Terms[i].Coef, p.Terms[i].Coef}
		for _, atom := range p.Terms[i].Atoms() {
			product = product.times(a.narrow(a.atomRange(atom, l, depth), a.atomPoly(atom), l))
			if product.Lo < -math.MaxUint32 || product.Hi > math.MaxUint32 {
				return full, false
			}
		}
		sum = sum.plus(product)
	}
	if !full.covers(sum) {
		return full, false
	}
	return sum, true
}

func (a *Analysis) atomPoly(v *ir.Value) Poly {
	if p, ok := a.polys[v]; ok && p.Const == 0 && p.ShiftedAtom() == v {
		return p
	}
	return Atom(ir.I32, v)
}

func (a *Analysis) atomRange(v *ir.Value, l *analysis.Loop, depth int) Interval {
	full := fullInterval(ir.I32)
	if v.ValueBound > 0 && v.ValueBound <= full.Hi {
		return Interval{0, v.ValueBound - 1}
	}
	if depth == 0 || v.Block == nil {
		return full
	}
	arg := func(i int) Interval { return a.polyRange(a.PolyAt(v.Args[i], l.Header), l, depth-1) }
	switch v.Op {
	case ir.OpPhi:
		if owner := a.forest.Of(v.Block); owner != nil && owner.Header == v.Block && owner.Encloses(l) {
			bounds, known := a.ranges[v]
			if !known {
				bounds = a.inductionRange(v, owner)
				a.ranges[v] = bounds
			}
			return bounds
		}
	case ir.OpSMin:
		x, y := arg(0), arg(1)
		return Interval{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	case ir.OpSMax:
		x, y := arg(0), arg(1)
		return Interval{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	}
	if len(v.Args) != 2 || !v.Args[1].IsConst() || v.Args[1].Aux <= 0 {
		return full
	}
	switch y := v.Args[1].Aux; v.Op {
	case ir.OpAnd:
		return Interval{0, y}
	case ir.OpURem:
		return Interval{0, y - 1}
	case ir.OpSRem:
		return Interval{min(0, max(arg(0).Lo, 1-y)), y - 1}
	case ir.OpSDiv:
		x := arg(0)
		return Interval{x.Lo / y, x.Hi / y}
	case ir.OpAShr, ir.OpLShr:
		if x := arg(0); y < 32 && (x.Lo >= 0 || v.Op == ir.OpAShr) {
			return Interval{x.Lo >> y, x.Hi >> y}
		} else if y < 32 {
			return Interval{0, math.MaxUint32 >> y}
		}
	}
	return full
}

// inductionRange bounds a phi of l's header by l's exit tests.
func (a *Analysis) inductionRange(phi *ir.Value, l *analysis.Loop) Interval {
	full := fullInterval(ir.I32)
	r := a.induction(phi, l, ir.I32, 0)
	step, constant := r.Step()
	if !constant {
		return full
	}
	bounds := a.Range(r[0], l)
	if c := a.Governor(phi, l); c != nil {
		passing := full.satisfying(c.Pred, a.Range(c.Limit, l))
		switch {
		case step > 0 && (c.Guarded || passing.Hi > bounds.Hi):
			bounds.Hi = max(passing.Hi, bounds.Lo)
		case step < 0 && (c.Guarded || passing.Lo < bounds.Lo):
			bounds.Lo = min(passing.Lo, bounds.Hi)
		}
		return bounds
	}
	if trips, ok := a.MaxTrips(l); ok && analysis.Magnitude(step) <= SmallOffset {
		if bounds = bounds.sweep(step * (trips - 1)); full.covers(bounds) {
			return bounds
		}
	}
	return full
}
