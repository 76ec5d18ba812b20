package scev

import (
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

// Holds reports whether x pred y is certain throughout l.
func (a *Analysis) Holds(pred ir.Pred, x, y analysis.Poly, l *analysis.Loop) bool {
	holds, known := analysis.Decide(a.Scope(l), pred, x, y, false)
	return holds && known
}

// Scope returns what is known throughout l.
func (a *Analysis) Scope(l *analysis.Loop) analysis.Scope { return loopScope{a, l} }

type loopScope struct {
	*Analysis
	loop *analysis.Loop
}

func (s loopScope) Poly(v *ir.Value) analysis.Poly              { return s.PolyAt(v, s.loop.Header) }
func (s loopScope) Range(p analysis.Poly) analysis.Range        { return s.Analysis.Range(p, s.loop) }
func (s loopScope) Relations(analysis.Poly) []analysis.Relation { return s.Analysis.Relations(s.loop) }

// Relations returns relations that hold throughout l: the bounds of its counters, then its guards.
func (a *Analysis) Relations(l *analysis.Loop) []analysis.Relation {
	facts := a.factsOf(l)
	if facts.knowsRelations {
		return facts.relations
	}
	counters, guards := a.Counters(l), a.guards(l)
	if !facts.knowsCounters { // Counters is still running, and asks through Holds
		return guards
	}
	relations := make([]analysis.Relation, 0, 2*len(counters)+len(guards))
	for _, c := range counters {
		if !c.Guarded {
			continue
		}
		current := a.Poly(c.Tested).Plus(-c.Step)
		relations = append(relations, analysis.Relation{Pred: c.Pred, X: current, Y: c.Limit})
		if c.Finite && c.Pred != ir.NE {
			moved := ir.SLE
			if c.Rises() {
				moved = ir.SGE
			}
			relations = append(relations, analysis.Relation{Pred: moved, X: current, Y: c.Start.Plus(-c.Step)})
		}
	}
	facts.relations, facts.knowsRelations = append(relations, guards...), true
	return facts.relations
}

// guards returns relations between I32 values that hold whenever l is entered, those of the nearest branches first.
func (a *Analysis) guards(l *analysis.Loop) []analysis.Relation {
	facts := a.factsOf(l)
	if facts.knowsGuards {
		return facts.guards
	}
	facts.knowsGuards = true
	found := make([]analysis.Guard, 0, 8)
	b := l.Preheader()
	for range maxGuardDistance {
		if b == nil || l.Parent != nil && b == l.Parent.Header {
			break
		}
		above := a.dom.Idom(b)
		// Branches of other loops are left out, so that a pass may edit those and keep the tree.
		if above != nil && a.forest.Of(b) == l.Parent && a.forest.Of(above) == l.Parent {
			found = a.dom.AppendGuards(found, b)
		}
		b = above
	}
	var guards []analysis.Relation
	for _, g := range found {
		if g.X.Type == ir.I32 && g.Offset == 0 && (g.Y.IsConst() || g.X.ID < g.Y.ID) { // one for each comparison
			guards = append(guards, analysis.Relation{Pred: g.Pred, X: a.PolyAt(g.X, l.Header), Y: a.PolyAt(g.Y, l.Header)})
		}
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

// Range returns bounds on p that hold throughout l, which may be nil. They are never empty.
func (a *Analysis) Range(p analysis.Poly, l *analysis.Loop) analysis.Range {
	bounds, _ := a.evaluate(p, l, maxRangeDepth)
	return bounds
}

// IsExact reports whether, throughout l, the I32 polynomial p has the same value without wrapping.
func (a *Analysis) IsExact(p analysis.Poly, l *analysis.Loop) bool {
	_, exact := a.evaluate(p, l, maxRangeDepth)
	return exact
}

func (a *Analysis) evaluate(p analysis.Poly, l *analysis.Loop, depth int) (bounds analysis.Range, exact bool) {
	if p.Type != ir.I32 || l == nil {
		return analysis.FullRange(p.Type), false
	}
	bounds, exact = p.Evaluate(func(v *ir.Value) analysis.Range {
		return a.narrow(a.atomRange(v, l, depth), func(q analysis.Poly) bool { return q.AsAtom() == v }, l)
	})
	if len(p.Terms) > 0 && p.AsAtom() == nil {
		bounds = a.narrow(bounds, p.Equal, l)
	}
	return bounds, exact
}

// narrow tightens the bounds of the polynomial that matches accepts, by the guards that compare it.
func (a *Analysis) narrow(bounds analysis.Range, matches func(analysis.Poly) bool, l *analysis.Loop) analysis.Range {
	rough := func(q analysis.Poly) analysis.Range {
		if x, ok := q.Int(); ok {
			return analysis.Exactly(x)
		}
		return analysis.FullRange(ir.I32)
	}
	guards := a.guards(l)
	for i := range guards {
		if known := &guards[i]; matches(known.X) {
			bounds = bounds.Satisfying(known.Pred, rough(known.Y))
		} else if matches(known.Y) {
			bounds = bounds.Satisfying(known.Pred.Swap(), rough(known.X))
		}
	}
	if bounds.IsEmpty() { // the loop never runs
		return analysis.FullRange(ir.I32)
	}
	return bounds
}

func (a *Analysis) atomRange(v *ir.Value, l *analysis.Loop, depth int) analysis.Range {
	switch {
	case 0 < v.ValueBound && v.ValueBound <= ir.I32.Max():
		return analysis.Range{Hi: v.ValueBound - 1}
	case depth == 0 || v.Block == nil:
	case v.Op.IsPure():
		return analysis.Transfer(v, func(i int) analysis.Range {
			if arg := v.Args[i]; arg.Type != ir.I32 {
				return analysis.FullRange(arg.Type)
			}
			bounds, _ := a.evaluate(a.PolyAt(v.Args[i], l.Header), l, depth-1)
			return bounds
		})
	case v.Op == ir.OpPhi:
		if owner := a.forest.Of(v.Block); owner != nil && owner.Header == v.Block && owner.Encloses(l) {
			bounds, known := a.ranges[v]
			if !known {
				bounds = a.inductionRange(v, owner)
				a.ranges[v] = bounds
			}
			return bounds
		}
	}
	return analysis.FullRange(ir.I32)
}

// swept returns the values that the members of r pass through when they move by travel.
func swept(r analysis.Range, travel int64) analysis.Range { return r.Union(r.Plus(travel)) }

// inductionRange bounds a phi of l's header by l's exit tests.
func (a *Analysis) inductionRange(phi *ir.Value, l *analysis.Loop) analysis.Range {
	full := analysis.FullRange(ir.I32)
	r := a.induction(phi, l, ir.I32, 0)
	step, constant := r.Step()
	if !constant {
		return full
	}
	bounds := a.Range(r[0], l)
	if c := a.ControllingCounter(phi, l); c != nil {
		passing := full.Satisfying(c.Pred, a.Range(c.Limit, l))
		switch {
		case step > 0 && (c.Guarded || passing.Hi > bounds.Hi):
			bounds.Hi = max(passing.Hi, bounds.Lo)
		case step < 0 && (c.Guarded || passing.Lo < bounds.Lo):
			bounds.Lo = min(passing.Lo, bounds.Hi)
		}
		return bounds
	}
	if trips, ok := a.MaxTrips(l); ok && analysis.Magnitude(step) <= analysis.SmallOffset {
		if bounds = swept(bounds, step*(trips-1)); full.Covers(bounds) {
			return bounds
		}
	}
	return full
}
