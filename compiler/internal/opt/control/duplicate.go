package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// DuplicateTails copies a short block into each predecessor that would otherwise jump to it.
var DuplicateTails = &pass.Pass{
	Name:   "duplicate-tails",
	Doc:    "copy short joins that branch or return into their predecessors",
	OnFunc: duplicateTails,
}

const (
	tailSize  = 6  // instructions of a block that is copied to save a jump
	tailPreds = 24 // that one block is copied into
	// repairBudget bounds, for one pass, the copied values times the blocks that restoring SSA may visit for each.
	repairBudget = 1 << 18
)

// duplicator copies blocks, within a budget.
type duplicator struct {
	budget int
	uses   []ir.Use
}

// copySize counts b's instructions other than phis, up to one more than limit.
func copySize(b *ir.Block, limit int) int {
	size := 0
	for v := b.FirstNonPhi(); v != nil && size <= limit; v = v.Next() {
		// Inline assembly may define labels.
		if size++; v.Op == ir.OpAsm {
			return limit + 1
		}
	}
	return size
}

// duplicate gives pred its own copy of b, and returns it. b must keep another predecessor, and not be its own.
func (d *duplicator) duplicate(b, pred *ir.Block) *ir.Block {
	f := b.Func
	// Give each later branch its own comparison first, since a phi of the copies would need a register.
	for v := range b.Values() {
		if v.Op == ir.OpICmp {
			copyToBranches(v)
		}
	}
	copier := ir.NewCopier(f, f)
	edge := b.PredIndex(pred)
	for phi := range b.Phis() {
		copier.Bind(phi, phi.Args[edge])
	}
	copier.Copy([]*ir.Block{b})
	copied := copier.Block(b)
	pred.ReplaceSucc(b, copied)
	d.budget -= len(b.Preds)
	for v := b.First(); v != nil; v = v.Next() {
		d.uses = d.uses[:0]
		for _, use := range v.Uses() {
			if at := use.Block(); at != b && at != copied {
				d.uses = append(d.uses, use)
			}
		}
		if len(d.uses) == 0 {
			continue
		}
		d.budget -= len(f.Blocks) + len(d.uses)
		variable := ir.NewVariable(v.Type)
		variable.Define(b, v)
		variable.Define(copied, copier.Value(v))
		for _, use := range d.uses {
			variable.Rewrite(use)
		}
	}
	return copied
}

// copyToBranches gives its own copy of a comparison to each branch on it in another block.
func copyToBranches(test *ir.Value) {
	// Backward, as replacing a use moves the last one into its place.
	for _, use := range slices.Backward(test.Uses()) {
		if branch := use.User; branch.Op == ir.OpBranch && branch.Block != test.Block {
			branch.SetArg(0, ir.Before(branch).ICmp(test.Pred(), test.Args[0], test.Args[1]))
		}
	}
}

// isSkipped reports whether b is at most one instruction that a branch goes round, which a core may predicate.
func isSkipped(b *ir.Block) bool {
	return len(b.Preds) == 1 && slices.Contains(b.Preds[0].Succs, b.Succs[0]) && copySize(b, 2) <= 2
}

func duplicateTails(f *pass.Func) (changed bool) {
	order := f.Facts.Order()
	edges := newEdgeKinds(f, order)
	d := duplicator{budget: repairBudget}
	someCoreGuesses := slices.ContainsFunc(f.Target.Tuning.Cores(), func(c *core.Core) bool { return !c.Branches.Predicates })
	var jumping []*ir.Block
	for _, b := range order {
		if edges.isHeader[b.ID] || len(b.Succs) == 1 || len(b.Preds) > tailPreds || copySize(b, tailSize) > tailSize {
			continue
		}
		// One predecessor can fall through, so it needs no copy.
		jumping = jumping[:0]
		for _, pred := range b.Preds {
			if len(pred.Succs) == 1 && (someCoreGuesses || !isSkipped(pred)) {
				jumping = append(jumping, pred)
			}
		}
		for i := 1; i < len(jumping) && d.budget > 0; i++ {
			d.duplicate(b, jumping[i])
			changed = true
		}
	}
	return changed
}
