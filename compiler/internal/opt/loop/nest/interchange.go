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
	Name:     "interchange",
	Doc:      "swap nested loops for better locality and reuse",
	Family:   pass.Loop,
	Requires: form.Simplified,
	Exposes:  pass.Everything,
	OnFunc:   func(f *pass.Func) bool { return form.Each(f, 1, interchange) },
}

const (
	maxInterchanged = 400 // instructions in the nest
	minInnerTrips   = 16
)

func interchange(l *form.Loop) bool {
	outer, inner, ok := asPair(l)
	if !ok || len(l.Nest()) > 3 || outer.isShort(minInnerTrips) || l.IsFallback() || !l.CanCopy(maxInterchanged) {
		return false
	}
	lead, perfect := leadIn(outer, inner)
	all, plain := accesses(l, l.Blocks)
	if !perfect || !plain || !onlySumsCross(outer, inner) || !prefersSwap(outer, inner, all) {
		return false
	}
	o := newOracle(l, true)
	leadLoads := slices.DeleteFunc(slices.Clone(all), inner.Defines)
	if o.conflict(all, all, outer.later(), inner.earlier()) || o.conflict(leadLoads, all) {
		return false
	}
	if holds := o.assumptions(); !holds.IsInt(1) {
		fork := l.Preheader()
		l.Version(holds)
		fork.Last().Aux = ir.HintLikely
	}
	swap(outer, inner, lead)
	return true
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

// onlySumsCross reports whether nothing passes from one iteration to another, or out
// of the nest, but memory and integer sums, whose order does not matter.
func onlySumsCross(outer, inner counted) bool {
	sums := slices.DeleteFunc(outer.Phis(), func(phi *ir.Value) bool { return phi == outer.phi })
	partial := outer.Tainted(sums...)
	for _, sum := range sums {
		if !outer.IsSum(sum, outer.Tainted(sum)) {
			return false
		}
	}
	for v := range outer.Values() {
		crosses := v.Op == ir.OpPhi && v.Block == inner.Header && v != inner.phi || outer.IsLiveOut(v)
		if crosses && !partial[v] || partial[v] && v.Op != ir.OpPhi && !inner.Defines(v) {
			return false
		}
	}
	return len(sums) <= 1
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
	varies := l.Tainted(l.phi)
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
	varies := l.Tainted(l.phi)
	for _, access := range all {
		if !varies[access.Args[0]] {
			cost += form.Cost(access)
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
