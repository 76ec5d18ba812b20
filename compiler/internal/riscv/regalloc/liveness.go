package regalloc

import (
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// liveness says where the virtual registers of a function without phis are live.
type liveness struct {
	in groups[mir.Reg] // by block: the registers live on entry, in ascending order
	// By register, in ascending order: the blocks that read it before writing it, and those that write it.
	readers, writers groups[int32]
}

func newLiveness(f *mir.Func) *liveness {
	live, _ := computeLiveness(f, math.MaxInt)
	return live
}

// boundedLiveness is newLiveness for a function in which blocks times live registers may be
// enormous. Once a budget linear in its size runs low, far-reaching registers go to memory.
func boundedLiveness(f *mir.Func) *liveness {
	live, excess := computeLiveness(f, 1<<19+8*f.Size())
	if len(excess) == 0 {
		return live
	}
	spillEverywhere(f, excess)
	return newLiveness(f)
}

// computeLiveness follows each register back from its readers to its writers.
// It gives up on, and returns, those that would take too much of the budget.
func computeLiveness(f *mir.Func, budget int) (live *liveness, excess []mir.Reg) {
	const alwaysAffordable = 16
	live = &liveness{}
	live.findMentions(f)
	var pairs []keyed[mir.Reg]
	reached, written := make([]mir.Reg, len(f.Blocks)), make([]mir.Reg, len(f.Blocks))
	for r := mir.FirstVirtual; int(r) < f.NumRegs(); r++ {
		readers := live.readers.at(int(r))
		if len(readers) == 0 {
			continue
		}
		for _, b := range live.writers.at(int(r)) {
			written[b] = r
		}
		start, allowance := len(pairs), alwaysAffordable+max(budget-len(pairs), 0)/8
		for _, b := range readers {
			reached[b] = r
			pairs = append(pairs, keyed[mir.Reg]{b, r})
		}
		for next := start; next < len(pairs); next++ {
			for _, pred := range f.Blocks[pairs[next].key].Preds {
				if b := pred.Index; reached[b] != r && written[b] != r {
					reached[b] = r
					pairs = append(pairs, keyed[mir.Reg]{int32(b), r})
				}
			}
			if len(pairs)-start-len(readers) > allowance {
				budget -= len(pairs) - start
				pairs, excess = pairs[:start], append(excess, r)
			}
		}
	}
	live.in = groupBy(pairs, len(f.Blocks))
	return live, excess
}

func (live *liveness) findMentions(f *mir.Func) {
	reads, writes := make([]keyed[int32], 0, f.NumRegs()), make([]keyed[int32], 0, f.NumRegs())
	latest := make([]struct{ mention, write int32 }, f.NumRegs()) // one more than a block's index
	for _, b := range f.Blocks {
		index := int32(b.Index)
		for i := range b.Insts {
			for _, r := range b.Insts[i].Uses() {
				if r.IsVirtual() && latest[r].mention <= index {
					latest[r].mention = index + 1
					reads = append(reads, keyed[int32]{int32(r), index})
				}
			}
			for def := range b.Insts[i].Defs() {
				if r := *def; r.IsVirtual() && latest[r].write <= index {
					latest[r].mention, latest[r].write = index+1, index+1
					writes = append(writes, keyed[int32]{int32(r), index})
				}
			}
		}
	}
	live.readers, live.writers = groupBy(reads, f.NumRegs()), groupBy(writes, f.NumRegs())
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
