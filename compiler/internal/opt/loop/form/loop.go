// Package form holds the forms that loop passes require, and the walk, queries
// and edits that those passes share.
package form

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/depend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Loop is a loop in the form of Simplify, with the facts about its function.
type Loop struct {
	*analysis.Loop
	Func   *pass.Func
	Forest *analysis.LoopForest
	Dom    *analysis.DomTree
	Scev   *scev.Analysis
	Memory *analysis.Memory
}

// Loops returns the facts about f with no loop chosen yet. With chooses one.
func Loops(f *pass.Func) *Loop {
	return &Loop{Func: f, Forest: f.Facts.Loops(), Dom: f.Facts.Dominators(), Scev: scev.For(f.Facts), Memory: f.Facts.Memory()}
}

// Tester returns a dependence tester for the function.
func (l *Loop) Tester() *depend.Tester { return depend.NewTester(l.Scev, l.Forest, l.Memory) }

// With returns another loop of the same function.
func (l *Loop) With(other *analysis.Loop) *Loop {
	copied := *l
	copied.Loop = other
	return &copied
}

// Refuse says why the pass leaves l alone, and returns false. See pass.Remarks.
func (l *Loop) Refuse(reason string, numbers ...int) bool {
	return l.Func.Refuse(l.Loop, reason, numbers...)
}

// Accept says what the pass is about to do to l.
func (l *Loop) Accept(action string, numbers ...int) { l.Func.Accept(l.Loop, action, numbers...) }

// IsInnermost reports whether l holds no other loop.
func (l *Loop) IsInnermost() bool { return len(l.Children) == 0 }

// Owns reports whether b is in l but in none of its inner loops.
func (l *Loop) Owns(b *ir.Block) bool { return l.Forest.Of(b) == l.Loop }

// Entry returns a builder for the end of the preheader.
func (l *Loop) Entry() ir.Builder { return ir.Before(l.Preheader().Last()) }

// Phis returns the phis of the header.
func (l *Loop) Phis() []*ir.Value { return slices.Collect(l.Header.Phis()) }

// First returns what a phi of the header is in the first iteration.
func (l *Loop) First(phi *ir.Value) *ir.Value { return phi.PhiArg(l.Preheader()) }

// Next returns what a phi of the header will be in the next iteration.
func (l *Loop) Next(phi *ir.Value) *ir.Value { return phi.PhiArg(l.Latch()) }

// NewPhi adds a phi to the header that starts as first. Its next value is for SetNext to give.
func (l *Loop) NewPhi(first *ir.Value) *ir.Value { return l.Header.NewPhi(first.Type, first, first) }

// SetNext sets what a phi of the header will be in the next iteration.
func (l *Loop) SetNext(phi, next *ir.Value) { phi.SetArg(l.Header.PredIndex(l.Latch()), next) }

// IsLiveOut reports whether an instruction outside l uses v.
func (l *Loop) IsLiveOut(v *ir.Value) bool {
	return slices.ContainsFunc(v.Uses(), func(use ir.Use) bool { return !l.Contains(use.User.Block) })
}

// ReplaceOutside makes the instructions outside l use replacement for v.
func (l *Loop) ReplaceOutside(v, replacement *ir.Value) {
	v.ReplaceUsesIf(replacement, func(use ir.Use) bool { return !l.Contains(use.User.Block) })
}

// SoleCounter returns the counter of l's latch if l has no other exit, and otherwise nil.
func (l *Loop) SoleCounter() *scev.Counter {
	if c := l.Scev.LatchCounter(l.Loop); c != nil && len(l.Exits()) == 1 {
		return c
	}
	return nil
}

// Has reports whether any instruction of l matches.
func (l *Loop) Has(match func(*ir.Value) bool) bool {
	for v := range l.Values() {
		if match(v) {
			return true
		}
	}
	return false
}

// IsOpaque reports whether v is a call or inline assembly.
func IsOpaque(v *ir.Value) bool { return v.Op == ir.OpCall || v.Op == ir.OpAsm }

// IsPlainAccess reports whether v is a load or store that is not volatile.
func IsPlainAccess(v *ir.Value) bool {
	return (v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.Flags&ir.Volatile == 0
}

// HasEffect reports whether v must run even if nothing uses it, not counting terminators.
func (l *Loop) HasEffect(v *ir.Value) bool {
	return !v.Op.IsTerminator() && l.Func.Facts.Program.HasEffect(v)
}

// CanCopy reports whether l has at most size instructions, and none that must appear only once. It explains a refusal.
func (l *Loop) CanCopy(size int) bool {
	if len(l.Blocks) > size || l.Size() > size {
		return l.Refuse("it has over %d instructions, too many to copy", max(size, 0))
	}
	return !l.Has(func(v *ir.Value) bool { return v.Op == ir.OpAsm }) || l.Refuse("its inline assembly may define a label, so it cannot be copied")
}

// InnerLoopsEnd reports whether no cycle inside an iteration of l can run for ever.
func (l *Loop) InnerLoopsEnd() bool {
	return !l.Forest.Irreducible && !slices.ContainsFunc(l.Nest()[1:], func(inner *analysis.Loop) bool { return !l.Scev.Ends(inner) })
}

// Prune removes v if it is an unused operation of l, and then likewise its operands.
func (l *Loop) Prune(v *ir.Value) {
	for work := []*ir.Value{v}; len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if l.Defines(v) && v.NumUses() == 0 && v.Op.IsPure() {
			work = append(work, v.Args...)
			v.Remove()
		}
	}
}
