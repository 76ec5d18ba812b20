package miropt

import (
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// The other tests of these passes are the archives of package codegen.
func TestStoreToSymbolNeverReadsItsScratch(t *testing.T) {
	value := mir.Reg(isa.A1)
	b := &mir.Block{Insts: []mir.Inst{
		mir.Copy(value, mir.Scratch),
		{Op: isa.SW, Src: [2]mir.Reg{1: value}, Sym: "g", Effects: &mir.Effects{Clobbers: mir.Scratch.Set()}},
		{Op: isa.RET},
	}}
	f := &mir.Func{Blocks: []*mir.Block{b}}
	want := f.String()
	if propagateCopies(f); f.String() != want {
		t.Errorf("got\n%vwant\n%s", f, want)
	}
}
