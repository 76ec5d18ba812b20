package analysis

import (
	"sort"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

const (
	conditionDepth = 3  // of and and or around a comparison
	conditionLimit = 12 // about one value, nearest first, that a query reads
	climbLimit     = 64 // conditions that a query passes before the first that applies
)

// condition says that subject + offset pred other, where the sum wraps.
type condition struct {
	subject *ir.Value
	offset  int64
	pred    ir.Pred
	other   *ir.Value
}

// site is a place to ask about: a block, or with next the edge from it to that successor.
type site struct{ block, next *ir.Block }

// guard is a condition that holds in all the blocks that one block dominates.
type guard struct {
	condition
	first, end int32 // those blocks, by position in preorder
	outer      int32 // the nearest guard of the same subject that also holds there, or -1
}

// guards indexes the conditions that branches establish, by the value that they are about.
type guards struct {
	position []int32 // by block id, in preorder, from 1
	listOf   []int32 // by value id: its index in lists, from 1
	lists    [][]guard
}

func newGuards(f *ir.Func, dom *DomTree) guards {
	g := guards{position: make([]int32, f.NumBlocks()), listOf: make([]int32, f.NumValues()), lists: make([][]guard, 1)}
	var found []condition
	for i, b := range dom.Preorder() {
		first := int32(i + 1)
		g.position[b.ID] = first
		if from := onlyEntrance(b, dom); from != nil {
			found = appendEdgeConditions(found[:0], from, b)
			for _, c := range found {
				g.add(guard{condition: c, first: first, end: first + int32(len(dom.Subtree(b)))})
			}
		}
	}
	return g
}

// onlyEntrance returns the one predecessor that b does not dominate, or nil.
func onlyEntrance(b *ir.Block, dom *DomTree) (only *ir.Block) {
	for _, pred := range b.Preds {
		if !dom.Dominates(b, pred) {
			if only != nil {
				return nil
			}
			only = pred
		}
	}
	return only
}

func (g *guards) add(next guard) {
	index := &g.listOf[next.subject.ID]
	if *index == 0 {
		*index = int32(len(g.lists))
		g.lists = append(g.lists, nil)
	}
	list := &g.lists[*index]
	next.outer = int32(len(*list)) - 1
	for next.outer >= 0 && (*list)[next.outer].end <= next.first {
		next.outer = (*list)[next.outer].outer
	}
	*list = append(*list, next)
}

func appendEdgeConditions(out []condition, from, to *ir.Block) []condition {
	if len(from.Succs) != 2 {
		return out
	}
	return appendConditions(out, from.Last().Args[0], from.Succs[0] == to, conditionDepth)
}

// appendConditions appends what follows from the outcome of the I1 value test.
func appendConditions(out []condition, test *ir.Value, outcome bool, depth int) []condition {
	switch {
	case test.Op == ir.OpICmp && test.Args[0].Type != ir.I1:
		pred := test.Pred()
		if !outcome {
			pred = pred.Not()
		}
		return appendAbout(appendAbout(out, test.Args[0], pred, test.Args[1]), test.Args[1], pred.Swap(), test.Args[0])
	case depth > 0 && (test.Op == ir.OpAnd && outcome || test.Op == ir.OpOr && !outcome):
		return appendConditions(appendConditions(out, test.Args[0], outcome, depth-1), test.Args[1], outcome, depth-1)
	}
	return out
}

func appendAbout(out []condition, subject *ir.Value, pred ir.Pred, other *ir.Value) []condition {
	if subject.IsConst() || subject.Op == ir.OpUndef || other.Op == ir.OpUndef {
		return out
	}
	if subject.Op == ir.OpAdd && subject.Args[1].IsConst() && subject.Args[0].Op != ir.OpUndef {
		out = append(out, condition{subject.Args[0], subject.Args[1].Aux, pred, other})
	}
	return append(out, condition{subject, 0, pred, other})
}

// appendKnown appends the conditions about v that hold at a site, nearest first.
func (g *guards) appendKnown(out []condition, v *ir.Value, at site) []condition {
	if at.next != nil {
		var space [4]condition
		for _, c := range appendEdgeConditions(space[:0], at.block, at.next) {
			if c.subject == v {
				out = append(out, c)
			}
		}
	}
	if int(v.ID) >= len(g.listOf) || g.listOf[v.ID] == 0 {
		return out
	}
	list, position := g.lists[g.listOf[v.ID]], g.positionOf(at.block)
	i := int32(sort.Search(len(list), func(i int) bool { return list[i].first > position })) - 1
	for steps := 0; i >= 0 && steps < climbLimit && len(out) < conditionLimit; steps++ {
		if position < list[i].end {
			out = append(out, list[i].condition)
		}
		i = list[i].outer
	}
	return out
}

// positionOf lets a block made since the analysis stand for its only predecessor.
func (g *guards) positionOf(b *ir.Block) int32 {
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
