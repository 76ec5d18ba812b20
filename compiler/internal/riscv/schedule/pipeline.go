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
// Where the test comes too late for that, the head takes only pure instructions and runs once too often:
//
//	head; do { tail; head } while (another iteration)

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
	if !s.f.Tuning.MostOrdered().InOrder() || !s.loops || len(s.blocks) != 2 {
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
	head, tail  []mir.Inst // without the branch
	branch      mir.Inst
	speculates  bool // the exit test belongs to the tail
	// names has the values that the loop defines, and order lists them.
	names map[mir.Reg]*names
	order []mir.Reg

	kernel *mir.Block
	held   []mir.Reg // the values that the kernel's phis stand for
}

// names holds the registers of one value in the copies of the body. The tail that runs last keeps the original.
type names struct {
	phi    *mir.Phi
	inHead bool
	// first is its name in the first head. The kernel has it as current for its tail, and as ahead for its head.
	first, current, ahead mir.Reg
	last                  bool // the last tail, or the code after the loop, reads it
}

// divide makes a head of the first cut instructions. It returns nil if that leaves a part empty.
func (s *scheduler) divide(body, latch *mir.Block, cut int) *stages {
	p := &stages{scheduler: s, body: body, latch: latch, edge: slices.Index(body.Preds, latch), branch: *body.Terminator(),
		names: make(map[mir.Reg]*names, len(body.Phis)+len(body.Insts))}
	insts := body.Insts[:len(body.Insts)-1]
	all := make([]names, 0, len(body.Phis)+len(insts))
	define := func(r mir.Reg, n names) {
		all = append(all, n)
		p.names[r], p.order = &all[len(all)-1], append(p.order, r)
	}
	for i := range body.Phis {
		define(body.Phis[i].Dst, names{phi: &body.Phis[i]})
	}
	for i := range insts {
		if dst := insts[i].Dst; dst != mir.Zero {
			define(dst, names{inHead: i < cut})
		}
	}
	if p.speculates = !p.takeTest(insts[cut:]); p.speculates {
		p.keepPure(insts, cut)
	}
	for i, in := range insts {
		if in.Dst != mir.Zero && p.names[in.Dst].inHead || in.Dst == mir.Zero && i < cut && !p.speculates {
			p.head = append(p.head, in)
		} else {
			p.tail = append(p.tail, in)
		}
	}
	if len(p.head) == 0 || len(p.tail) == 0 {
		return nil
	}
	p.rebaseTail()
	return p
}

// takeTest adds to the head what the branch needs of the rest, and reports whether that is all quick.
func (p *stages) takeTest(rest []mir.Inst) bool {
	take := func(user *mir.Inst) {
		for _, r := range user.Src {
			if n := p.names[r]; n != nil && n.phi == nil {
				n.inHead = true
			}
		}
	}
	take(&p.branch)
	for i := len(rest) - 1; i >= 0; i-- {
		if in := &rest[i]; in.Dst != mir.Zero && p.names[in.Dst].inHead {
			if in.Class() != isa.ClassPlain {
				return false
			}
			take(in)
		}
	}
	return true
}

// keepPure leaves in the head those of the first cut instructions that can run for an iteration that never comes.
func (p *stages) keepPure(insts []mir.Inst, cut int) {
	inTail := func(r mir.Reg) bool { return p.names[r] != nil && !p.isHeld(r) }
	for i := range insts {
		if in := &insts[i]; in.Dst != mir.Zero {
			counts := in.Class() == isa.ClassPlain && p.ssa.values[in.Dst].updates != mir.Zero // which is not worth a copy
			p.names[in.Dst].inHead = i < cut && in.IsPure() && !counts && !slices.ContainsFunc(in.Src[:], inTail)
		}
	}
}

// rebaseTail makes the tail use the variables that the head has stepped, so that the old ones need no register.
func (p *stages) rebaseTail() {
	for _, step := range p.head {
		if step.Op != isa.ADDI && step.Op != isa.ADDIW || step.Src[0] == mir.Zero || p.ssa.values[step.Dst].updates != step.Src[0] {
			continue
		}
		for i := range p.tail {
			if in := &p.tail[i]; in.Src[0] == step.Src[0] {
				in.Rebase(&step)
			}
		}
	}
}
