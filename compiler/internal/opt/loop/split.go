package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Split is index-set splitting. A branch that compares the counter with an invariant
// goes one way up to some iteration and the other way from then on, so the loop
// becomes two without that branch. If one of them does nothing, Collapse removes it,
// and the net effect is a tighter bound.
var Split = &pass.Pass{
	Name:      "loop-split",
	Doc:       "split a loop where a condition on its counter changes",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc: func(f *pass.Func) bool {
		budget := form.GrowthBudget(f) / 2
		return form.Each(f, 4, func(l *form.Loop) bool { return split(l, &budget) })
	},
}

// minSplitTrips is the count below which a second loop costs more than the branch.
const minSplitTrips = 12

// threshold is a condition that has the value early while the counter's variable stands in relation pred to bound.
type threshold struct {
	condition, bound *ir.Value
	pred             ir.Pred
	early            bool
}

func split(l *form.Loop, budget *int) bool {
	if len(l.Blocks) == 1 {
		return false
	}
	c, phi := longCounter(l)
	if phi == nil {
		return false
	}
	for i, t := range thresholds(l, c, phi) {
		if i == 0 && (!l.CanCopy(maxUnswitched) || l.Interacts()) {
			return false
		}
		before := l.SizeAssuming(t.condition, t.early)
		after := l.SizeAssuming(t.condition, !t.early)
		limit := maxInnerGrowth
		if _, isEdge := edgeTest(l, c, t.condition); isEdge || !l.IsInnermost() {
			limit = maxOuterGrowth // Interior does better with several tests near the ends
		}
		if growth := before + after - l.Size(); growth <= min(limit, *budget) {
			*budget -= growth
			splitAt(l, c, phi, t)
			return true
		}
	}
	return false
}

// longCounter returns the counter of l's latch and its variable, if l is worth dividing by their values.
func longCounter(l *form.Loop) (c *scev.Counter, phi *ir.Value) {
	if c = l.Scev.LatchCounter(l.Loop); c != nil && seemsLong(l, c) {
		phi = l.Scev.Governed(c, l.Loop)
	}
	return c, phi
}

// seemsLong rules out loops that are known to be short, and windows that slide with an outer loop.
func seemsLong(l *form.Loop, c *scev.Counter) bool {
	if trips, bounded := l.Scev.MaxTrips(l.Loop); bounded && trips < minSplitTrips {
		return false
	}
	return !c.Start.Mentions(func(v *ir.Value) bool {
		return c.Limit.Mentions(func(other *ir.Value) bool { return other == v })
	})
}

func thresholds(l *form.Loop, c *scev.Counter, phi *ir.Value) (found []threshold) {
	for _, use := range phi.Uses() {
		if t, ok := thresholdAt(l, use, c); ok {
			found = append(found, t)
		}
	}
	return found
}

func thresholdAt(l *form.Loop, use ir.Use, c *scev.Counter) (t threshold, ok bool) {
	test := use.User
	if test.Op != ir.OpICmp || !test.Pred().IsSigned() || !l.Defines(test) || l.Defines(test.Args[1-use.Index]) {
		return t, false
	}
	t = threshold{test, test.Args[1-use.Index], test.Pred(), true}
	if use.Index == 1 {
		t.pred = t.pred.Swap()
	}
	if (t.pred == ir.SLT || t.pred == ir.SLE) != c.Rises() {
		t.pred, t.early = t.pred.Not(), false
	}
	return t, slices.ContainsFunc(test.Uses(), func(use ir.Use) bool {
		b := use.User.Block
		return use.User.Op == ir.OpSelect || use.User.Op == ir.OpBranch && l.Contains(b.Succs[0]) && l.Contains(b.Succs[1])
	})
}

// splitAt makes l the early part, and its twin the late one.
func splitAt(l *form.Loop, c *scev.Counter, phi *ir.Value, t threshold) {
	e := l.AtEntry()
	// Making both tests strict cannot wrap if their bounds are ordered first.
	nearest := ir.OpSMin
	if !c.Rises() {
		nearest = ir.OpSMax
	}
	pred, limit := c.Pred, c.Bound
	switch {
	case t.pred == c.Pred:
		limit = e.Op(nearest, limit, t.bound)
	case c.Slack() == 0: // the threshold includes its bound
		step := c.Direction()
		limit = e.OpConst(ir.OpAdd, e.Op(nearest, inwards(e, limit, step, c.Guarded), t.bound), step)
	default:
		limit = e.Op(nearest, limit, inwards(e, t.bound, c.Slack(), true))
	}
	phis, latch := l.Phis(), l.Latch()
	twin := l.Version(e.Compare(t.pred, l.First(phi), t.bound))
	l.Decide(t.condition, !t.early, twin)
	l.Decide(t.condition, t.early, nil)

	next := make([]*ir.Value, len(phis))
	for i, phi := range phis {
		next[i] = l.Next(phi)
	}
	continueIn(latch, l.Header, twin.Block(l.Header), pred, c.Tested, limit, next)
	l.FoldDecided(twin)
}

// continueIn makes a loop repeat only while tested pred limit, which implies its old
// test. That test follows the loop, and leads to the header of another, whose phis get next.
func continueIn(latch, header, other *ir.Block, pred ir.Pred, tested, limit *ir.Value, next []*ir.Value) {
	between := latch.Last().SplitBefore()
	between.ReplaceSucc(header, other)
	form.SetPhis(between, other, next)
	latch.AddBranch(ir.Before(latch.Last()).ICmp(pred, tested, limit), header)
	form.SetPhis(latch, header, next)
}

// inwards emits bound - step. That cannot wrap if some value is known to lie strictly inside the bound; otherwise it saturates.
func inwards(e form.Emitter, bound *ir.Value, step int64, hasRoom bool) *ir.Value {
	if !hasRoom && step > 0 {
		bound = e.OpConst(ir.OpSMax, bound, ir.I32.Min()+1)
	} else if !hasRoom {
		bound = e.OpConst(ir.OpSMin, bound, ir.I32.Max()-1)
	}
	return e.OpConst(ir.OpAdd, bound, -step)
}
