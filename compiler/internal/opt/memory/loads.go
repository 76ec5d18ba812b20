package memory

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// RedundantLoads removes each load whose value is known on every path: from a
// store, a memset, an earlier load, or the data of a global. It also removes
// stores of the value that is there already.
var RedundantLoads = &pass.Pass{
	Name:         "redundant-loads",
	Doc:          "replace loads by values known to be in memory",
	PreservesCFG: true,
	OnFunc:       func(f *pass.Func) bool { return removeRedundantLoads(f.Facts, false) },
}

// LoadPRE is RedundantLoads, and also moves a load onto the one edge that lacks
// its value. In a loop that carries a[i+1] over as the next a[i], which hides
// the loop's shape, so it belongs after the passes that restructure loops.
var LoadPRE = &pass.Pass{
	Name:   "load-pre",
	Doc:    "remove loads that are redundant on all paths but one",
	OnFunc: func(f *pass.Func) bool { return removeRedundantLoads(f.Facts, true) },
}

type loadRemover struct {
	*reachingSearch
	loops *analysis.LoopForest // nil unless loads may be inserted
}

func removeRedundantLoads(facts *analysis.Cache, partial bool) (changed bool) {
	r := loadRemover{reachingSearch: newReachingSearch(facts)}
	if r.blocks == nil {
		return false
	}
	if partial {
		r.loops = facts.Loops()
	}
	for _, b := range facts.Order() {
		for i := 0; i < len(r.blocks[b.ID]); i++ {
			switch v := r.blocks[b.ID][i].Value; {
			case isPlain(v, ir.OpLoad):
				changed = r.removeLoad(b, i) || changed
			case isPlain(v, ir.OpStore) && (v.Args[1].Op == ir.OpLoad || v.Args[1].Op.IsLeaf()):
				changed = r.removeStore(b, i) || changed
			}
		}
	}
	return changed
}

func (r *loadRemover) removeLoad(b *ir.Block, i int) bool {
	load, l := r.blocks[b.ID][i].Value, r.subjectAt(&r.blocks[b.ID][i])
	r.expected = nil
	value, unknown := r.start(b, i, l, load.Type)
	if value == nil {
		partial := r.loops != nil
		if unknown || !r.explore(b, l, partial) || partial && !r.complete(load) {
			return false
		}
		if value = r.onlyValue(load); value == nil || partial {
			value = r.merge(load)
		}
	}
	gone := &r.blocks[b.ID][i]
	r.locate(gone) // while it still has an address
	gone.replacement = value
	load.ReplaceWith(value)
	return true
}

func (r *loadRemover) removeStore(b *ir.Block, i int) bool {
	store, l := r.blocks[b.ID][i].Value, r.subjectAt(&r.blocks[b.ID][i])
	r.expected = store.Args[1]
	value, unknown := r.start(b, i, l, store.Args[1].Type)
	if value == nil && !unknown && r.explore(b, l, false) {
		value = r.onlyValue(nil)
	}
	if value != store.Args[1] {
		return false
	}
	store.Remove()
	return true
}
