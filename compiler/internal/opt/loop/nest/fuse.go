package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Fuse merges neighbouring loops that count alike, if the second loads what the first has at hand.
var Fuse = &pass.Pass{
	Name:      "loop-fuse",
	Doc:       "merge neighbouring loops over the same data",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc: func(f *pass.Func) bool {
		fused := map[*analysis.Loop]bool{}
		return form.Each(f, 4, func(l *form.Loop) bool { return fuseWithNext(l, fused) })
	},
}

// maxFused keeps the values of a fused loop within the registers.
const maxFused = 120

// fuseWithNext leaves alone the loops in fused, whose facts are out of date.
func fuseWithNext(l *form.Loop, fused map[*analysis.Loop]bool) bool {
	first, ok := asCounted(l)
	if !ok {
		return false
	}
	between, next := pathToNextLoop(first)
	if next == nil || next.Parent != l.Parent || len(next.Nest()) != len(l.Nest()) ||
		slices.ContainsFunc(next.Nest(), func(inner *analysis.Loop) bool { return fused[inner] }) {
		return false
	}
	second, ok := asCounted(l.With(next))
	if !ok || !countAlike(first, second) || !first.CanCopy(maxFused) || !second.CanCopy(maxFused-first.Size()) {
		return false
	}
	moved, independent := movableBetween(first, second, between)
	early, plainFirst := accesses(l, first.Blocks)
	late, plainSecond := accesses(l, second.Blocks)
	if !independent || !plainFirst || !plainSecond || !reuses(first, second, early, late) {
		return false
	}
	gap := first.earlier()
	gap.To = second.phi
	if newOracle(l, false).conflict(early, late, gap) {
		return false
	}
	for _, v := range moved {
		v.MoveBefore(first.Preheader().Last())
	}
	fuse(first, second)
	fused[l.Loop] = true
	return true
}

// pathToNextLoop returns the loop that l runs straight into, and the blocks on the way.
func pathToNextLoop(l counted) (between []*ir.Block, next *analysis.Loop) {
	const maxBetween = 4
	for b := l.Exit; len(b.Preds) == 1 && len(b.Succs) == 1 && len(between) < maxBetween; b = b.Succs[0] {
		between = append(between, b)
		if next := l.Forest.Of(b.Succs[0]); next != nil && next.Header == b.Succs[0] && !next.Contains(b) {
			return between, next
		}
	}
	return nil, nil
}

func countAlike(a, b counted) bool {
	return a.Step == b.Step && a.Pred == b.Pred && a.Start.Equal(b.Start) && a.Limit.Equal(b.Limit)
}

// movableBetween returns the instructions between two loops, if they may run before the
// first, and neither they nor the second loop need the first one's results.
func movableBetween(first, second counted, between []*ir.Block) (moved []*ir.Value, ok bool) {
	needsFirst := func(v *ir.Value) bool { return slices.ContainsFunc(v.Args, first.Defines) }
	for _, b := range between {
		for v := range b.Values() {
			if v.Op == ir.OpJump {
				continue
			}
			if !v.CanSpeculate() || needsFirst(v) {
				return nil, false
			}
			moved = append(moved, v)
		}
	}
	return moved, !second.Has(needsFirst)
}

// reuses reports whether a load of the second loop walks an array just as an access of the first does.
func reuses(first, second counted, early, late []*ir.Value) bool {
	variesFirst, variesSecond := first.ForwardSlice(first.phi), second.ForwardSlice(second.phi)
	return slices.ContainsFunc(late, func(load *ir.Value) bool {
		if load.Op != ir.OpLoad {
			return false
		}
		stride, y := strideBy(second.Loop, load, second.phi, variesSecond), second.Scev.Address(load.Args[0], load.Block)
		return stride != 0 && slices.ContainsFunc(early, func(access *ir.Value) bool {
			x := first.Scev.Address(access.Args[0], access.Block)
			return x.Base == y.Base && x.Offset == y.Offset && stride == strideBy(first.Loop, access, first.phi, variesFirst) &&
				first.Forest.Depth(access.Block) == first.Forest.Depth(load.Block)
		})
	}) && (first.IsInnermost() || innerLoopsFuse(first, second))
}

// innerLoopsFuse guesses whether the inner loops will merge next. If they do not, two simple nests are better than one that is not.
func innerLoopsFuse(first, second counted) bool {
	_, a, okFirst := asPair(first.Loop)
	_, b, okSecond := asPair(second.Loop)
	if !okFirst || !okSecond || !countAlike(a, b) {
		return false
	}
	_, perfectFirst := leadIn(first, a)
	_, perfectSecond := leadIn(second, b)
	return perfectFirst && perfectSecond
}

// fuse runs the body of second after that of first, under second's test.
func fuse(first, second counted) {
	entry, latch := first.Preheader(), second.Latch()
	type edges struct{ phi, first, next *ir.Value }
	var carried []edges
	for _, l := range []counted{first, second} {
		for _, phi := range l.Phis() {
			carried = append(carried, edges{phi, l.First(phi), l.Next(phi)})
		}
	}
	first.CutBackEdge()
	latch.ReplaceSucc(second.Header, first.Header)
	for _, c := range carried {
		if first.Header.Preds[0] == entry {
			c.phi.SetArgs(c.first, c.next)
		} else {
			c.phi.SetArgs(c.next, c.first)
		}
		c.phi.MoveBefore(first.Header.First())
	}
	second.phi.ReplaceWith(first.phi)
}
