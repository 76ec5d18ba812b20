// Package schedule orders instructions for the core's pipelines.
//
// One list scheduler serves twice. Before allocation it works on traces of blocks, and keeps
// the live values within the registers. After allocation it works on single blocks, for the
// sake of the copies, the spills and the blocks that were joined meanwhile.
package schedule

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// scheduler holds one region at a time, and keeps its memory for the next.
type scheduler struct {
	f    *mir.Func
	ssa  *ssaFacts // nil after allocation
	regs []register
	clock

	region
	pressure
	best, trial []int32 // orders of the nodes
	moved       []mir.Inst
	// followers holds, for a block whose neighbours have changed, the blocks to lay out right after it.
	followers map[*mir.Block][]*mir.Block
	copied    int // the instructions that pipelining has added
}

// spareNames is room for the registers that pipelining adds.
const spareNames = 128

// newScheduler times by the core that runs in order, whatever the tuning. A core that
// reorders starts the oldest instructions first, and so gains from that order too.
func newScheduler(f *mir.Func, regs int) *scheduler {
	return &scheduler{f: f, regs: make([]register, regs, regs+spareNames), clock: clock{core: core.Generic.MostOrdered()}}
}

// BeforeAllocation schedules a function in SSA form.
func BeforeAllocation(f *mir.Func) {
	var s *scheduler
	done := make([]bool, len(f.Blocks))
	for _, b := range f.Blocks {
		if done[b.Index] || b.Loop == nil && !mayRunOften(f) {
			continue
		}
		if s == nil {
			s = newScheduler(f, f.NumRegs())
			s.ssa, s.followers = findSSAFacts(f), map[*mir.Block][]*mir.Block{}
		}
		s.findTrace(b)
		for _, member := range s.blocks {
			done[member.Index] = true
		}
		cost := s.improve()
		if s.markScheduled(); s.canPipeline() {
			s.pipeline(cost)
		}
	}
	if s != nil && len(s.followers) > 0 {
		s.renumber()
	}
}

// markScheduled spares the region's blocks a second scheduling, unless allocation changes them or there was a barrier.
func (s *scheduler) markScheduled() {
	for _, b := range s.blocks {
		if !slices.ContainsFunc(b.Insts, func(in mir.Inst) bool { return s.isBarrier(&in) }) {
			b.Scheduled = len(b.Insts)
		}
	}
}

// renumber puts the blocks in order again. Until then they keep their indexes, by which the facts are kept.
func (s *scheduler) renumber() {
	blocks := make([]*mir.Block, 0, len(s.f.Blocks))
	var place func(b *mir.Block)
	place = func(b *mir.Block) {
		if b.Index < 0 {
			return
		}
		b.Index, blocks = -1, append(blocks, b)
		for _, next := range s.followers[b] {
			place(next)
		}
	}
	for _, b := range s.f.Blocks {
		place(b)
	}
	for i, b := range blocks {
		b.Index = i
	}
	s.f.Blocks = blocks
}

// AfterAllocation schedules a function on physical registers.
func AfterAllocation(f *mir.Func) {
	var s *scheduler
	for _, b := range f.Blocks {
		if (b.Freq > 1 || mayRunOften(f)) && len(b.Insts) != b.Scheduled && len(b.Insts) > 2 {
			if s == nil {
				s = newScheduler(f, isa.NumRegs)
			}
			s.blocks, s.loops = append(s.blocks[:0], b), slices.Contains(b.Succs, b)
			s.improve()
		}
	}
}

// mayRunOften reports whether the code outside f's loops may be hot.
func mayRunOften(f *mir.Func) bool { return f.Recursive || f.CallersAdapt }

// improve rewrites the region if some order is faster than the present one, and returns its cost.
func (s *scheduler) improve() int {
	if len(s.blocks) == 1 && len(s.blocks[0].Insts) < 3 {
		return 0
	}
	s.readNodes()
	cost, changed := s.search()
	if changed {
		s.commit()
	}
	return cost
}

// search leaves in best the fastest order that it finds. It returns the order's cost, and whether it is a new one.
func (s *scheduler) search() (cost int, changed bool) {
	s.resetOrder()
	cost, bound := s.cost(s.best), s.leastCost()
	if cost <= bound {
		return cost, false
	}
	s.findDependences()
	s.findHeights()
	for _, rule := range [...]priority{oldestFirst, tallestFirst} {
		s.list(rule)
		if trial := s.cost(s.trial); trial < cost {
			cost, changed, s.best, s.trial = trial, true, s.trial, s.best
		}
		if cost <= bound {
			break
		}
	}
	return cost, changed
}

func (s *scheduler) resetOrder() {
	s.best, s.trial = slices.Grow(s.best[:0], len(s.nodes)), slices.Grow(s.trial[:0], len(s.nodes))
	for i := range s.nodes {
		s.best = append(s.best, int32(i))
	}
}

// commit writes the best order back to the blocks.
func (s *scheduler) commit() {
	s.moved = slices.Grow(s.moved[:0], len(s.nodes))
	for place, i := range s.best {
		s.nodes[i].place = int32(place)
	}
	for _, i := range s.best {
		n := &s.nodes[i]
		in := *n.inst
		if n.increment != 0 && s.nodes[n.increment].place < n.place {
			in.Rebase(s.nodes[n.increment].inst)
		}
		s.moved = append(s.moved, in)
	}
	start, blocks := 0, s.blocks
	for place, i := range s.best {
		if !s.nodes[i].ends {
			continue
		}
		blocks[0].Insts = append(blocks[0].Insts[:0], s.moved[start:place+1]...)
		if h := s.nodes[i].hammock; h != nil {
			h.moveTo(blocks[0], blocks[1])
			s.followers[blocks[0]] = append(slices.Clip(h.arms), blocks[1])
		}
		start, blocks = place+1, blocks[1:]
	}
}
