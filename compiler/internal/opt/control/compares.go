package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// LocalCompares repeats a shared integer comparison at each branch, where it
// costs nothing. One that was hoisted out of a loop stays: it holds one register, not two.
var LocalCompares = &pass.Pass{
	Name:         "local-compares",
	Doc:          "give each branch its own integer comparison",
	PreservesCFG: true,
	OnFunc:       makeComparesLocal,
}

func makeComparesLocal(f *pass.Func) (changed bool) {
	for v := range f.Values() {
		if v.Op != ir.OpICmp {
			continue
		}
		inSameLoop := func(b *ir.Block) bool { return f.Facts.Loops().Of(b) == f.Facts.Loops().Of(v.Block) }
		if copyToBranches(v, inSameLoop) {
			changed = true
			if v.NumUses() == 0 {
				v.Remove()
			}
		}
	}
	return changed
}

// copyToBranches gives its own copy of a comparison to each branch on it in another block that is wanted.
func copyToBranches(test *ir.Value, wanted func(*ir.Block) bool) (copied bool) {
	// Backward, as replacing a use moves the last one into its place.
	for _, use := range slices.Backward(test.Uses()) {
		if branch := use.User; branch.Op == ir.OpBranch && branch.Block != test.Block && wanted(branch.Block) {
			branch.SetArg(0, ir.Before(branch).ICmp(test.Pred(), test.Args[0], test.Args[1]))
			copied = true
		}
	}
	return copied
}
