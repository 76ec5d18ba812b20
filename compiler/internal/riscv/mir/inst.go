package mir

import (
	"iter"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// The operations that package isa lacks. Of its aliases, machine IR uses only J,
// RET, UNIMP, and MV, which copies a register of either class.
const (
	Deleted   isa.Op = 0                // dropped by Block.Sweep
	Undefined isa.Op = 1<<15 + iota - 1 // gives Dst any value, and emits nothing
	InlineAsm                           // see Effects.Asm
	Switch                              // jumps to the address in Src[0]; Sym labels its Effects.Table
	Probe                               // reads Imm bytes of stack below sp, ProbeInterval apart; overwrites Dst
)

// ProbeInterval is half of the guard below the stack, in the runtime and under Linux.
// A function that calls another has stored ra near sp, so a smaller frame cannot pass the guard.
const ProbeInterval = 1 << ProbeShift

// ProbeShift is the logarithm of ProbeInterval.
const ProbeShift = 19

// Inst is one instruction. Dst and Src are the Rd, Rs1 and Rs2 of package isa.
type Inst struct {
	Op    isa.Op
	Flags Flags
	Slot  Slot // if set, the address is Imm bytes into this slot, and Src[0] is absent
	Dst   Reg
	Src   [2]Reg
	// Access says what a load or store touches: an index in Func.Accesses counted from 1, SpillAccess, or 0 for anything.
	Access int32
	Imm    int64
	Sym    string

	Effects *Effects
	Pos     *ir.Pos // only for debugging information
}

// SpillAccess is the Access of a saved register, and of a spill slot once it is an offset from sp.
const SpillAccess = -1

// Flags qualify an instruction.
type Flags uint8

// The flags.
const (
	Volatile   Flags = 1 << iota // a memory access that is neither dropped nor reordered
	Saves                        // stores the caller's Src[1]
	Restores                     // loads the caller's Dst
	MovesStack                   // adds Imm to sp, whatever its operands
)

// Effects is what an instruction does beyond its Dst and Src.
type Effects struct {
	Reads    RegSet
	Results  RegSet // hold a value afterwards
	Clobbers RegSet // are overwritten; includes Results
	Asm      *Asm
	Table    []int // of a Switch: for each entry of the table, an index in Block.Succs
}

// Asm is an inline assembly statement.
type Asm struct {
	Pieces  []AsmPiece
	Inputs  []Reg
	Outputs []AsmOutput
	Pos     ir.Pos
}

// AsmPiece is some text and then, unless both indexes are negative, a register.
type AsmPiece struct {
	Text          string
	Input, Output int
}

// AsmOutput is a register that inline assembly writes.
type AsmOutput struct {
	Reg   Reg
	Early bool // it is written while inputs are still needed
	Tied  int  // the input that it starts as a copy of, or -1
}

// Copy returns dst = src.
func Copy(dst, src Reg) Inst { return Inst{Op: isa.MV, Dst: dst, Src: [2]Reg{src}} }

// Uses returns the operands that in reads, for reading or rewriting. Some may be absent.
func (in *Inst) Uses() []Reg {
	if in.Op == InlineAsm {
		return in.Effects.Asm.Inputs
	}
	return in.Src[:]
}

// Defs yields the operands that in writes, on the terms of Uses.
func (in *Inst) Defs() iter.Seq[*Reg] {
	return func(yield func(*Reg) bool) {
		for i := range in.numDefs() {
			if !yield(in.def(i)) {
				return
			}
		}
	}
}

func (in *Inst) numDefs() int {
	if in.Op == InlineAsm {
		return len(in.Effects.Asm.Outputs)
	}
	return 1
}

func (in *Inst) def(i int) *Reg {
	if in.Op == InlineAsm {
		return &in.Effects.Asm.Outputs[i].Reg
	}
	return &in.Dst
}

// Reads returns the physical registers that in reads.
func (in *Inst) Reads() RegSet {
	if in.Effects == nil {
		return in.Src[0].Set() | in.Src[1].Set()
	}
	set := in.Effects.Reads
	for _, r := range in.Uses() {
		set |= r.Set()
	}
	return set
}

// Writes returns the physical registers that in overwrites.
func (in *Inst) Writes() RegSet {
	if in.Effects == nil {
		return in.Dst.Set()
	}
	set := in.Effects.Clobbers
	for r := range in.Defs() {
		set |= r.Set()
	}
	return set
}

// LiveBefore returns the physical registers that are live before in, given those live after it.
func (in *Inst) LiveBefore(after RegSet) RegSet { return after&^in.Writes() | in.Reads() }

// Class returns the cost class.
func (in *Inst) Class() isa.Class {
	switch in.Op {
	case Undefined:
		return isa.ClassPlain
	case InlineAsm, Probe:
		return isa.ClassSystem
	case Switch:
		return isa.ClassJump
	}
	return in.Op.Class()
}

// IsLoad reports whether in is a load.
func (in *Inst) IsLoad() bool { return in.Class() == isa.ClassLoad }

// IsStore reports whether in is a store.
func (in *Inst) IsStore() bool { return in.Class() == isa.ClassStore }

// IsBranch reports whether in is a conditional branch.
func (in *Inst) IsBranch() bool { return isa.BEQ <= in.Op && in.Op <= isa.BGEU }

// IsPure reports whether in only computes Dst from its operands. It cannot trap.
func (in *Inst) IsPure() bool {
	return in.Dst != Zero && in.Effects == nil && (!in.IsLoad() || in.Slot == Arguments)
}

// IsRemovable reports whether in may go if nothing reads its Dst.
func (in *Inst) IsRemovable() bool { return in.Dst != Zero && in.Flags == 0 }

// IsConstant reports whether in gives the same value wherever it stands in its function.
func (in *Inst) IsConstant() bool { return in.Src == [2]Reg{} && in.IsPure() }

// Rebase makes in, whose first operand step adds a constant to, use step's result instead. It reports whether an immediate can make up for that.
func (in *Inst) Rebase(step *Inst) bool {
	addsImmediate := in.Op == isa.ADDIW || step.Op == isa.ADDI && (in.Op == isa.ADDI || in.IsLoad() || in.IsStore())
	if !addsImmediate || !FitsImmediate(in.Imm-step.Imm) {
		return false
	}
	in.Src[0], in.Imm = step.Dst, in.Imm-step.Imm
	return true
}

// Computation is the part of an instruction that determines a pure result.
type Computation struct {
	op   isa.Op
	slot Slot
	src  [2]Reg
	imm  int64
	sym  string
}

// Computation returns a key that is equal for pure instructions with equal results.
func (in *Inst) Computation() Computation { return Computation{in.Op, in.Slot, in.Src, in.Imm, in.Sym} }

// Cost estimates the cycles that in takes.
func (in *Inst) Cost(t core.Tuning) int {
	switch in.Op {
	case Undefined:
		return 0
	case isa.LI:
		return ConstantCost(in.Imm)
	case isa.LLA:
		return 2
	}
	if class := in.Class(); class != isa.ClassPlain && class != isa.ClassStore {
		return t.Delay(class)
	}
	if in.Slot != NoSlot && !FitsImmediate(in.Imm) {
		return 3
	}
	return 1
}

// FitsImmediate reports whether x fits a signed 12-bit field.
func FitsImmediate(x int64) bool { return -2048 <= x && x <= 2047 }

// ConstantCost returns how many instructions it takes to build x.
func ConstantCost(x int64) int {
	switch {
	case FitsImmediate(x) || x == int64(int32(x))&^0xfff:
		return 1
	case x == int64(int32(x)):
		return 2
	}
	return isa.ConstantLength(x, isa.RV64GC)
}

// AsmError is a mistake in an inline assembly statement.
type AsmError struct {
	Pos     ir.Pos
	Message string
}

func (e *AsmError) Error() string { return "inline assembly: " + e.Message }
