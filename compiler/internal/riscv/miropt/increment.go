package miropt

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// increment is an instruction that adds a constant to a loop's phi, for the next trip.
type increment struct {
	inst  mir.Inst
	block *mir.Block
	carried
}

// carried describes a phi in the header of a loop.
type carried struct {
	loop *mir.Loop
	word bool
}

// placeIncrements ends the life of a loop's phi where its next value is computed.
// The two can then share a register, and the back edge needs no copy.
func placeIncrements(f *mir.Func) {
	updates := make([]mir.Reg, f.NumRegs()) // by register: the phi that it is the next value of
	phis := map[mir.Reg]carried{}
	places := make([]int, len(f.Blocks)) // by block with one successor: its index among that one's predecessors
	for _, b := range f.Blocks {
		for i, pred := range b.Preds {
			places[pred.Index] = i
		}
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				if b.IsHeader() && b.Loop.Contains(b.Preds[i]) && arg.IsVirtual() {
					updates[arg], phis[phi.Dst] = phi.Dst, carried{b.Loop, phi.Word}
				}
			}
		}
	}
	sinker := updateSinker{updates: updates, lastUse: make([]int32, f.NumRegs()), firstUse: make([]int32, f.NumRegs())}
	rebaser := rebaser{f: f, increments: make([]*increment, f.NumRegs())}
	for _, b := range f.Blocks {
		if b.Loop != nil {
			sinker.sink(b)
		}
	}
	for _, b := range f.Blocks {
		for i := 0; i < len(b.Insts); i++ {
			i += rebaser.rebaseUses(b, i)
			in := &b.Insts[i]
			phi := in.Src[0]
			if !phi.IsVirtual() || int(in.Dst) >= len(updates) || updates[in.Dst] != phi {
				continue
			}
			// A 32-bit addition cannot be undone for a wider phi.
			if in.Op == isa.ADDI || in.Op == isa.ADDIW && phis[phi].word {
				rebaser.increments[phi] = &increment{*in, b, phis[phi]}
			}
		}
		if len(b.Succs) == 1 {
			rebaser.rebasePhis(b, places[b.Index])
		}
	}
}

type updateSinker struct {
	updates []mir.Reg
	// By register: the position of its last and first use, counted through all blocks from 1.
	lastUse, firstUse []int32
	position          int32
}

// sink moves each update in b past the last use there of its phi, if its own result is not needed sooner.
func (s *updateSinker) sink(b *mir.Block) {
	start := s.position + 1
	for i := range b.Insts {
		s.position++
		for _, r := range b.Insts[i].Uses() {
			if s.lastUse[r] = s.position; s.firstUse[r] < start {
				s.firstUse[r] = s.position
			}
		}
	}
	type placed struct {
		rank int32
		inst mir.Inst
	}
	var order []placed
	for i := range b.Insts {
		in, at := &b.Insts[i], start+int32(i)
		phi := s.updates[in.Dst]
		if phi == mir.Zero || !in.IsPure() || in.Reads() != 0 {
			continue
		}
		if last, needed := s.lastUse[phi], s.firstUse[in.Dst]; at < last && last < s.position && (needed < start || needed > last) {
			for j := len(order); j < len(b.Insts); j++ {
				order = append(order, placed{2 * (start + int32(j)), b.Insts[j]})
			}
			order[i].rank = 2*last + 1
		}
	}
	slices.SortStableFunc(order, func(x, y placed) int { return cmp.Compare(x.rank, y.rank) })
	for i := range order {
		b.Insts[i] = order[i].inst
	}
}

// rebaser expresses the uses of a phi that follow its increment through the increment's result.
type rebaser struct {
	f          *mir.Func
	increments []*increment // by phi, once the walk has passed it
}

func (r *rebaser) passed(reg mir.Reg, b *mir.Block) *increment {
	if int(reg) < len(r.increments) && r.increments[reg] != nil && r.increments[reg].block.Dominates(b) &&
		mir.FitsImmediate(-r.increments[reg].inst.Imm) {
		return r.increments[reg]
	}
	return nil
}

// undo returns an instruction that computes the phi again.
func (r *rebaser) undo(step *increment) mir.Inst {
	return mir.Inst{Op: step.inst.Op, Dst: r.f.NewReg(mir.Int), Src: [2]mir.Reg{step.inst.Dst}, Imm: -step.inst.Imm}
}

// rebaseUses rewrites instruction i of b, and returns how many it inserted before it.
func (r *rebaser) rebaseUses(b *mir.Block, i int) int {
	in := &b.Insts[i]
	var undone []mir.Inst
	for j, reg := range in.Uses() {
		step := r.passed(reg, b)
		if step == nil {
			continue
		}
		switch {
		case j == 0 && in.Rebase(&step.inst):
		case !step.loop.Contains(b) && b.Freq < step.block.Freq && (b.Loop == nil || b.Loop.Contains(step.block)):
			undone = append(undone, r.undo(step))
			in.Uses()[j] = undone[len(undone)-1].Dst
		}
	}
	b.Insts = slices.Insert(b.Insts, i, undone...)
	return len(undone)
}

// rebasePhis rewrites what b, the predecessor with that index, passes to the phis of its successor, if it has left the loop.
func (r *rebaser) rebasePhis(b *mir.Block, index int) {
	for _, phi := range b.Succs[0].Phis {
		if step := r.passed(phi.Args[index], b); step != nil && !step.loop.Contains(b) {
			in := r.undo(step)
			b.Append(in)
			phi.Args[index] = in.Dst
		}
	}
}
