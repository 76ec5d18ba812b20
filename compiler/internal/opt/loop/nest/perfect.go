package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

const maxPerfectNest = 400 // instructions

// perfect is a rectangular nest of two loops whose inner one does all the work.
type perfect struct {
	outer, inner counted
	lead         []*ir.Value // what the outer loop computes for the inner one
	all          []*ir.Value // the loads and stores
	sums         []*ir.Value // the phis of the outer loop, its counter aside
}

func asPerfect(l *form.Loop) (n perfect, ok bool) {
	if n.outer, n.inner, ok = asPair(l); !ok || l.IsFallback() || !l.CanCopy(maxPerfectNest) {
		return n, false
	}
	if n.lead, ok = leadIn(n.outer, n.inner); !ok {
		return n, false
	}
	n.sums = slices.DeleteFunc(l.Phis(), func(phi *ir.Value) bool { return phi == n.outer.phi })
	n.all, ok = accesses(l, l.Blocks)
	return n, ok && n.onlySumsCross()
}

// leadIn returns what the outer loop computes for the inner one, if it does nothing else but count.
func leadIn(outer, inner counted) (lead []*ir.Value, perfect bool) {
	if outer.Defines(inner.First(inner.phi)) || outer.Defines(inner.Bound) || outer.Exiting.Last().Args[0].NumUses() > 1 {
		return nil, false
	}
	for _, b := range outer.Blocks {
		if !outer.Owns(b) {
			continue
		}
		if len(b.Succs) > 1 && b != outer.Latch() {
			return nil, false
		}
		before := outer.Dom.Dominates(b, inner.Header)
		for v := range b.Values() {
			switch {
			case v.Op == ir.OpPhi && b == outer.Header, v.Op.IsTerminator(), v == outer.Tested, v == outer.Exiting.Last().Args[0]:
			case before && v.Op != ir.OpStore && v.Op != ir.OpPhi:
				lead = append(lead, v)
			default:
				return nil, false
			}
		}
	}
	return lead, true
}

// onlySumsCross reports whether nothing passes from one iteration to another
// but memory and an integer sum, whose order does not matter.
func (n perfect) onlySumsCross() bool {
	outer, inner := n.outer, n.inner
	carried := slices.DeleteFunc(inner.Phis(), func(phi *ir.Value) bool { return phi == inner.phi })
	if len(n.sums) != 1 || len(carried) != 1 {
		return len(n.sums)+len(carried) == 0
	}
	// Each iteration must add to what the one before it left. Going back to an older partial sum drops terms by their order.
	sum, running := n.sums[0], carried[0]
	return sum.NumUses() == 1 && inner.First(running) == sum && outer.Next(sum) == inner.Next(running) &&
		outer.IsSum(sum, outer.ForwardSlice(sum))
}

// leaksLastValues reports whether anything but a sum is used after the nest.
func (n perfect) leaksLastValues() bool {
	partial := n.outer.ForwardSlice(n.sums...)
	return n.outer.Has(func(v *ir.Value) bool { return !partial[v] && n.outer.IsLiveOut(v) })
}

// makePermutable reports whether the iterations may run in any order that keeps the order of each row and each
// column. If that rests on a run-time check, it gives the nest a clone that runs when the check fails.
func (n perfect) makePermutable() bool {
	o := newOracle(n.outer.Loop, true)
	leadLoads := slices.DeleteFunc(slices.Clone(n.all), n.inner.Defines)
	if o.conflict(n.all, n.all, n.outer.later(), n.inner.earlier()) || o.conflict(leadLoads, n.all) {
		return false
	}
	if holds := o.assumptions(); !holds.IsInt(1) {
		n.outer.VersionLikely(holds)
	}
	return true
}
