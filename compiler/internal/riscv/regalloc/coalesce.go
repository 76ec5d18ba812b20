package regalloc

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// maxFamilyPressure bounds the registers of one family that are live at once. A family beyond it keeps its copies.
const maxFamilyPressure = 96

type weightedCopy struct {
	dst, src mir.Reg
	weight   float64
}

// coalescer merges registers that copies connect. Only members of one family, a
// connected set of copies, can merge, so only their interference is computed.
type coalescer struct {
	family    []int32 // by register; 0 for one that no copy mentions
	crowded   []bool  // by family
	conflicts [][]mir.Reg
}

// coalesce merges the two sides of each copy that do not interfere, the most
// frequent first, and reports whether there were any copies. Merging never raises the pressure.
func coalesce(f *mir.Func, live *liveness) bool {
	copies := virtualCopies(f)
	if len(copies) == 0 {
		return false
	}
	c := &coalescer{}
	c.findFamilies(copies, f.NumRegs())
	c.findConflicts(f, live)
	slices.SortStableFunc(copies, func(a, b weightedCopy) int { return cmp.Compare(b.weight, a.weight) })
	merged := newUnionFind[mir.Reg](f.NumRegs())
	for _, move := range copies {
		small, large := merged.find(move.dst), merged.find(move.src)
		if len(c.conflicts[small]) > len(c.conflicts[large]) {
			small, large = large, small
		}
		if small == large || c.crowded[c.family[small]] ||
			slices.ContainsFunc(c.conflicts[small], func(r mir.Reg) bool { return merged.find(r) == large }) {
			continue
		}
		merged.union(small, large)
		c.conflicts[merged.find(small)] = append(c.conflicts[large], c.conflicts[small]...)
	}
	for r := range merged {
		merged[r] = merged.find(mir.Reg(r))
	}
	renameAll(f, merged)
	return true
}

// renameAll replaces each register r by names[r], and drops the copies that become idle.
func renameAll(f *mir.Func, names []mir.Reg) {
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			uses := in.Uses()
			for j, r := range uses {
				uses[j] = names[r]
			}
			for def := range in.Defs() {
				*def = names[*def]
			}
			if in.Op == isa.MV && in.Dst == in.Src[0] {
				in.Op = mir.Deleted
			}
		}
		b.Sweep()
	}
}

func virtualCopies(f *mir.Func) []weightedCopy {
	var copies []weightedCopy
	for _, b := range f.Blocks {
		start := len(copies)
		for i := range b.Insts {
			if in := &b.Insts[i]; in.Op == isa.MV && in.Dst.IsVirtual() && in.Src[0].IsVirtual() {
				copies = append(copies, weightedCopy{in.Dst, in.Src[0], b.Freq})
			}
		}
		// A block that only copies takes its jump with it if it empties.
		if count := len(copies) - start; count == len(b.Insts)-1 {
			for i := start; i < len(copies); i++ {
				copies[i].weight += b.Freq / float64(2*count)
			}
		}
	}
	return copies
}

func (c *coalescer) findFamilies(copies []weightedCopy, numRegs int) {
	connected := newUnionFind[mir.Reg](numRegs)
	for _, move := range copies {
		connected.union(move.dst, move.src)
	}
	c.family, c.crowded = make([]int32, numRegs), []bool{true}
	for _, move := range copies {
		leader := connected.find(move.dst)
		if c.family[leader] == 0 {
			c.family[leader] = int32(len(c.crowded))
			c.crowded = append(c.crowded, false)
		}
		c.family[move.dst], c.family[move.src] = c.family[leader], c.family[leader]
	}
}

func (c *coalescer) findConflicts(f *mir.Func, live *liveness) {
	c.conflicts = make([][]mir.Reg, f.NumRegs())
	alive := newPartitionedSet(len(c.crowded), f.NumRegs())
	revive := func(regs []mir.Reg) {
		for _, r := range regs {
			if family := c.family[r]; family != 0 {
				alive.add(int(family), r)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			revive(live.in.at(succ.Index))
		}
		for i := len(b.Insts) - 1; i >= 0; i-- {
			in := &b.Insts[i]
			if in.Op == mir.InlineAsm {
				forEachAsmConflict(in.Effects.Asm, c.separate)
			}
			for def := range in.Defs() {
				c.define(*def, in, &alive)
			}
			revive(in.Uses())
		}
		for _, r := range live.in.at(b.Index) {
			alive.remove(int(c.family[r]), r)
		}
	}
}

func (c *coalescer) define(r mir.Reg, in *mir.Inst, alive *partitionedSet) {
	family := c.family[r]
	alive.remove(int(family), r)
	if len(alive.parts[family]) > maxFamilyPressure {
		c.crowded[family] = true
	}
	if c.crowded[family] {
		return
	}
	for _, other := range alive.parts[family] {
		if in.Op != isa.MV || other != in.Src[0] {
			c.separate(r, other)
		}
	}
}

func (c *coalescer) separate(x, y mir.Reg) {
	c.conflicts[x], c.conflicts[y] = append(c.conflicts[x], y), append(c.conflicts[y], x)
}

// forEachAsmConflict visits the operands that need different registers although their live ranges may not overlap.
func forEachAsmConflict(asm *mir.Asm, visit func(x, y mir.Reg)) {
	for i, output := range asm.Outputs {
		for _, other := range asm.Outputs[:i] {
			visit(output.Reg, other.Reg)
		}
		for j, input := range asm.Inputs {
			// A tied output is written, as a copy of its input, before the others are read.
			if (output.Early || output.Tied >= 0) && j != output.Tied {
				visit(output.Reg, input)
			}
		}
	}
}
