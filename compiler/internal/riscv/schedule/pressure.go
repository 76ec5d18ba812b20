package schedule

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// level counts registers by class.
type level [mir.NumClasses]int32

// pressure follows the live values while nodes are hoisted. Those that are not done would
// run in their original order, so a hoist that fits is never regretted.
type pressure struct {
	levels []level // by node: what is live just before it
	limit  level
}

const (
	// spareRegisters are left for the arms' own values and for copies.
	spareRegisters = 1
	// minWorkingRegisters is the room for which a loop's idle values are spilled around it.
	minWorkingRegisters = 6
	// minHoistedRegisters is the least of that room which the original order must leave.
	minHoistedRegisters = 2
)

// measurePressure finds the levels of the original order.
func (s *scheduler) measurePressure() {
	if s.ssa == nil {
		return
	}
	end := 2 * int32(s.blocks[len(s.blocks)-1].Index)
	for i := range s.nodes {
		n := &s.nodes[i]
		for _, r := range n.defs {
			s.regs[r].killer = 0
		}
		for _, r := range n.uses {
			if s.regs[r].killer = 0; r.IsVirtual() && s.ssa.values[r].last <= end && !n.steps {
				s.regs[r].killer = int32(i + 1)
			}
		}
	}
	live := s.entering
	s.levels = s.levels[:0]
	for i := range s.nodes {
		n := &s.nodes[i]
		s.levels = append(s.levels, live)
		for k, r := range n.uses {
			if s.kills(i, k) {
				live[s.f.ClassOf(r)]--
			}
		}
		for _, r := range n.defs {
			if r.IsVirtual() && !n.steps {
				live[s.f.ClassOf(r)]++
			}
		}
	}
	s.setLimit()
}

// kills reports whether operand k of node i is where a value dies.
func (s *scheduler) kills(i, k int) bool {
	uses := s.nodes[i].uses
	return int(s.regs[uses[k]].killer) == i+1 && !slices.Contains(uses[:k], uses[k])
}

// setLimit allows a loop every register. Other code does not pay for saving one.
func (s *scheduler) setLimit() {
	var peak level
	for i := range s.levels {
		peak = s.raise(peak, i)
	}
	loop := s.blocks[0].Loop
	for class := range mir.NumClasses {
		usable := s.f.Usable(class)
		if loop == nil || s.f.Recursive {
			usable &= mir.CallerSaved &^ s.f.Preserved
		}
		s.limit[class] = int32(usable.Len() - spareRegisters)
		if loop != nil {
			lacking := max(s.entering[class]+minWorkingRegisters, peak[class]+minHoistedRegisters) - s.limit[class]
			s.limit[class] += max(min(lacking, s.ssa.idle[loop.Header.Index][class]), 0)
		}
	}
}

// raise returns the higher of peak and the level before node i.
func (s *scheduler) raise(peak level, i int) level {
	if s.ssa == nil {
		return peak
	}
	return level{max(peak[mir.Int], s.levels[i][mir.Int]), max(peak[mir.Float], s.levels[i][mir.Float])}
}

// hasRoom reports whether node i may pass the nodes from first on, where the level reaches peak.
func (s *scheduler) hasRoom(i, first int, peak level) bool {
	n := &s.nodes[i]
	if s.ssa == nil || len(n.defs) == 0 || n.steps {
		return true
	}
	var growth level
	fits := func() bool {
		return (growth[mir.Int] <= 0 || peak[mir.Int]+growth[mir.Int] <= s.limit[mir.Int]) &&
			(growth[mir.Float] <= 0 || peak[mir.Float]+growth[mir.Float] <= s.limit[mir.Float])
	}
	for _, r := range n.defs {
		growth[s.f.ClassOf(r)]++
	}
	if fits() {
		return true
	}
	for k, r := range n.uses {
		if s.kills(i, k) && s.lastReader(r, first, i) < first {
			growth[s.f.ClassOf(r)]--
		}
	}
	return fits()
}

// lastReader returns the last node from first to before end that reads r and is not done, or first-1.
func (s *scheduler) lastReader(r mir.Reg, first, end int) int {
	j := end - 1
	for j >= first && (s.nodes[j].done || !slices.Contains(s.nodes[j].uses, r)) {
		j--
	}
	return j
}

// hoist notes that node i runs before the nodes from first on.
func (s *scheduler) hoist(i, first int) {
	n := &s.nodes[i]
	if s.ssa == nil || i == first || n.steps {
		return
	}
	add := func(r mir.Reg, from int, change int32) {
		class := s.f.ClassOf(r)
		for j := from; j < i; j++ {
			s.levels[j][class] += change
		}
	}
	for _, r := range n.defs {
		add(r, first, 1)
	}
	for k, r := range n.uses {
		if s.kills(i, k) {
			reader := s.lastReader(r, first, i)
			add(r, reader+1, -1)
			s.regs[r].killer = int32(reader + 1)
		}
	}
}
