package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// AggressiveDCE presumes every branch dead until a live instruction is found
// to depend on it. Loops stay, as one may never end.
var AggressiveDCE = &pass.Pass{
	Name:   "adce",
	Doc:    "remove branches that no effect depends on",
	OnFunc: removeDeadBranches,
}

// livenessSweeps bounds the sweeps; each but the first follows a dependence around a loop.
const livenessSweeps = 8

type branchLiveness struct {
	liveSet
	liveBlocks []bool      // by block id: whether a live instruction depends on reaching it
	leadsTo    []*ir.Block // by block id: the first live block from there on
}

func removeDeadBranches(f *pass.Func) bool {
	order := f.Facts.Order()
	l := branchLiveness{
		liveSet:    liveSet{live: make([]bool, f.NumValues())},
		liveBlocks: newEdgeKinds(f.Func, order).isHeader,
		leadsTo:    make([]*ir.Block, f.NumBlocks()),
	}
	for v := range f.Values() {
		if v.Op != ir.OpJump && v.Op != ir.OpBranch && f.Facts.Program.HasEffect(v) {
			l.require(v)
		}
	}
	for sweeps := 1; l.requireBranches(order); sweeps++ {
		if sweeps == livenessSweeps {
			return false
		}
	}
	changed := false
	for _, b := range order {
		if len(b.Succs) == 2 && !l.live[b.Last().ID] {
			b.FoldBranch(0)
			changed = true
		}
	}
	return l.sweep(f.Func) || changed
}

func (l *branchLiveness) require(v *ir.Value) {
	l.mark(v)
	for v = l.next(); v != nil; v = l.next() {
		l.liveBlocks[v.Block.ID] = true
		if v.Op == ir.OpPhi {
			for _, pred := range v.Block.Preds {
				l.liveBlocks[pred.ID] = true
			}
		}
	}
}

func (l *branchLiveness) destination(b *ir.Block) *ir.Block {
	if l.liveBlocks[b.ID] {
		return b
	}
	return l.leadsTo[b.ID]
}

// requireBranches marks the branches whose sides lead to different places, and reports whether it found any.
func (l *branchLiveness) requireBranches(order []*ir.Block) (found bool) {
	for _, b := range slices.Backward(order) {
		if len(b.Succs) == 0 {
			continue
		}
		l.leadsTo[b.ID] = l.destination(b.Succs[0])
		if len(b.Succs) == 2 && !l.live[b.Last().ID] && l.leadsTo[b.ID] != l.destination(b.Succs[1]) {
			l.require(b.Last())
			found = true
		}
	}
	return found
}
