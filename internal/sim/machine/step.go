package machine

import "github.com/rules-sysy/rules_sysy/internal/isa"

// A Stepper runs a program one instruction at a time, for a caller that looks at the machine in between.
type Stepper struct {
	m     *Machine
	next  *link // out of the last block, unless the code may have changed since
	trace Trace // is always full, so that runCommon goes on to no other block
}

// NewStepper returns a Stepper, which takes the place of Run.
func (m *Machine) NewStepper() *Stepper {
	return &Stepper{m: m, trace: Trace{Instructions: traceLength}}
}

// NextBlock returns the block whose instructions must be stepped next, or nil if the run has ended.
func (s *Stepper) NextBlock() *Block {
	if s.m.isCalling {
		s.m.systemCall()
	}
	if s.next == nil || s.m.End != nil {
		return s.m.blockAtPC()
	}
	if s.next.block == nil {
		s.next.block = s.m.blockAtPC()
	}
	return s.next.block
}

// Step runs the instruction of b that has the index i, and reports whether the run goes on.
func (s *Stepper) Step(b *Block, i int) bool {
	m, in := s.m, &b.Code[i]
	_, _, next := m.runCommon(b, b.Code[i:i+1], &s.trace)
	if next == nil {
		m.pc, next, s.trace.Divisions = b.Address(in), &b.following, s.trace.Divisions[:0]
		if m.execute(in, &s.trace); m.End != nil {
			return false
		}
	}
	if m.Instructions++; i == len(b.Code)-1 {
		m.pc, m.previous, s.next = next.address, b, next
		if in.Op == isa.ECALL || in.Op == isa.FENCEI {
			s.next = nil
		}
	}
	return true
}

// Peek fills data from the program's memory, and reports whether the program could have read it all.
func (m *Machine) Peek(address uint64, data []byte) bool {
	return m.memory.transfer(address, data, mayRead)
}

// MappingAt returns the range of pages around an address that have one protection. It is empty if none is mapped there.
func (m *Machine) MappingAt(address uint64) (start, end uint64) {
	if i := m.memory.firstEndingAfter(address); i < len(m.memory.mappings) && m.memory.mappings[i].start <= address {
		return m.memory.mappings[i].start, m.memory.mappings[i].end
	}
	return 0, 0
}
