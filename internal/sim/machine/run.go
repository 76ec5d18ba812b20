package machine

import (
	"encoding/binary"
	"math/bits"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// TraceLength is about the number of instructions in a full trace.
const TraceLength = 8192

// traceRoom is a power of two above TraceLength and one block.
const traceRoom = 2 * TraceLength

// Trace is what ran in one call of Run, in order.
type Trace struct {
	Instructions uint64
	Blocks       []int32    // by ID
	Addresses    []uint64   // one for each instruction that AccessesMemory
	Divisions    []Division // one for each division and square root
	Next         uint64     // where control went after the last block

	blocks    [traceRoom]int32
	addresses [traceRoom]uint64
}

// Division is what the time of a division depends on.
type Division struct {
	// The lengths in bits of the magnitudes of integer operands.
	DividendBits, DivisorBits uint8
	// Trivial says that a float operand was zero, infinite or NaN.
	Trivial bool
}

// Run runs the program until trace is full, a system call or a watched address is next, or the run ends.
// The commonest instructions are written out here, since a call for each would halve the speed.
func (m *Machine) Run(trace *Trace) {
	le, x := binary.LittleEndian, &m.registers
	var blocks, accesses, instructions uint
	trace.Divisions = trace.Divisions[:0]
	if m.isCalling {
		m.systemCall()
	}
	var b *Block
	if m.End == nil {
		b = m.blockAtPC()
	}
running:
	for b != nil {
		next := &b.following
		for code, i := b.Code, 0; i < len(code); i++ {
			in := &code[i]
			s1, imm := x[in.Rs1], uint64(in.Imm)
			switch in.Op {
			case isa.LUI:
				x[in.Rd] = imm
			case isa.AUIPC:
				x[in.Rd] = b.Address(in) + imm
			case isa.JAL:
				x[in.Rd], next = b.End, &b.taken
			case isa.JALR:
				target := (s1 + imm) &^ 1
				if x[in.Rd], next = b.End, m.recentLink(target); next.address != target {
					*next = link{address: target}
				}
			case isa.BEQ:
				if s1 == x[in.Rs2] {
					next = &b.taken
				}
			case isa.BNE:
				if s1 != x[in.Rs2] {
					next = &b.taken
				}
			case isa.BLT:
				if int64(s1) < int64(x[in.Rs2]) {
					next = &b.taken
				}
			case isa.BGE:
				if int64(s1) >= int64(x[in.Rs2]) {
					next = &b.taken
				}
			case isa.BLTU:
				if s1 < x[in.Rs2] {
					next = &b.taken
				}
			case isa.BGEU:
				if s1 >= x[in.Rs2] {
					next = &b.taken
				}

			case isa.LB:
				p := m.memory.quickRead(s1+imm, 1)
				if p == nil {
					goto uncommon
				}
				x[in.Rd] = uint64(int8(p[(s1+imm)%pageSize]))
				goto accessed
			case isa.LBU:
				p := m.memory.quickRead(s1+imm, 1)
				if p == nil {
					goto uncommon
				}
				x[in.Rd] = uint64(p[(s1+imm)%pageSize])
				goto accessed
			case isa.LW:
				p := m.memory.quickRead(s1+imm, 4)
				if p == nil {
					goto uncommon
				}
				x[in.Rd] = signExtend(le.Uint32(p[(s1+imm)&(pageSize-4):]))
				goto accessed
			case isa.FLW:
				p := m.memory.quickRead(s1+imm, 4)
				if p == nil {
					goto uncommon
				}
				x[in.Rd] = box | uint64(le.Uint32(p[(s1+imm)&(pageSize-4):]))
				goto accessed
			case isa.LD, isa.FLD:
				p := m.memory.quickRead(s1+imm, 8)
				if p == nil {
					goto uncommon
				}
				x[in.Rd] = le.Uint64(p[(s1+imm)&(pageSize-8):])
				goto accessed
			case isa.SB:
				p := m.memory.quickWrite(s1+imm, 1)
				if p == nil {
					goto uncommon
				}
				p[(s1+imm)%pageSize] = byte(x[in.Rs2])
				goto accessed
			case isa.SW, isa.FSW:
				p := m.memory.quickWrite(s1+imm, 4)
				if p == nil {
					goto uncommon
				}
				le.PutUint32(p[(s1+imm)&(pageSize-4):], uint32(x[in.Rs2]))
				goto accessed
			case isa.SD, isa.FSD:
				p := m.memory.quickWrite(s1+imm, 8)
				if p == nil {
					goto uncommon
				}
				le.PutUint64(p[(s1+imm)&(pageSize-8):], x[in.Rs2])
				goto accessed

			case isa.ADDI:
				x[in.Rd] = s1 + imm
			case isa.SLTI:
				x[in.Rd] = fromBool(int64(s1) < int64(imm))
			case isa.SLTIU:
				x[in.Rd] = fromBool(s1 < imm)
			case isa.XORI:
				x[in.Rd] = s1 ^ imm
			case isa.ORI:
				x[in.Rd] = s1 | imm
			case isa.ANDI:
				x[in.Rd] = s1 & imm
			case isa.ADDIW:
				x[in.Rd] = signExtend(uint32(s1 + imm))
			case isa.SLLI:
				x[in.Rd] = s1 << (imm & 63)
			case isa.SLLIW:
				x[in.Rd] = signExtend(uint32(s1) << (imm & 31))
			case isa.SRLI:
				x[in.Rd] = s1 >> (imm & 63)
			case isa.SRLIW:
				x[in.Rd] = signExtend(uint32(s1) >> (imm & 31))
			case isa.SRAI:
				x[in.Rd] = uint64(int64(s1) >> (imm & 63))
			case isa.SRAIW:
				x[in.Rd] = uint64(int32(s1) >> (imm & 31))
			case isa.ADD:
				x[in.Rd] = s1 + x[in.Rs2]
			case isa.ADDW:
				x[in.Rd] = signExtend(uint32(s1 + x[in.Rs2]))
			case isa.SUB:
				x[in.Rd] = s1 - x[in.Rs2]
			case isa.SUBW:
				x[in.Rd] = signExtend(uint32(s1 - x[in.Rs2]))
			case isa.SLL:
				x[in.Rd] = s1 << (x[in.Rs2] & 63)
			case isa.SLLW:
				x[in.Rd] = signExtend(uint32(s1) << (x[in.Rs2] & 31))
			case isa.SRL:
				x[in.Rd] = s1 >> (x[in.Rs2] & 63)
			case isa.SRLW:
				x[in.Rd] = signExtend(uint32(s1) >> (x[in.Rs2] & 31))
			case isa.SRA:
				x[in.Rd] = uint64(int64(s1) >> (x[in.Rs2] & 63))
			case isa.SRAW:
				x[in.Rd] = uint64(int32(s1) >> (x[in.Rs2] & 31))
			case isa.SLT:
				x[in.Rd] = fromBool(int64(s1) < int64(x[in.Rs2]))
			case isa.SLTU:
				x[in.Rd] = fromBool(s1 < x[in.Rs2])
			case isa.XOR:
				x[in.Rd] = s1 ^ x[in.Rs2]
			case isa.OR:
				x[in.Rd] = s1 | x[in.Rs2]
			case isa.AND:
				x[in.Rd] = s1 & x[in.Rs2]
			case isa.MUL:
				x[in.Rd] = s1 * x[in.Rs2]
			case isa.MULW:
				x[in.Rd] = signExtend(uint32(s1 * x[in.Rs2]))
			case isa.MULHU:
				x[in.Rd], _ = bits.Mul64(s1, x[in.Rs2])

			case isa.FADDS:
				result := single(s1) + single(x[in.Rs2])
				if !m.hostRoundsAlike(in, result) {
					goto uncommon
				}
				x[in.Rd] = boxed(result)
			case isa.FSUBS:
				result := single(s1) - single(x[in.Rs2])
				if !m.hostRoundsAlike(in, result) {
					goto uncommon
				}
				x[in.Rd] = boxed(result)
			case isa.FMULS:
				result := single(s1) * single(x[in.Rs2])
				if !m.hostRoundsAlike(in, result) {
					goto uncommon
				}
				x[in.Rd] = boxed(result)
			default:
				goto uncommon
			}
			continue
		uncommon:
			m.pc = b.Address(in)
			if m.execute(in, trace); m.End != nil {
				break running
			}
			if !in.AccessesMemory() {
				continue
			}
		accessed:
			trace.addresses[accesses%traceRoom] = s1 + imm
			accesses++
		}
		trace.blocks[blocks%traceRoom] = b.ID
		blocks, instructions = blocks+1, instructions+uint(len(b.Code))
		if next.block == nil || instructions >= TraceLength {
			b = m.leave(b, next, instructions >= TraceLength)
		} else {
			b = next.block
		}
	}
	trace.Blocks, trace.Addresses, trace.Next = trace.blocks[:blocks], trace.addresses[:accesses], m.pc
	trace.Instructions = uint64(instructions)
	m.Instructions += trace.Instructions
}

// leave follows a link out of b, and returns the next block, or nil if Run must return.
// A link stays unset where Run must return each time.
func (m *Machine) leave(b *Block, next *link, traceIsFull bool) *Block {
	m.pc, m.previous = next.address, b
	if op := b.Last().Op; traceIsFull || op == isa.ECALL || op == isa.FENCEI || m.watched[m.pc] {
		return nil
	}
	next.block = m.blockAtPC()
	return next.block
}

func signExtend(word uint32) uint64 { return uint64(int32(word)) }

func fromBool(truth bool) uint64 {
	if truth {
		return 1
	}
	return 0
}
