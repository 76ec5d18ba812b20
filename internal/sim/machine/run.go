package machine

import "github.com/rules-sysy/rules_sysy/internal/isa"

// traceLength is about the number of instructions in a full trace.
const traceLength = 8192

// traceRoom is a power of two above traceLength and one block.
const traceRoom = 2 * traceLength

// Trace is what ran in one call of Run, in order.
type Trace struct {
	Instructions uint64
	Blocks       []int32    // by ID
	Addresses    []uint64   // one for each instruction that AccessesMemory
	Divisions    []Division // one for each division and square root
	Next         uint64     // where control went after the last block

	blockCount, addressCount uint
	blocks                   [traceRoom]int32
	addresses                [traceRoom]uint64
}

// Division is what the time of a division depends on.
type Division struct {
	// The lengths in bits of the magnitudes of integer operands.
	DividendBits, DivisorBits uint8
	// Trivial says that a float operand was zero, infinite or NaN.
	Trivial bool
}

func (t *Trace) addAddress(address uint64) {
	t.addresses[t.addressCount%traceRoom] = address
	t.addressCount++
}

func (t *Trace) addBlock(b *Block) {
	t.blocks[t.blockCount%traceRoom] = b.ID
	t.blockCount++
	t.Instructions += uint64(len(b.Code))
}

func (t *Trace) isFull() bool { return t.Instructions >= traceLength }

// Run runs the program until trace is full, a system call or a watched address is next, or the run ends.
func (m *Machine) Run(trace *Trace) {
	trace.Instructions, trace.blockCount, trace.addressCount, trace.Divisions = 0, 0, 0, trace.Divisions[:0]
	if m.isCalling {
		m.systemCall()
	}
	for b := m.blockAtPC(); b != nil; {
		b = m.runFrom(b, trace)
	}
	trace.Blocks, trace.Addresses, trace.Next = trace.blocks[:trace.blockCount], trace.addresses[:trace.addressCount], m.pc
	m.Instructions += trace.Instructions
}

// runFrom runs b and the blocks that are linked from it. It returns the next block, or nil if Run must return.
func (m *Machine) runFrom(b *Block, trace *Trace) *Block {
	b, code, next := m.runCommon(b, b.Code, trace)
	for ; next == nil; b, code, next = m.runCommon(b, code[1:], trace) {
		in := &code[0]
		if m.pc = b.Address(in); in.AccessesMemory() {
			trace.addAddress(m.registers[in.Rs1] + uint64(in.Imm))
		}
		if m.execute(in, trace); m.End != nil {
			return nil
		}
	}
	// A link stays unset where Run must return each time.
	m.pc, m.previous = next.address, b
	if op := b.Last().Op; trace.isFull() || op == isa.ECALL || op == isa.FENCEI || m.watched[m.pc] {
		return nil
	}
	next.block = m.blockAtPC()
	return next.block
}
