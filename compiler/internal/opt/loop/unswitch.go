package loop

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Unswitch takes a branch on an invariant condition out of a loop, which it
// copies for each outcome. Where one outcome leaves the loop, little of that copy remains.
var Unswitch = &pass.Pass{
	Name:      "unswitch",
	Doc:       "move invariant branches out of loops",
	NeedsLoop: true,
	Requires:  form.Simplified,
	Parts:     []*pass.Pass{form.LCSSA}, // for the loops that it copies
	OnFunc: func(f *pass.Func) bool {
		budget := form.GrowthBudget(f) / 2
		return form.Each(f, unswitchRounds, func(l *form.Loop) bool { return unswitch(l, &budget) })
	},
}

const (
	unswitchRounds = 6
	maxUnswitched  = 500 // instructions in the loop
	// The instructions that are in both copies. An outer loop gains only what this enables in other passes.
	maxInnerGrowth = 80
	maxOuterGrowth = 24
)

func unswitch(l *form.Loop, budget *int) bool {
	condition, growth := cheapestInvariantBranch(l)
	limit := maxInnerGrowth
	if !l.IsInnermost() {
		limit = maxOuterGrowth
	}
	switch limit = min(limit, *budget); {
	case condition == nil:
		return false
	case growth > limit:
		return l.Refuse("two versions would add %d instructions, over the limit of %d", growth, limit)
	case l.Interacts():
		return l.Refuse("it does input or output")
	}
	l.Accept("make a version for each outcome of an invariant branch")
	*budget -= growth
	clone := l.Version(condition)
	l.Decide(condition, false, clone)
	l.Decide(condition, true, nil)
	l.FoldDecided(clone)
	return true
}

func cheapestInvariantBranch(l *form.Loop) (best *ir.Value, growth int) {
	const maxCandidates = 8
	candidates := 0
	for _, b := range l.Blocks {
		if len(b.Succs) < 2 || !l.Owns(b) {
			continue
		}
		condition := b.Last().Args[0]
		if l.Defines(condition) || condition.IsConst() || condition.Op == ir.OpUndef || b.Fallback() != nil {
			continue
		}
		if candidates++; candidates > maxCandidates || candidates == 1 && !l.CanCopy(maxUnswitched) {
			break
		}
		ifTrue := l.SizeAssuming(condition, true)
		ifFalse := l.SizeAssuming(condition, false)
		if added := ifTrue + ifFalse - l.Size(); best == nil || added < growth {
			best, growth = condition, added
		}
	}
	if candidates == 0 && len(l.Blocks) > 1 {
		l.Refuse("none of its branches is invariant")
	}
	return best, growth
}
