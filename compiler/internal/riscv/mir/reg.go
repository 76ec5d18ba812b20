package mir

import (
	"iter"
	"math/bits"
	"strconv"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Reg is a physical register, numbered as in package isa, or a virtual one.
// Its zero value, x0, also stands for an operand that is absent.
type Reg int32

// The physical registers that have a fixed role, and the first virtual one.
const (
	Zero = Reg(isa.Zero)
	RA   = Reg(isa.RA)
	SP   = Reg(isa.SP)
	// Scratch carries no argument, so that macros and prologues may overwrite it.
	Scratch      = Reg(isa.T0)
	FirstVirtual = Reg(isa.NumRegs)
)

// IsVirtual reports whether r has yet to be allocated.
func (r Reg) IsVirtual() bool { return r >= FirstVirtual }

// Set returns the set that holds r alone. It is empty for x0 and for a virtual register.
func (r Reg) Set() RegSet { return RegSet(1) << uint32(r) &^ 1 }

func (r Reg) String() string {
	if r.IsVirtual() {
		return "v" + strconv.Itoa(int(r-FirstVirtual))
	}
	return isa.Reg(r).String()
}

// Class tells the two register files apart.
type Class uint8

// The classes.
const (
	Int Class = iota
	Float
	NumClasses
)

// Regs returns the allocatable registers of the class.
func (c Class) Regs() RegSet {
	const integers = 1<<isa.FT0 - 1
	if c == Float {
		return Allocatable &^ integers
	}
	return Allocatable & integers
}

// RegSet is a set of physical registers.
type RegSet uint64

// The sets that the LP64D calling convention defines.
const (
	Allocatable RegSet = (1<<isa.NumRegs - 1) &^ (1<<isa.Zero | 1<<isa.SP | 1<<isa.GP | 1<<isa.TP)
	CalleeSaved RegSet = 3<<isa.S0 | 0x3ff<<isa.S2 | 3<<isa.FS0 | 0x3ff<<isa.FS2
	CallerSaved        = Allocatable &^ CalleeSaved
)

// Has reports whether r is in s.
func (s RegSet) Has(r Reg) bool { return s&r.Set() != 0 }

// Len counts the registers.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// First returns the lowest register of a set that is not empty.
func (s RegSet) First() Reg { return Reg(bits.TrailingZeros64(uint64(s))) }

// All yields the registers in ascending order.
func (s RegSet) All() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for rest := s; rest != 0 && yield(rest.First()); rest &= rest - 1 {
		}
	}
}
