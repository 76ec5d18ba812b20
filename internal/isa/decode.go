package isa

import (
	"encoding/binary"
	"slices"
)

// Decode reads the instruction at the start of code and returns its size. It prefers
// an alias, as disassemblers do. If the bytes are no instruction, the Op is zero.
func Decode(code []byte) (Inst, int) {
	if len(code) >= 2 && code[0]&3 != 3 {
		return preferLI(decompress(binary.LittleEndian.Uint16(code))), 2
	}
	if len(code) < 4 {
		return Inst{}, len(code)
	}
	word := binary.LittleEndian.Uint32(code)
	in := decodeAmong(firstAlias, firstMacro, word)
	if in.Op == 0 {
		in = decodeAmong(1, firstAlias, word)
	}
	return preferLI(in), 4
}

// Size returns the size in bytes of the instruction whose encoding starts with the low bits of word.
func Size(word uint32) int {
	if word&3 != 3 {
		return 2
	}
	return 4
}

// DecodeToRun returns what a processor does for the instruction in the low bits of word. It gives no alias, and
// unlike Decode it takes the hints and the ignored fields that have no spelling. For no instruction, the Op is zero.
func DecodeToRun(word uint32) Inst {
	if Size(word) == 2 {
		in := decompress(uint16(word))
		if isCompressedHint(uint16(word)) {
			in = Inst{Op: NOP}
		} else if in.Op == 0 || in.Op == UNIMP {
			return Inst{}
		}
		word, _ = in.Encode() // Each compressed form stands for a full one.
	}
	const opcodeAndFunct3, rounding = 0x707f, 7 << 12
	for _, op := range [...]Op{FENCE, FENCEI} {
		if word&opcodeAndFunct3 == table[op].bits {
			return Inst{Op: op}
		}
	}
	// The conversions that are always exact have no rounding operand, but still have the field.
	if in := decodeAmong(FCVTDW, FCVTDS+1, word&^rounding); in.Op == FCVTDW || in.Op == FCVTDWU || in.Op == FCVTDS {
		return in
	}
	return decodeAmong(1, firstAlias, word)
}

// isCompressedHint reports whether half is a compressed operation that changes nothing, and is not reserved.
func isCompressedHint(half uint16) bool {
	toZero, noImmediate := half>>7&31 == 0, half&0x107c == 0
	switch half & 0xe003 {
	case 0x0001, 0x0002: // c.addi, c.slli
		return toZero || noImmediate
	case 0x4001: // c.li
		return toZero
	case 0x6001: // c.lui
		return toZero && !noImmediate
	case 0x8001: // c.srli, c.srai
		return half&0x0800 == 0 && noImmediate
	case 0x8002: // c.mv, c.add
		return toZero && half>>2&31 != 0
	}
	return false
}

// decodeAmong tries the rows of the table from first up to end.
func decodeAmong(first, end Op, word uint32) Inst {
	const opcodeMask = 0x7f
	for op := first; op < end; op++ {
		if (table[op].bits^word)&opcodeMask != 0 || word&table[op].bits != table[op].bits || op.swapsSources() {
			continue
		}
		if in, ok := decodeAs(op, word); ok {
			return in
		}
	}
	return Inst{}
}

func (op Op) swapsSources() bool {
	return slices.Contains(op.Operands(), Xs2Swapped) || slices.Contains(op.Operands(), Fs2Swapped)
}

func preferLI(in Inst) Inst {
	if (in.Op == ADDI || in.Op == MV) && in.Rs1 == Zero {
		in.Op = LI
	}
	return in
}

// decodeAs reads op's operands out of word, and checks that they encode to it.
func decodeAs(op Op, word uint32) (Inst, bool) {
	in := Inst{Op: op}
	for _, operand := range op.Operands() {
		if reg := in.Register(operand); reg != nil {
			places := registerPlaces(operand)
			*reg = Reg(word / (places & -places) & 31)
			if operand.IsFloat() {
				*reg += FT0
			}
		}
		in.Imm |= immediateValue(operand, word)
		switch rounding, ordering := Mode(word>>12&7), Mode(word>>25&3); {
		case operand == CSRImmediate:
			in.Rs1 = Reg(word >> 15 & 31)
		case operand == AtomicAddress && ordering != 0:
			in.Mode = Release + ordering - 1
		case operand == Rounding && RNE+rounding <= RMM:
			in.Mode = RNE + rounding
		case operand == FenceAfter && (in.Imm&0xf0 == 0 || in.Imm&0x0f == 0):
			return Inst{}, false // an empty set has no spelling
		}
	}
	encoded, err := in.Encode()
	return in, err == nil && encoded == word
}
