package schedule

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

const (
	// maxArmBlocks and maxArmSize bound the code between a fork and its join.
	maxArmBlocks = 8
	maxArmSize   = 48
	// likely is the chance from which work is done ahead for a branch's target.
	likely = 0.75
)

// findTrace makes the region a path from first within one loop. Each block dominates the next.
func (s *scheduler) findTrace(first *mir.Block) {
	s.blocks = s.blocks[:0]
	for b := first; b != nil; b = s.follower(b) {
		s.blocks = append(s.blocks, b)
	}
	s.entering = s.ssa.entering[first.Index]
	last := s.blocks[len(s.blocks)-1]
	s.loops = first.IsHeader() && slices.Contains(last.Succs, first)
}

// follower returns the block that continues a trace after b, or nil.
func (s *scheduler) follower(b *mir.Block) *mir.Block {
	if b.Terminator().Effects != nil {
		return nil
	}
	if join := s.joinOf(b); join != nil {
		return join
	}
	for i, succ := range b.Succs {
		if len(succ.Preds) == 1 && succ.Loop == b.Loop && b.Chance(i) >= likely {
			return succ
		}
	}
	return nil
}

// joinOf returns the block where all paths from the fork b soon meet, or nil. The blocks
// between the two are its arms: they run to their end, and have no call or volatile access.
func (s *scheduler) joinOf(b *mir.Block) *mir.Block {
	if len(b.Succs) != 2 {
		return nil
	}
	end, size := b.Index+1, 0
	for i := b.Index; i < end; i++ {
		arm := s.f.Blocks[i]
		if len(arm.Succs) == 0 || arm.Loop != b.Loop || !b.Dominates(arm) {
			return nil
		}
		for _, succ := range arm.Succs {
			if end = max(end, succ.Index); succ.Index <= i || end > b.Index+1+maxArmBlocks {
				return nil
			}
		}
		if arm == b {
			continue
		}
		if size += len(arm.Phis) + len(arm.Insts); size > maxArmSize || slices.ContainsFunc(arm.Insts, func(in mir.Inst) bool { return s.isBarrier(&in) }) {
			return nil
		}
	}
	if join := s.f.Blocks[end]; join.Loop == b.Loop && !join.IsHeader() && b.Dominates(join) && len(join.Phis) <= maxArmSize {
		return join
	}
	return nil
}
