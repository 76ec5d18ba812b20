package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// ThreadJumps lets a predecessor that decides a block's branch go around that
// branch. It never threads through a loop's header, which could give the loop a second entry.
var ThreadJumps = &pass.Pass{
	Name:   "thread-jumps",
	Doc:    "skip a branch on the paths that have decided it",
	OnFunc: func(f *pass.Func) bool { return threadJumps(f, false) },
}

// ThreadLatches is ThreadJumps for when the loop passes are over. Deciding a
// loop's exit test on some paths gives it two latches, and hides its trip count.
var ThreadLatches = &pass.Pass{
	Name:   "thread-latches",
	Doc:    "as thread-jumps, and skip a loop's exit test on the paths that imply it",
	OnFunc: func(f *pass.Func) bool { return threadJumps(f, true) },
}

const (
	threadSize      = 12 // instructions of a block that is copied to skip its branch
	translatedDepth = 3  // operands followed to compute a condition from constant phi operands
)

func threadJumps(f *pass.Func, latches bool) (changed bool) {
	order, loops := f.Facts.Order(), f.Facts.Loops()
	edges := newEdgeKinds(f, order)
	d := duplicator{budget: repairBudget}
	// Threading keeps what each path computes, so the ranges stay true as the graph changes.
	var ranges *analysis.Ranges
	for _, b := range order {
		if len(b.Succs) != 2 || len(b.Preds) < 2 || len(b.Preds) > joinLimit || edges.isHeader[b.ID] ||
			copySize(b, threadSize) > threadSize || d.budget <= 0 {
			continue
		}
		if ranges == nil {
			ranges = f.Facts.Ranges()
		}
		loop := loops.Of(b)
		keepsTest := !latches && loop != nil && slices.Contains(b.Succs, loop.Header)
		var deciding [2][]*ir.Block
		for i, pred := range b.Preds {
			// A test of a constant flag is not the loop's counter test, so skipping it hides no trip count.
			outcome, known := constantFrom(b.Last().Args[0], b, i, translatedDepth)
			if !known && !keepsTest {
				outcome, known = impliedFrom(b, i, ranges)
			}
			if known {
				deciding[1-outcome] = append(deciding[1-outcome], pred)
			}
		}
		for side, preds := range deciding {
			if len(preds) > 0 {
				d.thread(b, preds, side)
				changed = true
			}
		}
	}
	return changed
}

// thread sends preds through a version of b that always takes one side.
func (d *duplicator) thread(b *ir.Block, preds []*ir.Block, side int) {
	switch {
	case len(preds) == len(b.Preds):
		b.FoldBranch(side)
	case len(preds) == 1:
		d.duplicate(b, preds[0]).FoldBranch(side)
	default:
		d.duplicate(b, b.SplitPreds(preds)).FoldBranch(side)
	}
}

// impliedFrom returns the condition of b's branch, 0 or 1, as far as the tests on the way from the predecessor of that index imply it.
func impliedFrom(b *ir.Block, predIndex int, ranges *analysis.Ranges) (outcome int64, known bool) {
	pred, condition := b.Preds[predIndex], b.Last().Args[0]
	if outcome, known = branchTaken(valueFrom(condition, b, predIndex), pred, b); known {
		return outcome, true
	}
	isComputedHere := func(v *ir.Value) bool { return v.Block == b && v.Op != ir.OpPhi }
	if condition.Op != ir.OpICmp || slices.ContainsFunc(condition.Args, isComputedHere) {
		return 0, false
	}
	x, y := valueFrom(condition.Args[0], b, predIndex), valueFrom(condition.Args[1], b, predIndex)
	holds, known := ranges.DecideOnEdge(condition.Pred(), x, y, pred, b)
	if holds {
		outcome = 1
	}
	return outcome, known
}

// branchTaken looks for a branch on condition along the only way to the edge from pred to b.
func branchTaken(condition *ir.Value, pred, b *ir.Block) (outcome int64, known bool) {
	for range translatedDepth {
		if len(pred.Succs) == 2 && pred.Last().Args[0] == condition {
			return int64(1 - slices.Index(pred.Succs, b)), true
		}
		if len(pred.Preds) != 1 || condition.Block == pred {
			break
		}
		pred, b = pred.Preds[0], pred
	}
	return 0, false
}

// constantFrom evaluates v for when b is entered from the predecessor of that index.
func constantFrom(v *ir.Value, b *ir.Block, predIndex, depth int) (int64, bool) {
	if v.Block != b || v.Op == ir.OpPhi {
		v = valueFrom(v, b, predIndex)
		return v.Aux, v.IsConst()
	}
	if depth == 0 || !v.Op.IsPure() || v.Op == ir.OpSelect {
		return 0, false
	}
	x, ok := constantFrom(v.Args[0], b, predIndex, depth-1)
	if !ok {
		return 0, false
	}
	y, ok := constantFrom(v.Args[len(v.Args)-1], b, predIndex, depth-1)
	if !ok {
		return 0, false
	}
	return v.Eval(x, y)
}
