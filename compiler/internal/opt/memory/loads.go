package memory

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// RedundantLoads removes each load whose value is known on every path: from a
// store, a memset, an earlier load, or the data of a global. It also removes
// stores of the value that is there already.
var RedundantLoads = &pass.Pass{
	Name:         "redundant-loads",
	Doc:          "replace loads by values known to be in memory",
	PreservesCFG: true,
	OnFunc:       removeRedundantLoads,
}

// LateRedundantLoads is RedundantLoads, and also adds loads to the rarer paths that lack the value.
// In a loop that carries a[i+1] over as the next a[i]. It tells stores apart by the bounds of loops too.
var LateRedundantLoads = RedundantLoads.Late("also move loads to the rarer paths that lack their value", form.Simplify)

type loadRemover struct {
	*reachingSearch
	loops   *form.Loop             // nil unless the pass is late
	reloads map[*analysis.Loop]int // how many were tried
}

func removeRedundantLoads(f *pass.Func) (changed bool) {
	r := loadRemover{reachingSearch: newReachingSearch(f.Facts)}
	if len(r.all) == 0 {
		return false
	}
	if f.Late {
		r.loops, r.reloads = form.Loops(f), map[*analysis.Loop]int{}
	}
	for _, b := range f.Facts.Order() {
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
	value := r.findValue(load, i, l)
	if value == nil {
		return false
	}
	gone := &r.blocks[b.ID][i]
	r.locate(gone) // while it still has an address
	gone.replacement = value
	load.ReplaceWith(value)
	if r.loops != nil {
		r.loops.Scev.Forget()
	}
	return true
}

// findValue returns what load, which is access i of its block, reads at l; or nil.
func (r *loadRemover) findValue(load *ir.Value, i int, l *analysis.Location) *ir.Value {
	late := r.loops != nil
	value, unknown := r.start(load.Block, i, l, load.Type)
	if value != nil {
		return value
	}
	if !unknown && r.explore(load.Block, l, late, nil) && (!late || r.completeAtJoin(load)) {
		if value = r.onlyValue(load); value == nil || late {
			value = r.merge(load)
		}
		return value
	}
	if !late || r.loops.Forest.Of(load.Block) == nil {
		return nil
	}
	loop := r.loops.With(r.loops.Forest.Of(load.Block))
	if unknown {
		value = r.findInIteration(loop, load, i, l)
	}
	if value == nil {
		value = r.findInLoop(loop, load, i, l)
	}
	return value
}

// maxDependenceTests bounds the stores that one search may pass on the strength of a dependence test.
const maxDependenceTests = 16

// findInIteration looks in the block of load, past the stores that the loop's bounds keep away from it, as a[i] from a[i+n].
// The tests are costly, so they run only once a value is found.
func (r *loadRemover) findInIteration(loop *form.Loop, load *ir.Value, i int, l *analysis.Location) *ir.Value {
	var passed []*ir.Value
	r.isApart = func(store *ir.Value) bool {
		passed = append(passed, store)
		return len(passed) <= maxDependenceTests
	}
	value, _ := r.start(load.Block, i, l, load.Type)
	r.isApart = nil
	if value == nil || slices.ContainsFunc(passed, func(store *ir.Value) bool { return loop.Tester().MayCoincide(store, load, loop.Loop) }) {
		return nil
	}
	return value
}

func (r *loadRemover) removeStore(b *ir.Block, i int) bool {
	store, l := r.blocks[b.ID][i].Value, r.subjectAt(&r.blocks[b.ID][i])
	r.expected = store.Args[1]
	value, unknown := r.start(b, i, l, store.Args[1].Type)
	if value == nil && !unknown && r.explore(b, l, false, nil) {
		value = r.onlyValue(nil)
	}
	if value != store.Args[1] {
		return false
	}
	store.Remove()
	return true
}
