package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Peel runs the first iteration of a loop apart, if that differs from all the others:
// a variable is invariant from then on, or a branch tests for the counter's first value.
var Peel = &pass.Pass{
	Name:      "loop-peel",
	Doc:       "take a first iteration that is unlike the rest out of its loop",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc: func(f *pass.Func) bool {
		budget := form.GrowthBudget(f) / 2
		return form.Each(f, 1, func(l *form.Loop) bool { return peel(l, &budget) })
	},
}

const maxPeeled = 80

func peel(l *form.Loop, budget *int) bool {
	var firstOnly []*ir.Value
	settles := false
	for phi := range l.Header.Phis() {
		settles = settles || !l.Defines(l.Next(phi)) && slices.ContainsFunc(phi.Uses(), func(use ir.Use) bool { return l.Defines(use.User) })
		for _, use := range phi.Uses() {
			if test := use.User; test.Op == ir.OpICmp && (test.Pred() == ir.EQ || test.Pred() == ir.NE) && l.Defines(test) &&
				test.Args[1-use.Index] == l.First(phi) && l.Scev.Governor(phi, l.Loop) != nil {
				firstOnly = append(firstOnly, test)
			}
		}
	}
	if !settles && firstOnly == nil || !l.CanCopy(min(maxPeeled, *budget)) || l.Interacts() {
		return false
	}
	*budget -= l.Size()
	l.Close()
	chain := l.NewChain()
	chain.Append(false)
	chain.Resume()
	for _, test := range firstOnly {
		test.ReplaceUses(l.Func.Bool(test.Pred() == ir.NE))
	}
	return true
}
