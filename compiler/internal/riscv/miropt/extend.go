package miropt

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

func isExtension(in *mir.Inst) bool { return in.Op == isa.ADDIW && in.Imm == 0 }

// removeExtensions drops each sign extension of a word whose upper half nothing reads.
// Selection has already left out those of values known to fit. It also makes a
// shift and an add of words into one instruction of Zba, which extends nothing.
func removeExtensions(f *mir.Func) {
	isSmallShift := func(in *mir.Inst) bool { return (in.Op == isa.SLLIW || in.Op == isa.SLLI) && in.Imm <= 3 }
	if !contains(f, isExtension) && (!f.Arch.Zba() || !contains(f, isSmallShift)) {
		return
	}
	defs := findDefinitions(f)
	wide := findWideUses(f, defs)
	same := newAliases(f)
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			same.rewrite(in.Uses())
			switch {
			case !in.Dst.IsVirtual() || wide[in.Dst]:
			case isExtension(in):
				same[in.Dst], in.Op = in.Src[0], mir.Deleted
			case in.Op == isa.ADDW && f.Arch.Zba():
				fuseShiftAdd(defs, in, isa.SLLIW, isa.SLLI)
			}
		}
	}
	same.finish(f)
}

// findWideUses marks the registers whose upper half may matter.
func findWideUses(f *mir.Func, defs *definitions) []bool {
	wide := make([]bool, f.NumRegs())
	var work []mir.Reg
	mark := func(regs []mir.Reg) {
		for _, r := range regs {
			if !wide[r] {
				wide[r], work = true, append(work, r)
			}
		}
	}
	phiArgs := map[mir.Reg][]mir.Reg{}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			phiArgs[phi.Dst] = phi.Args
		}
		for i := range b.Insts {
			if in := &b.Insts[i]; !carriesUpward(in) {
				mark(wideOperands(in))
			}
		}
	}
	for len(work) > 0 {
		r := work[len(work)-1]
		work = work[:len(work)-1]
		if in := defs.insts[r]; in == nil {
			mark(phiArgs[r])
		} else if carriesUpward(in) {
			mark(wideOperands(in))
		}
	}
	return wide
}

// carriesUpward reports whether the low word of in's result depends only on those of its operands.
func carriesUpward(in *mir.Inst) bool {
	switch in.Op {
	case isa.ADD, isa.ADDI, isa.SUB, isa.MUL, isa.AND, isa.ANDI, isa.OR, isa.ORI, isa.XOR, isa.XORI, isa.SLLI,
		isa.SH1ADD, isa.SH2ADD, isa.SH3ADD:
		return true
	}
	return false
}

// wideOperands returns the operands whose upper half can affect what in does.
func wideOperands(in *mir.Inst) []mir.Reg {
	switch in.Op {
	case isa.ADDW, isa.ADDIW, isa.SUBW, isa.MULW, isa.DIVW, isa.DIVUW, isa.REMW, isa.REMUW,
		isa.SLLW, isa.SLLIW, isa.SRLW, isa.SRLIW, isa.SRAW, isa.SRAIW, isa.SEXTB, isa.SEXTH, isa.ZEXTH,
		isa.FCVTSW, isa.FCVTSWU, isa.FCVTDW, isa.FCVTDWU, isa.FMVWX:
		return nil
	case isa.SB, isa.SH, isa.SW:
		return in.Src[:1]
	case isa.ADDUW:
		return in.Src[1:]
	case isa.ANDI:
		if in.Imm >= 0 {
			return nil
		}
	case isa.SLLI:
		if in.Imm >= 32 {
			return nil
		}
	}
	return in.Uses()
}
