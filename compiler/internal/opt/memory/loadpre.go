package memory

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

const (
	maxJoinDistance = 4 // blocks from a load up to the join that it may move above
	maxAddressDepth = 6
	maxReloads      = 2 // of one address, in its loop
)

// MaxReloadedPerLoop is how many invariant addresses of one loop may have their values kept in registers.
const MaxReloadedPerLoop = 4

// findInLoop returns the value that load reads at an invariant address, or nil. Unless its own block
// has the value, it loads it before the loop, and again after each write that is rarer than load.
func (r *loadRemover) findInLoop(loop *form.Loop, load *ir.Value, i int, l *analysis.Location) *ir.Value {
	if loop.Defines(load.Args[0]) || len(loop.Blocks) == 1 || !loop.IsInnermost() || r.reloads[loop.Loop] == MaxReloadedPerLoop {
		return nil
	}
	r.reloads[loop.Loop]++
	preheader, tests := loop.Preheader(), 0
	// The test covers one run of the loop, so the search stops at the preheader.
	r.isApart = func(store *ir.Value) bool {
		tests++
		return tests <= maxDependenceTests && loop.Defines(store) && !loop.Tester().MayOverlap(store, load, loop.Loop)
	}
	defer func() { r.isApart = nil }()
	if value, unknown := r.start(load.Block, i, l, load.Type); value != nil || unknown {
		return value
	}
	reloads := 0
	if preheader == nil || !r.explore(load.Block, l, true, preheader) || slices.ContainsFunc(r.visits, func(at visit) bool {
		if !at.unknown || at.block == preheader {
			return false
		}
		reloads++
		return reloads > maxReloads || !isRarer(loop, at.block, load.Block)
	}) || !loop.Safety().CanLoad(load) {
		return nil
	}
	for i, at := range r.visits {
		if at.unknown {
			r.visits[i].value = r.insertLoad(load, at.block, nil, 0)
		}
	}
	return r.merge(load)
}

// isRarer reports whether b runs only in iterations that run other too, and not in all of them.
func isRarer(l *form.Loop, b, other *ir.Block) bool {
	if l.Dom.Dominates(other, l.Latch()) {
		return !l.Dom.Dominates(b, l.Latch())
	}
	return b != other && l.Dom.Dominates(other, b)
}

// completeAtJoin makes the value of load, just searched for, known on every path, with at most one new load.
func (r *loadRemover) completeAtJoin(load *ir.Value) bool {
	if !slices.ContainsFunc(r.visits, func(at visit) bool { return at.unknown }) {
		return true
	}
	join, chain := int32(0), []*ir.Block{load.Block}
	for len(r.visits[join].sources) == 1 && len(chain) < maxJoinDistance {
		join = r.visits[join].sources[0]
		chain = slices.Insert(chain, 0, r.visits[join].block)
	}
	sources := r.visits[join].sources
	if len(sources) < 2 {
		return false
	}
	r.spreadUnknown(join)
	lacks := func(source int32) bool { return r.visits[source].unknown }
	edge := slices.IndexFunc(sources, lacks)
	if edge < 0 || slices.ContainsFunc(sources[edge+1:], lacks) || !r.mayMove(load, chain, chain[0].Preds[edge]) {
		return false
	}
	moved := r.insertLoad(load, r.blockOnEdge(chain[0], edge), chain, edge)
	sources[edge] = int32(len(r.visits))
	r.visits = append(r.visits, visit{block: moved.Block, value: moved})
	return true
}

// spreadUnknown marks the visits above join that some path leaves without a value.
func (r *loadRemover) spreadUnknown(join int32) {
	lacks := func(source int32) bool { return r.visits[source].unknown }
	// Sources mostly come later in the list, so only a cycle takes another sweep.
	for spread := true; spread; {
		spread = false
		for i := len(r.visits) - 1; i > 0; i-- {
			if at := &r.visits[i]; i != int(join) && !at.unknown && slices.ContainsFunc(at.sources, lacks) {
				at.unknown, spread = true, true
			}
		}
	}
}

// mayMove reports whether it is safe, and pays, to run load on the edge from pred into chain.
func (r *loadRemover) mayMove(load *ir.Value, chain []*ir.Block, pred *ir.Block) bool {
	join := chain[0]
	loop := r.loops.Forest.Of(join)
	isHeader := loop != nil && loop.Header == join
	if isHeader && loop.Contains(pred) || !canRecompute(load.Args[0], chain, maxAddressDepth) {
		return false
	}
	if len(chain) == 1 && r.surelyReaches(load) {
		// A new block on a busy edge costs a jump, which is most of what a load does.
		// One edge of three or more is seldom the busy one.
		return isHeader || len(pred.Succs) == 1 || len(join.Preds) > 2
	}
	return isHeader && r.memory.SafeToLoad(load.Args[0], load.Type.Size())
}

// surelyReaches reports whether load runs whenever its block is entered.
func (r *loadRemover) surelyReaches(load *ir.Value) bool {
	for v := load.Prev(); v != nil; v = v.Prev() {
		if !r.step() || v.Op == ir.OpAsm || v.Op == ir.OpCall && !r.program.Summary(v.Sym).Removable() {
			return false
		}
	}
	return true
}

// canRecompute reports whether v can be computed before chain is entered.
func canRecompute(v *ir.Value, chain []*ir.Block, depth int) bool {
	if !slices.Contains(chain, v.Block) || v.Op == ir.OpPhi && v.Block == chain[0] {
		return true
	}
	return depth > 0 && v.CanSpeculate() &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !canRecompute(arg, chain, depth-1) })
}

// blockOnEdge returns a block that runs just when join is entered by an edge.
func (r *loadRemover) blockOnEdge(join *ir.Block, edge int) *ir.Block {
	b := join.Preds[edge]
	if len(b.Succs) > 1 {
		b = b.SplitEdge(join)
		r.blocks, r.visitsOf = append(r.blocks, nil), append(r.visitsOf, [visitsPerBlock]int32{})
		loop := r.loops.Forest.Of(join)
		if loop != nil && loop.Header == join {
			loop = loop.Parent
		}
		r.loops.Forest.Add(b, loop)
	}
	return b
}

// insertLoad copies load to the end of b, with the part of its address that is in chain, as the edge into that gives it.
func (r *loadRemover) insertLoad(load *ir.Value, b *ir.Block, chain []*ir.Block, edge int) *ir.Value {
	var recompute func(*ir.Value) *ir.Value
	recompute = func(v *ir.Value) *ir.Value {
		switch {
		case v != load && !slices.Contains(chain, v.Block):
			return v
		case v.Op == ir.OpPhi:
			return v.Args[edge]
		}
		copied := r.f.CopyValue(v, recompute)
		copied.MoveBefore(b.Last())
		return copied
	}
	moved := recompute(load)
	r.blocks[b.ID] = append(r.blocks[b.ID], access{Value: moved, root: r.memory.Root(moved.Args[0])})
	return moved
}
