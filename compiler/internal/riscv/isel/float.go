package isel

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// precisions holds an operation's instruction for each float type.
type precisions struct{ single, double isa.Op }

func (p precisions) of(t ir.Type) isa.Op {
	if t == ir.F32 {
		return p.single
	}
	return p.double
}

var floatOps = [ir.NumOps]precisions{
	ir.OpFAdd: {isa.FADDS, isa.FADDD},
	ir.OpFSub: {isa.FSUBS, isa.FSUBD},
	ir.OpFMul: {isa.FMULS, isa.FMULD},
	ir.OpFDiv: {isa.FDIVS, isa.FDIVD},
	ir.OpFNeg: {isa.FSGNJNS, isa.FSGNJND},
	ir.OpFAbs: {isa.FSGNJXS, isa.FSGNJXD},
}

// conversions has the instructions for a 32-bit integer and for a 64-bit one.
var conversions = [ir.NumOps][2]precisions{
	ir.OpFPToSI: {{isa.FCVTWS, isa.FCVTWD}, {isa.FCVTLS, isa.FCVTLD}},
	ir.OpFPToUI: {{isa.FCVTWUS, isa.FCVTWUD}, {isa.FCVTLUS, isa.FCVTLUD}},
	ir.OpSIToFP: {{isa.FCVTSW, isa.FCVTDW}, {isa.FCVTSL, isa.FCVTDL}},
	ir.OpUIToFP: {{isa.FCVTSWU, isa.FCVTDWU}, {isa.FCVTSLU, isa.FCVTDLU}},
}

func (s *selector) floatArithmetic(v *ir.Value) mir.Reg {
	x := s.reg(v.Args[0])
	y := x
	if len(v.Args) == 2 {
		y = s.reg(v.Args[1])
	}
	return s.define(mir.Float, mir.Inst{Op: floatOps[v.Op].of(v.Type), Src: [2]mir.Reg{x, y}})
}

func (s *selector) toFloat(op isa.Op, x mir.Reg) mir.Reg {
	return s.define(mir.Float, mir.Inst{Op: op, Src: [2]mir.Reg{x}})
}

func (s *selector) floatFromBits(t ir.Type, x mir.Reg) mir.Reg {
	return s.toFloat(precisions{isa.FMVWX, isa.FMVDX}.of(t), x)
}

func (s *selector) bitsOfFloat(t ir.Type, x mir.Reg) mir.Reg {
	return s.binary(precisions{isa.FMVXW, isa.FMVXD}.of(t), x, mir.Zero)
}

// bits returns an integer register that holds v, which may be a float.
func (s *selector) bits(v *ir.Value) mir.Reg {
	switch {
	case v.IsConst():
		return s.constant(v.Aux)
	case v.Type.IsFloat():
		return s.bitsOfFloat(v.Type, s.reg(v))
	}
	return s.reg(v)
}

func (s *selector) cast(v *ir.Value) mir.Reg {
	x := v.Args[0]
	switch v.Op {
	case ir.OpTrunc:
		if v.Type != ir.I1 && (isOnlyStored(v) || s.isWithin(x, v.Block, v.Type.Min(), v.Type.Max())) {
			return s.reg(x)
		}
		return s.truncate(v.Type, s.reg(x))
	case ir.OpZExt:
		if isUnsignedLoad(x) || x.Type != ir.I1 && s.isWithin(x, v.Block, 0, x.Type.Max()) {
			return s.reg(x)
		}
		return s.unsigned(x)
	case ir.OpSExt:
		return s.signed(x)
	case ir.OpFPToSI, ir.OpFPToUI:
		return s.narrow(v.Type, s.binary(conversions[v.Op][v.Type.Bits()/64].of(x.Type), s.reg(x), mir.Zero))
	case ir.OpSIToFP, ir.OpUIToFP:
		operand := s.signed
		if v.Op == ir.OpUIToFP && x.Type < ir.I32 {
			operand = s.unsigned
		}
		return s.toFloat(conversions[v.Op][x.Type.Bits()/64].of(v.Type), operand(x))
	case ir.OpFPExt:
		return s.toFloat(isa.FCVTDS, s.reg(x))
	case ir.OpFPTrunc:
		return s.toFloat(isa.FCVTSD, s.reg(x))
	}
	if v.Type.IsFloat() {
		return s.floatFromBits(v.Type, s.reg(x))
	}
	return s.bits(x)
}

// isWithin reports whether the integer v is known to lie from low to high in b.
func (s *selector) isWithin(v *ir.Value, b *ir.Block, low, high int64) bool {
	return s.Optimize && s.facts.Ranges().At(v, b).Within(low, high)
}
