package llvm

import (
	"math"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// floatIntrinsic is laneIntrinsic for a float type.
func (p *funcParser) floatIntrinsic(family string, result *textType) (int, func(lanes) *ir.Value) {
	b := p.b
	switch family {
	case "fabs":
		return 1, func(v lanes) *ir.Value { return b.Emit(ir.OpFAbs, v[0].Type, v[0]) }
	case "fmuladd": // which may or may not be fused
		return 3, func(v lanes) *ir.Value { return b.Binary(ir.OpFAdd, b.Binary(ir.OpFMul, v[0], v[1]), v[2]) }
	case "sqrt":
		return 1, func(v lanes) *ir.Value { return floatInstruction(b, "fsqrt", v[0]) }
	case "fma":
		return 3, func(v lanes) *ir.Value { return floatInstruction(b, "fmadd", v[:]...) }
	case "minnum":
		return 2, func(v lanes) *ir.Value { return floatInstruction(b, "fmin", v[:2]...) }
	case "maxnum":
		return 2, func(v lanes) *ir.Value { return floatInstruction(b, "fmax", v[:2]...) }
	case "copysign":
		return 2, func(v lanes) *ir.Value { return floatInstruction(b, "fsgnj", v[:2]...) }
	case "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint":
		return 1, func(v lanes) *ir.Value { return roundFloat(b, family, v[0]) }
	case "fptosi.sat", "fptoui.sat":
		op := helperOp(strings.TrimSuffix(family, ".sat"))
		if result.bits == 32 || result.bits == 64 { // the IR saturates too, but NaN must give zero
			return 1, func(v lanes) *ir.Value {
				return b.Select(b.FCmp(ir.UNO, v[0], v[0]), b.Const(result.scalar, 0), b.Emit(op, result.scalar, v[0]))
			}
		}
	}
	return 0, nil
}

// floatInstruction emits, as inline assembly, an instruction for which the IR has no operation.
func floatInstruction(b ir.Builder, mnemonic string, args ...*ir.Value) *ir.Value {
	t := args[0].Type
	template := mnemonic + map[ir.Type]string{ir.F32: ".s", ir.F64: ".d"}[t] + " $0"
	for i := range args {
		template += ", $" + strconv.Itoa(i+1)
	}
	asm := b.Emit(ir.OpAsm, ir.Void, args...)
	asm.Asm = &ir.Asm{Template: template, Constraints: "=f" + strings.Repeat(",f", len(args)), Outputs: []ir.Type{t}}
	return b.Emit(ir.OpAsmResult, t, asm)
}

// roundFloat rounds x to a whole number, as the function of C called mode does.
func roundFloat(b ir.Builder, mode string, x *ir.Value) *ir.Value {
	t := x.Type
	number := func(value float64) *ir.Value { return b.Func().Float(t, value) }
	// From this size on every float is whole, so adding it rounds a smaller one to nearest even.
	whole := number(math.Ldexp(1, map[ir.Type]int{ir.F32: 23, ir.F64: 52}[t]))
	size := b.Emit(ir.OpFAbs, t, x)
	down := b.Emit(ir.OpSIToFP, t, b.Emit(ir.OpFPToSI, ir.I64, size))
	upIf := func(condition *ir.Value) *ir.Value {
		return b.Select(condition, b.Binary(ir.OpFAdd, down, number(1)), down)
	}
	rounded := down
	switch mode {
	case "trunc":
	case "floor":
		rounded = upIf(b.FCmp(ir.OLT, x, b.Emit(ir.OpFNeg, t, down)))
	case "ceil":
		rounded = upIf(b.FCmp(ir.OGT, x, down))
	case "round":
		rounded = upIf(b.FCmp(ir.OGE, b.Binary(ir.OpFSub, size, down), number(0.5)))
	default:
		rounded = b.Binary(ir.OpFSub, b.Binary(ir.OpFAdd, size, whole), whole)
	}
	return b.Select(b.FCmp(ir.OLT, size, whole), floatInstruction(b, "fsgnj", rounded, x), x)
}
