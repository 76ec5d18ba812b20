package schedule

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Software pipelining cuts the body of a loop into a head and a tail, and overlaps each tail with the next head:
//
//	head; while (another iteration) { tail; head }; tail
//
// The exit test belongs to the head. So a head runs only where its iteration would, and reads nothing else.

const (
	// maxPipelinedSize bounds a body, which gets a second copy.
	maxPipelinedSize = 3 * window
	// A loop must lose one part in minGain of its time.
	minGain = 12
	// The copies in one function take up to one part in codeShare of the instruction cache.
	codeShare = 4
)

// canPipeline reports whether the region is a loop of one block, on a core that cannot overlap iterations by itself.
func (s *scheduler) canPipeline() bool {
	if !s.core.InOrder() || !s.loops || len(s.blocks) != 2 {
		return false
	}
	body, latch := s.blocks[0], s.blocks[1]
	return body.Loop.Last == latch && latch.Index == body.Index+1 && len(latch.Insts) == 1 && body.Terminator().IsBranch() &&
		len(body.Insts) <= min(maxPipelinedSize, s.f.Tuning.CodeCapacity()/codeShare-s.copied) &&
		!slices.ContainsFunc(body.Insts, func(in mir.Inst) bool { return s.isBarrier(&in) })
}

// pipeline overlaps the iterations of the region, whose best order has that cost, if that is faster.
func (s *scheduler) pipeline(cost int) {
	goal := cost - max(cost/minGain, perCycle)
	if goal < 0 || goal < s.leastCost() {
		return
	}
	s.readNodes()
	bound := max(s.leastCost(), s.recurrenceCost())
	if goal < bound {
		return
	}
	body, latch, entering := s.blocks[0], s.blocks[1], s.entering
	var best *stages
	for _, cut := range s.findCuts(cost / perCycle) {
		regs := len(s.f.Classes)
		candidate := s.divide(body, latch, cut)
		if candidate == nil {
			continue
		}
		if cost := candidate.scheduleKernel(entering); cost <= goal {
			best, goal = candidate, cost-1
		} else {
			s.f.Classes = s.f.Classes[:regs]
		}
		if goal < bound {
			break
		}
	}
	if best != nil {
		s.copied += len(body.Insts)
		best.install()
	}
}

// findCuts returns how many instructions start in the first half, quarter and three quarters of an iteration.
func (s *scheduler) findCuts(cycles int) []int {
	s.resetOrder()
	s.restart(s.best)
	var cuts [3]int
	start := s.now
	for i := range s.nodes[:len(s.nodes)-2] {
		s.issue(&s.nodes[i])
		for k, quarters := range [...]int{2, 1, 3} {
			if 4*(s.now-start) < quarters*cycles {
				cuts[k] = i + 1
			}
		}
	}
	return slices.Compact(cuts[:])
}

// stages is a loop's body in two parts, and the kernel that is made of them.
type stages struct {
	*scheduler
	body, latch *mir.Block
	edge        int        // the index of latch in body.Preds
	head, tail  []mir.Inst // the head ends in the branch
	// names has the values that the loop defines, and order lists them.
	names map[mir.Reg]*names
	order []mir.Reg

	kernel *mir.Block
	held   []mir.Reg // the values that the kernel's phis stand for
}

// names holds the registers of one value in the copies of the body. The last tail keeps the original.
type names struct {
	phi    *mir.Phi
	inHead bool
	// first is its name in the first head. The kernel has it as current for its tail, and as ahead for its head.
	first, current, ahead mir.Reg
	last                  bool // the last tail, or the code after the loop, reads it
}

// divide makes the first cut instructions the head, along with the exit test. It returns nil if the test cannot go there.
func (s *scheduler) divide(body, latch *mir.Block, cut int) *stages {
	p := &stages{scheduler: s, body: body, latch: latch, edge: slices.Index(body.Preds, latch),
		names: make(map[mir.Reg]*names, len(body.Phis)+len(body.Insts))}
	all := make([]names, 0, len(body.Phis)+len(body.Insts))
	define := func(r mir.Reg, n names) {
		all = append(all, n)
		p.names[r], p.order = &all[len(all)-1], append(p.order, r)
	}
	for i := range body.Phis {
		define(body.Phis[i].Dst, names{phi: &body.Phis[i]})
	}
	for i := range body.Insts {
		if dst := body.Insts[i].Dst; dst != mir.Zero {
			define(dst, names{inHead: i < cut})
		}
	}
	for i, in := range slices.Backward(body.Insts) {
		if i >= cut && !in.IsBranch() && (in.Dst == mir.Zero || !p.names[in.Dst].inHead) {
			p.tail = append(p.tail, in)
			continue
		}
		if i >= cut && !in.IsBranch() && in.Class() != isa.ClassPlain {
			return nil
		}
		p.head = append(p.head, in)
		for _, r := range in.Src {
			if n := p.names[r]; n != nil && n.phi == nil {
				n.inHead = true
			}
		}
	}
	if len(p.tail) == 0 {
		return nil
	}
	slices.Reverse(p.head)
	slices.Reverse(p.tail)
	p.rebaseTail()
	return p
}

// rebaseTail makes the tail use the variables that the head has stepped, so that the old ones need no register.
func (p *stages) rebaseTail() {
	for _, step := range p.head {
		if step.Op != isa.ADDI && step.Op != isa.ADDIW || step.Src[0] == mir.Zero || p.ssa.values[step.Dst].updates != step.Src[0] {
			continue
		}
		for i := range p.tail {
			in := &p.tail[i]
			addsImmediate := in.Op == isa.ADDIW || step.Op == isa.ADDI && (in.Op == isa.ADDI || in.IsLoad() || in.IsStore())
			if in.Src[0] == step.Src[0] && addsImmediate && mir.FitsImmediate(in.Imm-step.Imm) {
				in.Src[0], in.Imm = step.Dst, in.Imm-step.Imm
			}
		}
	}
}
