package miropt

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// simplifyBranches bypasses the blocks that only jump, drops the branches that then
// decide nothing, and joins each block to a successor that nothing else reaches.
func simplifyBranches(f *mir.Func) {
	for _, b := range f.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(in mir.Inst) bool { return in.Op == mir.Undefined })
	}
	// Going backward, the blocks ahead lead straight to their targets already.
	for _, b := range slices.Backward(f.Blocks) {
		for i, succ := range b.Succs {
			b.Succs[i] = skipJumps(succ)
		}
		if b.Terminator().IsBranch() && b.Succs[0] == b.Succs[1] {
			*b.Terminator(), b.Succs = mir.Inst{Op: isa.J}, b.Succs[:1]
		}
	}
	removeUnreachable(f)
	for _, b := range f.Blocks {
		for b.Insts != nil && b.Terminator().Op == isa.J && len(b.Succs[0].Preds) == 1 && b.Succs[0] != b {
			succ := b.Succs[0]
			absorb(b, succ)
			succ.Insts, succ.Succs = nil, nil
		}
	}
	removeUnreachable(f)
}

func onlyJumps(b *mir.Block) bool { return len(b.Insts) == 1 && b.Insts[0].Op == isa.J }

// skipJumps returns where control ends up from b. The bound ends an empty endless loop.
func skipJumps(b *mir.Block) *mir.Block {
	const maxHops = 8
	for hops := 0; hops < maxHops && onlyJumps(b); hops++ {
		b = b.Succs[0]
	}
	return b
}

// absorb replaces b's jump to succ by a copy of succ.
func absorb(b, succ *mir.Block) {
	b.Insts = append(b.Insts[:len(b.Insts)-1], succ.Insts...)
	b.Succs, b.Taken = slices.Clone(succ.Succs), succ.Taken
}

// foldBranch turns b's branch into a jump if b itself sets both operands to constants.
func foldBranch(b *mir.Block) {
	branch := b.Terminator()
	if !branch.IsBranch() {
		return
	}
	x, xKnown := constantAtEnd(b, branch.Src[0])
	y, yKnown := constantAtEnd(b, branch.Src[1])
	if !xKnown || !yKnown {
		return
	}
	outcomes := [...]bool{isa.BEQ: x == y, isa.BNE: x != y, isa.BLT: x < y, isa.BGE: x >= y,
		isa.BLTU: uint64(x) < uint64(y), isa.BGEU: uint64(x) >= uint64(y)}
	if outcomes[branch.Op] {
		b.Succs = b.Succs[:1]
	} else {
		b.Succs = b.Succs[1:]
	}
	*branch = mir.Inst{Op: isa.J}
}

func constantAtEnd(b *mir.Block, r mir.Reg) (int64, bool) {
	for i := len(b.Insts) - 1; i >= 0 && r != mir.Zero; i-- {
		if in := &b.Insts[i]; in.Writes().Has(r) {
			return in.Imm, in.Op == isa.LI
		}
	}
	return 0, r == mir.Zero
}

func removeUnreachable(f *mir.Func) {
	reached := make([]bool, len(f.Blocks))
	work := make([]*mir.Block, 0, len(f.Blocks))
	for i, b := range f.Blocks {
		// The address of a jump table may be taken far from its block, which has to define it.
		if i == 0 || b.Insts != nil && b.Terminator().Op == mir.Switch {
			reached[i], work = true, append(work, b)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for _, succ := range work[0].Succs {
			if !reached[succ.Index] {
				reached[succ.Index], work = true, append(work, succ)
			}
		}
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *mir.Block) bool { return !reached[b.Index] })
	f.Relink()
}
