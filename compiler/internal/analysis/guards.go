package analysis

import (
	"slices"
	"sort"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

const (
	guardDepth = 3  // of the ands and ors around a comparison
	guardLimit = 12 // how many guards about one value a query reads, nearest first
	climbLimit = 64 // how many guards or blocks a query may skip
)

// Guard says that X + Offset Pred Y, where the sum wraps, because a branch has tested it.
// A comparison gives one guard for each value that it is about, with that value as X.
type Guard struct {
	X      *ir.Value
	Offset int64
	Pred   ir.Pred
	Y      *ir.Value
}

// AppendGuards appends what the branch into b establishes for all the blocks that b dominates.
func (t *DomTree) AppendGuards(out []Guard, b *ir.Block) []Guard {
	from := t.Idom(b)
	if from == nil || len(from.Succs) != 2 || !slices.Contains(from.Succs, b) ||
		slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return pred != from && !t.Dominates(b, pred) }) {
		return out
	}
	return appendEdgeGuards(out, from, b)
}

func appendEdgeGuards(out []Guard, from, to *ir.Block) []Guard {
	if len(from.Succs) != 2 {
		return out
	}
	return appendGuards(out, from.Last().Args[0], from.Succs[0] == to, guardDepth)
}

// appendGuards appends what follows from the outcome of the I1 value test.
func appendGuards(out []Guard, test *ir.Value, outcome bool, depth int) []Guard {
	switch {
	case test.Op == ir.OpICmp && test.Args[0].Type != ir.I1:
		pred := test.Pred()
		if !outcome {
			pred = pred.Not()
		}
		return appendAbout(appendAbout(out, test.Args[0], pred, test.Args[1]), test.Args[1], pred.Swap(), test.Args[0])
	case depth > 0 && (test.Op == ir.OpAnd && outcome || test.Op == ir.OpOr && !outcome):
		return appendGuards(appendGuards(out, test.Args[0], outcome, depth-1), test.Args[1], outcome, depth-1)
	}
	return out
}

func appendAbout(out []Guard, x *ir.Value, pred ir.Pred, y *ir.Value) []Guard {
	if x.IsConst() || x.Op == ir.OpUndef || y.Op == ir.OpUndef {
		return out
	}
	if x.Op == ir.OpAdd && x.Args[1].IsConst() && x.Args[0].Op != ir.OpUndef {
		out = append(out, Guard{x.Args[0], x.Args[1].Aux, pred, y})
	}
	return append(out, Guard{x, 0, pred, y})
}

// site is a place to ask about: a block, or with next the edge from it to that successor.
type site struct{ block, next *ir.Block }

// indexEntry is a guard that holds in all the blocks that one block dominates.
type indexEntry struct {
	Guard
	first, end int32 // those blocks, by position in preorder
	outer      int32 // the nearest entry of the same value that also holds there, or -1
}

// guardIndex finds all the guards of a function by the value that they are about.
type guardIndex struct {
	position []int32 // by block id, in preorder, from 1
	listOf   []int32 // by value id: its index in lists, from 1
	lists    [][]indexEntry
}

// build makes g the index of f.
func (g *guardIndex) build(f *ir.Func, dom *DomTree) {
	g.position, g.listOf = scratch.Zeroed(g.position, f.NumBlocks()), scratch.Zeroed(g.listOf, f.NumValues())
	g.lists = append(g.lists[:0], nil)
	guards := make([]Guard, 0, 8)
	for i, b := range dom.Preorder() {
		first := int32(i + 1)
		g.position[b.ID] = first
		guards = dom.AppendGuards(guards[:0], b)
		for _, c := range guards {
			g.add(indexEntry{Guard: c, first: first, end: first + int32(len(dom.Subtree(b)))})
		}
	}
}

func (g *guardIndex) add(next indexEntry) {
	index := &g.listOf[next.X.ID]
	if *index == 0 {
		*index = int32(len(g.lists))
		g.lists = slices.Grow(g.lists, 1)[:*index+1]
		g.lists[*index] = g.lists[*index][:0] // an earlier build may have left its memory
	}
	list := &g.lists[*index]
	next.outer = int32(len(*list)) - 1
	for next.outer >= 0 && (*list)[next.outer].end <= next.first {
		next.outer = (*list)[next.outer].outer
	}
	*list = append(*list, next)
}

// appendKnown appends the guards about v that hold at a site, nearest first.
func (g *guardIndex) appendKnown(out []Guard, v *ir.Value, at site) []Guard {
	if at.next != nil && len(at.block.Succs) == 2 {
		var space [4]Guard
		for _, c := range appendEdgeGuards(space[:0], at.block, at.next) {
			if c.X == v {
				out = append(out, c)
			}
		}
	}
	if int(v.ID) >= len(g.listOf) || g.listOf[v.ID] == 0 {
		return out
	}
	list, position := g.lists[g.listOf[v.ID]], g.positionOf(at.block)
	i := int32(sort.Search(len(list), func(i int) bool { return list[i].first > position })) - 1
	for steps := 0; i >= 0 && steps < climbLimit && len(out) < guardLimit; steps++ {
		if position < list[i].end {
			out = append(out, list[i].Guard)
		}
		i = list[i].outer
	}
	return out
}

// positionOf returns the position of b. A block added after the analysis takes that of its only predecessor.
func (g *guardIndex) positionOf(b *ir.Block) int32 {
	for range climbLimit {
		if int(b.ID) < len(g.position) {
			return g.position[b.ID]
		}
		if len(b.Preds) != 1 {
			break
		}
		b = b.Preds[0]
	}
	return 0
}
