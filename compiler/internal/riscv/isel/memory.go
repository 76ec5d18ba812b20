package isel

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// pointer is an address in the form that loads and stores fold: an offset from a
// symbol, from a part of the frame, or else from a register.
type pointer struct {
	sym    string
	slot   mir.Slot
	base   mir.Reg
	offset int64
}

func (p pointer) plus(bytes int64) pointer {
	p.offset += bytes
	return p
}

func (p pointer) inRegister() bool { return p.sym == "" && p.slot == mir.NoSlot }

const (
	// nearLocals is how much of the locals is expected to be within an immediate's reach of sp.
	nearLocals = 1800
	// maxSymbolOffset keeps a relocation in range even if it points outside its object.
	maxSymbolOffset = 1 << 28
)

// placeLocals lays out the allocas, smallest first so that most are near sp.
func (s *selector) placeLocals(source *ir.Func) {
	var allocas []*ir.Value
	for v := range source.Values() {
		if v.Op == ir.OpAlloca && v.NumUses() > 0 {
			allocas = append(allocas, v)
		}
	}
	slices.SortStableFunc(allocas, func(a, b *ir.Value) int { return cmp.Compare(a.Aux, b.Aux) })
	for _, v := range allocas {
		s.pointers[v.ID] = pointer{slot: mir.Locals, offset: s.f.Frame.Locals}
		s.f.Frame.Locals += (max(v.Aux, 1) + 7) &^ 7
	}
}

func (s *selector) pointer(v *ir.Value) pointer {
	switch v.Op {
	case ir.OpGlobal:
		return pointer{sym: v.Sym}
	case ir.OpAlloca, ir.OpIndex:
		return s.pointers[v.ID]
	}
	return pointer{base: s.reg(v)}
}

// materialize returns a register that holds p.
func (s *selector) materialize(p pointer) mir.Reg {
	switch {
	case p.slot != mir.NoSlot:
		return s.define(mir.Int, mir.Inst{Op: isa.ADDI, Slot: p.slot, Imm: p.offset})
	case p.sym == "":
		return s.addConstant(ir.Ptr, p.base, p.offset)
	case -maxSymbolOffset < p.offset && p.offset < maxSymbolOffset:
		return s.define(mir.Int, mir.Inst{Op: isa.LLA, Sym: p.sym, Imm: p.offset})
	}
	return s.addConstant(ir.Ptr, s.materialize(pointer{sym: p.sym}), p.offset)
}

// anchor returns p as a small offset from a register. Nearby addresses get the same register.
func (s *selector) anchor(p pointer) pointer {
	_, low := isa.SplitImmediate(p.offset)
	return pointer{base: s.materialize(p.plus(-low)), offset: low}
}

func (s *selector) index(v *ir.Value) mir.Reg {
	base, index := v.Args[0], v.Args[1]
	p := s.pointer(base)
	if c, ok := index.Int(); ok {
		p = p.plus(c * v.Aux)
		s.pointers[v.ID] = p
		if onlyAddresses(v, 0) {
			return mir.Zero
		}
		if !p.inRegister() || mir.FitsImmediate(p.offset) {
			return s.materialize(p)
		}
		full := s.addConstant(ir.Ptr, s.reg(base), c*v.Aux)
		if !onlyAddresses(v, maxAddressDepth) {
			s.pointers[v.ID] = pointer{base: full}
		}
		return full
	}
	// Constant parts move out to the accesses, so that neighbouring elements share the rest.
	if s.Optimize && onlyAddresses(v, maxAddressDepth) && (!p.inRegister() || mir.FitsImmediate(p.offset)) {
		p = s.anchor(p)
	} else {
		p = pointer{base: s.reg(base)}
	}
	p.base = s.addScaled(p.base, s.reg(index), v.Aux)
	s.pointers[v.ID] = p
	return s.materialize(p)
}

const maxAddressDepth = 3

// onlyAddresses reports whether v is used only to access memory, through at most depth further steps.
func onlyAddresses(v *ir.Value, depth int) bool {
	for _, use := range v.Uses() {
		switch user := use.User; {
		case use.Index != 0:
			return false
		case user.Op == ir.OpLoad || user.Op == ir.OpStore:
		case user.Op != ir.OpIndex || depth == 0 || !onlyAddresses(user, depth-1):
			return false
		}
	}
	return true
}

// addScaled computes base + index*scale.
func (s *selector) addScaled(base, index mir.Reg, scale int64) mir.Reg {
	if scale < 0 && scale != -scale {
		return s.binary(isa.SUB, base, s.multiply(ir.I64, index, -scale, false))
	}
	if s.Arch.Zba() {
		cost := func(factor int64) int {
			if steps, ok := s.planProduct(factor, 2); ok {
				return len(steps)
			}
			return 3
		}
		for shift := min(bits.TrailingZeros64(uint64(scale)), 3); shift > 0; shift-- {
			if cost(scale>>shift) < cost(scale) {
				return s.binary(shiftAdds[shift], s.multiply(ir.I64, index, scale>>shift, false), base)
			}
		}
	}
	return s.binary(isa.ADD, base, s.multiply(ir.I64, index, scale, false))
}

var accessOps = [...]struct{ load, store isa.Op }{
	ir.I1: {isa.LBU, isa.SB}, ir.I8: {isa.LB, isa.SB}, ir.I16: {isa.LH, isa.SH}, ir.I32: {isa.LW, isa.SW},
	ir.I64: {isa.LD, isa.SD}, ir.Ptr: {isa.LD, isa.SD}, ir.F32: {isa.FLW, isa.FSW}, ir.F64: {isa.FLD, isa.FSD},
}

var unsignedLoads = [...]isa.Op{ir.I8: isa.LBU, ir.I16: isa.LHU}

// isUnsignedLoad reports whether v is a narrow load that only a zero extension uses, so that the load can do both.
func isUnsignedLoad(v *ir.Value) bool {
	return v.Op == ir.OpLoad && (v.Type == ir.I8 || v.Type == ir.I16) && v.NumUses() == 1 && v.Uses()[0].User.Op == ir.OpZExt
}

// isOnlyStored reports whether no use of the integer v reads the bits of its register above its own.
func isOnlyStored(v *ir.Value) bool {
	return !slices.ContainsFunc(v.Uses(), func(use ir.Use) bool { return use.User.Op != ir.OpStore })
}

func accessFlags(v *ir.Value) mir.Flags {
	if v.Flags&ir.Volatile != 0 {
		return mir.Volatile
	}
	return 0
}

// access returns a load or store of p that still lacks its data register.
func (s *selector) access(op isa.Op, p pointer, flags mir.Flags) mir.Inst {
	in := mir.Inst{Op: op, Flags: flags, Imm: p.offset}
	switch {
	case p.sym != "" && s.Near(p.sym) && mir.FitsImmediate(p.offset):
		in.Sym = p.sym
		if op == isa.FLW || op == isa.FLD || in.IsStore() {
			in.Effects = &mir.Effects{Clobbers: mir.Scratch.Set()}
		}
	case p.slot == mir.Arguments || p.slot == mir.Locals && (p.offset < nearLocals || !s.Optimize):
		in.Slot = p.slot
	default:
		p = s.anchor(p)
		in.Src[0], in.Imm = p.base, p.offset
	}
	return in
}

func (s *selector) load(t ir.Type, p pointer, flags mir.Flags) mir.Reg {
	return s.define(classOf(t), s.access(accessOps[t].load, p, flags))
}

func (s *selector) store(t ir.Type, value mir.Reg, p pointer, flags mir.Flags) {
	in := s.access(accessOps[t].store, p, flags)
	in.Src[1] = value
	s.emit(in)
}

// storeValue writes v to p. A float constant need not pass through a float register.
func (s *selector) storeValue(v *ir.Value, p pointer, flags mir.Flags) {
	if v.IsConst() && v.Type.IsFloat() {
		s.store(integerOfSize(v.Type.Size()), s.bits(v), p, flags)
	} else {
		s.store(v.Type, s.reg(v), p, flags)
	}
}

func integerOfSize(bytes int64) ir.Type { return ir.I8 + ir.Type(bits.TrailingZeros64(uint64(bytes))) }
