package form

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// GrowthBudget returns how many instructions one pass may add to f by copying loops.
func GrowthBudget(f *pass.Func) int {
	const allowance, largeFunction = 2000, 8000
	return min(allowance, max(largeFunction-f.Size(), allowance/4))
}

// Cost estimates the cycles that v takes on a small in-order core.
func Cost(v *ir.Value) int {
	switch v.Op {
	case ir.OpLoad:
		return 2
	case ir.OpMul, ir.OpSMulHi, ir.OpUMulHi, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFCmp, ir.OpSIToFP, ir.OpFPToSI:
		return 3
	case ir.OpSDiv, ir.OpSRem, ir.OpUDiv, ir.OpURem, ir.OpFDiv, ir.OpCall:
		return 20
	}
	return 1
}

// Interacts reports whether l itself, its inner loops aside, does input or output. That dominates its run time, so copying it does not pay.
func (l *Loop) Interacts() bool {
	return l.Has(func(v *ir.Value) bool {
		return v.Op == ir.OpCall && l.Func.Facts.Program.Summary(v.Sym).Interacts() && l.Owns(v.Block)
	})
}

// IsEnteredOnce reports whether l is in no other loop, in a function that runs once.
func (l *Loop) IsEnteredOnce() bool {
	return l.Parent == nil && l.Func.Facts.Program.IsEntry(l.Func.Func)
}

// IsFallback reports whether l runs only where a faster version of it does not apply.
func (l *Loop) IsFallback() bool {
	b := l.Header
	from := l.Preheader()
	if len(from.Preds) == 1 {
		b, from = from, from.Preds[0]
	}
	return from.Fallback() == b
}
