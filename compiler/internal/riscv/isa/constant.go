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

// LoadConstant returns a short sequence that sets rd to value and uses no other
// register. For values beyond 32 bits it often beats ExpandLI.
func LoadConstant(rd Reg, value int64, arch Arch) []Inst {
	best := ExpandLI(nil, rd, value)
	if len(best) <= 2 {
		return best
	}
	try := func(start int64, rest ...Inst) {
		if candidate := append(ExpandLI(nil, rd, start), rest...); len(candidate) < len(best) {
			best = candidate
		}
	}
	step := func(op Op, imm int64) Inst { return Inst{Op: op, Rd: rd, Rs1: rd, Imm: imm} }
	upper, lower := SplitImmediate(value)
	for _, split := range [...][2]int64{{value, 0}, {upper, lower}} {
		base, tail := split[0], []Inst{step(ADDI, split[1])}
		if split[1] == 0 {
			tail = nil
		}
		then := func(in Inst) []Inst { return append([]Inst{in}, tail...) }
		trailing, leading := int64(bits.TrailingZeros64(uint64(base))), int64(bits.LeadingZeros64(uint64(base)))
		// Leaving twelve zeros in place lets a lone lui make the start.
		for _, shift := range [...]int64{trailing, max(trailing-12, 0)} {
			try(base>>shift, then(step(SLLI, shift))...)
			if arch.Zba() && uint64(base)>>shift < 1<<32 {
				try(int64(int32(base>>shift)), then(step(SLLIUW, shift))...)
			}
		}
		try(base<<leading, then(step(SRLI, leading))...)
		try(base<<leading|(1<<leading-1), then(step(SRLI, leading))...)
		for i, op := range [...]Op{SH1ADD, SH2ADD, SH3ADD} {
			if factor := int64(2<<i + 1); arch.Zba() && base%factor == 0 {
				try(base/factor, then(Inst{Op: op, Rd: rd, Rs1: rd, Rs2: rd})...)
			}
		}
	}
	return best
}
