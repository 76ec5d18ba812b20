package loop

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Split is index-set splitting. It gives a range of iterations a copy of the loop, in
// which the tests that are constant over that range are decided. If one of the two
// loops then does nothing, Collapse removes it, and the net effect is a tighter bound.
var Split = &pass.Pass{
	Name:      "loop-split",
	Doc:       "split off a loop's first iteration, or those before a test of its counter changes",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc: func(f *pass.Func) bool {
		budget := form.GrowthBudget(f) / 2
		return form.Each(f, 4, func(l *form.Loop) bool { return split(l, &budget) })
	},
}

// LateSplit is Split, and also splits off the iterations away from both ends. Their copy lies inside the loop.
var LateSplit = Split.Late("also split off the iterations that need no boundary tests")

// segment is a range of iterations.
type segment struct {
	// If from is set, it starts when counter reaches from. Otherwise it starts with the first iteration, if enters holds.
	enters, counter, from *ir.Value
	// It goes on while tested pred limit, which implies the loop's own test. With no limit it has one iteration.
	pred          ir.Pred
	tested, limit *ir.Value

	inside, outside []outcome // the tests that are constant in the segment, and in all other iterations
}

type outcome struct {
	test  *ir.Value
	holds bool
}

func split(l *form.Loop, budget *int) bool {
	s := chooseSegment(l, budget)
	if s == nil {
		return false
	}
	l.Close()
	phis, header, preheader := l.Phis(), l.Header, l.Preheader()
	clone := ir.NewCopier(l.Func.Func, l.Func.Func)
	clone.Copy(l.Blocks)
	for _, o := range s.inside {
		l.Decide(o.test, o.holds, clone)
	}
	for _, o := range s.outside {
		l.Decide(o.test, o.holds, nil)
	}
	first, next := make([]*ir.Value, len(phis)), make([]*ir.Value, len(phis))
	for i, phi := range phis {
		first[i], next[i] = l.First(phi), clone.Value(l.Next(phi))
	}

	// After the segment, the copy's old test leads on to the original loop.
	start, latch := clone.Block(header), clone.Block(l.Latch())
	end := latch.Last().SplitBefore()
	end.ReplaceSucc(start, header)
	form.SetPhis(end, header, next)
	if s.limit != nil {
		latch.AddBranch(ir.Before(latch.Last()).ICmp(s.pred, clone.Value(s.tested), s.limit), start)
		form.SetPhis(latch, start, next)
	}

	switch {
	case s.from != nil:
		body, enter := header.FirstNonPhi().SplitBefore(), l.Func.NewBlock()
		header.AddBranch(ir.Before(header.Last()).ICmp(s.pred, s.counter, s.limit), enter)
		b := ir.AtEnd(enter)
		b.Branch(b.ICmp(s.pred.Not(), s.counter, s.from), start, body)
		form.SetPhis(enter, start, phis)
	case s.enters.IsInt(1):
		preheader.ReplaceSucc(header, start)
		form.SetPhis(preheader, start, first)
	default:
		preheader.AddBranch(s.enters, start)
		form.SetPhis(preheader, start, first)
	}
	l.FoldDecided(clone)
	return true
}
