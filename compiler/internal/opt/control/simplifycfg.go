// Package control holds the passes that reshape the control-flow graph and remove dead code.
package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// SimplifyCFG folds decided branches, merges blocks and bypasses those that only jump.
// It leaves a loop its preheader, its latch and its own exits, which loop passes would only put back.
var SimplifyCFG = &pass.Pass{
	Name:   "simplify-cfg",
	Doc:    "fold decided branches, merge blocks and bypass those that only jump",
	OnFunc: func(f *pass.Func) bool { return simplifyCFG(f, true) },
}

// BypassExits is SimplifyCFG for when loops no longer need exits of their own.
var BypassExits = &pass.Pass{
	Name:   "bypass-exits",
	Doc:    "as simplify-cfg, and bypass the empty exits of loops",
	OnFunc: func(f *pass.Func) bool { return simplifyCFG(f, false) },
}

// exitPreds bounds the predecessors of a block for which a loop's exit is kept.
const exitPreds = 16

func simplifyCFG(f *pass.Func, keepExits bool) bool {
	changed := false
	for _, b := range slices.Backward(f.Blocks) {
		changed = foldBranch(b) || changed
	}
	if changed {
		f.RemoveUnreachable()
	}
	changed = mergeBlocks(f.Facts.Order()) || changed
	f.SweepBlocks()
	if !slices.ContainsFunc(f.Blocks[1:], onlyJumps) {
		return changed
	}
	order := f.Facts.Order()
	edges := newEdgeKinds(f, order)
	var loops *analysis.LoopForest
	if keepExits && slices.Contains(edges.isHeader, true) {
		loops = f.Facts.Loops()
	}
	bypassed := false
	// Later blocks first, so that a chain of joins moves each edge once.
	for _, b := range slices.Backward(order[1:]) {
		if len(b.Preds) > 0 && onlyJumps(b) && (loops == nil || !isOwnExit(b, loops)) && bypass(b, edges) {
			bypassed = true
		}
	}
	if bypassed {
		f.RemoveUnreachable()
		mergeBlocks(order)
	}
	return changed || bypassed
}

func onlyJumps(b *ir.Block) bool { return b.FirstNonPhi().Op == ir.OpJump }

// isOwnExit reports whether b is all that keeps an exit of a loop apart from other ways to its target.
func isOwnExit(b *ir.Block, loops *analysis.LoopForest) bool {
	left, others := loops.Of(b.Preds[0]), b.Succs[0].Preds
	if left == nil || left.Contains(b) || len(others) > exitPreds {
		return false
	}
	return slices.ContainsFunc(others, func(other *ir.Block) bool {
		if onlyJumps(other) {
			return len(other.Preds) == 0 || loops.Of(other.Preds[0]) != left
		}
		return loops.Of(other) != left
	})
}

func foldBranch(b *ir.Block) bool {
	branch := b.Last()
	if branch.Op != ir.OpBranch {
		return false
	}
	switch condition := branch.Args[0]; {
	case condition.IsConst(), condition.Op == ir.OpUndef:
		b.FoldBranch(int(1 - condition.Aux))
	case condition.Op == ir.OpXor && condition.Args[1].IsInt(1):
		branch.SetArg(0, condition.Args[0])
		b.SwapSuccs()
	case b.Succs[0].FirstNonPhi().Op == ir.OpUnreachable:
		b.FoldBranch(1)
	case b.Succs[1].FirstNonPhi().Op == ir.OpUnreachable:
		b.FoldBranch(0)
	default:
		return false
	}
	return true
}

func mergeBlocks(order []*ir.Block) (changed bool) {
	for _, b := range order {
		for b.Func != nil && len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1 && b.Succs[0] != b {
			b.MergeSucc()
			changed = true
		}
	}
	return changed
}

// bypass sends the predecessors of b straight to its target, b having only phis and a jump.
func bypass(b *ir.Block, edges edgeKinds) (changed bool) {
	if edges.isHeader[b.ID] {
		return false
	}
	target := b.Succs[0]
	if edges.isHeader[target.ID] && (len(b.Preds) > 1 || !edges.goesBack(b, target)) || !phisOnlyFeedSuccessor(b) {
		return false
	}
	var incoming, args []*ir.Value
	if target.HasPhis() {
		edge := target.PredIndex(b)
		for phi := range target.Phis() {
			incoming = append(incoming, phi.Args[edge])
		}
	}
	for i := len(b.Preds) - 1; i >= 0; i-- {
		pred := b.Preds[i]
		args = args[:0]
		for _, arg := range incoming {
			args = append(args, valueFrom(arg, b, i))
		}
		if direct := slices.Index(pred.Succs, target); direct < 0 {
			pred.ReplaceSucc(b, target)
			setPhiArgs(target, pred, args)
		} else if bringsArgs(pred, target, args) {
			pred.FoldBranch(direct)
		} else {
			continue
		}
		changed = true
	}
	if len(b.Preds) == 0 {
		b.ClearTerminator()
	}
	return changed
}

func phisOnlyFeedSuccessor(b *ir.Block) bool {
	for phi := range b.Phis() {
		for _, use := range phi.Uses() {
			if use.User.Op != ir.OpPhi || use.Block() != b {
				return false
			}
		}
	}
	return true
}

func setPhiArgs(b, pred *ir.Block, args []*ir.Value) {
	b.SetPhiArgs(pred, func(*ir.Value) *ir.Value {
		arg := args[0]
		args = args[1:]
		return arg
	})
}

// bringsArgs reports whether the edge from pred gives the phis of b these operands.
func bringsArgs(pred, b *ir.Block, args []*ir.Value) bool {
	if len(args) == 0 {
		return true
	}
	edge, phi := b.PredIndex(pred), b.First()
	for _, arg := range args {
		if phi.Args[edge] != arg {
			return false
		}
		phi = phi.Next()
	}
	return true
}
