package isa

import "math/bits"

// A slot says where a compressed form keeps a register, and which registers it allows.
type slot uint8

const (
	absent    slot = iota // must be zero
	stack                 // must be sp
	tied                  // must equal Rd
	at7                   // any register but x0, in bits 7 to 11
	at2                   // any register but x0, in bits 2 to 6
	at2OrZero             // any register, in bits 2 to 6
	short7                // register 8 to 15, in bits 7 to 9
	short2                // register 8 to 15, in bits 2 to 4
)

// A layout names the bit of the immediate that each of bits 12 down to 2 holds, in hexadecimal.
type layout struct {
	bits            string
	signed, nonzero bool
}

var (
	noImmediate  = layout{}
	small        = layout{"5.....43210", true, false}
	smallNonzero = layout{"5.....43210", true, true}
	shiftAmount  = layout{"5.....43210", false, true}
	stackAdjust  = layout{"9.....46875", true, true}
	stackAddress = layout{"54987623...", false, true}
	wordOffset   = layout{"543...26...", false, false}
	doubleOffset = layout{"543...76...", false, false}
	wordReload   = layout{"5.....43276", false, false}
	doubleReload = layout{"5.....43876", false, false}
	wordSpill    = layout{"543276.....", false, false}
	doubleSpill  = layout{"543876.....", false, false}
	branchOffset = layout{"843...76215", true, false}
	jumpOffset   = layout{"b498a673215", true, false}
)

// A form is one way to write an operation of the table in 16 bits.
type form struct {
	name         string // empty if another form has the mnemonic
	bits         uint16
	op           Op
	rd, rs1, rs2 slot
	immediate    *layout
}

// forms is searched in order, which makes the same choices as GNU as.
var forms = [...]form{
	{"c.unimp", 0x0000, UNIMP, absent, absent, absent, &noImmediate},
	{"c.nop", 0x0001, NOP, absent, absent, absent, &noImmediate},
	{"c.ebreak", 0x9002, EBREAK, absent, absent, absent, &noImmediate},
	{"", 0x8082, RET, absent, absent, absent, &noImmediate},
	{"c.jr", 0x8002, JR, absent, at7, absent, &noImmediate},
	{"c.jalr", 0x9002, JALRA, absent, at7, absent, &noImmediate},
	{"c.j", 0xa001, J, absent, absent, absent, &jumpOffset},
	{"c.beqz", 0xc001, BEQZ, absent, short7, absent, &branchOffset},
	{"c.bnez", 0xe001, BNEZ, absent, short7, absent, &branchOffset},
	{"", 0xc001, BEQ, absent, short7, absent, &branchOffset},
	{"", 0xe001, BNE, absent, short7, absent, &branchOffset},
	{"c.mv", 0x8002, MV, at7, at2, absent, &noImmediate},
	{"c.addi4spn", 0x0000, ADDI, short2, stack, absent, &stackAddress},
	{"c.addi", 0x0001, ADDI, at7, tied, absent, &smallNonzero},
	{"", 0x0001, ADDI, absent, absent, absent, &noImmediate},
	{"c.addi16sp", 0x6101, ADDI, stack, tied, absent, &stackAdjust},
	{"c.li", 0x4001, ADDI, at7, absent, absent, &small},
	{"", 0x8002, ADDI, at7, at2, absent, &noImmediate},
	{"c.lui", 0x6001, LUI, at7, absent, absent, &smallNonzero},
	{"", 0x2001, SEXTW, at7, tied, absent, &noImmediate},
	{"c.addiw", 0x2001, ADDIW, at7, tied, absent, &small},
	{"c.slli", 0x0002, SLLI, at7, tied, absent, &shiftAmount},
	{"c.srli", 0x8001, SRLI, short7, tied, absent, &shiftAmount},
	{"c.srai", 0x8401, SRAI, short7, tied, absent, &shiftAmount},
	{"c.andi", 0x8801, ANDI, short7, tied, absent, &small},
	{"c.add", 0x9002, ADD, at7, tied, at2, &noImmediate},
	{"", 0x9002, ADD, at7, at2, tied, &noImmediate},
	{"", 0x8002, ADD, at7, absent, at2, &noImmediate},
	{"c.sub", 0x8c01, SUB, short7, tied, short2, &noImmediate},
	{"c.xor", 0x8c21, XOR, short7, tied, short2, &noImmediate},
	{"", 0x8c21, XOR, short7, short2, tied, &noImmediate},
	{"c.or", 0x8c41, OR, short7, tied, short2, &noImmediate},
	{"", 0x8c41, OR, short7, short2, tied, &noImmediate},
	{"c.and", 0x8c61, AND, short7, tied, short2, &noImmediate},
	{"", 0x8c61, AND, short7, short2, tied, &noImmediate},
	{"c.subw", 0x9c01, SUBW, short7, tied, short2, &noImmediate},
	{"c.addw", 0x9c21, ADDW, short7, tied, short2, &noImmediate},
	{"", 0x9c21, ADDW, short7, short2, tied, &noImmediate},
	{"c.fld", 0x2000, FLD, short2, short7, absent, &doubleOffset},
	{"c.lw", 0x4000, LW, short2, short7, absent, &wordOffset},
	{"c.ld", 0x6000, LD, short2, short7, absent, &doubleOffset},
	{"c.fsd", 0xa000, FSD, absent, short7, short2, &doubleOffset},
	{"c.sw", 0xc000, SW, absent, short7, short2, &wordOffset},
	{"c.sd", 0xe000, SD, absent, short7, short2, &doubleOffset},
	{"c.fldsp", 0x2002, FLD, at7, stack, absent, &doubleReload},
	{"c.lwsp", 0x4002, LW, at7, stack, absent, &wordReload},
	{"c.ldsp", 0x6002, LD, at7, stack, absent, &doubleReload},
	{"c.fsdsp", 0xa002, FSD, absent, stack, at2, &doubleSpill},
	{"c.swsp", 0xc002, SW, absent, stack, at2OrZero, &wordSpill},
	{"c.sdsp", 0xe002, SD, absent, stack, at2OrZero, &doubleSpill},
}

// Compress returns the 16-bit encoding of the instruction, if it has one.
func (in Inst) Compress() (uint16, bool) {
	for rest := formsOf[in.Op]; rest != 0; rest &= rest - 1 {
		if half, ok := forms[bits.TrailingZeros64(rest)].encode(in); ok {
			return half, true
		}
	}
	return 0, false
}

// formsOf holds, for each operation, the set of its indexes in forms.
var formsOf = func() (sets [len(table)]uint64) {
	for i := range forms {
		sets[forms[i].op] |= 1 << i
	}
	return sets
}()

func (f *form) encode(in Inst) (uint16, bool) {
	if in.Op == LUI {
		if in.Rd == SP { // that encoding is c.addi16sp
			return 0, false
		}
		in.Imm = in.Imm << 44 >> 44
	}
	rd, rdFits := f.rd.encode(in.Rd, in.Rd)
	rs1, rs1Fits := f.rs1.encode(in.Rs1, in.Rd)
	rs2, rs2Fits := f.rs2.encode(in.Rs2, in.Rd)
	if !rdFits || !rs1Fits || !rs2Fits || f.immediate.nonzero && in.Imm == 0 {
		return 0, false
	}
	immediate := f.immediate.scatter(in.Imm)
	return f.bits | rd | rs1 | rs2 | immediate, f.immediate.gather(immediate) == in.Imm
}

func decompress(half uint16) Inst {
	const opcodeMask = 0xe003
	for i := range forms {
		f := &forms[i]
		if (f.bits^half)&opcodeMask != 0 {
			continue
		}
		in := Inst{Op: f.op, Rd: f.rd.decode(half, 0), Imm: f.immediate.gather(half)}
		in.Rs1, in.Rs2 = f.rs1.decode(half, in.Rd), f.rs2.decode(half, in.Rd)
		for _, operand := range f.op.Operands() {
			if operand.IsFloat() {
				*in.Register(operand) += FT0
			}
		}
		if f.op == LUI {
			in.Imm &= 0xfffff
		}
		if encoded, ok := f.encode(in); ok && encoded == half {
			return in
		}
	}
	return Inst{}
}

func (s slot) encode(reg, rd Reg) (uint16, bool) {
	number := uint16(reg.Number())
	switch s {
	case stack:
		return 0, reg == SP
	case tied:
		return 0, reg == rd
	case at7:
		return number << 7, reg != Zero
	case at2, at2OrZero:
		return number << 2, reg != Zero || s == at2OrZero
	case short7:
		return number & 7 << 7, number>>3 == 1
	case short2:
		return number & 7 << 2, number>>3 == 1
	}
	return 0, reg == Zero
}

func (s slot) decode(half uint16, rd Reg) Reg {
	switch s {
	case stack:
		return SP
	case tied:
		return rd
	case at7:
		return Reg(half >> 7 & 31)
	case at2, at2OrZero:
		return Reg(half >> 2 & 31)
	case short7:
		return Reg(8 + half>>7&7)
	case short2:
		return Reg(8 + half>>2&7)
	}
	return Zero
}

func hexValue(digit byte) byte { return digit&15 + digit>>6*9 }

func (l *layout) scatter(value int64) (half uint16) {
	for i := range len(l.bits) {
		if l.bits[i] != '.' {
			half |= uint16(value>>hexValue(l.bits[i])&1) << (12 - i)
		}
	}
	return half
}

func (l *layout) gather(half uint16) (value int64) {
	for i := range len(l.bits) {
		if l.bits[i] != '.' {
			value |= int64(half>>(12-i)&1) << hexValue(l.bits[i])
		}
	}
	if l.signed { // the sign is always in bit 12
		value -= int64(half>>12&1) << (hexValue(l.bits[0]) + 1)
	}
	return value
}
