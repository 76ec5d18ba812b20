package isa

import (
	"encoding/binary"
	"fmt"
)

const dynamicRounding = 7

// Encode returns the 32-bit encoding of an instruction that is not a macro.
// The immediate is Imm alone; a symbol is the caller's business.
func (in Inst) Encode() (uint32, error) {
	word := table[in.Op].bits
	for _, operand := range in.Op.Operands() {
		if reg := in.Register(operand); reg != nil {
			if reg.IsFloat() != operand.IsFloat() {
				return 0, fmt.Errorf("%s cannot use register %s there", in.Op, *reg)
			}
			word |= reg.Number() * registerPlaces(operand)
		}
		if !operand.Fits(in.Imm) && operand != CSRImmediate {
			low, high := operand.Range()
			return 0, fmt.Errorf("the immediate of %s must be from %d to %d, not %d", in.Op, low, high, in.Imm)
		}
		switch operand {
		case CSRImmediate:
			word |= in.Rs1.Number() << 15
		case AtomicAddress:
			if in.Mode >= Release {
				word |= uint32(in.Mode-Release+1) << 25
			}
		case Rounding:
			word |= uint32(in.Mode-RNE) & dynamicRounding << 12 // DefaultMode wraps to dynamic
		default:
			word |= immediateBits(operand, uint32(in.Imm))
		}
	}
	return word, nil
}

// registerPlaces has a one at the lowest bit of each field that holds the operand's register.
func registerPlaces(operand Operand) uint32 {
	switch operand {
	case Xd, Fd:
		return 1 << 7
	case Xs2, Fs2, Xs1Swapped, Fs1Swapped:
		return 1 << 20
	case Fs3:
		return 1 << 27
	case Fs1Twice:
		return 1<<15 | 1<<20
	}
	return 1 << 15
}

func immediateBits(operand Operand, v uint32) uint32 {
	switch operand {
	case Signed12, LoadAddress, Shift5, Shift6, CSR:
		return v << 20
	case FenceBefore:
		return v & 0xf0 << 20
	case FenceAfter:
		return v & 0x0f << 20
	case Upper20:
		return v << 12
	case StoreAddress:
		return v>>5<<25 | v&31<<7
	case BranchTarget:
		return v>>12<<31 | v>>5&63<<25 | v>>1&15<<8 | v>>11&1<<7
	case JumpTarget:
		return v>>20<<31 | v>>1&1023<<21 | v>>11&1<<20 | v&0xff000
	}
	return 0
}

func immediateValue(operand Operand, word uint32) int64 {
	w := int64(int32(word))
	switch operand {
	case Signed12, LoadAddress:
		return w >> 20
	case Shift5, Shift6, CSR:
		_, high := operand.Range()
		return w >> 20 & high
	case FenceBefore, FenceAfter:
		return w >> 20 & 0xff
	case Upper20:
		return int64(word >> 12)
	case StoreAddress:
		return w>>25<<5 | w>>7&31
	case BranchTarget:
		return w>>31<<12 | w>>25&63<<5 | w>>8&15<<1 | w>>7&1<<11
	case JumpTarget:
		return w>>31<<20 | w>>21&1023<<1 | w>>20&1<<11 | w&0xff000
	}
	return 0
}

// SetImmediate replaces the immediate of an encoded instruction.
func SetImmediate(word uint32, operand Operand, value int64) uint32 {
	return word&^immediateBits(operand, ^uint32(0)) | immediateBits(operand, uint32(value))
}

// AppendNops appends size bytes of padding that does nothing when it is run.
func AppendNops(out []byte, size int) []byte {
	if size&1 != 0 {
		out = append(out, 0)
	}
	if size&2 != 0 {
		half, _ := Inst{Op: NOP}.Compress()
		out = binary.LittleEndian.AppendUint16(out, half)
	}
	for range size / 4 {
		out = binary.LittleEndian.AppendUint32(out, table[NOP].bits)
	}
	return out
}
