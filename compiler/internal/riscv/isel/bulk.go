package isel

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// The most stores that a block operation of known length is expanded to.
// A move must hold all its data in registers.
const (
	maxFillStores = 64
	maxCopyStores = 24
	maxMoveStores = 8
)

// routineUnit returns the alignment for which the routine behind a block operation
// is made: 4 if its addresses and its length are multiples of that, and otherwise 1.
func routineUnit(v *ir.Value) int64 {
	if v.Aux >= 4 && isMultipleOfFour(v.Args[2]) {
		return 4
	}
	return 1
}

func isMultipleOfFour(v *ir.Value) bool {
	switch v.Op {
	case ir.OpConst:
		return v.Aux%4 == 0
	case ir.OpMul:
		return v.Args[1].IsConst() && v.Args[1].Aux%4 == 0
	case ir.OpShl:
		return v.Args[1].IsConst() && v.Args[1].Aux >= 2
	}
	return false
}

// blockOperation selects a memset, memcpy or memmove.
func (s *selector) blockOperation(v *ir.Value) {
	to := s.pointer(v.Args[0])
	width, limit := alignment(to, v.Aux), int64(maxFillStores)
	var from pointer
	if v.Op != ir.OpMemset {
		from = s.pointer(v.Args[1])
		width, limit = min(width, alignment(from, v.Aux)), maxCopyStores
	}
	if v.Op == ir.OpMemmove {
		limit = maxMoveStores
	}
	length, known := v.Args[2].Int()
	switch {
	case !known || length < 0 || length > limit*width:
		s.callRoutine(v)
	case v.Op == ir.OpMemset:
		pattern := s.fillPattern(v.Args[1])
		forEachPiece(length, width, func(t ir.Type, offset int64) { s.store(t, pattern, to.plus(offset), accessFlags(v)) })
	case v.Op == ir.OpMemcpy:
		forEachPiece(length, width, func(t ir.Type, offset int64) {
			s.store(t, s.load(t, from.plus(offset), accessFlags(v)), to.plus(offset), accessFlags(v))
		})
	default:
		var data []mir.Reg
		forEachPiece(length, width, func(t ir.Type, offset int64) { data = append(data, s.load(t, from.plus(offset), accessFlags(v))) })
		forEachPiece(length, width, func(t ir.Type, offset int64) {
			s.store(t, data[0], to.plus(offset), accessFlags(v))
			data = data[1:]
		})
	}
}

// alignment returns the widest access that suits p, which is promised to be aligned to some bytes.
func alignment(p pointer, promised int64) int64 {
	if p.slot == mir.Locals {
		promised = max(promised, (p.offset|8)&-(p.offset|8))
	}
	return min(max(promised, 1), 8)
}

// forEachPiece covers length bytes with integers of at most width bytes.
func forEachPiece(length, width int64, visit func(t ir.Type, offset int64)) {
	for offset := int64(0); offset < length; offset += width {
		for width > length-offset {
			width /= 2
		}
		visit(integerOfSize(width), offset)
	}
}

// fillPattern returns a register with the byte v in each of its bytes.
func (s *selector) fillPattern(v *ir.Value) mir.Reg {
	const everyByte = 0x0101010101010101
	if v.IsConst() {
		return s.constant(int64(ir.I8.Unsigned(v.Aux) * everyByte))
	}
	return s.binary(isa.MUL, s.unsigned(v), s.constant(everyByte))
}

func (s *selector) callRoutine(v *ir.Value) {
	second := s.reg
	if v.Op == ir.OpMemset {
		second = s.fillPattern
	}
	name := s.Routine(v.Op, routineUnit(v))
	effects := &mir.Effects{Clobbers: s.Callee(name).Clobbers | mir.RA.Set()}
	for i, arg := range [...]mir.Reg{s.reg(v.Args[0]), second(v.Args[1]), s.reg(v.Args[2])} {
		s.pass(mir.Reg(isa.A0)+mir.Reg(i), arg, effects)
	}
	s.emit(mir.Inst{Op: isa.CALL, Sym: name, Effects: effects})
}
