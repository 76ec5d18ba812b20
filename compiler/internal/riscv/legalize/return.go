package legalize

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

const (
	// maxReturnCopies bounds the epilogues that one return may turn into.
	maxReturnCopies = 16
	// maxExitSize is the size up to which the code before a recursive function's return is copied with it.
	maxExitSize = 12
)

// duplicateExits gives each edge into a small block that returns a copy of that block.
// That exposes tail calls, and lets each path have only the frame that it needs.
func duplicateExits(f *ir.Func) {
	maxSize := 0
	for v := range f.Values() {
		if v.Op == ir.OpCall && v.Sym == f.Name {
			maxSize = maxExitSize
		}
	}
	budget, changed := 64+f.NumValues(), false
	for work := slices.Clone(f.Blocks); len(work) > 0 && budget > 0; work = work[1:] {
		exit := work[0]
		if exit.Last().Op != ir.OpReturn || len(exit.Preds) > maxReturnCopies || !isSmallExit(exit, maxSize) {
			continue
		}
		if len(exit.Preds) == 1 && len(exit.Preds[0].Succs) > 1 {
			continue
		}
		for _, pred := range slices.Clone(exit.Preds) {
			if len(pred.Succs) > 1 {
				pred = pred.SplitEdge(exit)
			}
			budget -= appendExit(pred, exit)
			work, changed = append(work, pred), true
		}
	}
	if changed {
		f.RemoveUnreachable()
	}
}

func isSmallExit(b *ir.Block, maxSize int) bool {
	size := 0
	for v := b.FirstNonPhi(); v != b.Last(); v = v.Next() {
		if size++; size > maxSize || v.Op == ir.OpAsm {
			return false
		}
	}
	return true
}

// appendExit replaces pred's jump to exit by a copy of exit, and returns its size.
func appendExit(pred, exit *ir.Block) int {
	copies := map[*ir.Value]*ir.Value{}
	for phi := range exit.Phis() {
		copies[phi] = phi.PhiArg(pred)
	}
	pred.ClearTerminator()
	for v := exit.FirstNonPhi(); v != nil; v = v.Next() {
		copies[v] = pred.Func.CopyValue(v, func(arg *ir.Value) *ir.Value { return cmp.Or(copies[arg], arg) })
		pred.Append(copies[v])
	}
	return len(copies)
}
