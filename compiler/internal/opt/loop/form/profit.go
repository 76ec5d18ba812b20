package form

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/cost"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// GrowthBudget returns how many instructions one pass may add to f by copying loops.
func GrowthBudget(f *pass.Func) int {
	// Half the instruction cache, and less where the function alone overflows it.
	capacity := f.Target.Tuning.CodeCapacity()
	return min(capacity/2, max(2*capacity-f.Size(), capacity/8))
}

// Cost is cost.Of for the tuning of l's function.
func (l *Loop) Cost(v *ir.Value) int { return cost.Of(l.Func.Target.Tuning, v) }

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

// IsFallback reports whether l runs only where a faster version of it, or of a loop around it, does not apply.
// The branch that enters that loop says so, or the one that repeats it.
func (l *Loop) IsFallback() bool {
	for around := l.Loop; around != nil; around = around.Parent {
		b, from, latch := around.Header, around.Preheader(), around.Latch()
		if from != nil && len(from.Preds) == 1 {
			b, from = from, from.Preds[0]
		}
		if from != nil && from.Fallback() == b || latch != nil && latch.Fallback() == around.Header {
			return true
		}
	}
	return false
}
