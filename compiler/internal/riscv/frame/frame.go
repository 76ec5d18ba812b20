// Package frame gives an allocated function its stack frame: it saves and restores
// registers only on the paths that need it, and turns slots into addresses.
//
// From sp upward a frame holds the arguments of callees, saved registers, spills and locals.
package frame

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Build lays out f's frame and inserts the code that keeps it. It may add blocks.
// Without shrinkWrap all of that code is at the entry and the returns.
func Build(f *mir.Func, shrinkWrap bool) {
	needs := findNeeds(f)
	var all mir.RegSet
	for _, need := range needs {
		all |= need
	}
	frame := &f.Frame
	frame.Saves, frame.SaveArea = all&^mir.SP.Set(), frame.Outgoing
	if all != 0 {
		frame.Size = (localsOffset(frame) + frame.Locals + 15) &^ 15
	}
	for i := range needs {
		if !shrinkWrap {
			needs[i] = all
		}
		// Only at the entry and the returns is the scratch register certain to be free.
		if !mir.FitsImmediate(frame.Size) {
			needs[i] |= mir.SP.Set()
		}
	}
	if all != 0 {
		insertSaves(f, widen(f, saveCommonAtEntry(f, f.Between(needs))))
	}
	resolveSlots(f)
}

func spillsOffset(frame *mir.Frame) int64 { return frame.SaveArea + 8*int64(frame.Saves.Len()) }

func localsOffset(frame *mir.Frame) int64 { return spillsOffset(frame) + 8*int64(frame.Spills) }

// findNeeds returns, by block, the preserved registers that it uses, and sp if it needs the frame.
func findNeeds(f *mir.Func) []mir.RegSet {
	needs, escapes := make([]mir.RegSet, len(f.Blocks)), make([]mir.RegSet, len(f.Blocks))
	for i, b := range f.Blocks {
		for j := range b.Insts {
			in := &b.Insts[j]
			needs[i] |= (in.Reads() | in.Writes()) & (f.Preserved | mir.SP.Set())
			if in.Slot > mir.Arguments {
				needs[i] |= mir.SP.Set()
			}
			if in.Slot == mir.Locals && in.Op == isa.ADDI {
				escapes[i] = mir.SP.Set()
			}
		}
		if needs[i] != 0 {
			needs[i] |= mir.SP.Set()
		}
	}
	// Once the address of a local is in a register, any later access may be to the frame.
	f.Spread(escapes, true)
	for i := range needs {
		needs[i] |= escapes[i]
	}
	return needs
}

// saveCommonAtEntry saves at the entry those registers that nearly every run saves anyway.
func saveCommonAtEntry(f *mir.Func, active []mir.RegSet) []mir.RegSet {
	const nearlyAlways = 0.95
	var chances [isa.NumRegs]float64
	for i, b := range f.Blocks {
		for j, succ := range b.Succs {
			for r := range (active[succ.Index] &^ active[i]).All() {
				chances[r] += float64(b.Freq * b.Chance(j))
			}
		}
	}
	var everywhere mir.RegSet
	for r, chance := range chances {
		if chance >= nearlyAlways && !f.Recursive {
			everywhere |= mir.Reg(r).Set() | mir.SP.Set()
		}
	}
	for i := range active {
		active[i] |= everywhere
	}
	return active
}

// widen adds a register to a block where all its predecessors or all its successors
// have it. No path pays for that, and several saves or restores become one.
func widen(f *mir.Func, active []mir.RegSet) []mir.RegSet {
	common := func(blocks []*mir.Block) (set mir.RegSet) {
		for i, b := range blocks {
			if i == 0 {
				set = active[b.Index]
			}
			set &= active[b.Index]
		}
		return set
	}
	for _, b := range slices.Backward(f.Blocks) {
		active[b.Index] |= common(b.Succs)
	}
	for _, b := range f.Blocks {
		active[b.Index] |= common(b.Preds)
	}
	return active
}

// maxSeparateEdges is how many edges into a block may each have their own saves and restores.
const maxSeparateEdges = 8

// insertSaves puts code on each edge along which the set of saved registers changes.
func insertSaves(f *mir.Func, active []mir.RegSet) {
	for i, b := range f.Blocks {
		b.Saved = active[i]
	}
	type arrival struct {
		at    *mir.Block
		saved mir.RegSet
	}
	shared := map[arrival]*mir.Block{} // edges that need the same code have one block for it
	var blocks []*mir.Block
	for i, b := range f.Blocks {
		blocks = append(blocks, b)
		if len(b.Succs) == 0 && b.Terminator().Op != isa.UNIMP {
			b.Append(transition(f, active[i], 0)...)
		}
		for j, succ := range b.Succs {
			if edge := shared[arrival{succ, active[i]}]; edge != nil {
				b.Succs[j], edge.Freq = edge, edge.Freq+float64(b.Freq*b.Chance(j))
				continue
			}
			code := transition(f, active[i], active[succ.Index])
			switch {
			case len(code) == 0:
			case len(b.Succs) == 1:
				b.Append(code...)
			case len(succ.Preds) == 1:
				succ.Prepend(code...)
				succ.Saved = active[i]
			default:
				b.Succs[j] = &mir.Block{Insts: append(code, mir.Inst{Op: isa.J}), Succs: []*mir.Block{succ},
					Freq: b.Freq * b.Chance(j), Saved: active[i]}
				blocks = append(blocks, b.Succs[j])
				if len(succ.Preds) > maxSeparateEdges {
					shared[arrival{succ, active[i]}] = b.Succs[j]
				}
			}
		}
	}
	blocks[0].Prepend(transition(f, 0, active[0])...)
	blocks[0].Saved = 0
	f.Blocks = blocks
	f.Relink()
}

// transition returns the code that goes from one set of saved registers to another.
func transition(f *mir.Func, from, to mir.RegSet) (code []mir.Inst) {
	frame := &f.Frame
	access := func(in mir.Inst, r mir.Reg, flags mir.Flags) {
		in.Src[0], in.Imm, in.Flags, in.Access = mir.SP, frame.SaveOffset(r), flags, mir.SpillAccess
		code = append(code, in)
	}
	if (to &^ from).Has(mir.SP) {
		if frame.Size >= mir.ProbeInterval {
			code = append(code, mir.Inst{Op: mir.Probe, Flags: mir.Volatile, Dst: mir.Scratch, Imm: frame.Size})
		}
		code = moveStack(code, -frame.Size)
	}
	for r := range (from &^ to & frame.Saves).All() {
		access(f.Load(r, mir.NoSlot), r, mir.Restores)
	}
	for r := range (to &^ from & frame.Saves).All() {
		access(f.Store(r, mir.NoSlot), r, mir.Saves)
	}
	if (from &^ to).Has(mir.SP) {
		code = moveStack(code, frame.Size)
	}
	return code
}

func moveStack(code []mir.Inst, bytes int64) []mir.Inst {
	move := mir.Inst{Op: isa.ADDI, Flags: mir.MovesStack, Dst: mir.SP, Src: [2]mir.Reg{mir.SP}, Imm: bytes}
	if !mir.FitsImmediate(bytes) {
		code = append(code, mir.Inst{Op: isa.LI, Dst: mir.Scratch, Imm: bytes})
		move.Op, move.Src[1] = isa.ADD, mir.Scratch
	}
	return append(code, move)
}
