package control

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// MergeReturns keeps one of the blocks that only return the same value, so that branches between them fold.
var MergeReturns = &pass.Pass{
	Name:   "merge-returns",
	Doc:    "share one block among returns of the same value",
	OnFunc: mergeReturns,
}

func mergeReturns(f *pass.Func) (changed bool) {
	returning := map[*ir.Value]*ir.Block{}
	for _, b := range f.Blocks[1:] {
		ret := b.First()
		if ret.Op != ir.OpReturn {
			continue
		}
		var result *ir.Value
		if len(ret.Args) > 0 {
			result = ret.Args[0]
		}
		if first := returning[result]; first == nil {
			returning[result] = b
		} else {
			b.ClearTerminator()
			ir.AtEnd(b).At(ret.Pos).Jump(first)
			changed = true
		}
	}
	return changed
}
