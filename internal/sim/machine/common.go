package machine

import (
	"encoding/binary"
	"math/bits"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// runCommon runs code, which is the rest of b, and the blocks that follow. It returns the block at which
// it stopped, with the rest from an instruction that it has no quick way for, or else with the link out.
// It makes no call, so that Go keeps its variables in registers.
func (m *Machine) runCommon(b *Block, code []Inst, trace *Trace) (*Block, []Inst, *link) {
	le, x, memory := binary.LittleEndian, &m.registers, &m.memory
	for {
		next := &b.following
		for i := range code {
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
				p := memory.quickRead(s1+imm, 1)
				if p == nil {
					return b, code[i:], nil
				}
				x[in.Rd] = uint64(int8(p[(s1+imm)%pageSize]))
				goto accessed
			case isa.LBU:
				p := memory.quickRead(s1+imm, 1)
				if p == nil {
					return b, code[i:], nil
				}
				x[in.Rd] = uint64(p[(s1+imm)%pageSize])
				goto accessed
			case isa.LW:
				p := memory.quickRead(s1+imm, 4)
				if p == nil {
					return b, code[i:], nil
				}
				x[in.Rd] = signExtend(le.Uint32(p[(s1+imm)&(pageSize-4):]))
				goto accessed
			case isa.FLW:
				p := memory.quickRead(s1+imm, 4)
				if p == nil {
					return b, code[i:], nil
				}
				x[in.Rd] = box | uint64(le.Uint32(p[(s1+imm)&(pageSize-4):]))
				goto accessed
			case isa.LD, isa.FLD:
				p := memory.quickRead(s1+imm, 8)
				if p == nil {
					return b, code[i:], nil
				}
				x[in.Rd] = le.Uint64(p[(s1+imm)&(pageSize-8):])
				goto accessed
			case isa.SB:
				p := memory.quickWrite(s1+imm, 1)
				if p == nil {
					return b, code[i:], nil
				}
				p[(s1+imm)%pageSize] = byte(x[in.Rs2])
				goto accessed
			case isa.SW, isa.FSW:
				p := memory.quickWrite(s1+imm, 4)
				if p == nil {
					return b, code[i:], nil
				}
				le.PutUint32(p[(s1+imm)&(pageSize-4):], uint32(x[in.Rs2]))
				goto accessed
			case isa.SD, isa.FSD:
				p := memory.quickWrite(s1+imm, 8)
				if p == nil {
					return b, code[i:], nil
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
					return b, code[i:], nil
				}
				x[in.Rd] = boxed(result)
			case isa.FSUBS:
				result := single(s1) - single(x[in.Rs2])
				if !m.hostRoundsAlike(in, result) {
					return b, code[i:], nil
				}
				x[in.Rd] = boxed(result)
			case isa.FMULS:
				result := single(s1) * single(x[in.Rs2])
				if !m.hostRoundsAlike(in, result) {
					return b, code[i:], nil
				}
				x[in.Rd] = boxed(result)
			default:
				return b, code[i:], nil
			}
			continue
		accessed:
			trace.addAddress(s1 + imm)
		}
		if trace.addBlock(b); next.block == nil || trace.isFull() {
			return b, nil, next
		}
		b, code = next.block, next.block.Code
	}
}

func signExtend(word uint32) uint64 { return uint64(int32(word)) }

func fromBool(truth bool) uint64 {
	if truth {
		return 1
	}
	return 0
}
