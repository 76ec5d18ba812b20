package miropt

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// pinnable lists the registers that may be pinned, best first. Allocation wants them last.
var pinnable = [...]isa.Reg{
	isa.S11, isa.S10, isa.S9, isa.S8, isa.T6, isa.T5, isa.T4, isa.T3, isa.S7,
	isa.FS11, isa.FS10, isa.FS9, isa.FS8, isa.FT11, isa.FT10, isa.FT9, isa.FT8,
}

const (
	// minPinShare is the part of a function's cost that a pin must save to be worth its register.
	minPinShare = 0.0005
	// keepingCost is about what it takes to keep a parameter across a call and pass it on.
	keepingCost = 3
)

// invariant is a value that is the same at every depth of a recursion.
type invariant struct {
	setup  []mir.Inst // computes it; the last one lacks its Dst
	class  mir.Class
	defs   []*mir.Inst
	passes []*mir.Inst // for a parameter, the copies that hand it to the function itself
	saving float64
}

// pinInvariants hoists out of a recursion what hoist would out of a loop. Constants, and the
// parameters that a function passes to itself unchanged, are put in registers once, when it is
// entered from outside. Nothing inside writes those registers, so they are never saved or passed.
func pinInvariants(f *mir.Func) {
	if !f.Recursive {
		return
	}
	free, selfCalls := analyzeRecursion(f)
	if len(selfCalls) == 0 {
		return
	}
	invariants := append(invariantParams(f, selfCalls), invariantConstants(f)...)
	slices.SortStableFunc(invariants, func(x, y *invariant) int { return cmp.Compare(y.saving, x.saving) })
	same, cost := newAliases(f), f.Cost()
	for _, value := range invariants {
		choice := slices.IndexFunc(pinnable[:], func(r isa.Reg) bool { return (free & value.class.Regs()).Has(mir.Reg(r)) })
		if choice < 0 || value.saving < minPinShare*cost {
			continue
		}
		r := mir.Reg(pinnable[choice])
		free, f.Pinned, f.Preserved = free&^r.Set(), f.Pinned|r.Set(), f.Preserved&^r.Set()
		f.Setup = append(f.Setup, value.setup...)
		f.Setup[len(f.Setup)-1].Dst = r
		for _, def := range value.defs {
			same[def.Dst], def.Op = r, mir.Deleted
		}
		for i, pass := range value.passes {
			selfCalls[i].inst().Effects.Reads &^= pass.Dst.Set()
			pass.Op = mir.Deleted
		}
	}
	if f.Pinned == 0 {
		return
	}
	for _, call := range selfCalls {
		call.inst().Sym = f.InnerEntry()
		call.inst().Effects.Clobbers &^= f.Pinned
	}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			same.rewrite(b.Insts[i].Uses())
		}
	}
	same.finish(f)
	removeDeadCode(f)
}

type site struct {
	block *mir.Block
	index int
}

func (s site) inst() *mir.Inst { return &s.block.Insts[s.index] }

// analyzeRecursion returns the registers that f could set aside, and its calls to itself.
func analyzeRecursion(f *mir.Func) (free mir.RegSet, selfCalls []site) {
	free = mir.Allocatable &^ f.Preserved
	if f.CallersAdapt {
		free = mir.Allocatable
	}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			switch in := &b.Insts[i]; {
			case in.Op == mir.InlineAsm:
				return 0, nil
			case (in.Op == isa.CALL || in.Op == isa.TAIL) && in.Sym == f.Name:
				selfCalls = append(selfCalls, site{b, i})
			default:
				free &^= in.Reads() | in.Writes()
			}
		}
	}
	return free, selfCalls
}

func invariantParams(f *mir.Func, selfCalls []site) (invariants []*invariant) {
	entry := f.Blocks[0].Insts
	for i := 0; entry[i].Op == isa.MV && entry[i].Dst.IsVirtual() && !entry[i].Src[0].IsVirtual(); i++ {
		param, place := entry[i].Dst, entry[i].Src[0]
		value := &invariant{setup: []mir.Inst{entry[i]}, class: f.ClassOf(param), defs: []*mir.Inst{&entry[i]}}
		for _, call := range selfCalls {
			for j := call.index - 1; j >= 0 && call.block.Insts[j].Op == isa.MV; j-- {
				if pass := &call.block.Insts[j]; pass.Dst == place && pass.Src[0] == param {
					value.passes, value.saving = append(value.passes, pass), value.saving+float64(keepingCost*call.block.Freq)
				}
			}
		}
		if len(value.passes) == len(selfCalls) {
			invariants = append(invariants, value)
		}
	}
	return invariants
}

func invariantConstants(f *mir.Func) (invariants []*invariant) {
	defs := findDefinitions(f)
	// A copy of a constant costs as much as building a small one.
	isOperand := make([]bool, f.NumRegs())
	for _, b := range f.Blocks {
		for i := range b.Insts {
			if in := &b.Insts[i]; in.Op != isa.MV && in.Op != isa.FMVWX {
				isOperand[in.Src[0]], isOperand[in.Src[1]] = true, true
			}
		}
	}
	byValue := map[[2]mir.Computation]*invariant{}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			setup := constantSetup(in, defs)
			if setup == nil || !isOperand[in.Dst] {
				continue
			}
			key := [2]mir.Computation{setup[0].Computation(), setup[len(setup)-1].Computation()}
			if byValue[key] == nil {
				byValue[key] = &invariant{setup: setup, class: f.ClassOf(in.Dst)}
				invariants = append(invariants, byValue[key])
			}
			value := byValue[key]
			value.defs, value.saving = append(value.defs, in), value.saving+float64(b.Freq*float64(setup[0].Cost(f.Tuning)+len(setup)-1))
		}
	}
	return invariants
}

// constantSetup returns code on physical registers that computes what in does, if that is a number or a global's address.
func constantSetup(in *mir.Inst, defs *definitions) []mir.Inst {
	if !in.Dst.IsVirtual() || in.Slot != mir.NoSlot || in.Op == mir.Undefined {
		return nil
	}
	if in.IsConstant() {
		return []mir.Inst{*in}
	}
	if bits := defs.insts[in.Src[0]]; in.Op == isa.FMVWX && bits != nil && bits.Op == isa.LI {
		return []mir.Inst{{Op: isa.LI, Dst: mir.Scratch, Imm: bits.Imm}, {Op: isa.FMVWX, Src: [2]mir.Reg{mir.Scratch}}}
	}
	return nil
}
