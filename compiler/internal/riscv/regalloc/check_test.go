package regalloc

import (
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// swapAroundCall returns a loop that exchanges two values on each trip and keeps them across a call.
func swapAroundCall(preserved mir.RegSet) *mir.Func {
	f := &mir.Func{Name: "f", Preserved: preserved | mir.RA.Set()}
	a0, a1 := mir.Reg(isa.A0), mir.Reg(isa.A1)
	x, y, a, b, difference := f.NewReg(mir.Int), f.NewReg(mir.Int), f.NewReg(mir.Int), f.NewReg(mir.Int), f.NewReg(mir.Int)
	jump := mir.Inst{Op: isa.J}
	entry := &mir.Block{Freq: 1, Insts: []mir.Inst{mir.Copy(x, a0), mir.Copy(y, a1), jump}}
	header := &mir.Block{Freq: 8, Taken: 0.875, Insts: []mir.Inst{
		{Op: isa.CALL, Sym: "g", Effects: &mir.Effects{Clobbers: mir.Allocatable &^ preserved}},
		{Op: isa.BLT, Src: [2]mir.Reg{a, b}},
	}}
	latch := &mir.Block{Freq: 7, Insts: []mir.Inst{jump}}
	exit := &mir.Block{Freq: 1, Insts: []mir.Inst{
		{Op: isa.SUB, Dst: difference, Src: [2]mir.Reg{a, b}}, mir.Copy(a0, difference),
		{Op: isa.RET, Effects: &mir.Effects{Reads: a0.Set()}},
	}}
	entry.Succs, header.Succs, latch.Succs = []*mir.Block{header}, []*mir.Block{latch, exit}, []*mir.Block{header}
	header.Loop = &mir.Loop{Preheader: entry, Header: header, Last: latch}
	latch.Loop, f.Blocks = header.Loop, []*mir.Block{entry, header, latch, exit}
	f.Relink()
	header.Phis = []mir.Phi{{Dst: a, Args: []mir.Reg{x, b}}, {Dst: b, Args: []mir.Reg{y, a}}}
	return f
}

// Every instruction of the allocated function matters, so the checker must notice when one is lost or reads another register.
func TestCheckerCatchesEveryMutation(t *testing.T) {
	mutations := map[string]func(*mir.Inst){
		"dropped": func(in *mir.Inst) { *in = mir.Copy(mir.Scratch, mir.Scratch) },
		"misread": func(in *mir.Inst) { in.Src, in.Slot = [2]mir.Reg{mir.Scratch, mir.Scratch}, in.Slot*4 },
	}
	for _, preserved := range []mir.RegSet{mir.CalleeSaved, 0} {
		f := swapAroundCall(preserved)
		before := f.Clone()
		if err := Allocate(f); err != nil {
			t.Fatal(err)
		}
		if err := Check(before, f); err != nil {
			t.Fatalf("%v\n%v", err, f)
		}
		if spilled := f.Frame.Spills > 0; spilled != (preserved == 0) {
			t.Errorf("spilled is %v:\n%v", spilled, f)
		}
		for _, b := range f.Blocks {
			for i, in := range b.Insts {
				for name, mutate := range mutations {
					broken := f.Clone()
					if mutate(&broken.Blocks[b.Index].Insts[i]); Check(before, broken) == nil {
						t.Errorf("%v was %s and the checker did not notice:\n%v", &in, name, f)
					}
				}
			}
		}
	}
}
