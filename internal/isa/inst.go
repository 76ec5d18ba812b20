// Package isa describes RV64GC with Zba and Zbb. One table drives encoding,
// decoding, printing and the assembler's parser.
package isa

import (
	"iter"
	"slices"
)

// Inst is one instruction. Fields that its operation does not use are zero.
//
// A load reads Rd from Imm(Rs1), and a store writes Rs2 to Imm(Rs1). The target of
// a branch, jump or call is Sym+Imm. A load or store with a Sym and no Part is
// the macro "lw rd, sym+imm": an integer load needs no other register, while a
// store or a float load clobbers Rs1.
type Inst struct {
	Op                Op
	Rd, Rs1, Rs2, Rs3 Reg
	Mode              Mode
	Part              Part // which part of Sym+Imm the immediate holds
	Imm               int64
	Sym               string
}

// Mode is the rounding of a float operation, or the ordering of an atomic one.
type Mode uint8

// The modes. The default is dynamic rounding, or no ordering.
const (
	DefaultMode Mode = iota
	RNE
	RTZ
	RDN
	RUP
	RMM
	Release
	Acquire
	AcquireRelease
)

var modeNames = [...]string{"dyn", "rne", "rtz", "rdn", "rup", "rmm", "rl", "aq", "aqrl"}

func (m Mode) String() string { return modeNames[m] }

// Part selects the bits of an address that an immediate holds.
type Part uint8

// The parts. The Sym of a PCRelLo is the label of the auipc that holds the PCRelHi.
const (
	Whole Part = iota
	Hi
	Lo
	PCRelHi
	PCRelLo
	GOTPCRelHi
)

var partNames = [...]string{"", "hi", "lo", "pcrel_hi", "pcrel_lo", "got_pcrel_hi"}

func (p Part) String() string { return partNames[p] }

// Class groups the instructions that cost the same.
type Class uint8

// The classes.
const (
	ClassPlain Class = iota
	ClassBranch
	ClassJump
	ClassLoad
	ClassStore
	ClassMultiply
	ClassDivide
	ClassFloat
	ClassFloatMove
	ClassFloatDivide
	ClassAtomic
	ClassSystem
	NumClasses
)

var classNames = [...]string{"plain", "branch", "jump", "load", "store", "multiply", "divide",
	"float", "float_move", "float_divide", "atomic", "system"}

func (c Class) String() string { return classNames[c] }

type row struct {
	name      string
	bits      uint32
	operands  []Operand
	extension Arch
	class     Class
}

// Ops yields every operation in the table.
func Ops() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := Op(1); op < numOps && yield(op); op++ {
		}
	}
}

// String returns the mnemonic.
func (op Op) String() string { return table[op].name }

// Operands lists the operands in the order they are written. Callers must not change it.
func (op Op) Operands() []Operand { return table[op].operands }

// Extension returns the extension that provides op.
func (op Op) Extension() Arch { return table[op].extension }

// Class returns the cost class of op.
func (op Op) Class() Class { return table[op].class }

// AccessSize returns how many bytes a load or a store moves.
func (op Op) AccessSize() int {
	switch op {
	case LB, LBU, SB:
		return 1
	case LH, LHU, SH:
		return 2
	case LW, LWU, SW, FLW, FSW:
		return 4
	}
	return 8
}

// IsMacro reports whether the instruction has no encoding of its own, so that the assembler expands it.
func (in Inst) IsMacro() bool { return in.Op >= firstMacro || in.accessesSymbol() }

func (in Inst) accessesSymbol() bool {
	class := in.Op.Class()
	return (class == ClassLoad || class == ClassStore) && in.Sym != "" && in.Part == Whole
}

// Inverse returns the conditional branch that is taken exactly when op is not.
func (op Op) Inverse() Op {
	const conditionBit = 1 << 12
	for _, span := range [...][2]Op{{BEQ, BGEU}, {BEQZ, BLEU}} {
		for other := span[0]; other <= span[1]; other++ {
			if table[other].bits == table[op].bits^conditionBit && slices.Equal(other.Operands(), op.Operands()) {
				return other
			}
		}
	}
	panic("isa: " + op.String() + " is not a conditional branch")
}
