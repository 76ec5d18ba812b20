package regalloc

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// findCallRegion marks, with sets that are not empty, the blocks between and after
// f's calls. It returns nil unless some path could do without them and without a frame.
func findCallRegion(f *mir.Func) []mir.RegSet {
	if f.Preserved&mir.CalleeSaved == 0 {
		return nil
	}
	marks := make([]mir.RegSet, len(f.Blocks))
	for _, b := range f.Blocks {
		for i := range b.Insts {
			if b.Insts[i].Op == isa.CALL {
				marks[b.Index] = mir.RA.Set()
			}
		}
	}
	region := f.Between(marks)
	for i, b := range f.Blocks {
		if len(b.Preds) > 0 && !slices.ContainsFunc(b.Preds, func(pred *mir.Block) bool { return region[pred.Index] == 0 }) {
			region[i] = mir.RA.Set()
		}
	}
	if !hasPathAround(f, region) {
		return nil
	}
	return region
}

// splitAround cuts live ranges where they enter and leave a region, and reports whether
// there were any. Outside the region of calls they then need no preserved register.
func splitAround(f *mir.Func, live *liveness, region []mir.RegSet) (split bool) {
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			if region[b.Index] == region[succ.Index] {
				continue
			}
			// A copy to itself starts a new web.
			var cuts []mir.Inst
			for _, r := range live.in.at(succ.Index) {
				cuts, split = append(cuts, mir.Copy(r, r)), true
			}
			if len(b.Succs) == 1 {
				b.Append(cuts...)
			} else {
				succ.Prepend(cuts...)
			}
		}
	}
	return split
}

// hasPathAround reports whether f can return without entering the region, which is not empty.
func hasPathAround(f *mir.Func, region []mir.RegSet) bool {
	reached := make([]bool, len(f.Blocks))
	reached[0] = true
	exists, avoidable := false, false
	for i, b := range f.Blocks {
		exists = exists || region[i] != 0
		if reached[i] && region[i] == 0 {
			avoidable = avoidable || len(b.Succs) == 0
			for _, succ := range b.Succs {
				reached[succ.Index] = true
			}
		}
	}
	return exists && avoidable
}

// renameWebs gives each web, a set of definitions that reach common uses, a register of its own.
// They are numbered in the order of the code. It keeps live.in right, but no longer sorted.
func renameWebs(f *mir.Func, live *liveness) {
	// The nodes are the entries of live.in, and then the definitions.
	webs := newUnionFind[int32](len(live.in.items))
	current := make([]int32, f.NumRegs())
	enter := func(b *mir.Block) {
		for i, r := range live.in.at(b.Index) {
			current[r] = live.in.starts[b.Index] + int32(i)
		}
	}
	for _, b := range f.Blocks {
		enter(b)
		for i := range b.Insts {
			for def := range b.Insts[i].Defs() {
				current[*def] = int32(len(webs))
				webs = append(webs, current[*def])
			}
		}
		for _, succ := range b.Succs {
			for i, r := range live.in.at(succ.Index) {
				webs.union(current[r], live.in.starts[succ.Index]+int32(i))
			}
		}
	}
	names := make([]mir.Reg, len(webs))
	var classes []mir.Class
	rename := func(r *mir.Reg) {
		if !r.IsVirtual() {
			return
		}
		web := webs.find(current[*r])
		if names[web] == mir.Zero {
			names[web] = mir.FirstVirtual + mir.Reg(len(classes))
			classes = append(classes, f.ClassOf(*r))
		}
		*r = names[web]
	}
	node := int32(len(live.in.items))
	for _, b := range f.Blocks {
		enter(b)
		renameEach(live.in.at(b.Index), rename)
		for i := range b.Insts {
			renameEach(b.Insts[i].Uses(), rename)
			for def := range b.Insts[i].Defs() {
				current[*def] = node
				node++
				rename(def)
			}
		}
	}
	f.Classes = classes
}

func renameEach(regs []mir.Reg, rename func(*mir.Reg)) {
	for i := range regs {
		rename(&regs[i])
	}
}
