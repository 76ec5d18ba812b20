// Package regalloc gives physical registers to a function in machine IR.
//
// It leaves SSA form and coalesces the copies that this takes. It then lowers the
// register pressure until it fits everywhere, splitting live ranges at loops and
// calls and rebuilding constants in place of reloading them. What remains is an
// interference graph of bounded degree, which it colours optimistically.
package regalloc

import (
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Allocate replaces every virtual register of f and removes its phis. It adds no block and
// no edge. It fails, with a *mir.AsmError, on inline assembly with too many operands.
func Allocate(f *mir.Func) error {
	eliminatePhis(f)
	live := newLiveness(f)
	if coalesce(f, live) {
		live.update(f)
	}
	callRegion := findCallRegion(f)
	spilled := lowerPressure(f, live, callRegion)
	if spilled {
		live.update(f)
	}
	if split := callRegion != nil && splitAround(f, live, callRegion); spilled || split {
		renameWebs(f, live)
	}
	firstTemporary := mir.Reg(f.NumRegs())
	// Each definition interferes with what is live there. Room that is never written costs no memory.
	meanLive := min(len(live.in.items)/len(f.Blocks), isa.NumRegs/2)
	g := &graph{f: f, saveCost: spillCost(f.Tuning), edges: make([]keyed[mir.Reg], 0, f.Size()*(meanLive+4))}
	for {
		g.build(live, callRegion)
		failed := g.colour(firstTemporary)
		if len(failed) == 0 {
			g.rewrite()
			return nil
		}
		victims := g.victims(failed, firstTemporary)
		if len(victims) == 0 {
			return blame(f, failed[0])
		}
		spillEverywhere(f, victims)
		live.update(f)
	}
}

// blame returns the error for r, which lives for one instruction and still has no register.
func blame(f *mir.Func, r mir.Reg) error {
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			if in.Op != mir.InlineAsm {
				continue
			}
			asm := in.Effects.Asm
			if slices.Contains(asm.Inputs, r) || slices.ContainsFunc(asm.Outputs, func(o mir.AsmOutput) bool { return o.Reg == r }) {
				return &mir.AsmError{Pos: asm.Pos, Message: "its operands need more registers than are free"}
			}
		}
	}
	panic(fmt.Sprintf("no register for %v", r))
}
