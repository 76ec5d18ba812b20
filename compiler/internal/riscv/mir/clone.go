package mir

import "slices"

// Clone returns a copy of f's instructions and edges that register allocation leaves alone. Loops are not copied.
func (f *Func) Clone() *Func {
	clone := *f
	clone.Classes, clone.Blocks = slices.Clone(f.Classes), make([]*Block, len(f.Blocks))
	for i, b := range f.Blocks {
		clone.Blocks[i] = &Block{Index: i, Phis: b.Phis, Insts: slices.Clone(b.Insts), Freq: b.Freq, Taken: b.Taken}
	}
	for i, b := range clone.Blocks {
		for _, pred := range f.Blocks[i].Preds {
			b.Preds = append(b.Preds, clone.Blocks[pred.Index])
		}
		for _, succ := range f.Blocks[i].Succs {
			b.Succs = append(b.Succs, clone.Blocks[succ.Index])
		}
		for j := range b.Insts {
			if in := &b.Insts[j]; in.Op == InlineAsm {
				effects, asm := *in.Effects, *in.Effects.Asm
				asm.Inputs, asm.Outputs = slices.Clone(asm.Inputs), slices.Clone(asm.Outputs)
				effects.Asm, in.Effects = &asm, &effects
			}
		}
	}
	return &clone
}
