package machine

import (
	"math/bits"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/softfloat"
)

// execute runs an instruction that runCommon has no quick way for. m.pc is its address.
func (m *Machine) execute(in *Inst, trace *Trace) {
	x := &m.registers
	switch in.Op.Class() {
	case isa.ClassLoad:
		m.load(in)
	case isa.ClassStore:
		if address := x[in.Rs1] + uint64(in.Imm); !m.memory.store(address, in.Op.AccessSize(), x[in.Rs2]) {
			m.badAccess("write to", address)
		}
	case isa.ClassAtomic:
		m.atomic(in)
	case isa.ClassDivide:
		x[in.Rd] = divide(in.Op, x[in.Rs1], x[in.Rs2], trace)
	case isa.ClassFloat, isa.ClassFloatMove, isa.ClassFloatDivide:
		m.float(in, trace)
	case isa.ClassSystem:
		m.system(in)
	default:
		x[in.Rd] = compute(in.Op, x[in.Rs1], x[in.Rs2], uint64(in.Imm))
	}
}

func (m *Machine) load(in *Inst) {
	address, size := m.registers[in.Rs1]+uint64(in.Imm), in.Op.AccessSize()
	value, ok := m.memory.load(address, size, mayRead)
	if !ok {
		m.badAccess("read", address)
		return
	}
	switch in.Op {
	case isa.LB, isa.LH, isa.LW:
		value = uint64(int64(value<<(64-8*size)) >> (64 - 8*size))
	case isa.FLW:
		value |= box
	}
	m.registers[in.Rd] = value
}

// compute returns the result of a high multiplication, or of an instruction of Zba or Zbb.
func compute(op isa.Op, a, b, imm uint64) uint64 {
	word := uint32(a)
	switch op {
	case isa.MULH:
		high, _ := bits.Mul64(a, b)
		return high - a>>63*b - b>>63*a
	case isa.MULHSU:
		high, _ := bits.Mul64(a, b)
		return high - a>>63*b
	case isa.ADDUW:
		return uint64(word) + b
	case isa.SLLIUW:
		return uint64(word) << imm
	case isa.SH1ADD:
		return a<<1 + b
	case isa.SH2ADD:
		return a<<2 + b
	case isa.SH3ADD:
		return a<<3 + b
	case isa.SH1ADDUW:
		return uint64(word)<<1 + b
	case isa.SH2ADDUW:
		return uint64(word)<<2 + b
	case isa.SH3ADDUW:
		return uint64(word)<<3 + b
	case isa.ANDN:
		return a &^ b
	case isa.ORN:
		return a | ^b
	case isa.XNOR:
		return ^(a ^ b)
	case isa.MIN:
		return uint64(min(int64(a), int64(b)))
	case isa.MINU:
		return min(a, b)
	case isa.MAX:
		return uint64(max(int64(a), int64(b)))
	case isa.MAXU:
		return max(a, b)
	case isa.ROL:
		return bits.RotateLeft64(a, int(b&63))
	case isa.ROLW:
		return signExtend(bits.RotateLeft32(word, int(b&31)))
	case isa.ROR, isa.RORI: // The operand that an instruction lacks is zero.
		return bits.RotateLeft64(a, -int((b|imm)&63))
	case isa.RORW, isa.RORIW:
		return signExtend(bits.RotateLeft32(word, -int((b|imm)&31)))
	case isa.CLZ:
		return uint64(bits.LeadingZeros64(a))
	case isa.CLZW:
		return uint64(bits.LeadingZeros32(word))
	case isa.CTZ:
		return uint64(bits.TrailingZeros64(a))
	case isa.CTZW:
		return uint64(bits.TrailingZeros32(word))
	case isa.CPOP:
		return uint64(bits.OnesCount64(a))
	case isa.CPOPW:
		return uint64(bits.OnesCount32(word))
	case isa.SEXTB:
		return uint64(int8(a))
	case isa.SEXTH:
		return uint64(int16(a))
	case isa.ZEXTH:
		return uint64(uint16(a))
	case isa.ORCB:
		const low7 = 0x7f7f7f7f7f7f7f7f
		return (a&low7 + low7 | a) &^ low7 >> 7 * 0xff
	case isa.REV8:
		return bits.ReverseBytes64(a)
	}
	panic("machine: the table has " + op.String() + ", and the interpreter does not")
}

func divide(op isa.Op, a, b uint64, trace *Trace) uint64 {
	signed, narrow := op == isa.DIV || op == isa.REM, true
	switch op {
	case isa.DIVW, isa.REMW:
		a, b, signed = signExtend(uint32(a)), signExtend(uint32(b)), true
	case isa.DIVUW, isa.REMUW:
		a, b = uint64(uint32(a)), uint64(uint32(b))
	default:
		narrow = false
	}
	negativeDividend, negativeDivisor := signed && int64(a) < 0, signed && int64(b) < 0
	dividend, divisor := negateIf(negativeDividend, a), negateIf(negativeDivisor, b)
	trace.Divisions = append(trace.Divisions, Division{DividendBits: uint8(bits.Len64(dividend)), DivisorBits: uint8(bits.Len64(divisor))})
	quotient, remainder := ^uint64(0), a
	if b != 0 {
		quotient, remainder = negateIf(negativeDividend != negativeDivisor, dividend/divisor), negateIf(negativeDividend, dividend%divisor)
	}
	result := quotient
	if op == isa.REM || op == isa.REMU || op == isa.REMW || op == isa.REMUW {
		result = remainder
	}
	if narrow {
		return signExtend(uint32(result))
	}
	return result
}

func negateIf(negate bool, x uint64) uint64 {
	if negate {
		return -x
	}
	return x
}

func (m *Machine) atomic(in *Inst) {
	// The table lists the operations on double words after those on words, in the same order.
	op, size, address := in.Op, 4, m.registers[in.Rs1]
	if op >= isa.LRD {
		op, size = op-isa.LRD+isa.LRW, 8
	}
	if op == isa.SCW && m.reserved != address {
		m.registers[in.Rd], m.reserved = 1, 0
		return
	}
	if address%uint64(size) != 0 {
		m.kill(sigBus, "the address %#x of an atomic access is not aligned", address)
		return
	}
	old, ok := m.memory.load(address, size, mayRead)
	value := m.registers[in.Rs2]
	if size == 4 {
		old, value = signExtend(uint32(old)), signExtend(uint32(value))
	}
	switch op {
	case isa.LRW:
		m.reserved = address
	case isa.SCW:
		old, m.reserved = 0, 0
	case isa.AMOADDW:
		value += old
	case isa.AMOXORW:
		value ^= old
	case isa.AMOANDW:
		value &= old
	case isa.AMOORW:
		value |= old
	case isa.AMOMINW:
		value = uint64(min(int64(value), int64(old)))
	case isa.AMOMAXW:
		value = uint64(max(int64(value), int64(old)))
	case isa.AMOMINUW:
		value = min(value, old)
	case isa.AMOMAXUW:
		value = max(value, old)
	}
	switch {
	case !ok:
		m.badAccess("read", address)
	case op != isa.LRW && !m.memory.store(address, size, value):
		m.badAccess("write to", address)
	default:
		m.registers[in.Rd] = old
	}
}

func (m *Machine) system(in *Inst) {
	switch in.Op {
	case isa.FENCE: // There is one thread.
	case isa.FENCEI:
		m.synchronizeCode()
	case isa.ECALL:
		m.isCalling = true
	case isa.EBREAK:
		m.kill(sigTrap, "it reached a breakpoint")
	default:
		m.accessCSR(in)
	}
}

func (m *Machine) synchronizeCode() {
	if m.writable {
		m.forgetCode()
	}
}

// The registers that a program may name in a CSR instruction.
const (
	csrFlags, csrRounding, csrFloat = 1, 2, 3
	csrCycle, csrTime, csrRetired   = 0xc00, 0xc01, 0xc02
)

func (m *Machine) accessCSR(in *Inst) {
	operand := m.registers[in.Rs1]
	if in.Op == isa.CSRRWI || in.Op == isa.CSRRSI || in.Op == isa.CSRRCI {
		operand = uint64(in.Rs1)
	}
	replaces := in.Op == isa.CSRRW || in.Op == isa.CSRRWI
	if in.Imm >= csrCycle && in.Imm <= csrRetired && !replaces && in.Rs1 == isa.Zero {
		if m.registers[in.Rd], _ = m.world.Clock(); in.Imm == csrRetired {
			m.registers[in.Rd] = m.Instructions
		}
		return
	}
	// The other three are fields of fcsr.
	shift, mask := 0, uint64(0xff)
	switch in.Imm {
	case csrFlags:
		mask = 0x1f
	case csrRounding:
		shift, mask = 5, 7
	case csrFloat:
	default:
		m.kill(sigIll, "it may not use the control register %#x so", in.Imm)
		return
	}
	whole := uint64(m.rounding)<<5 | uint64(m.flags)
	old := whole >> shift & mask
	switch {
	case in.Op == isa.CSRRS || in.Op == isa.CSRRSI:
		operand |= old
	case !replaces:
		operand = old &^ operand
	}
	whole = whole&^(mask<<shift) | operand&mask<<shift
	m.registers[in.Rd], m.rounding, m.flags = old, softfloat.Rounding(whole>>5), softfloat.Flags(whole&0x1f)
}
