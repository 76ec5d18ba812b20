package isa

import "math/bits"

// SplitImmediate splits value into a multiple of 4096 and a signed 12-bit rest.
func SplitImmediate(value int64) (upper, lower int64) {
	lower = value << 52 >> 52
	return value - lower, lower
}

// ExpandLI appends the instructions that GNU as emits for "li rd, value".
func ExpandLI(out []Inst, rd Reg, value int64) []Inst {
	if Signed12.Fits(value) {
		return append(out, Inst{Op: ADDI, Rd: rd, Imm: value})
	}
	return appendConstant(out, rd, value)
}

func appendConstant(out []Inst, rd Reg, value int64) []Inst {
	upper, lower := SplitImmediate(value)
	add := ADDIW
	switch {
	case upper == 0:
		return append(out, Inst{Op: ADDIW, Rd: rd, Imm: lower})
	case value == int64(int32(value)):
		out = append(out, Inst{Op: LUI, Rd: rd, Imm: upper >> 12 & 0xfffff})
	default:
		shift := bits.TrailingZeros64(uint64(upper))
		out = appendConstant(out, rd, upper>>shift)
		out = append(out, Inst{Op: SLLI, Rd: rd, Rs1: rd, Imm: int64(shift)})
		add = ADDI
	}
	if lower != 0 {
		out = append(out, Inst{Op: add, Rd: rd, Rs1: rd, Imm: lower})
	}
	return out
}

// liLength returns how many instructions ExpandLI emits for value.
func liLength(value int64) int {
	upper, lower := SplitImmediate(value)
	length := 1
	if upper != 0 && lower != 0 {
		length++
	}
	if upper != 0 && value != int64(int32(value)) {
		length += liLength(upper >> bits.TrailingZeros64(uint64(upper)))
	}
	return length
}

// recipe builds a constant as li start, then op by amount if there is one, then an addition if there is one.
type recipe struct {
	start, amount, addend int64
	op                    Op
	hasOp                 bool
	length                int
}

func shortestRecipe(value int64, arch Arch) recipe {
	best := recipe{start: value, length: liLength(value)}
	if best.length <= 2 {
		return best
	}
	upper, lower := SplitImmediate(value)
	for _, split := range [...][2]int64{{value, 0}, {upper, lower}} {
		base, addend := split[0], split[1]
		try := func(start int64, op Op, amount int64) {
			length := liLength(start) + 1
			if addend != 0 {
				length++
			}
			if length < best.length {
				best = recipe{start, amount, addend, op, true, length}
			}
		}
		trailing, leading := int64(bits.TrailingZeros64(uint64(base))), int64(bits.LeadingZeros64(uint64(base)))
		// Leaving twelve zeros in place lets a lone lui make the start.
		for _, shift := range [...]int64{trailing, max(trailing-12, 0)} {
			try(base>>shift, SLLI, shift)
			if arch.Zba() && uint64(base)>>shift < 1<<32 {
				try(int64(int32(base>>shift)), SLLIUW, shift)
			}
		}
		try(base<<leading, SRLI, leading)
		try(base<<leading|(1<<leading-1), SRLI, leading)
		for i, op := range [...]Op{SH1ADD, SH2ADD, SH3ADD} {
			if factor := int64(2<<i + 1); arch.Zba() && base%factor == 0 {
				try(base/factor, op, 0)
			}
		}
	}
	return best
}

// ConstantLength returns how many instructions LoadConstant takes, without making them.
func ConstantLength(value int64, arch Arch) int { return shortestRecipe(value, arch).length }

// LoadConstant returns a short sequence that sets rd to value and uses no other
// register. For values beyond 32 bits it often beats ExpandLI.
func LoadConstant(rd Reg, value int64, arch Arch) []Inst {
	r := shortestRecipe(value, arch)
	out := ExpandLI(make([]Inst, 0, r.length), rd, r.start)
	if r.hasOp {
		step := Inst{Op: r.op, Rd: rd, Rs1: rd, Imm: r.amount}
		if r.op == SH1ADD || r.op == SH2ADD || r.op == SH3ADD {
			step.Rs2 = rd
		}
		out = append(out, step)
	}
	if r.addend != 0 {
		out = append(out, Inst{Op: ADDI, Rd: rd, Rs1: rd, Imm: r.addend})
	}
	return out
}
