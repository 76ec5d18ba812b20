package scev

import (
	"cmp"
	"iter"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxStep bounds a counter's constant step, so that sums and products of a few steps fit 64 bits.
const maxStep = 1 << 30

// Limits on the search of one loop, which is repeated after a change to any loop inside it.
const (
	maxCounters     = 4
	maxDominators   = 64
	maxInstructions = 1024
)

// Counter is an exit test that every iteration passes on its way to the next, and
// that compares an affine value with a bound. The loop goes on while Tested Pred Bound.
type Counter struct {
	Exiting, Exit *ir.Block
	Tested, Bound *ir.Value
	Pred          ir.Pred       // signed or NE
	Start, Limit  analysis.Poly // Tested in the first iteration, and Bound
	Stride        analysis.Poly // what each iteration adds to Tested
	Step          int64         // Stride if that is a constant, which then leads toward Bound; otherwise 0

	// Guarded says that Start - Step passes the test too, as it does in a rotated loop.
	Guarded bool
	// Finite says that the test must fail in the end, and that, unless Pred is NE, Tested never wraps.
	Finite bool
}

// Counters returns the exit tests of l that are counters.
func (a *Analysis) Counters(l *analysis.Loop) []*Counter {
	facts := a.factsOf(l)
	if facts.findsCounters {
		return facts.counters
	}
	facts.findsCounters = true
	var counters []*Counter
	for b := range a.dominatorsWithin(l.Latch(), l) {
		if len(counters) < maxCounters && len(b.Succs) == 2 && a.forest.Of(b) == l && l.Contains(b.Succs[0]) != l.Contains(b.Succs[1]) {
			if c := a.counterAt(b, l); c != nil {
				counters = append(counters, c)
			}
		}
	}
	facts.counters, facts.knowsCounters = counters, true
	return counters
}

// dominatorsWithin yields b and its nearest dominators in l.
func (a *Analysis) dominatorsWithin(b *ir.Block, l *analysis.Loop) iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for range maxDominators {
			if b == nil || !l.Contains(b) || !yield(b) {
				return
			}
			b = a.dom.Idom(b)
		}
	}
}

// LatchCounter returns the counter that l's latch tests, or nil.
func (a *Analysis) LatchCounter(l *analysis.Loop) *Counter {
	if counters := a.Counters(l); len(counters) > 0 && counters[0].Exiting == l.Latch() {
		return counters[0]
	}
	return nil
}

// Ends reports whether l has a finite number of iterations. Its inner loops may not.
func (a *Analysis) Ends(l *analysis.Loop) bool {
	for _, c := range a.Counters(l) {
		if c.Finite {
			return true
		}
	}
	return false
}

func (a *Analysis) counterAt(b *ir.Block, l *analysis.Loop) *Counter {
	test := b.Last().Args[0]
	if test.Op != ir.OpICmp {
		return nil
	}
	c := &Counter{Exiting: b, Exit: b.Succs[1], Tested: test.Args[0], Bound: test.Args[1], Pred: test.Pred()}
	if l.Contains(c.Exit) {
		c.Exit, c.Pred = b.Succs[0], c.Pred.Not()
	}
	if l.Defines(c.Bound) {
		c.Tested, c.Bound, c.Pred = c.Bound, c.Tested, c.Pred.Swap()
	}
	if l.Defines(c.Bound) || c.Pred == ir.EQ {
		return nil
	}
	r := a.Of(c.Tested, l)
	if !r.IsAffine() {
		return nil
	}
	c.Start, c.Stride, c.Limit = r[0], r[1], a.PolyAt(c.Bound, l.Header)
	step, constant := r.Step()
	if !constant {
		if !c.Pred.IsSigned() {
			return nil
		}
		return c
	}
	c.Step = step
	if analysis.Magnitude(step) > maxStep || !a.orient(c, l) {
		return nil
	}
	if c.Start.Type == ir.I32 {
		c.Guarded = a.Holds(c.Pred, c.Start.Plus(-step), c.Limit, l)
		c.Finite = c.Pred == ir.NE || c.SafeBounds().Covers(a.Range(c.Limit, l)) || a.indexesMemory(c, l)
	}
	return c
}

// orient makes the relation of c a signed one where that means the same, and
// reports whether the step leads to the bound.
func (a *Analysis) orient(c *Counter, l *analysis.Loop) bool {
	toward := ir.SLT
	if c.Step < 0 {
		toward = ir.SGT
	}
	switch c.Pred {
	case ir.NE:
		if c.Step*c.Step != 1 {
			return false
		}
		if a.Holds(toward, c.Start.Plus(-c.Step), c.Limit, l) {
			c.Pred = toward
		}
		return true
	case ir.ULT, ir.ULE, ir.UGT, ir.UGE:
		// The two orders agree if no step can leave the numbers that are not negative.
		safe := analysis.Range{Lo: max(0, -c.Step), Hi: c.Start.Type.Max() - max(0, c.Step)}
		if c.Pred == ir.ULT && c.Step > 0 {
			safe.Hi++
		}
		if a.Range(c.Start, l).Lo < 0 || !safe.Covers(a.Range(c.Limit, l)) {
			return false
		}
		c.Pred = c.Pred.Signed()
	}
	return c.Rises() == (c.Step > 0)
}

// Rises reports whether a signed test fails for large values.
func (c *Counter) Rises() bool { return c.Pred == ir.SLT || c.Pred == ir.SLE }

// Direction returns 1 for a constant step upward, and -1 for one downward.
func (c *Counter) Direction() int64 { return int64(cmp.Compare(c.Step, 0)) }

// Slack is what to add to Bound to get the first value that fails a signed test.
func (c *Counter) Slack() int64 {
	switch c.Pred {
	case ir.SLE:
		return 1
	case ir.SGE:
		return -1
	}
	return 0
}

// SafeBounds returns the values of Bound for which a signed test with a constant step fails before Tested wraps.
func (c *Counter) SafeBounds() analysis.Range {
	safe := analysis.FullRange(c.Start.Type)
	if c.Step > 0 {
		safe.Hi -= c.Step - 1 + c.Slack()
	} else {
		safe.Lo -= c.Step + 1 + c.Slack()
	}
	return safe
}

// indexesMemory reports whether every iteration makes an access whose subscript
// would leave its object before the counter could wrap.
func (a *Analysis) indexesMemory(c *Counter, l *analysis.Loop) bool {
	if analysis.Magnitude(c.Step) > analysis.SmallOffset {
		return false
	}
	startsSmall := a.Range(c.Start, l).Within(-analysis.SmallOffset, analysis.SmallOffset)
	for access := range a.accessesBefore(c.Exiting, l) {
		address := a.Address(access.Args[0], access.Block)
		if l.Defines(address.Base) {
			continue
		}
		for _, subscript := range address.Subscripts {
			r := a.Evolve(subscript.Poly, l)
			step, _ := r.Step()
			if step == 0 || !subscript.IsSmallIfAccessed() {
				continue
			}
			distance, constant := r[0].Distance(c.Start)
			staysNear := constant && step == c.Step && analysis.Magnitude(distance) <= analysis.SmallOffset
			if staysNear || startsSmall && analysis.Magnitude(step) >= analysis.Magnitude(c.Step) {
				return true
			}
		}
	}
	return false
}

// accessesBefore yields loads and stores that each iteration of l makes before it leaves end.
func (a *Analysis) accessesBefore(end *ir.Block, l *analysis.Loop) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		fuel := maxInstructions
		for b := range a.dominatorsWithin(end, l) {
			for v := range b.Values() {
				if fuel--; fuel < 0 || (v.Op == ir.OpLoad || v.Op == ir.OpStore) && !yield(v) {
					return
				}
			}
		}
	}
}

// Trips returns how often the test runs, if that is a constant and no other exit is taken.
func (c *Counter) Trips() (int64, bool) {
	distance, ok := c.Limit.Distance(c.Start)
	if c.Tested.Type == ir.Ptr && c.Pred != ir.NE && c.Step != 0 && distance == ir.I32.Wrap(distance) {
		return c.tripsOver(distance), ok // addresses are far from wrapping
	}
	if !c.Finite {
		return 0, false
	}
	if c.Pred == ir.NE {
		return int64(ir.I32.Unsigned(distance*c.Step)) + 1, ok
	}
	if start, constant := c.Start.Int(); constant && ok {
		return c.tripsOver(c.Limit.Const - start), true
	}
	// A guard shows that the true distance has the sign of the step, so the wrapped distance determines it.
	direction := c.Direction()
	whole := int64(ir.I32.Unsigned((distance+c.Step)*direction)) * direction
	return c.tripsOver(whole - c.Step), ok && c.Guarded
}

// tripsOver returns how often a signed test runs if Bound is distance beyond Start.
func (c *Counter) tripsOver(distance int64) int64 {
	ahead, step := (distance+c.Slack())*c.Direction(), c.Step*c.Direction()
	return (max(ahead, 0)+step-1)/step + 1
}

// MaxTrips returns a bound on how often l's header runs each time that l is entered.
func (a *Analysis) MaxTrips(l *analysis.Loop) (int64, bool) {
	const unbounded = 1 << 33
	least := int64(unbounded)
	for _, c := range a.Counters(l) {
		trips, ok := c.Trips()
		if !ok {
			if !c.Finite || c.Pred == ir.NE {
				continue
			}
			start, limit := a.Range(c.Start, l), a.Range(c.Limit, l)
			if c.Guarded {
				start = a.Range(c.Start.Plus(-c.Step), l).Plus(c.Step)
			}
			trips = max(c.tripsOver(limit.Hi-start.Lo), c.tripsOver(limit.Lo-start.Hi))
		}
		least = min(least, trips)
	}
	return least, least < unbounded
}

// ControllingCounter returns the finite counter with a signed test that tests the next value of the phi, or nil.
// Such a phi moves monotonically from its first value toward the bound, and never wraps.
func (a *Analysis) ControllingCounter(phi *ir.Value, l *analysis.Loop) *Counter {
	if phi.Type != ir.I32 || phi.Op != ir.OpPhi || phi.Block != l.Header {
		return nil
	}
	for _, c := range a.Counters(l) {
		if !c.Finite || c.Pred == ir.NE || !a.Poly(c.Tested).Equal(a.Poly(phi).Plus(c.Step)) {
			continue
		}
		if first := c.Start.Plus(-c.Step); c.Guarded || analysis.FullRange(ir.I32).Covers(a.Range(first, l).Plus(c.Step)) {
			return c
		}
	}
	return nil
}

// ControlledPhi returns the phi of which c is the ControllingCounter, or nil.
func (a *Analysis) ControlledPhi(c *Counter, l *analysis.Loop) *ir.Value {
	if phi := a.Poly(c.Tested).ShiftedAtom(); phi != nil && a.ControllingCounter(phi, l) == c {
		return phi
	}
	return nil
}
