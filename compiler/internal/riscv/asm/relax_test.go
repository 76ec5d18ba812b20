package asm_test

import (
	"fmt"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestJumpsOfAnyLength(t *testing.T) {
	unit := parse(t, `
	.globl main
main:	li a0, 0
	li a1, 3
.Lloop:	addi a0, a0, 10
	j .Lfar
	.zero 1500000
.Lfar:	addi a1, a1, -1
	bgtz a1, .Lloop
	ret`, 0)
	unit.Stmts = asm.ExtendJumps(unit.Stmts)
	for name, file := range map[string]*object.File{"ours": assemble(t, unit), "GNU": assembleWithGNU(t, asm.Print(unit))} {
		executable, err := runtime.Link([]*object.File{file})
		if err != nil {
			t.Fatal(err)
		}
		if result := tooltest.Emulate(t, executable, ""); result.ExitCode != 30 {
			t.Errorf("%s: %+v, want exit code 30", name, result)
		}
	}
}

// Each branch here goes out of range only when the next one has grown, so one round settles one of them.
func TestRelaxationOfALongChain(t *testing.T) {
	const count = 2000
	unit := &asm.Unit{}
	label := func(i int) string { return fmt.Sprint("target", i) }
	for i := range count {
		unit.Stmts = append(unit.Stmts, asm.Label(fmt.Sprint("branch", i)),
			asm.Instruction(isa.Inst{Op: isa.BNEZ, Rs1: isa.A0, Sym: label(i)}), asm.Label(label(i-1)), asm.Zero(250))
	}
	unit.Stmts = append(unit.Stmts, asm.Zero(8), asm.Label(label(count-1)))
	file := assemble(t, unit)
	addresses := map[string]int64{}
	for _, symbol := range file.Symbols {
		addresses[symbol.Name] = int64(symbol.Value)
	}
	for i := range count {
		address := addresses[fmt.Sprint("branch", i)]
		if in, _ := isa.Decode(file.Sections[0].Data[address:]); in.Op != isa.BNEZ || address+in.Imm != addresses[label(i)] {
			t.Fatalf("branch %d at %d is %v, but its target is at %d", i, address, in, addresses[label(i)])
		}
	}
}

func largeUnit(blocks int) *asm.Unit {
	unit := &asm.Unit{}
	for i := range blocks {
		unit.Stmts = append(unit.Stmts, asm.Label(fmt.Sprint(".L", i)))
		for _, in := range []isa.Inst{
			{Op: isa.LW, Rd: isa.A0, Rs1: isa.S0, Imm: int64(i % 512 * 4)}, {Op: isa.MULW, Rd: isa.A0, Rs1: isa.A0, Rs2: isa.T1},
			{Op: isa.ADDW, Rd: isa.A1, Rs1: isa.A1, Rs2: isa.A0}, {Op: isa.SW, Rs1: isa.SP, Rs2: isa.A1, Imm: 8},
			{Op: isa.BNEZ, Rs1: isa.A1, Sym: fmt.Sprint(".L", max(i-i%700, 0))},
		} {
			unit.Stmts = append(unit.Stmts, asm.Instruction(in))
		}
	}
	return unit
}

func BenchmarkAssemble(b *testing.B) {
	for _, blocks := range []int{2000, 20000} {
		unit := largeUnit(blocks)
		b.Run(fmt.Sprint(5*blocks), func(b *testing.B) {
			for b.Loop() {
				assemble(b, unit)
			}
		})
	}
}

func BenchmarkPrint(b *testing.B) {
	unit := largeUnit(20000)
	for b.Loop() {
		b.SetBytes(int64(len(asm.Print(unit))))
	}
}

func BenchmarkParse(b *testing.B) {
	text := string(asm.Print(largeUnit(20000)))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		parse(b, text, 0)
	}
}
