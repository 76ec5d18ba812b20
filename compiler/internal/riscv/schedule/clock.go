package schedule

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// moment is when any instruction can take a value, and when one can that takes it in the core's late stages.
type moment struct{ early, late int }

// timing is how the core runs one instruction.
type timing struct {
	latency   moment
	class     isa.Class
	port      core.Port
	blocking  bool
	takesLate [2]bool // by operand
	slots     int8    // the instructions that it expands to
}

// clock is the state of a core that starts instructions in order.
type clock struct {
	core   *core.Core
	now    int
	issued int
	used   [core.NumPorts]int
	free   [isa.NumClasses]int // when each blocking unit is
	latest int                 // when the last result is ready
}

func (s *scheduler) timingOf(in *mir.Inst) timing {
	class := in.Class()
	unit := s.core.Units[class]
	if in.Op < mir.Undefined { // package isa knows it
		unit = s.core.UnitOf(in.Op)
	}
	t := timing{class: class, port: unit.Port, blocking: unit.Blocking, slots: 1}
	switch class {
	case isa.ClassPlain, isa.ClassBranch:
		t.takesLate = [2]bool{true, true}
	case isa.ClassStore:
		t.takesLate[1] = true
	}
	switch in.Op {
	case mir.Undefined:
		t.slots = 0
	case isa.LI:
		t.slots = int8(mir.ConstantCost(in.Imm))
	case isa.LLA:
		t.slots = 2
	}
	t.latency = moment{unit.Latency, max(unit.Latency-s.core.LateStages, 1)}
	return t
}

// operandsReady returns when n can start for the sake of its operands, and when it can do so without running late.
func (s *scheduler) operandsReady(n *node) (start, early int) {
	for k, r := range n.inst.Src {
		ready := s.regs[r].ready
		if early = max(early, ready.early); n.takesLate[k] {
			start = max(start, ready.late)
		} else {
			start = max(start, ready.early)
		}
	}
	return start, early
}

// start returns the first cycle in which n could start.
func (s *scheduler) start(n *node) int {
	at, _ := s.operandsReady(n)
	if n.hammock != nil {
		for i := range n.hammock.path {
			ready, _ := s.operandsReady(&n.hammock.path[i])
			at = max(at, ready-(i+1)/s.core.Width)
		}
	}
	return max(at, s.free[n.class], s.nextSlot(n))
}

// nextSlot returns the first cycle with room for n.
func (c *clock) nextSlot(n *node) int {
	if n.slots > 0 && (c.issued == c.core.Width || c.used[n.port] == c.core.Ports[n.port]) {
		return c.now + 1
	}
	return c.now
}

func (c *clock) waitUntil(cycle int) {
	if cycle > c.now {
		c.now, c.issued, c.used = cycle, 0, [core.NumPorts]int{}
	}
}

// issue starts n as soon as it can.
func (s *scheduler) issue(n *node) {
	if n.slots == 0 {
		return
	}
	s.waitUntil(s.start(n) + int(n.slots) - 1)
	s.issued++
	s.used[n.port]++
	if h := n.hammock; h != nil {
		for i := range h.path {
			s.issue(&h.path[i])
		}
		for _, phi := range h.phis {
			s.regs[phi.Dst].ready = s.regs[phi.Args[h.edge]].ready
		}
		return
	}
	if s.deliver(n, s.now); n.steps {
		s.regs[n.inst.Src[0]].ready = s.regs[n.inst.Dst].ready
	}
	if n.blocking {
		s.free[n.class] = s.now + n.latency.early
	}
}

// deliver notes when the results of n are ready if it starts in a cycle.
func (s *scheduler) deliver(n *node, cycle int) {
	ready := moment{cycle + n.latency.early, cycle + n.latency.late}
	if _, early := s.operandsReady(n); early > cycle {
		ready.early += s.core.LateStages
	}
	for _, r := range n.defs {
		s.regs[r].ready, s.latest = ready, max(s.latest, ready.late)
	}
}

// play runs the region once in an order.
func (s *scheduler) play(order []int32) {
	for _, i := range order {
		s.issue(&s.nodes[i])
	}
	s.waitUntil(s.now + 1)
	for _, pair := range s.carried {
		s.regs[pair[0]].ready = s.regs[pair[1]].ready
	}
}

// restart lets all that is under way finish. A loop then runs once in an order, since it mostly follows itself.
func (s *scheduler) restart(order []int32) {
	if s.waitUntil(max(s.now, s.latest) + 2*s.core.LateStages + 1); s.loops {
		s.play(order)
	}
}

// Costs are in half cycles, so that a result that is not ready at the end can count for half.
const perCycle = 2

// cost returns the time that the region takes in an order.
func (s *scheduler) cost(order []int32) int {
	s.restart(order)
	start := s.now
	if s.play(order); s.loops {
		return perCycle * (s.now - start)
	}
	return perCycle*(s.now-start) + max(s.latest-s.now, 0)
}

// leastCost returns the cost that the core's width and units allow.
func (s *scheduler) leastCost() int {
	var ports [core.NumPorts]int
	var units [isa.NumClasses]int
	slots, cycles := 0, 0
	for _, nodes := range [...][]node{s.nodes, s.paths} {
		for i := range nodes {
			n := &nodes[i]
			slots, ports[n.port] = slots+int(n.slots), ports[n.port]+int(n.slots)
			if n.blocking && s.loops {
				units[n.class] += n.latency.early
			}
			cycles = max(cycles, ports[n.port]/s.core.Ports[n.port], units[n.class])
		}
	}
	return perCycle * max(cycles, (slots+s.core.Width-1)/s.core.Width)
}

// recurrenceCost returns the cost that a loop's chains from one iteration to the next allow. It must have no hammock.
func (s *scheduler) recurrenceCost() (cost int) {
	const iterations = 4
	s.restart(nil)
	for range iterations {
		for i := range s.nodes {
			start, _ := s.operandsReady(&s.nodes[i])
			s.deliver(&s.nodes[i], max(start, s.now))
		}
		cost = 0
		for _, pair := range s.carried {
			phi, next := &s.regs[pair[0]].ready, s.regs[pair[1]].ready
			cost, *phi = max(cost, perCycle*(next.late-max(phi.late, s.now))), next
		}
	}
	return cost
}
