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
