package regalloc

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// reloadCost returns the cost of a load, and storeCost that of the store that it needs first.
func reloadCost(t core.Tuning) float64 { return float64(t.Delay(isa.ClassLoad)) }
func storeCost(t core.Tuning) float64  { return float64(t.Latency(isa.ClassStore)) }
func spillCost(t core.Tuning) float64  { return storeCost(t) + reloadCost(t) }

// constants knows the registers that always hold one constant that is cheap to build again.
type constants struct {
	tuning        core.Tuning
	store, reload float64 // the costs of the tuning
	index         []int32 // by register: one more than its index in insts; negative if it is no such register
	insts         []mir.Inst
}

func findConstants(f *mir.Func) *constants {
	c := &constants{tuning: f.Tuning, store: storeCost(f.Tuning), reload: reloadCost(f.Tuning), index: make([]int32, f.NumRegs())}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			for def := range in.Defs() {
				c.define(*def, in)
			}
		}
	}
	return c
}

func (c *constants) define(r mir.Reg, in *mir.Inst) {
	switch known := c.index[r]; {
	case known == 0 && r.IsVirtual() && in.IsConstant() && float64(in.Cost(c.tuning)) <= c.store+c.reload:
		c.insts = append(c.insts, *in)
		c.index[r] = int32(len(c.insts))
	case known <= 0 || in.Computation() != c.insts[known-1].Computation():
		c.index[r] = -1
	}
}

// of returns the instruction that builds r, or nil.
func (c *constants) of(r mir.Reg) *mir.Inst {
	if int(r) >= len(c.index) || c.index[r] <= 0 {
		return nil
	}
	return &c.insts[c.index[r]-1]
}

// rebuilt returns an instruction that puts constant's value in dst.
func rebuilt(constant *mir.Inst, dst mir.Reg) mir.Inst {
	in := *constant
	in.Dst, in.Pos = dst, nil
	return in
}

// homes says where registers live while they have no physical one.
type homes struct {
	f         *mir.Func
	constants *constants
	slots     []mir.Slot // by register
}

func newHomes(f *mir.Func) homes { return homes{f, findConstants(f), make([]mir.Slot, f.NumRegs())} }

func (h *homes) slot(r mir.Reg) mir.Slot {
	if h.slots[r] == mir.NoSlot {
		h.slots[r] = h.f.Frame.NewSpill()
	}
	return h.slots[r]
}

// reload returns an instruction that puts the value of r in dst.
func (h *homes) reload(dst, r mir.Reg) mir.Inst {
	if constant := h.constants.of(r); constant != nil {
		return rebuilt(constant, dst)
	}
	return h.f.Load(dst, h.slot(r))
}

// costOfReload returns what it costs to get r back into a register.
func (c *constants) costOfReload(r mir.Reg) float64 {
	if constant := c.of(r); constant != nil {
		return float64(constant.Cost(c.tuning))
	}
	return c.reload
}

// spillEverywhere keeps regs in their homes, and gives each mention of one a register of its own.
func spillEverywhere(f *mir.Func, regs []mir.Reg) {
	h := newHomes(f)
	spilled := make([]bool, f.NumRegs())
	for _, r := range regs {
		spilled[r] = true
	}
	var out, stores []mir.Inst
	for _, b := range f.Blocks {
		out = slices.Grow(out[:0], 2*len(b.Insts))
		for _, in := range b.Insts {
			if spilled[in.Dst] && h.constants.of(in.Dst) != nil {
				continue
			}
			for i, r := range in.Uses() {
				if spilled[r] {
					in.Uses()[i] = f.NewReg(f.ClassOf(r))
					out = append(out, h.reload(in.Uses()[i], r))
				}
			}
			stores = stores[:0]
			for def := range in.Defs() {
				if r := *def; spilled[r] {
					*def = f.NewReg(f.ClassOf(r))
					stores = append(stores, f.Store(*def, h.slot(r)))
				}
			}
			out = append(append(out, in), stores...)
		}
		b.Insts = append(b.Insts[:0], out...)
	}
}
