// Package schedule orders instructions for the core's pipelines.
//
// One list scheduler serves twice. Before allocation it works on traces of blocks, and keeps
// the live values within the registers. After allocation it works on single blocks, for the
// sake of the copies, the spills and the blocks that were joined meanwhile.
package schedule

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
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
}

func newScheduler(f *mir.Func, regs int) *scheduler {
	return &scheduler{f: f, regs: make([]register, regs), clock: clock{core: f.Tuning.MostOrdered()}}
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
			s.ssa = findSSAFacts(f)
		}
		s.findTrace(b)
		for _, member := range s.blocks {
			done[member.Index] = true
		}
		s.improve()
	}
}

// AfterAllocation schedules a function on physical registers.
func AfterAllocation(f *mir.Func) {
	s := newScheduler(f, isa.NumRegs)
	for _, b := range f.Blocks {
		if b.Freq > 1 || mayRunOften(f) {
			s.blocks, s.loops = append(s.blocks[:0], b), slices.Contains(b.Succs, b)
			s.improve()
		}
	}
}

// mayRunOften reports whether the code outside f's loops may be hot.
func mayRunOften(f *mir.Func) bool { return f.Recursive || f.CallersAdapt }

// improve rewrites the region if some order is faster than the present one.
func (s *scheduler) improve() {
	if len(s.blocks) == 1 && len(s.blocks[0].Insts) < 3 {
		return
	}
	s.readNodes()
	if _, changed := s.search(); changed {
		s.commit()
	}
}

// search leaves in best the fastest order that it finds. It returns the order's cost, and whether it is a new one.
func (s *scheduler) search() (cost int, changed bool) {
	s.best = s.best[:0]
	for i := range s.nodes {
		s.best = append(s.best, int32(i))
	}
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

// commit writes the best order back to the blocks.
func (s *scheduler) commit() {
	s.moved = s.moved[:0]
	for place, i := range s.best {
		s.nodes[i].place = int32(place)
	}
	for _, i := range s.best {
		n := &s.nodes[i]
		in := *n.inst
		if n.increment != 0 && s.nodes[n.increment].place < n.place {
			step := s.nodes[n.increment].inst
			in.Src[0], in.Imm = step.Dst, in.Imm-step.Imm
		}
		s.moved = append(s.moved, in)
	}
	start, blocks := 0, s.blocks
	for place, i := range s.best {
		if s.nodes[i].ends {
			blocks[0].Insts = append(blocks[0].Insts[:0], s.moved[start:place+1]...)
			start, blocks = place+1, blocks[1:]
		}
	}
}
