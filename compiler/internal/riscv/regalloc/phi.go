package regalloc

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// eliminatePhis replaces the phis by copies at the ends of their predecessors.
func eliminatePhis(f *mir.Func) {
	constants := findConstants(f)
	copier := parallelCopier{f: f, source: slices.Repeat([]mir.Reg{notWritten}, f.NumRegs()), readers: make([]int32, f.NumRegs())}
	for _, b := range f.Blocks {
		for i := 0; len(b.Phis) > 0 && i < len(b.Preds); i++ {
			b.Preds[i].Append(copier.sequence(b.Phis, i)...)
		}
		b.Phis = nil
	}
	// A constant that costs no more than a copy is built in its place.
	used := make([]bool, f.NumRegs())
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			if in.Op == isa.MV {
				if constant := constants.of(in.Src[0]); constant != nil && constant.Cost(f.Tuning) <= 1 {
					*in = rebuilt(constant, in.Dst)
				} else if in.Src[0] == mir.Zero {
					in.Op = isa.LI
				}
			}
			for _, r := range in.Uses() {
				used[r] = true
			}
		}
	}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			if in := &b.Insts[i]; in.Dst.IsVirtual() && !used[in.Dst] && in.IsConstant() {
				in.Op = mir.Deleted
			}
		}
		b.Sweep()
	}
}

// parallelCopier orders copies that are meant to happen at once.
type parallelCopier struct {
	f       *mir.Func
	source  []mir.Reg // by destination; itself once it is written
	readers []int32   // by register: the copies from it that are still to come
	out     []mir.Inst
}

// sequence returns the copies for the edge from one predecessor. The next call overwrites them.
func (c *parallelCopier) sequence(phis []mir.Phi, pred int) []mir.Inst {
	c.out = c.out[:0]
	for _, phi := range phis {
		c.source[phi.Dst] = phi.Args[pred]
		if phi.Dst != phi.Args[pred] {
			c.readers[phi.Args[pred]]++
		}
	}
	for _, phi := range phis {
		for dst := phi.Dst; c.isPending(dst) && c.readers[dst] == 0; {
			dst = c.write(dst, c.source[dst])
		}
	}
	// Only cycles remain.
	for _, phi := range phis {
		if !c.isPending(phi.Dst) {
			continue
		}
		saved := c.f.NewReg(c.f.ClassOf(phi.Dst))
		c.out = append(c.out, mir.Copy(saved, phi.Dst))
		dst := phi.Dst
		for c.source[dst] != phi.Dst {
			dst = c.write(dst, c.source[dst])
		}
		c.write(dst, saved)
	}
	for _, phi := range phis {
		c.source[phi.Dst] = notWritten
	}
	return c.out
}

// write emits the copy to dst, reading from, and returns the register that it was meant to read.
func (c *parallelCopier) write(dst, from mir.Reg) mir.Reg {
	c.out = append(c.out, mir.Copy(dst, from))
	source := c.source[dst]
	c.source[dst] = dst
	c.readers[source]--
	return source
}

func (c *parallelCopier) isPending(r mir.Reg) bool {
	return c.source[r] != notWritten && c.source[r] != r
}

// notWritten is the source of a register that no phi of the current block defines.
const notWritten mir.Reg = -1
