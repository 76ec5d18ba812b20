package schedule

import (
	"math"
	"math/bits"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// priority chooses among the nodes that can start soonest.
type priority uint8

const (
	// oldestFirst does as a core that runs out of order, and needs the fewest registers.
	oldestFirst priority = iota
	// tallestFirst serves the longest chain, or the busiest port.
	tallestFirst
)

// findHeights gives each node its height. What is needed after the region should be ready at its end.
func (s *scheduler) findHeights() {
	for i := range s.nodes {
		for _, r := range s.nodes[i].defs {
			s.regs[r].tail = moment{}
		}
	}
	floor, tallest := 0, 0
	for i := len(s.nodes) - 1; i >= 0; i-- {
		n := &s.nodes[i]
		var tail moment
		for _, r := range n.defs {
			tail = moment{max(tail.early, s.regs[r].tail.early), max(tail.late, s.regs[r].tail.late)}
			s.regs[r].tail = moment{}
		}
		height := max(int(n.height), floor, n.latency.late+tail.late, n.latency.early+tail.early)
		if n.barrier {
			height = max(height, tallest)
		}
		if n.fixed {
			floor = height
		}
		n.height, tallest = int32(height), max(tallest, height)
		for k, r := range n.uses {
			operand := &s.regs[r].tail
			if k < len(n.takesLate) && !n.takesLate[k] {
				operand.early = max(operand.early, height)
			} else if operand.late = max(operand.late, height); n.class == isa.ClassPlain && tail.early > 0 {
				operand.early = max(operand.early, tail.early+1)
			}
		}
		for rest := n.after; rest != 0; rest &= rest - 1 {
			earlier := &s.nodes[i-(i-bits.TrailingZeros64(rest))&(window-1)]
			earlier.height = max(earlier.height, n.height)
		}
	}
}

// list puts an order of the nodes in trial, cycle by cycle.
func (s *scheduler) list(rule priority) {
	var waiting, backlog [core.NumPorts]int // instructions, and the cycles that they take
	wait := func(port core.Port, count int) {
		waiting[port] += count
		backlog[port] = waiting[port] / s.core.Ports[port]
	}
	for i := range s.nodes {
		s.nodes[i].done = false
		wait(s.nodes[i].port, 1)
	}
	s.measurePressure()
	s.restart(s.best)
	s.trial = s.trial[:0]
	for first := 0; first < len(s.nodes); {
		i := s.choose(first, rule, &backlog)
		n := &s.nodes[i]
		s.issue(n)
		s.hoist(i, first)
		n.done, s.trial = true, append(s.trial, int32(i))
		wait(n.port, -1)
		for first < len(s.nodes) && s.nodes[first].done {
			first++
		}
	}
}

// choose returns the node to start next. first is the earliest that is not done, and may always start.
func (s *scheduler) choose(first int, rule priority, backlog *[core.NumPorts]int) int {
	best, soonest, highest := first, math.MaxInt, 0
	var passed uint64
	var peak level
	earliest := s.now
	if s.issued == s.core.Width {
		earliest++
	}
	for i := first; i < min(first+window, len(s.nodes)); i++ {
		n := &s.nodes[i]
		if n.done {
			continue
		}
		if i == first || !n.fixed && n.after&passed == 0 {
			urgency := 0
			if rule == tallestFirst {
				urgency = max(int(n.height), backlog[n.port])<<16 + int(n.height)
			}
			beats := func(start int) bool { return start < soonest || start == soonest && urgency > highest }
			// The cheapest tests come first.
			if beats(s.nextSlot(n)) {
				if start := s.start(n); beats(start) && (i == first || s.hasRoom(i, first, peak)) {
					best, soonest, highest = i, start, urgency
				}
			}
		}
		if n.barrier || rule == oldestFirst && soonest <= earliest {
			break
		}
		passed |= 1 << (i % window)
		peak = s.raise(peak, i)
	}
	return best
}
