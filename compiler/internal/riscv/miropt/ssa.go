package miropt

import "github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"

// definitions tells, for a function in SSA form, what defines each register and
// how often it is read. Inserting or sweeping instructions invalidates it.
type definitions struct {
	insts  []*mir.Inst // nil for a physical register or a phi
	blocks []int32     // the index of each instruction's block
	uses   []int32
}

func findDefinitions(f *mir.Func) *definitions {
	count := f.NumRegs()
	d := &definitions{make([]*mir.Inst, count), make([]int32, count), make([]int32, count)}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			d.count(phi.Args, 1)
		}
		for i := range b.Insts {
			in := &b.Insts[i]
			d.count(in.Uses(), 1)
			for def := range in.Defs() {
				if def.IsVirtual() {
					d.insts[*def], d.blocks[*def] = in, int32(b.Index)
				}
			}
		}
	}
	return d
}

func (d *definitions) count(regs []mir.Reg, change int32) {
	for _, r := range regs {
		d.uses[r] += change
	}
}

// setSources changes the operands of in, and keeps the counts right.
func (d *definitions) setSources(in *mir.Inst, x, y mir.Reg) {
	d.count(in.Src[:], -1)
	in.Src = [2]mir.Reg{x, y}
	d.count(in.Src[:], 1)
}

// sweepUnused deletes the instructions that nothing reads.
func (d *definitions) sweepUnused(f *mir.Func) {
	for i := len(f.Blocks) - 1; i >= 0; i-- {
		b := f.Blocks[i]
		for j := len(b.Insts) - 1; j >= 0; j-- {
			if in := &b.Insts[j]; in.Dst.IsVirtual() && d.uses[in.Dst] == 0 && in.IsRemovable() {
				d.count(in.Src[:], -1)
				in.Op = mir.Deleted
			}
		}
		b.Sweep()
	}
}

// removeDeadCode deletes what selection computed and then folded into its users.
func removeDeadCode(f *mir.Func) { findDefinitions(f).sweepUnused(f) }

// aliases maps each register to one that holds the same value: at first, itself.
type aliases []mir.Reg

func newAliases(f *mir.Func) aliases {
	a := make(aliases, f.NumRegs())
	for r := range a {
		a[r] = mir.Reg(r)
	}
	return a
}

func (a aliases) rewrite(regs []mir.Reg) {
	for i, r := range regs {
		regs[i] = a[r]
	}
}

// finish rewrites the phis and sweeps f, once a walk in block order has rewritten the instructions.
func (a aliases) finish(f *mir.Func) {
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			a.rewrite(phi.Args)
		}
		b.Sweep()
	}
}

func contains(f *mir.Func, match func(*mir.Inst) bool) bool {
	for _, b := range f.Blocks {
		for i := range b.Insts {
			if match(&b.Insts[i]) {
				return true
			}
		}
	}
	return false
}
