package asm_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// allocated returns the bytes that work allocates, which unlike its time do not depend on the machine.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLimits(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 100000) }
	for _, c := range [][2]string{
		{".rept 1000000000000\n.endr", "more than 16 MiB of text"},
		{".rept 9999\n.rept 9999\n.byte 1,2,3,4,5\n.endr\n.endr", "more than 1048576 statements"},
		{".macro m\nm\nm\n.endm\nm", "nested more than 100 deep"},
		{".macro m a\nm \\a\\a\n.endm\nm x", "more than 16 MiB of text"},
		{".irpc x, " + many("a") + "\n" + many(`\()`) + "\n.endr", "more than 16 MiB of text"},
		{`.include "self.s"`, "nested more than 100 deep"},
		{"huge: .zero 4000000000", "more than 512 MiB of initialized data, at 'huge'"},
		{".rept 1000\n.zero 1000000, 1\n.endr", "more than 512 MiB of initialized data"},
		{".rept 1000\ncall f\n.p2align 20\n.endr", "more than 512 MiB of initialized data"},
		{".fill 1000000000, 8, 1", "more than 512 MiB of initialized data"},
		{".data\n.rept 1<<36\n.rept 1<<36\n.word 1\n.endr\n.endr", "more than 16 MiB of text"},
		{".data\n.rept 1<<36\n.word 1\n.endr", "more than 512 MiB of initialized data"},
		{".bss\n.zero 1<<36\n.zero 1", "larger than 64 GiB"},
		{".p2align 40", "from 0 to 20"},
		{".word " + many("("), "nested more than 256 deep"},
		{".word " + many("-") + "1", "nested more than 256 deep"},
		{".macro m\n.section s\\@\n.endm\n.rept 40000\nm\n.endr", "more than 30000 sections"},
	} {
		if bytes := allocated(func() { expectError(t, c[0], c[1]) }); bytes > 1<<30 {
			t.Errorf("refusing %.80q took %d MiB", c[0], bytes>>20)
		}
	}
}

func TestZerosAreCheap(t *testing.T) {
	if file, err := build(".bss\n.zero 1<<35"); err != nil || len(file.Bytes()) > 1024 {
		t.Errorf("a huge zeroed array is not free: %v", err)
	}
	unit := parse(t, ".data\nstart: .word 1\n"+strings.Repeat(".word 0, 0\n", 1000)+".byte (. - start) / 1000", 0)
	if data := assemble(t, unit).Sections[1].Data; len(unit.Stmts) > 10 || len(data) != 8005 || data[0] != 1 || data[8004] != 8 {
		t.Errorf("%d statements made %d bytes", len(unit.Stmts), len(data))
	}
}

func TestLargeArraysAreFewStatements(t *testing.T) {
	for text, element := range map[string]string{
		".fill 5000000, 4, 3":                                    "\x03\x00\x00\x00",
		".rept 5000000\n.word 0\n.endr":                          "\x00\x00\x00\x00",
		".rept 5000\n.rept 1000\n.half 1\n.zero 2\n.endr\n.endr": "\x01\x00\x00\x00",
	} {
		unit := parse(t, ".data\n"+text, 0)
		for _, unit := range []*asm.Unit{unit, parse(t, string(asm.Print(unit)), 0)} {
			if data := assemble(t, unit).Sections[1].Data; len(unit.Stmts) > 30 || string(data) != strings.Repeat(element, 5000000) {
				t.Errorf("%q: %d statements made %d bytes, from %x", text, len(unit.Stmts), len(data), data[:8])
			}
		}
	}
}

func TestMemoryIsLinear(t *testing.T) {
	for _, pattern := range []string{
		"twice ret;",
		".L~: bnez a0, 1f; .L@.x: call .L~; .p2align 3; 1:\n",
		".file @ \"source@\"; .section .text.@; .loc @ 1; nop\n",
		".zero 10000\n",
	} {
		cost := func(count int) uint64 {
			text := ".include \"good.s\"\n" + tooltest.Numbered(count, pattern)
			return allocated(func() {
				if _, err := build(text); err != nil {
					t.Fatal(err)
				}
			})
		}
		if small, large := cost(1000), cost(10000); large > 15*small {
			t.Errorf("%q: %d bytes for 1,000 and %d for 10,000", pattern, small, large)
		}
	}
}
