package objdump

import (
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
)

func sample(t testing.TB) (relocatable, executable []byte) {
	unit, err := asm.Parse("x.s", `
	.globl main
	.type main, @function
main:	lw a0, counter
	lla a1, greeting
	bnez a0, main
	tail putint
	.word -1
	.data
counter: .quad main + 2
	.section .rodata
greeting: .asciz "hello"`, asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	file, err := asm.Assemble(unit)
	if err != nil {
		t.Fatal(err)
	}
	if executable, err = runtime.Link([]*object.File{file}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), executable
}

func expectLines(t *testing.T, data []byte, lines ...string) {
	t.Helper()
	listing, err := Dump("x", data)
	if err != nil {
		t.Fatal(err)
	}
	squeezed := strings.Join(strings.Fields(string(listing)), " ")
	for _, line := range lines {
		if !strings.Contains(squeezed, line) {
			t.Errorf("no %q in\n%.2500s", line, listing)
		}
	}
}

func TestDump(t *testing.T) {
	relocatable, executable := sample(t)
	expectLines(t, relocatable, "x: RISC-V object", "global func .text main", "global notype undefined putint",
		"<main>: 0: 00000517 auipc a0, 0 0: R_RISCV_PCREL_HI20 counter", "10: f965 bnez a0, .-16 # 0 <main>",
		"R_RISCV_CALL_PLT putint", ".byte 0xff, 0xff, 0xff, 0xff", "section .data: 0: R_RISCV_64 main+2")
	expectLines(t, executable, "RISC-V executable", "(gp) #", "<counter>", "<greeting>", "<putint>:", "<_start>:")
}

// FuzzDump checks that no file makes Dump panic.
func FuzzDump(f *testing.F) {
	relocatable, executable := sample(f)
	f.Add(relocatable)
	f.Add(executable)
	f.Fuzz(func(t *testing.T, data []byte) {
		if listing, err := Dump("x", data); (err == nil) == (listing == nil) {
			t.Fatalf("got %d bytes and %v", len(listing), err)
		}
	})
}
