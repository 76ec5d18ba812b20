package miropt

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// propagateCopies is the peephole pass on physical registers. It drops the copies, constants
// and reloads that put in a register what is there already, and then all that nothing reads.
func propagateCopies(f *mir.Func) {
	forwardCopies(f)
	if slices.ContainsFunc(f.Blocks, onlyJumps) {
		simplifyBranches(f)
	}
}

// forwardCopies does that without changing the blocks or their order.
func forwardCopies(f *mir.Func) {
	numbering := valueNumbering{f: f, constants: map[mir.Computation]int32{}, spills: map[mir.Slot]int32{}}
	exits := make([]*contents, len(f.Blocks))
	for _, b := range f.Blocks {
		var state contents
		if len(b.Preds) == 1 && exits[b.Preds[0].Index] != nil {
			state = *exits[b.Preds[0].Index]
		} else {
			numbering.forget(&state, ^mir.RegSet(0))
		}
		clear(numbering.spills)
		for i := range b.Insts {
			numbering.visit(&state, &b.Insts[i])
		}
		b.Sweep()
		if slices.ContainsFunc(b.Succs, func(succ *mir.Block) bool { return len(succ.Preds) == 1 }) {
			saved := state
			for r, origin := range saved.origins {
				// Reading a preserved register in more blocks could widen the region that must save it.
				if f.Preserved.Has(mir.Reg(origin)) {
					saved.origins[r] = uint8(r)
				}
			}
			exits[b.Index] = &saved
		}
	}
	removeUnread(f)
}

// contents numbers the value in each register, and names the register that it was copied from.
type contents struct {
	values  [isa.NumRegs]int32
	origins [isa.NumRegs]uint8
}

type valueNumbering struct {
	f         *mir.Func
	last      int32
	constants map[mir.Computation]int32
	spills    map[mir.Slot]int32 // within one block
}

// forget gives the registers new values. x0 keeps number 0.
func (n *valueNumbering) forget(state *contents, regs mir.RegSet) {
	for r := range (regs &^ 1).All() {
		n.last++
		state.values[r], state.origins[r] = n.last, uint8(r)
	}
}

func (n *valueNumbering) visit(state *contents, in *mir.Inst) {
	for i, r := range in.Src {
		// A store to a symbol overwrites its scratch register before it reads its operand.
		origin := mir.Reg(state.origins[r])
		if state.values[origin] == state.values[r] && (in.Effects == nil || !in.Effects.Clobbers.Has(origin)) {
			in.Src[i] = origin
		}
	}
	if in.IsStore() && in.Slot >= mir.FirstSpill {
		n.spills[in.Slot] = state.values[in.Src[1]]
	}
	value, known := n.result(state, in)
	if !known {
		n.forget(state, in.Writes())
		return
	}
	if state.values[in.Dst] == value {
		in.Op = mir.Deleted
		return
	}
	if in.Cost(n.f.Tuning) > 1 {
		if r := mir.Reg(slices.Index(state.values[:], value)); r >= 0 && n.f.ClassOf(r) == n.f.ClassOf(in.Dst) {
			*in = mir.Copy(in.Dst, r)
		}
	}
	state.values[in.Dst], state.origins[in.Dst] = value, uint8(in.Dst)
	if in.Op == isa.MV || value == 0 {
		state.origins[in.Dst] = uint8(in.Src[0])
	}
}

// result numbers the value that a copy, a constant or a reload gives.
func (n *valueNumbering) result(state *contents, in *mir.Inst) (value int32, known bool) {
	switch {
	case in.Op == isa.MV:
		return state.values[in.Src[0]], true
	case in.Op == isa.LI && in.Imm == 0:
		return 0, true
	case in.IsConstant():
		return numberOnce(n, n.constants, in.Computation()), true
	case in.IsLoad() && in.Slot >= mir.FirstSpill:
		return numberOnce(n, n.spills, in.Slot), true
	}
	return 0, false
}

func numberOnce[K comparable](n *valueNumbering, numbers map[K]int32, key K) int32 {
	value, ok := numbers[key]
	if !ok {
		n.last++
		value, numbers[key] = n.last, n.last
	}
	return value
}

// removeUnread deletes the instructions whose result nothing reads, and the stores to spills that nothing reloads.
func removeUnread(f *mir.Func) {
	reloaded := make([]bool, mir.FirstSpill+mir.Slot(f.Frame.Spills))
	for _, b := range f.Blocks {
		for i := range b.Insts {
			reloaded[b.Insts[i].Slot] = reloaded[b.Insts[i].Slot] || b.Insts[i].IsLoad()
		}
	}
	for i, live := range f.LiveOut() {
		b := f.Blocks[i]
		for j := len(b.Insts) - 1; j >= 0; j-- {
			in := &b.Insts[j]
			if in.IsRemovable() && !live.Has(in.Dst) || in.Slot >= mir.FirstSpill && !reloaded[in.Slot] {
				in.Op = mir.Deleted
			} else {
				live = in.LiveBefore(live)
			}
		}
		b.Sweep()
	}
}
