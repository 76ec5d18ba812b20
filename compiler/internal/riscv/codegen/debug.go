package codegen

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// debugState is what the statements so far have told a debugger.
type debugState struct {
	pos   ir.Pos
	depth int64 // of sp below the caller's
	saved mir.RegSet
}

func (e *emitter) startDebug(pos ir.Pos) {
	e.debug = &debugState{}
	e.locate(pos)
	e.out = append(e.out, asm.FrameStart())
}

// countLines returns how often the source line changes from one instruction to the next.
func countLines(f *mir.Func) (count int) {
	var line int32
	for _, b := range f.Blocks {
		for i := range b.Insts {
			if pos := b.Insts[i].Pos; pos != nil && pos.Line != line {
				count, line = count+1, pos.Line
			}
		}
	}
	return count
}

func (e *emitter) locate(pos ir.Pos) {
	if pos.File != nil && pos.Line > 0 && (pos.Line != e.debug.pos.Line || pos.File.Name != fileName(e.debug.pos)) {
		e.debug.pos = pos
		e.out = append(e.out, asm.Location(pos.File.Name, int(pos.Line), int(pos.Column)))
	}
}

// describeFrame states how the frame at the start of a block differs from that of the code before it.
func (e *emitter) describeFrame(saved mir.RegSet) {
	if saved.Has(mir.SP) {
		e.setDepth(e.f.Frame.Size)
	} else {
		e.setDepth(0)
	}
	e.setSaved(saved &^ mir.SP.Set())
}

func (e *emitter) trackFrame(in *mir.Inst) {
	switch in.Flags {
	case mir.MovesStack:
		e.setDepth(e.debug.depth - in.Imm)
	case mir.Saves:
		e.setSaved(e.debug.saved | in.Src[1].Set())
	case mir.Restores:
		e.setSaved(e.debug.saved &^ in.Dst.Set())
	}
}

func (e *emitter) setDepth(depth int64) {
	if depth != e.debug.depth {
		e.debug.depth = depth
		e.out = append(e.out, asm.FrameAddress(isa.SP, depth))
	}
}

func (e *emitter) setSaved(saved mir.RegSet) {
	for r := range (saved &^ e.debug.saved).All() {
		e.out = append(e.out, asm.FrameSaved(isa.Reg(r), e.f.Frame.SaveOffset(r)-e.f.Frame.Size))
	}
	for r := range (e.debug.saved &^ saved).All() {
		e.out = append(e.out, asm.FrameRestored(isa.Reg(r)))
	}
	e.debug.saved = saved
}
