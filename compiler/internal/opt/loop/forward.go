package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// FastForward is for loops that only compute, and whose variables have no closed form but
// can take many steps at once: linear recurrences, and floats that grow by an invariant.
// It puts a faster loop in front, and leaves the last iterations to the old one.
var FastForward = &pass.Pass{
	Name:     "fast-forward",
	Doc:      "take many steps of a linear or float recurrence at once",
	Family:   pass.Loop,
	Requires: form.Simplified,
	Exposes:  pass.Everything,
	OnFunc:   func(f *pass.Func) bool { return form.Each(f, 1, fastForward) },
}

const (
	maxForwardedPhis = 6
	maxLinearColumns = 8 // the variables, the invariants that they add, and 1
	leastSpeedUp     = 8
	// minFloatTrips is where the few dozen leaps of a float beat its steps.
	minFloatTrips = 2048
)

func fastForward(l *form.Loop) bool {
	if len(l.Blocks) > 1 || l.Has(l.HasEffect) || len(l.Phis()) > maxForwardedPhis {
		return false
	}
	c := l.SoleCounter()
	if c == nil || !c.Finite {
		return false
	}
	most, bounded := l.Scev.MaxTrips(l.Loop)
	isLong := func(trips int64) bool { return !bounded || most > 2*trips }
	if step, ok := linearStep(l); ok {
		const counting = 3 // the counter's step and test, and the branch
		leap, steps, work := step, int64(1), int64(max(l.Size()-step.phis-counting, 1))
		for ; steps*work < leastSpeedUp*int64(leap.cost()); steps *= 2 {
			leap.rows = leap.squared()
		}
		if !isLong(steps) {
			return false
		}
		forwardLinear(l, c, leap, steps)
		return true
	}
	floats := slices.DeleteFunc(l.Phis(), func(phi *ir.Value) bool { return phi.Type == ir.I32 && l.Scev.Of(phi, l.Loop) != nil })
	if len(floats) == 0 || !isLong(minFloatTrips) || slices.ContainsFunc(floats, func(phi *ir.Value) bool { return floatAddend(l, phi) == nil }) {
		return false
	}
	forwardFloats(l, c)
	return true
}

// detour starts a path from the preheader that is taken if the condition holds. The
// returned function ends it in the block given, with new first values for the phis.
func detour(l *form.Loop, condition *ir.Value) (start *ir.Block, rejoin func(end *ir.Block, state []*ir.Value)) {
	fork := l.Preheader()
	join, start := fork.SplitEdge(l.Header), l.Func.NewBlock()
	fork.AddBranch(condition, start)
	return start, func(end *ir.Block, state []*ir.Value) {
		ir.AtEnd(end).Jump(join)
		for i, phi := range l.Phis() {
			phi.SetArg(l.Header.PredIndex(join), join.NewPhi(phi.Type, l.First(phi), state[i]))
		}
	}
}
