package asm_test

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// The linker shortens the call, so every address after it must move. No line covers helper.
const debugged = `
	.file 1 "a.sy"
	.file 2 "b.h"
	.globl main
	.type main, @function
main:	.cfi_startproc
	.loc 1 10 1
	addi sp, sp, -16
	.cfi_def_cfa_offset 16
	sd ra, 8(sp)
	.cfi_offset ra, -8
	.loc 1 11 3
	call leaf
	.loc 1 9 3
	ld ra, 8(sp)
	.cfi_restore ra
	addi sp, sp, 16
	.cfi_def_cfa sp, 0
	ret
	.cfi_endproc
	.size main, . - main
	.type helper, @function
helper:	ret
	.size helper, . - helper
	.section .text.leaf, "ax"
	.type leaf, @function
leaf:	.loc 2 300 1
	ret
	.size leaf, . - leaf`

func TestDebugInfoFollowsRelaxation(t *testing.T) {
	executable, err := runtime.Link([]*object.File{assemble(t, parse(t, debugged, isa.RV64GC))})
	if err != nil {
		t.Fatal(err)
	}
	file, err := elf.NewFile(bytes.NewReader(executable))
	if err != nil {
		t.Fatal(err)
	}
	data, err := file.DWARF()
	if err != nil {
		t.Fatal(err)
	}
	start := file.Section(".text").Addr
	var got []string
	entries := data.Reader()
	for entry, _ := entries.Next(); entry != nil; entry, _ = entries.Next() {
		if entry.Tag == dwarf.TagSubprogram {
			got = append(got, fmt.Sprint(entry.Val(dwarf.AttrName), " ", entry.Val(dwarf.AttrHighpc)))
		} else if lines, _ := data.LineReader(entry); lines != nil {
			for row := (dwarf.LineEntry{}); lines.Next(&row) == nil; {
				if row.EndSequence {
					got = append(got, fmt.Sprint(row.Address-start, " end"))
				} else {
					got = append(got, fmt.Sprintf("%d %s:%d:%d", row.Address-start, row.File.Name, row.Line, row.Column))
				}
			}
		}
	}
	if want := []string{"0 a.sy:10:1", "4 a.sy:11:3", "8 a.sy:9:3", "14 end", "main 14", "helper 2", "16 b.h:300:1", "18 end", "leaf 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	path := tooltest.Temp(t, "x", executable)
	tooltest.Quiet(t, "llvm-dwarfdump-19", "--verify", path)
	frames := strings.Join(strings.Fields(tooltest.Run(t, tooltest.GNU+"readelf", "--debug-dump=frames-interp", path)), " ")
	if want := fmt.Sprintf("%016x sp+16 c-8 %016x sp+16 u %016x sp+0 u", start+4, start+10, start+12); !strings.Contains(frames, want) {
		t.Errorf("no %q in %s", want, frames)
	}
}
