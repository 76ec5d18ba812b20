package regalloc

import (
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// liveness says where the virtual registers of a function without phis are live.
type liveness struct {
	in groups[mir.Reg] // by block: the registers live on entry, in ascending order
	// By register, in ascending order: the blocks that read it before writing it, and those that write it.
	readers, writers groups[int32]

	// These are kept only for their memory.
	found, ends      []int32 // the blocks where registers are live, and where each register's list ends
	reached, written []mir.Reg
	latest           []latestMention
}

// latestMention holds one more than the index of the last block that mentioned a register, and that wrote it.
type latestMention struct{ any, write int32 }

// newLiveness suits a function in which blocks times live registers may be enormous.
// Once a budget linear in its size runs low, it spills the registers that reach far.
func newLiveness(f *mir.Func) *liveness {
	live := &liveness{found: make([]int32, 0, 12*len(f.Blocks))}
	if excess := live.compute(f, 1<<19+8*f.Size()); len(excess) > 0 {
		spillEverywhere(f, excess)
		live.update(f)
	}
	return live
}

func (live *liveness) update(f *mir.Func) { live.compute(f, math.MaxInt) }

// compute follows each register back from its readers to its writers.
// It gives up on, and returns, those that would take too much of the budget.
func (live *liveness) compute(f *mir.Func, budget int) (excess []mir.Reg) {
	const alwaysAffordable = 16
	live.findMentions(f)
	live.reached, live.written = scratch.Zeroed(live.reached, len(f.Blocks)), scratch.Zeroed(live.written, len(f.Blocks))
	live.found, live.ends = live.found[:0], scratch.Zeroed(live.ends, f.NumRegs())
	for r := mir.FirstVirtual; int(r) < f.NumRegs(); r++ {
		start := len(live.found)
		if len(live.readers.at(int(r))) > 0 && !live.follow(f, r, alwaysAffordable+max(budget-start, 0)/8) {
			budget -= len(live.found) - start
			live.found, excess = live.found[:start], append(excess, r)
		}
		live.ends[r] = int32(len(live.found))
	}
	live.in.reset(len(f.Blocks))
	for _, b := range live.found {
		live.in.count(b)
	}
	live.in.reserve()
	for r := mir.FirstVirtual; int(r) < f.NumRegs(); r++ {
		for _, b := range live.found[live.ends[r-1]:live.ends[r]] {
			live.in.put(b, r)
		}
	}
	return excess
}

// follow appends to found the blocks that r is live into, and reports whether those that do not read it stay within allowance.
func (live *liveness) follow(f *mir.Func, r mir.Reg, allowance int) bool {
	for _, b := range live.writers.at(int(r)) {
		live.written[b] = r
	}
	next := len(live.found)
	for _, b := range live.readers.at(int(r)) {
		live.reached[b], live.found = r, scratch.Push(live.found, b)
	}
	for ; next < len(live.found) && allowance >= 0; next++ {
		for _, pred := range f.Blocks[live.found[next]].Preds {
			if b := pred.Index; live.reached[b] != r && live.written[b] != r {
				live.reached[b], live.found = r, scratch.Push(live.found, int32(b))
				allowance--
			}
		}
	}
	return allowance >= 0
}

func (live *liveness) findMentions(f *mir.Func) {
	live.readers.reset(f.NumRegs())
	live.writers.reset(f.NumRegs())
	live.visitMentions(f, func(g *groups[int32], r mir.Reg, _ int32) { g.count(int32(r)) })
	live.readers.reserve()
	live.writers.reserve()
	live.visitMentions(f, func(g *groups[int32], r mir.Reg, block int32) { g.put(int32(r), block) })
}

func (live *liveness) visitMentions(f *mir.Func, visit func(g *groups[int32], r mir.Reg, block int32)) {
	live.latest = scratch.Zeroed(live.latest, f.NumRegs())
	for _, b := range f.Blocks {
		index := int32(b.Index)
		for i := range b.Insts {
			for _, r := range b.Insts[i].Uses() {
				if r.IsVirtual() && live.latest[r].any <= index {
					live.latest[r].any = index + 1
					visit(&live.readers, r, index)
				}
			}
			for def := range b.Insts[i].Defs() {
				if r := *def; r.IsVirtual() && live.latest[r].write <= index {
					live.latest[r] = latestMention{index + 1, index + 1}
					visit(&live.writers, r, index)
				}
			}
		}
	}
}

func (live *liveness) isLiveIn(r mir.Reg, b *mir.Block) bool {
	_, found := slices.BinarySearch(live.in.at(b.Index), r)
	return found
}

// anyInLoop reports whether one of the blocks, given by ascending index, is in loop.
func anyInLoop(blocks []int32, loop *mir.Loop) bool {
	i, _ := slices.BinarySearch(blocks, int32(loop.Header.Index))
	return i < len(blocks) && int(blocks[i]) <= loop.Last.Index
}
