package miropt

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// maxParked is how many spill slots are considered; a set of them is a bit mask.
const maxParked = 32

// parkSpills keeps the busiest spilled integers in idle float registers, from which a move is cheaper than a load.
func parkSpills(f *mir.Func) {
	if f.Frame.Spills == 0 {
		return
	}
	p := parking{f: f}
	if p.chooseSlots(); len(p.slots) == 0 {
		return
	}
	p.findConflicts()
	homes := make([]mir.Reg, len(p.slots))
	for i := range p.slots {
		free := f.Usable(mir.Float) &^ p.blocked[i]
		for j, home := range homes[:i] {
			if p.overlaps[i]&(1<<j)|p.overlaps[j]&(1<<i) != 0 {
				free &^= home.Set()
			}
		}
		// Saving a preserved register costs as much as three reloads gain.
		if free&^f.Preserved != 0 || f.Recursive || p.reloads[p.slots[i]] <= 4 {
			free &^= f.Preserved
		}
		if free != 0 {
			homes[i] = free.First()
		}
	}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			switch rank := p.ranks[in.Slot]; {
			case rank == 0 || homes[rank-1] == mir.Zero:
			case in.Op == isa.LD:
				*in = mir.Inst{Op: isa.FMVXD, Dst: in.Dst, Src: [2]mir.Reg{homes[rank-1]}}
			default:
				*in = mir.Inst{Op: isa.FMVDX, Dst: homes[rank-1], Src: [2]mir.Reg{in.Src[1]}}
			}
		}
	}
}

type parking struct {
	f       *mir.Func
	reloads []float64  // by slot
	slots   []mir.Slot // the candidates, busiest first
	ranks   []uint8    // by slot: one more than its index in slots, or 0

	// By candidate: the registers in use while it is live, and the candidates live when it is written.
	blocked  [maxParked]mir.RegSet
	overlaps [maxParked]uint32
}

func (p *parking) chooseSlots() {
	count := mir.FirstSpill + mir.Slot(p.f.Frame.Spills)
	p.reloads, p.ranks = make([]float64, count), make([]uint8, count)
	for _, b := range p.f.Blocks {
		for i := range b.Insts {
			if in := &b.Insts[i]; in.Op == isa.LD && in.Slot >= mir.FirstSpill {
				if p.reloads[in.Slot] == 0 {
					p.slots = append(p.slots, in.Slot)
				}
				p.reloads[in.Slot] += b.Freq
			}
		}
	}
	slices.SortStableFunc(p.slots, func(x, y mir.Slot) int { return cmp.Compare(p.reloads[y], p.reloads[x]) })
	p.slots = p.slots[:min(len(p.slots), maxParked)]
	for i, slot := range p.slots {
		p.ranks[slot] = uint8(i + 1)
	}
}

// findConflicts follows the candidates backward from their reloads until nothing changes.
func (p *parking) findConflicts() {
	liveRegs, liveIn := p.f.LiveOut(), make([]uint32, len(p.f.Blocks))
	queued := slices.Repeat([]bool{true}, len(p.f.Blocks))
	for work := slices.Clone(p.f.Blocks); len(work) > 0; {
		b := work[len(work)-1]
		work, queued[b.Index] = work[:len(work)-1], false
		var live uint32
		for _, succ := range b.Succs {
			live |= liveIn[succ.Index]
		}
		if live = p.scan(b, live, liveRegs[b.Index]); live == liveIn[b.Index] {
			continue
		}
		liveIn[b.Index] = live
		for _, pred := range b.Preds {
			if !queued[pred.Index] {
				work, queued[pred.Index] = append(work, pred), true
			}
		}
	}
}

// scan notes the conflicts in b, given what is live at its end, and returns the candidates live at its start.
func (p *parking) scan(b *mir.Block, live uint32, regs mir.RegSet) uint32 {
	for i := len(b.Insts) - 1; i >= 0; i-- {
		in := &b.Insts[i]
		if written := in.Writes() & mir.Float.Regs(); written != 0 {
			for rest := live; rest != 0; rest &= rest - 1 {
				p.blocked[bits.TrailingZeros32(rest)] |= written
			}
		}
		if rank := int(p.ranks[in.Slot]) - 1; rank >= 0 && in.IsLoad() {
			live |= 1 << rank
		} else if rank >= 0 {
			live &^= 1 << rank
			p.blocked[rank] |= regs
			p.overlaps[rank] |= live
		}
		regs = in.LiveBefore(regs)
	}
	return live
}
