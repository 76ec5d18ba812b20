package miropt

import "github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"

// These say how much rarer than its loop's preheader a block may seem, and still have its
// constants hoisted. Loops run longer than estimated more often than not, and the allocator
// puts back a constant that it has no room for. A private function may be called very often.
const (
	exportedOptimism = 64
	privateOptimism  = 2
)

// hoist moves pure instructions out of the loops in which their operands do not change.
func hoist(f *mir.Func) {
	optimism := float64(exportedOptimism)
	if f.CallersAdapt {
		optimism = privateOptimism
	}
	defined := make([]*mir.Block, f.NumRegs())
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			defined[phi.Dst] = b
		}
		for i := range b.Insts {
			in := &b.Insts[i]
			home := b
			if b.Loop != nil && in.Dst.IsVirtual() && in.IsPure() {
				home = bestHome(in, b, defined, optimism)
			}
			for def := range in.Defs() {
				defined[*def] = home
			}
			if home != b {
				in.Pos = nil
				home.Append(*in)
				in.Op = mir.Deleted
			}
		}
		b.Sweep()
	}
}

// bestHome returns the block where in, which is in b, runs least often.
func bestHome(in *mir.Inst, b *mir.Block, defined []*mir.Block, optimism float64) *mir.Block {
	best, lowest := b, b.Freq
	if in.IsConstant() {
		lowest *= optimism
	}
	for loop := b.Loop; loop != nil; loop = loop.Parent {
		for _, r := range in.Src {
			if r != mir.Zero && (!r.IsVirtual() || loop.Contains(defined[r])) {
				return best
			}
		}
		if loop.Preheader.Freq < lowest {
			best, lowest = loop.Preheader, loop.Preheader.Freq
		}
	}
	return best
}

// reuse replaces a pure instruction by an equal one that dominates it.
func reuse(f *mir.Func) {
	const maxCandidates = 8
	type instance struct {
		reg      mir.Reg
		previous int32 // an earlier one of the same computation; 0 for none
		block    *mir.Block
	}
	instances := make([]instance, 1, f.NumRegs())
	latest := make(map[mir.Computation]int32, f.NumRegs())
	same := newAliases(f)
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			same.rewrite(in.Uses())
			if !in.Dst.IsVirtual() || !in.IsPure() || in.Reads() != 0 {
				continue
			}
			key := in.Computation()
			first := latest[key]
			for at, tries := first, 0; at != 0 && tries < maxCandidates; at, tries = instances[at].previous, tries+1 {
				if instances[at].block.Dominates(b) {
					same[in.Dst], in.Op = instances[at].reg, mir.Deleted
					break
				}
			}
			if in.Op != mir.Deleted {
				latest[key] = int32(len(instances))
				instances = append(instances, instance{in.Dst, first, b})
			}
		}
	}
	same.finish(f)
}
