// Package cost prices IR operations on the cores of a tuning. Every figure comes from package core.
package cost

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Class returns the class of the instruction that does the work of op.
func Class(op ir.Op) isa.Class {
	switch op {
	case ir.OpLoad:
		return isa.ClassLoad
	case ir.OpStore:
		return isa.ClassStore
	case ir.OpMul, ir.OpSMulHi, ir.OpUMulHi:
		return isa.ClassMultiply
	case ir.OpSDiv, ir.OpSRem, ir.OpUDiv, ir.OpURem:
		return isa.ClassDivide
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFCmp,
		ir.OpSIToFP, ir.OpUIToFP, ir.OpFPToSI, ir.OpFPToUI, ir.OpFPExt, ir.OpFPTrunc:
		return isa.ClassFloat
	case ir.OpFNeg, ir.OpFAbs, ir.OpBitcast:
		return isa.ClassFloatMove
	case ir.OpFDiv:
		return isa.ClassFloatDivide
	case ir.OpBranch:
		return isa.ClassBranch
	case ir.OpJump, ir.OpReturn, ir.OpCall, ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
		return isa.ClassJump
	case ir.OpAsm:
		return isa.ClassSystem
	}
	return isa.ClassPlain
}

// Of estimates the cycles from the start of v until arithmetic can use its result.
// A call, whose callee is not known here, counts as the slowest instruction.
func Of(t core.Tuning, v *ir.Value) int {
	if v.Op == ir.OpCall {
		return t.Delay(isa.ClassDivide)
	}
	return t.Delay(Class(v.Op))
}
