package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Interchange swaps two perfectly nested loops, so that the innermost one walks along
// rows, and the one around it offers Jam the most to share.
var Interchange = &pass.Pass{
	Name:      "interchange",
	Doc:       "swap nested loops for better locality and reuse",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc:    func(f *pass.Func) bool { return form.Each(f, 1, interchange) },
}

const minInnerTrips = 16

func interchange(l *form.Loop) bool {
	n, ok := asPerfect(l)
	if !ok || len(l.Nest()) > 3 || n.outer.isShort(minInnerTrips) || n.leaksLastValues() {
		return false
	}
	if !prefersSwap(n.outer, n.inner, n.all) || !n.makePermutable() {
		return false
	}
	swap(n.outer, n.inner, n.lead)
	return true
}

func prefersSwap(outer, inner counted, all []*ir.Value) bool {
	if inner.IsInnermost() {
		return missesIfInnermost(outer, all) < missesIfInnermost(inner, all)
	}
	core := inner.With(inner.Children[0])
	all = slices.DeleteFunc(slices.Clone(all), func(v *ir.Value) bool { return !core.Defines(v) })
	return sharedCost(outer, all) > sharedCost(inner, all)
}

// missesIfInnermost weighs the cache misses of an iteration if l were the innermost loop.
func missesIfInnermost(l counted, all []*ir.Value) (misses int) {
	varies := l.ForwardSlice(l.phi)
	for _, access := range all {
		if stride := strideBy(l.Loop, access, l.phi, varies) * l.Step; !isNear(stride) {
			misses += 8
		} else if stride != 0 {
			misses++
		}
	}
	return misses
}

// sharedCost returns the cost of the accesses whose address is the same in all iterations of l.
func sharedCost(l counted, all []*ir.Value) (cost int) {
	varies := l.ForwardSlice(l.phi)
	for _, access := range all {
		if !varies[access.Args[0]] {
			cost += l.Cost(access)
		}
	}
	return cost
}

// swap leaves the blocks where they are, and has each loop count as the other did.
func swap(outer, inner counted, lead []*ir.Value) {
	loops := [2]counted{outer, inner}
	phis := [2]*ir.Value{outer.NewPhi(inner.First(inner.phi)), inner.NewPhi(outer.First(outer.phi))}
	for i, l := range loops {
		other := loops[1-i]
		next := ir.Before(l.Exiting.Last()).BinaryConst(ir.OpAdd, phis[i], other.Step)
		l.SetNext(phis[i], next)
		l.SetTest(l.Exiting, other.Pred, next, other.Bound)
	}
	start := inner.Header.FirstNonPhi()
	for i, l := range loops {
		l.Tested.ReplaceUses(ir.Before(start).BinaryConst(ir.OpAdd, phis[1-i], l.Step))
		l.phi.ReplaceWith(phis[1-i])
	}
	for _, v := range lead {
		v.MoveBefore(start)
	}
	outer.Prune(outer.Tested)
}
