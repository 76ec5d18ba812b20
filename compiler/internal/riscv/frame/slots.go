package frame

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// resolveSlots turns slots into offsets from sp, and builds the addresses that no immediate reaches.
func resolveSlots(f *mir.Func) {
	var liveOut []mir.RegSet
	for _, b := range f.Blocks {
		var depth int64
		if b.Saved.Has(mir.SP) {
			depth = f.Frame.Size
		}
		far := 0
		for i := range b.Insts {
			in := &b.Insts[i]
			if in.Flags&mir.MovesStack != 0 {
				depth -= in.Imm
			}
			if in.Slot >= mir.FirstSpill {
				in.Access = mir.SpillAccess
			}
			if in.Slot != mir.NoSlot {
				in.Src[0], in.Imm, in.Slot = mir.SP, in.Imm+slotOffset(&f.Frame, in.Slot, depth), mir.NoSlot
			}
			if isFar(in) {
				far++
			}
		}
		if far > 0 {
			if liveOut == nil {
				liveOut = f.LiveOut()
			}
			reachFar(b, far, liveOut[b.Index]|f.Pinned)
		}
	}
}

func slotOffset(frame *mir.Frame, slot mir.Slot, depth int64) int64 {
	switch slot {
	case mir.Arguments:
		return depth
	case mir.Locals:
		return localsOffset(frame)
	}
	return spillsOffset(frame) + 8*int64(slot-mir.FirstSpill)
}

func isFar(in *mir.Inst) bool {
	return in.Src[0] == mir.SP && !mir.FitsImmediate(in.Imm) && in.Flags&mir.MovesStack == 0
}

// reachFar rewrites the count far accesses of b, at whose end the given registers are live.
func reachFar(b *mir.Block, count int, live mir.RegSet) {
	liveBefore := make([]mir.RegSet, len(b.Insts))
	for i := len(b.Insts) - 1; i >= 0; i-- {
		live = b.Insts[i].LiveBefore(live)
		liveBefore[i] = live
	}
	code := make([]mir.Inst, 0, len(b.Insts)+2*count)
	for i, in := range b.Insts {
		switch free := mir.Int.Regs() & mir.CallerSaved &^ mir.RA.Set() &^ liveBefore[i]; {
		case !isFar(&in):
			code = append(code, in)
		case mir.Int.Regs().Has(in.Dst):
			code = appendThrough(code, in, in.Dst)
		case free != 0:
			code = appendThrough(code, in, free.First())
		default:
			code = appendBorrowing(code, in)
		}
	}
	b.Insts = code
}

// appendThrough appends in, with its address built in scratch.
func appendThrough(code []mir.Inst, in mir.Inst, scratch mir.Reg) []mir.Inst {
	const step = 2040
	if mir.FitsImmediate(in.Imm - step) {
		code = append(code, mir.Inst{Op: isa.ADDI, Dst: scratch, Src: [2]mir.Reg{mir.SP}, Imm: step})
		in.Imm -= step
	} else {
		var upper int64
		upper, in.Imm = isa.SplitImmediate(in.Imm)
		code = append(code, mir.Inst{Op: isa.LI, Dst: scratch, Imm: upper}, mir.Inst{Op: isa.ADD, Dst: scratch, Src: [2]mir.Reg{mir.SP, scratch}})
	}
	if in.Src[0] = scratch; in.Op == isa.ADDI && in.Imm == 0 {
		return code
	}
	return append(code, in)
}

// appendBorrowing appends in when no register is free: one is parked below the frame meanwhile.
func appendBorrowing(code []mir.Inst, in mir.Inst) []mir.Inst {
	const parking = 16
	scratch := mir.Scratch
	if in.Src[1] == scratch {
		scratch++
	}
	in.Imm += parking
	code = append(moveStack(code, -parking), mir.Inst{Op: isa.SD, Src: [2]mir.Reg{mir.SP, scratch}})
	code = append(appendThrough(code, in, scratch), mir.Inst{Op: isa.LD, Dst: scratch, Src: [2]mir.Reg{mir.SP}})
	return moveStack(code, parking)
}
