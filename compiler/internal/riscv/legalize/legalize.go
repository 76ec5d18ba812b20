// Package legalize reshapes a function's IR for instruction selection. It does all
// that changes the control-flow graph, so that selection maps block to block.
package legalize

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/control"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Run leaves f with no selects, no critical edges, no phi of one operand, and a
// preheader for each loop. It returns the analyses of the result.
func Run(f *ir.Func, arch isa.Arch, optimize bool) *analysis.Cache {
	f.RemoveUnreachable()
	removeSelects(f, arch)
	if optimize {
		splitConditions(f)
		duplicateExits(f)
	}
	for _, b := range f.Blocks {
		separateEdges(b)
	}
	facts := analysis.NewCache(f, nil)
	for _, loop := range facts.Loops().All {
		if loop.Preheader() == nil {
			loop.Header.SplitPreds(slices.DeleteFunc(slices.Clone(loop.Header.Preds), loop.Contains))
		}
	}
	return facts
}

// separateEdges gives each edge into b a block in which code for that edge alone can go.
func separateEdges(b *ir.Block) {
	if len(b.Preds) == 1 {
		for phi := range b.Phis() {
			phi.ReplaceWith(phi.Args[0])
		}
		return
	}
	for _, pred := range b.Preds {
		if len(pred.Succs) > 1 {
			pred.SplitEdge(b)
		}
	}
}

// splitConditions turns a branch on a conjunction or disjunction into two
// branches, which cost less than the flags that they spare.
func splitConditions(f *ir.Func) {
	for i := 0; i < len(f.Blocks); i++ {
		for b := f.Blocks[i]; splitCondition(b); {
		}
	}
}

func splitCondition(b *ir.Block) bool {
	branch := b.Last()
	if branch.Op != ir.OpBranch {
		return false
	}
	condition := branch.Args[0]
	if condition.Block != b || condition.NumUses() != 1 {
		return false
	}
	switch {
	case condition.Op == ir.OpXor && condition.Args[1].IsInt(1):
		condition.ReplaceWith(condition.Args[0])
		b.SwapSuccs()
		return true
	case condition.Op != ir.OpAnd && condition.Op != ir.OpOr:
		return false
	}
	first, second, isAnd := condition.Args[0], condition.Args[1], condition.Op == ir.OpAnd
	undecided, decided := b.Succs[1], b.Succs[0]
	if isAnd {
		undecided, decided = decided, undecided
	}
	condition.ReplaceWith(first)
	next := b.SplitEdge(undecided)
	next.AddBranch(second, decided)
	decided.SetPhiArgs(next, func(phi *ir.Value) *ir.Value { return phi.PhiArg(b) })
	if isAnd {
		next.SwapSuccs()
	}
	next.Last().Aux = branch.Aux
	control.Sink(second, b, next)
	return true
}
