package analysis

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// MayRepeat reports whether b may be on a cycle. It looks only at b's neighbours.
func MayRepeat(b *ir.Block) bool {
	return len(b.Preds) > 0 && slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return len(succ.Succs) > 0 })
}

// mayBeDropped reports whether a pass might remove or move call, or a call of the function that makes it.
func (s *summarizer) mayBeDropped(call *ir.Value) bool {
	return call.NumUses() == 0 || MayRepeat(call.Block) || len(s.graph.Node(call.Block.Func.Name).Sites) > 0
}

// loopTraits says whether f has cycles, and whether each is a loop that a counter is sure to end.
// It runs for every summary and must be cheap, so it recognizes only the commonest counters.
func loopTraits(f *ir.Func) (found traits) {
	if len(f.Blocks) <= 1 {
		return 0
	}
	facts := NewCache(f, nil)
	passed := make([]bool, f.NumBlocks())
	for _, b := range facts.Order() {
		passed[b.ID] = true
		for _, header := range b.Succs {
			if !passed[header.ID] {
				continue
			}
			found = iterates
			loop := facts.Loops().Of(header)
			if !facts.Dominators().Dominates(header, b) || !testEnds(loop, header) && (loop.Latch() != b || !testEnds(loop, b)) {
				return iterates | diverges
			}
		}
	}
	return found
}

// testEnds reports whether the branch of b, run on every iteration, leaves the loop sooner or later.
func testEnds(loop *Loop, b *ir.Block) bool {
	if b.Last().Op != ir.OpBranch || loop.Contains(b.Succs[0]) == loop.Contains(b.Succs[1]) {
		return false
	}
	test := b.Last().Args[0]
	if test.Op != ir.OpICmp {
		return false
	}
	counter, bound, stays := test.Args[0], test.Args[1], test.Pred()
	if !loop.Contains(b.Succs[0]) {
		stays = stays.Not()
	}
	if loop.Defines(bound) {
		counter, bound, stays = bound, counter, stays.Swap()
	}
	if loop.Defines(bound) || !takesEveryValue(loop, counter) {
		return false
	}
	switch stays {
	case ir.NE, ir.SLT, ir.SGT, ir.ULT, ir.UGT:
		return true // false at least where the counter meets the bound
	}
	limit, ok := bound.Int()
	return ok && slices.ContainsFunc([]int64{bound.Type.Min(), bound.Type.Max(), 0, -1}, func(x int64) bool {
		return !stays.Holds(bound.Type, bound.Type.Wrap(x), limit)
	})
}

// takesEveryValue reports whether v advances by an odd constant on each iteration.
func takesEveryValue(loop *Loop, v *ir.Value) bool {
	if v.Op == ir.OpAdd && v.Args[1].IsConst() {
		v = v.Args[0]
	}
	if v.Op != ir.OpPhi || v.Block != loop.Header {
		return false
	}
	var next *ir.Value
	for i, arg := range v.Args {
		if loop.Contains(v.Block.Preds[i]) {
			if next != nil && next != arg {
				return false
			}
			next = arg
		}
	}
	return (next.Op == ir.OpAdd || next.Op == ir.OpSub) && next.Args[0] == v && next.Args[1].IsConst() && next.Args[1].Aux&1 == 1
}
