package count

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

const (
	wholeTable = runtime.CounterPrefix + counters.WholeTable
	timedTable = runtime.CounterPrefix + counters.TimedTable
	cloneTable = runtime.CounterPrefix + counters.CloneTable

	// spillOffset is as far below sp as one instruction reaches, clear of any red zone that a compiler assumes.
	spillOffset = -2048
)

//go:embed src/support.s
var supportText string

// supportUnit defines the tables, and the routines that probes and timers call.
func supportUnit(counters int) (*asm.Unit, error) {
	text := fmt.Sprintf(".equ TABLE_SIZE, %d; define_tables %s, %s, %s", 8*counters, wholeTable, timedTable, cloneTable)
	return asm.Parse("the block counters", supportText+text, asm.Options{})
}

func (r *rewriter) emit(code ...isa.Inst) {
	for _, in := range code {
		r.out = append(r.out, asm.Instruction(in))
	}
}

// increment adds one to a counter. That takes two registers: those that the
// program never uses, else those that are dead, else ones saved below the stack.
func (r *rewriter) increment(counter int, dead []isa.Reg) {
	free := slices.Concat(r.unused, dead)
	var restore []isa.Inst
	for _, reg := range [...]isa.Reg{isa.T0, isa.T1} {
		if len(free) < 2 && !slices.Contains(free, reg) {
			slot := spillOffset + 8*int64(len(free))
			r.emit(isa.Inst{Op: isa.SD, Rs2: reg, Rs1: isa.SP, Imm: slot})
			free, restore = append(free, reg), append(restore, isa.Inst{Op: isa.LD, Rd: reg, Rs1: isa.SP, Imm: slot})
		}
	}
	base, value, label := free[0], free[1], r.newLabel()
	r.out = append(r.out, asm.Label(label))
	r.emit(isa.Inst{Op: isa.AUIPC, Rd: base, Part: isa.PCRelHi, Sym: wholeTable, Imm: 8 * int64(counter)},
		isa.Inst{Op: isa.LD, Rd: value, Rs1: base, Part: isa.PCRelLo, Sym: label},
		isa.Inst{Op: isa.ADDI, Rd: value, Rs1: value, Imm: 1},
		isa.Inst{Op: isa.SD, Rs2: value, Rs1: base, Part: isa.PCRelLo, Sym: label})
	r.emit(restore...)
}

// deadRegisters returns integer registers that the instructions from statement i on write before they read.
func (r *rewriter) deadRegisters(i int) (dead []isa.Reg) {
	const lookahead = 32
	seen := [isa.NumRegs]bool{isa.Zero: true, isa.SP: true}
	for _, stmt := range r.stmts[i:min(i+lookahead, len(r.stmts))] {
		if stmt.Kind == asm.KindLocation || stmt.Kind == asm.KindFrame || stmt.Kind == asm.KindLabel {
			continue
		}
		if stmt.Kind != asm.KindInstruction || endsBlock(stmt.Op) || stmt.Op.Class() == isa.ClassSystem {
			break
		}
		seen[stmt.Rs1], seen[stmt.Rs2] = true, true
		if !seen[stmt.Rd] && !stmt.Rd.IsFloat() && !slices.Contains(r.unused, stmt.Rd) {
			dead, seen[stmt.Rd] = append(dead, stmt.Rd), true
		}
	}
	return dead
}

// beforeSystemCall lets the support code see a system call that the program makes by itself.
func (r *rewriter) beforeSystemCall() {
	r.emit(isa.Inst{Op: isa.SD, Rs2: isa.RA, Rs1: isa.SP, Imm: spillOffset},
		isa.Inst{Op: isa.CALL, Sym: "__sysy_watch_system_call"},
		isa.Inst{Op: isa.LD, Rd: isa.RA, Rs1: isa.SP, Imm: spillOffset})
}
