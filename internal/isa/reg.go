package isa

import (
	"slices"
	"strconv"
)

// Reg is a register: x0 to x31 are 0 to 31, and f0 to f31 are 32 to 63.
type Reg uint8

// The registers, by their ABI names.
const (
	Zero Reg = iota
	RA
	SP
	GP
	TP
	T0
	T1
	T2
	S0
	S1
	A0
	A1
	A2
	A3
	A4
	A5
	A6
	A7
	S2
	S3
	S4
	S5
	S6
	S7
	S8
	S9
	S10
	S11
	T3
	T4
	T5
	T6
	FT0
	FT1
	FT2
	FT3
	FT4
	FT5
	FT6
	FT7
	FS0
	FS1
	FA0
	FA1
	FA2
	FA3
	FA4
	FA5
	FA6
	FA7
	FS2
	FS3
	FS4
	FS5
	FS6
	FS7
	FS8
	FS9
	FS10
	FS11
	FT8
	FT9
	FT10
	FT11
)

// NumRegs is the number of registers of both kinds.
const NumRegs = 64

var regNames = [NumRegs]string{
	"zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
	"a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
	"ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
	"fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
}

// String returns the ABI name.
func (r Reg) String() string { return regNames[r] }

// IsFloat reports whether r is one of f0 to f31.
func (r Reg) IsFloat() bool { return r >= FT0 }

// Number returns the register's encoding, 0 to 31.
func (r Reg) Number() uint32 { return uint32(r & 31) }

// ParseReg finds a register by its ABI name, or as xN, fN or fp.
func ParseReg(name string) (Reg, bool) {
	if len(name) < 2 || len(name) > 4 {
		return 0, false
	}
	if name == "fp" {
		return S0, true
	}
	if (name[0] == 'x' || name[0] == 'f') && '0' <= name[1] && name[1] <= '9' {
		number, err := strconv.Atoi(name[1:])
		if err != nil || number > 31 || name[1] == '0' && len(name) > 2 {
			return 0, false
		}
		if name[0] == 'f' {
			return FT0 + Reg(number), true
		}
		return Reg(number), true
	}
	index := slices.Index(regNames[:], name)
	return Reg(max(index, 0)), index >= 0
}
