package miropt

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

const (
	// The sizes up to which a block is copied to spare a jump: anywhere, and where the jump matters.
	maxColdTail = 3
	maxHotTail  = 32
	// minTailShare is the part of a function's cost from which a jump matters.
	minTailShare = 1.0 / 65536
	// minJoinShare is the part of a block's runs for which a copy is worth its room in the instruction cache.
	minJoinShare = 1.0 / 8
	// maxTailChain bounds the copies that follow one block.
	maxTailChain = 4
)

// duplicateTails replaces the jumps that the layout has left, the most frequent first, by
// copies of their targets. Each copy ends in a jump less often than the one before.
func duplicateTails(f *mir.Func) {
	count := len(f.Blocks)
	next := append(slices.Clone(f.Blocks[1:]), nil)
	budget := 64 + f.Size()
	d := tailDuplicator{budget: budget, hot: minTailShare * f.Cost()}
	jumping := slices.DeleteFunc(slices.Clone(f.Blocks), func(b *mir.Block) bool { return jumpedTo(b, next[b.Index]) < 0 })
	jumpFreq := func(b *mir.Block) float64 { return b.Freq * b.Chance(jumpedTo(b, next[b.Index])) }
	slices.SortStableFunc(jumping, func(x, y *mir.Block) int { return cmp.Compare(jumpFreq(y), jumpFreq(x)) })
	copies := make([][]*mir.Block, count)
	for _, b := range jumping {
		copies[b.Index] = d.extend(b, next[b.Index])
	}
	blocks := make([]*mir.Block, 0, count)
	for i, b := range f.Blocks {
		blocks = append(append(blocks, b), copies[i]...)
	}
	f.Blocks = blocks
	f.Relink()
	removeUnreachable(f)
	if d.budget < budget {
		// With the joins gone, the copies that fed their phis may be needless.
		forwardCopies(f)
	}
}

// jumpedTo returns the index of the successor for which b needs a jump when next follows it, or -1.
func jumpedTo(b, next *mir.Block) int {
	switch {
	case len(b.Succs) == 0 || b.Terminator().Op == mir.Switch || slices.Contains(b.Succs, next):
		return -1
	case len(b.Succs) == 2 && b.Taken >= 0.5:
		return 1
	}
	return 0
}

type tailDuplicator struct {
	budget int // in instructions
	hot    float64
}

// extend copies code to the end of b, and returns the new blocks that go between it and next.
func (d *tailDuplicator) extend(b, next *mir.Block) (added []*mir.Block) {
	for range maxTailChain {
		i := jumpedTo(b, next)
		if i < 0 || !d.isWorthCopying(b.Succs[i], b, b.Freq*b.Chance(i)) {
			break
		}
		tail := b.Succs[i]
		d.budget -= len(tail.Insts)
		if len(b.Succs) == 2 {
			copied := &mir.Block{Insts: []mir.Inst{{Op: isa.J}}, Freq: b.Freq * b.Chance(i), Saved: tail.Saved}
			b.Succs[i], added = copied, append(added, copied)
			b = copied
		}
		absorb(b, tail)
		foldBranch(b)
	}
	return added
}

func (d *tailDuplicator) isWorthCopying(tail, into *mir.Block, freq float64) bool {
	size := len(tail.Insts)
	isRare := into.Loop == tail.Loop && freq < minJoinShare*tail.Freq
	fits := freq >= d.hot && !isRare && size <= min(maxHotTail, d.budget) || size <= maxColdTail && len(tail.Succs) == 0
	return fits && tail != into &&
		!slices.ContainsFunc(tail.Insts, func(in mir.Inst) bool { return in.Op == mir.InlineAsm || in.Op == mir.Switch })
}
