package form

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Simplify is the form in which each loop has a preheader, one latch, and exits
// that are reached only from inside it.
var Simplify = &pass.Pass{
	Name:      "loop-simplify",
	Doc:       "give each loop a preheader, one latch and exits of its own",
	NeedsLoop: true,
	OnFunc:    simplify,
}

// Simplified lists Simplify, for a pass that requires or preserves it.
var Simplified = []*pass.Pass{Simplify}

func simplify(f *pass.Func) bool {
	forest, shape := f.Facts.Loops(), f.ShapeVersion()
	for _, l := range forest.All {
		inside, outside := partition(l.Header.Preds, l)
		if l.Preheader() == nil {
			forest.Add(l.Header.SplitPreds(outside), l.Parent)
		}
		if len(inside) > 1 {
			forest.Add(l.Header.SplitPreds(inside), l)
		}
	}
	// Splitting appends blocks, and those need their turn: one exit may leave several loops.
	for i := 0; i < len(f.Blocks); i++ {
		dedicate(f.Blocks[i], forest)
	}
	return f.ShapeVersion() != shape
}

func partition(blocks []*ir.Block, l *analysis.Loop) (inside, outside []*ir.Block) {
	for _, b := range blocks {
		if l.Contains(b) {
			inside = append(inside, b)
		} else {
			outside = append(outside, b)
		}
	}
	return inside, outside
}

// dedicate gives each loop that exits to b a block of its own, unless b is one already.
func dedicate(b *ir.Block, forest *analysis.LoopForest) {
	if len(b.Preds) < 2 {
		return
	}
	var left []*analysis.Loop
	var leaving map[*analysis.Loop][]*ir.Block
	for _, pred := range b.Preds {
		if l := forest.Of(pred); l != nil && !l.Contains(b) {
			if leaving == nil {
				leaving = map[*analysis.Loop][]*ir.Block{}
			}
			if leaving[l] == nil {
				left = append(left, l)
			}
			leaving[l] = append(leaving[l], pred)
		}
	}
	for _, l := range left {
		if len(leaving[l]) == len(b.Preds) {
			return
		}
		var exit *ir.Block
		if preds := leaving[l]; len(preds) == 1 {
			exit = preds[0].SplitEdge(b)
		} else {
			exit = b.SplitPreds(slices.Clone(preds))
		}
		around := l.Parent
		for around != nil && !around.Contains(b) {
			around = around.Parent
		}
		forest.Add(exit, around)
	}
}
