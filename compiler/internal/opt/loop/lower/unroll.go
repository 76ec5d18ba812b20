package lower

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// Unroll repeats the body of an innermost loop, so that several iterations share one
// test and one step of each variable. The loop itself stays behind for the remainder.
var Unroll = &pass.Pass{
	Name:      "unroll",
	Doc:       "run several iterations of a loop for each test",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc: func(f *pass.Func) bool {
		budget := form.GrowthBudget(f)
		depths, deepest := workDepths(f.Facts.Loops()), 0
		for _, depth := range depths {
			deepest = max(deepest, depth)
		}
		return form.Each(f, 1, func(l *form.Loop) bool { return unroll(l, depths[l.Loop]+2 <= deepest, &budget) })
	},
}

const (
	// maxFactor is the most copies for an unknown count, where more would leave too long a remainder.
	maxFactor      = 8
	maxExactFactor = 20
	// minSingleRunTrips is the count from which a loop that is entered only once is worth more code.
	minSingleRunTrips = 512
)

// maxUnrolledSize lets the instruction cache hold two dozen unrolled loops.
func maxUnrolledSize(t core.Tuning) int { return t.CodeCapacity() / 24 }

// whyNotUnroll returns what rules out unrolling l, or "".
func whyNotUnroll(l *form.Loop) string {
	switch limit := maxUnrolledSize(l.Func.Target.Tuning); {
	case !l.IsInnermost():
		return "it holds another loop"
	case len(l.Blocks) > limit || l.Size() > limit:
		return "its body is too large"
	case l.Has(form.IsOpaque):
		return "it has a call or inline assembly"
	// The faster version of a loop that only computes is a closed form, and so no second loop.
	case l.IsFallback() && l.Has(form.IsPlainAccess):
		return "it is only the fallback of a faster version"
	}
	return ""
}

// unroll spends less code on a loop that is shallow beside the others of its function.
func unroll(l *form.Loop, shallow bool, budget *int) bool {
	if reason := whyNotUnroll(l); reason != "" {
		return l.Refuse(reason)
	}
	s, c, tuning := measure(l), l.Scev.LatchCounter(l.Loop), l.Func.Target.Tuning
	limit := maxExactFactor
	if shallow {
		limit = maxFactor / 2
	}
	afford := func(copies int) bool {
		if copies < 2 {
			return l.Refuse("it is too short, or copies would not make it faster")
		}
		if copies*s.size > *budget {
			return l.Refuse("%d copies would pass the function's budget for growth", copies)
		}
		l.Accept("unroll it %d times", copies)
		*budget -= copies * s.size
		return true
	}
	if c != nil {
		if trips, constant := c.Trips(); constant {
			if l.IsEnteredOnce() && trips < minSingleRunTrips {
				return l.Refuse("it runs only %d times in all", int(trips))
			}
			factor := exactFactor(trips, s.factor(tuning, limit))
			return afford(factor) && unrollExactly(l, factor, int(trips%int64(factor)))
		}
	}
	if phi := steppedBy(l, c); phi != nil {
		factor := s.factor(tuning, min(limit, factorLimit(l, c)))
		return afford(factor) && unrollWithRemainder(l, c, phi, factor)
	}
	if s.copies == 0 {
		return l.Refuse("it has no counter that tells how many iterations are left")
	}
	return afford(s.factor(tuning, 2)) && unrollWithTests(l, 2)
}

// exactFactor returns a factor near the wanted one that leaves few iterations over.
func exactFactor(trips int64, wanted int) int {
	best := int(min(int64(wanted), trips))
	for factor := best + best/4; factor > max(wanted/2, 1); factor-- {
		if int64(factor) <= trips && trips%int64(factor) < trips%int64(best) {
			best = factor
		}
	}
	return best
}

func factorLimit(l *form.Loop, c *scev.Counter) int {
	limit := maxFactor
	if trips, bounded := l.Scev.MaxTrips(l.Loop); bounded {
		limit = int(min(trips/2, maxFactor))
	}
	if len(l.Exits()) > 1 || c.Step == 0 { // such a loop is often short
		limit = min(limit, maxFactor/2)
	}
	return limit
}

// steppedBy returns the phi whose next value the counter tests, if need be an int with an invariant added; or nil.
func steppedBy(l *form.Loop, c *scev.Counter) *ir.Value {
	if c == nil || c.Tested.Type == ir.I64 || c.Tested.Type == ir.Ptr && (c.Pred == ir.NE || c.Step == 0) {
		return nil
	}
	var shifted *ir.Value
	for phi := range l.Header.Phis() {
		if phi.Type != c.Tested.Type || !l.Scev.Of(phi, l.Loop).IsAffine() {
			continue
		}
		if l.Next(phi) == c.Tested {
			return phi
		}
		if phi.Type == ir.I32 && !testOffset(l, c, phi).Mentions(l.Defines) {
			shifted = phi
		}
	}
	return shifted
}

// testOffset returns by how much the value that c tests exceeds the next value of phi.
func testOffset(l *form.Loop, c *scev.Counter, phi *ir.Value) analysis.Poly {
	return l.Scev.PolyAt(c.Tested, l.Header).Sub(l.Scev.PolyAt(l.Next(phi), l.Header))
}

// closeChain makes the end of the chain go back to header.
func closeChain(chain *form.Chain, header *ir.Block) {
	ir.AtEnd(chain.Tail).Jump(header)
	form.SetPhis(chain.Tail, header, chain.State)
}

// unrollExactly runs the iterations that are left over first, and so needs no second loop.
func unrollExactly(l *form.Loop, factor, leftOver int) bool {
	l.Close()
	chain := l.NewChain()
	for range leftOver {
		chain.Append(true)
	}
	header := chain.Loop()
	for i := 1; i <= factor; i++ {
		chain.Append(i < factor)
	}
	closeChain(chain, header)
	return true
}

// unrollWithTests keeps every test, and so saves only the moves between iterations.
func unrollWithTests(l *form.Loop, factor int) bool {
	l.Close()
	chain := l.NewChain()
	header := chain.Loop()
	for range factor {
		chain.Append(false)
	}
	closeChain(chain, header)
	return true
}

// unrollWithRemainder builds
//
//	if (room for a batch) { do batch while (room for a batch); if (!test) goto exit }
//	do iteration while (test)
func unrollWithRemainder(l *form.Loop, c *scev.Counter, phi *ir.Value, factor int) bool {
	fits, usable := roomTest(l, c, int64(factor))
	e := l.AtEntry()
	hasRoom := fits
	if l.Next(phi) != c.Tested {
		offset := e.Poly(testOffset(l, c, phi))
		hasRoom = func(e form.Emitter, x *ir.Value) *ir.Value { return fits(e, e.Op(ir.OpAdd, x, offset)) }
	}
	starts := e.Op(ir.OpAnd, usable, hasRoom(e, l.First(phi)))
	for _, h := range findHazards(l, int64(factor)) {
		starts = e.Op(ir.OpAnd, starts, h.isAbsent(l))
	}
	counter, latch := slices.Index(l.Phis(), phi), l.Latch()
	l.Close()
	chain := l.NewChain()
	batches := l.Func.NewBlock()
	ir.AtEnd(chain.Tail).Branch(starts, batches, l.Header)
	form.SetPhis(chain.Tail, l.Header, chain.State)
	chain.Tail = batches
	header := chain.Loop()
	for range factor - 1 {
		chain.Append(true)
	}
	last := chain.Append(false).Block(latch)
	last.Last().SplitBefore()
	last.AddBranch(hasRoom(l.At(ir.Before(last.Last())), chain.State[counter]), header)
	form.SetPhis(last, header, chain.State)
	chain.Resume()
	return true
}

// roomTest returns a test of the value that the counter tested last. It says whether factor
// iterations are sure to run, provided that usable holds.
func roomTest(l *form.Loop, c *scev.Counter, factor int64) (hasRoom func(form.Emitter, *ir.Value) *ir.Value, usable *ir.Value) {
	e, usable := l.AtEntry(), l.Func.Bool(true)
	if c.Pred == ir.NE {
		// The variable is at the bound when the loop has ended, but also when it has 2^32 iterations to go.
		return func(e form.Emitter, x *ir.Value) *ir.Value {
			return e.CompareConst(ir.UGE, e.OpConst(ir.OpMul, e.Op(ir.OpSub, c.Bound, x), c.Step), factor)
		}, usable
	}
	limit, step := c.Bound, e.Const(ir.I64, c.Step)
	if c.Step == 0 {
		step = e.Poly(c.Stride)
		usable = e.CompareConst(c.Pred.Swap(), step, 0)
	}
	if reach := l.Scev.Range(c.Limit, l.Loop); limit.Type == ir.I32 {
		back := (factor - 1) * c.Step
		if c.Step == 0 || reach.Lo-back < ir.I32.Min() || reach.Hi-back > ir.I32.Max() {
			limit = e.Cast(ir.OpSExt, ir.I64, limit)
		} else {
			step = e.Const(ir.I32, c.Step)
		}
	}
	limit = e.Advance(limit, step, 1-factor)
	return func(e form.Emitter, x *ir.Value) *ir.Value {
		return e.Compare(c.Pred, e.Cast(ir.OpSExt, limit.Type, x), limit)
	}, usable
}
