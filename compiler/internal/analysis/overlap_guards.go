package analysis

import (
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// span is the integers from lo to hi.
type span struct{ lo, hi int64 }

var noSpan = span{1, 0}

func (s span) covers(other span) bool { return s.lo <= other.lo && other.hi <= s.hi }

// maxGuardEdges bounds the search for comparisons above a loop.
const maxGuardEdges = 48

// ruledOut returns values that b's addends less a's cannot have, because the way into their loop compares the pointers.
func (o *Overlaps) ruledOut(a, b *addressSum) span {
	key := [2]*addressSum{a, b}
	found, known := o.guarded[key]
	if known {
		return found
	}
	found = noSpan
	if i := slices.IndexFunc(b.addends, func(x addend) bool { return x.header != nil }); i >= 0 {
		search := guardSearch{distance: b.less(a), fuel: maxGuardEdges}
		header := b.addends[i].header
		for phi := range header.Phis() {
			if first, _, ok := steppedPointer(phi); ok {
				found = search.above(header.Preds[slices.Index(phi.Args, first)])
				break
			}
		}
	}
	if o.guarded == nil {
		o.guarded = map[[2]*addressSum]span{}
	}
	o.guarded[key] = found
	return found
}

// less returns s - other.
func (s *addressSum) less(other *addressSum) *addressSum {
	rest := &addressSum{offset: s.offset - other.offset, addends: append(make([]addend, 0, len(s.addends)+len(other.addends)), s.addends...)}
	for _, x := range other.addends {
		x.coef = -x.coef
		rest.add(x)
	}
	rest.addends = slices.DeleteFunc(rest.addends, func(x addend) bool { return x.coef == 0 })
	return rest
}

type guardSearch struct {
	distance *addressSum
	fuel     int
}

// above returns what every path to b rules out. The path that first computes the addends
// passes no comparison of them before, so none of an earlier iteration is ever relied on.
func (g *guardSearch) above(b *ir.Block) span {
	if len(b.Preds) == 0 {
		return noSpan
	}
	all := span{math.MinInt64, math.MaxInt64}
	for _, pred := range b.Preds {
		if g.fuel--; g.fuel < 0 {
			return noSpan
		}
		own := g.onEdge(pred, b)
		if own == noSpan {
			own = g.above(pred)
		}
		if all = (span{max(all.lo, own.lo), min(all.hi, own.hi)}); all.lo > all.hi {
			return noSpan
		}
	}
	return all
}

func (g *guardSearch) onEdge(from, to *ir.Block) span {
	if len(from.Succs) != 2 || from.Succs[0] == from.Succs[1] {
		return noSpan
	}
	test := from.Last().Args[0]
	if test.Op != ir.OpICmp || test.Args[0].Type != ir.Ptr {
		return noSpan
	}
	pred := test.Pred()
	if from.Succs[1] == to {
		pred = pred.Not()
	}
	var x, y addressSum
	x.addPointer(test.Args[0])
	y.addPointer(test.Args[1])
	compared := x.less(&y)
	if len(compared.less(g.distance).addends) > 0 {
		compared, pred = y.less(&x), pred.Swap()
	}
	if len(compared.less(g.distance).addends) > 0 || Magnitude(compared.offset) > math.MaxInt32 {
		return noSpan
	}
	// Here distance pred bound holds, wherever the distance is small enough to matter.
	switch bound := -compared.offset; pred {
	case ir.SLT:
		return span{bound, math.MaxInt64}
	case ir.SLE:
		return span{bound + 1, math.MaxInt64}
	case ir.SGT:
		return span{math.MinInt64, bound}
	case ir.SGE:
		return span{math.MinInt64, bound - 1}
	}
	return noSpan
}
