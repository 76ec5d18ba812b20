package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

const (
	minSplitTrips = 12 // below this, a second loop costs more than the branch
	boundaryWidth = 8  // iterations
	maxSplitTests = 64
	maxSplitSize  = 600 // instructions in the loop
	maxPeeled     = 80
	// Boundary tests must be at least one in this many of the loop's instructions.
	leastBoundaryShare = 40
)

// splitter chooses the segment of one loop, and emits its bounds.
type splitter struct {
	*form.Loop
	counter *scev.Counter // of the latch
	phi     *ir.Value     // the counter's variable
	tests   []*ir.Value   // the comparisons that the loop uses, but for its latch's
	budget  *int
}

func chooseSegment(l *form.Loop, budget *int) *segment {
	if !l.CanCopy(maxSplitSize) {
		return nil
	}
	s := splitter{Loop: l, counter: l.Scev.LatchCounter(l.Loop), budget: budget}
	for v := range l.Values() {
		if v.Op != ir.OpPhi && len(v.Args) > 0 && (s.counter == nil || v != s.counter.Exiting.Last()) {
			s.addTests(v.Args[0], 3)
		}
	}
	if s.tests != nil && s.counter != nil && s.seemsLong() {
		s.phi = l.Scev.ControlledPhi(s.counter, l.Loop)
	}
	for _, choose := range [...]func(*splitter) *segment{(*splitter).interior, (*splitter).prefix, (*splitter).firstIteration} {
		if chosen := choose(&s); chosen != nil {
			return chosen
		}
	}
	l.Refuse("no test is constant over a range of iterations that is worth a copy")
	return nil
}

func (s *splitter) addTests(v *ir.Value, depth int) {
	if v.Type == ir.I1 && (v.Op == ir.OpAnd || v.Op == ir.OpOr) && depth > 0 {
		s.addTests(v.Args[0], depth-1)
		s.addTests(v.Args[1], depth-1)
	} else if v.Op == ir.OpICmp && len(s.tests) < maxSplitTests && !slices.Contains(s.tests, v) {
		s.tests = append(s.tests, v)
	}
}

// seemsLong rules out loops that are known to be short, and windows that slide with an outer loop.
func (s *splitter) seemsLong() bool {
	if trips, bounded := s.Scev.MaxTrips(s.Loop.Loop); bounded && trips < minSplitTrips {
		return false
	}
	return !s.counter.Start.Mentions(func(v *ir.Value) bool {
		return s.counter.Limit.Mentions(func(other *ir.Value) bool { return other == v })
	})
}

// affords takes growth from the budget, if a copy is worth that much.
func (s *splitter) affords(growth, limit int) bool {
	if limit = min(limit, *s.budget); growth > limit {
		return s.Refuse("a copy would add %d instructions, over the limit of %d", growth, limit)
	}
	if s.Interacts() {
		return s.Refuse("it does input or output")
	}
	*s.budget -= growth
	return true
}

// comparison is a test, read as x pred bound, where the loop changes only x.
type comparison struct {
	x, bound *ir.Value
	pred     ir.Pred
}

func asComparison(l *form.Loop, test *ir.Value) (c comparison, ok bool) {
	c = comparison{test.Args[0], test.Args[1], test.Pred()}
	if l.Defines(c.bound) {
		c = comparison{c.bound, c.x, c.pred.Swap()}
	}
	return c, l.Defines(c.x) && !l.Defines(c.bound) && c.x.Type == ir.I32 && !c.pred.IsUnsigned()
}

// firstIteration is peeling. It pays if a variable is invariant from then on, or a test looks for a counter's first value.
func (s *splitter) firstIteration() *segment {
	peeled := &segment{enters: s.Func.Bool(true)}
	for _, test := range s.tests {
		if c, ok := asComparison(s.Loop, test); ok && !c.pred.IsSigned() && c.x.Op == ir.OpPhi && c.x.Block == s.Header &&
			c.bound == s.First(c.x) && s.Scev.ControllingCounter(c.x, s.Loop.Loop) != nil {
			peeled.outside = append(peeled.outside, outcome{test, c.pred == ir.NE})
		}
	}
	becomesInvariant := func(phi *ir.Value) bool {
		return !s.Defines(s.Next(phi)) && s.Next(phi) != s.First(phi) &&
			slices.ContainsFunc(phi.Uses(), func(use ir.Use) bool { return s.Defines(use.User) })
	}
	if peeled.outside == nil && !slices.ContainsFunc(s.Phis(), becomesInvariant) || !s.affords(s.Size(), maxPeeled) {
		return nil
	}
	s.Accept("peel its first iteration")
	return peeled
}

// prefix is the iterations before the counter passes an invariant that it is compared with.
func (s *splitter) prefix() *segment {
	for _, test := range s.tests {
		c, ok := asComparison(s.Loop, test)
		if !ok || c.x != s.phi || !c.pred.IsSigned() || !slices.ContainsFunc(test.Uses(), s.isInnerChoice) {
			continue
		}
		limit := maxInnerGrowth
		if _, isBoundary := asBoundaryTest(s.Loop, s.counter, test); isBoundary || !s.IsInnermost() {
			limit = maxOuterGrowth // interior removes all boundary tests with one copy
		}
		if !s.affords(s.SizeAssuming(test, true)+s.SizeAssuming(test, false)-s.Size(), limit) {
			continue
		}
		s.Accept("split it where a test of its counter changes")
		holdsFirst := (c.pred == ir.SLT || c.pred == ir.SLE) == s.counter.Rises()
		if !holdsFirst {
			c.pred = c.pred.Not()
		}
		return &segment{
			limit: s.nearerBound(c), pred: s.counter.Pred, tested: s.counter.Tested,
			enters: s.AtEntry().Compare(c.pred, s.First(s.phi), c.bound),
			inside: []outcome{{test, holdsFirst}}, outside: []outcome{{test, !holdsFirst}},
		}
	}
	return nil
}

func (s *splitter) isInnerChoice(use ir.Use) bool {
	b := use.User.Block
	return use.User.Op == ir.OpSelect || use.User.Op == ir.OpBranch && s.Contains(b.Succs[0]) && s.Contains(b.Succs[1])
}

// nearerBound emits the bound with which the counter's test also implies c.
func (s *splitter) nearerBound(c comparison) *ir.Value {
	e, step := s.AtEntry(), s.counter.Direction()
	nearer, farther, extreme := ir.OpSMin, ir.OpSMax, ir.I32.Min()
	if step < 0 {
		nearer, farther, extreme = ir.OpSMax, ir.OpSMin, ir.I32.Max()
	}
	bound := s.counter.Bound
	switch {
	case c.pred == s.counter.Pred:
		return e.Op(nearer, bound, c.bound)
	case s.counter.Slack() != 0: // only c is strict; its bound cannot wrap if the segment is entered
		return e.Op(nearer, bound, e.OpConst(ir.OpAdd, c.bound, -step))
	case !s.counter.Guarded: // the step back must not wrap
		bound = e.OpConst(farther, bound, extreme+step)
	}
	return e.OpConst(ir.OpAdd, e.Op(nearer, e.OpConst(ir.OpAdd, bound, -step), c.bound), step)
}

// boundaryTest is a test of a rising counter that has its outcome except near one end of the loop.
type boundaryTest struct {
	outcome
	// The outcome holds from bound + offset on if atStart, and otherwise below that.
	atStart bool
	bound   *ir.Value
	offset  int64
}

func asBoundaryTest(l *form.Loop, counter *scev.Counter, test *ir.Value) (t boundaryTest, ok bool) {
	c, ok := asComparison(l, test)
	if !ok || counter == nil || counter.Step != 1 || counter.Start.Type != ir.I32 {
		return t, false
	}
	near := func(v *ir.Value, p analysis.Poly) (int64, bool) {
		distance, constant := l.Scev.PolyAt(v, l.Header).Distance(p)
		return distance, constant && analysis.Magnitude(distance) <= boundaryWidth
	}
	ahead, follows := near(c.x, l.Scev.Poly(counter.Tested).Plus(-1))
	_, atStart := near(c.bound, counter.Start)
	_, atEnd := near(c.bound, counter.Limit)
	t = boundaryTest{outcome{test, c.pred.Holds(ir.I32, -1, 0)}, atStart, c.bound, -ahead}
	if atStart {
		t.holds = c.pred.Holds(ir.I32, 1, 0)
	}
	if holdsAtBound := c.pred.Holds(ir.I32, 0, 0) == t.holds; holdsAtBound != atStart {
		t.offset++
	}
	return t, follows && (atStart || atEnd)
}

// interior is the iterations in which no boundary test of the loop, or of the loop around it, fails or wraps.
func (s *splitter) interior() *segment {
	if !s.Func.Late || s.phi == nil || len(s.Blocks) == 1 || !s.IsInnermost() || s.IsFallback() {
		return nil
	}
	var own []boundaryTest
	var inside []outcome
	uses := 0
	for _, test := range s.tests {
		t, ok := asBoundaryTest(s.Loop, s.counter, test)
		if ok {
			own = append(own, t)
		} else if s.Parent != nil && !s.Defines(test) {
			t, ok = asBoundaryTest(s.With(s.Parent), s.Scev.LatchCounter(s.Parent), test)
		}
		if ok {
			inside, uses = append(inside, t.outcome), uses+test.NumUses()
		}
	}
	if own == nil || uses*leastBoundaryShare < s.Size() || !s.affords(s.Size(), maxSplitSize) {
		return nil
	}
	s.Accept("run its interior without %d boundary tests", len(inside))
	e := s.AtEntry()
	wide := func(v *ir.Value, plus int64) *ir.Value {
		return e.OpConst(ir.OpAdd, e.Cast(ir.OpSExt, ir.I64, v), plus)
	}
	low := e.Const(ir.I64, ir.I32.Min()+boundaryWidth)
	high := e.OpConst(ir.OpSMin, wide(s.counter.Bound, s.counter.Slack()), ir.I32.Max()-boundaryWidth)
	for _, t := range own {
		if t.atStart {
			low = e.Op(ir.OpSMax, low, wide(t.bound, t.offset))
		} else {
			high = e.Op(ir.OpSMin, high, wide(t.bound, t.offset))
		}
	}
	low = e.Cast(ir.OpTrunc, ir.I32, e.OpConst(ir.OpSMin, low, ir.I32.Max()))
	high = e.Cast(ir.OpTrunc, ir.I32, e.OpConst(ir.OpSMax, high, ir.I32.Min()))
	for _, o := range inside {
		if !s.Defines(o.test) {
			high = e.Select(e.Compare(ir.EQ, o.test, s.Func.Bool(o.holds)), high, e.Const(ir.I32, ir.I32.Min()))
		}
	}
	return &segment{counter: s.phi, from: low, pred: ir.SLT, tested: s.counter.Tested, limit: high, inside: inside}
}
