package loop

import (
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Induction tidies induction variables. Each gets a single increment, equal ones
// are merged, and code after a loop computes their last values for itself.
var Induction = &pass.Pass{
	Name:         "induction",
	Doc:          "merge induction variables, and replace their exit values by closed forms",
	NeedsLoop:    true,
	Requires:     form.Simplified,
	Preserves:    form.Simplified,
	PreservesCFG: true,
	OnFunc: func(f *pass.Func) bool {
		return form.Each(f, 1, func(l *form.Loop) bool {
			merged := mergeInductions(l)
			return replaceExitValues(l) || merged
		})
	},
}

// maxInductions bounds the variables of one loop that are compared with each other.
const maxInductions = 32

func mergeInductions(l *form.Loop) (changed bool) {
	var kept []*ir.Value
	for phi := range l.Header.Phis() {
		if len(kept) == maxInductions {
			break
		}
		same := slices.IndexFunc(kept, func(other *ir.Value) bool {
			if l.First(phi) != l.First(other) {
				return false
			}
			r := l.Scev.Of(phi, l.Loop)
			return areCongruent(l, phi, other) || r.IsAffine() && slices.EqualFunc(r, l.Scev.Of(other, l.Loop), analysis.Poly.Equal)
		})
		if same >= 0 {
			phi.ReplaceWith(kept[same])
		} else {
			kept = append(kept, phi)
			// The increment is on several paths, as where a loop has a continue.
			next := l.Next(phi)
			if phi.Type != ir.I32 || next.Op != ir.OpPhi || next.Block == l.Header || !l.Owns(next.Block) {
				continue
			}
			r := l.Scev.Of(phi, l.Loop)
			if !r.IsAffine() {
				continue
			}
			next.ReplaceWith(ir.Before(next.Block.FirstNonPhi()).Binary(ir.OpAdd, phi, l.AtEntry().Poly(r[1])))
		}
		l.Scev.Forget()
		changed = true
	}
	return changed
}

// replaceExitValues replaces a live-out value by its closed form, where that costs about as much as the value.
func replaceExitValues(l *form.Loop) (changed bool) {
	if !l.Has(func(v *ir.Value) bool { return v.Type == ir.I32 && l.Owns(v.Block) && l.IsLiveOut(v) }) {
		return false
	}
	c := l.SoleCounter()
	if c == nil || !c.Finite {
		return false
	}
	_, constant := c.Trips()
	for phi := range l.Header.Phis() {
		changed = replaceRepeatedShift(l, c, phi) || changed
	}
	if !constant && (c.Step*c.Step != 1 || !c.Guarded) {
		return changed
	}
	for _, b := range l.Blocks {
		if !l.Owns(b) {
			continue
		}
		for v := range b.Values() {
			if v.Type != ir.I32 || !l.IsLiveOut(v) {
				continue
			}
			if r := l.Scev.Of(v, l.Loop); r != nil && (constant || len(r) <= 2) {
				e := l.AtEntry()
				l.ReplaceOutside(v, e.Iterate(r, e.BackEdges(c)))
				changed = true
			}
		}
	}
	return changed
}

// replaceRepeatedShift gives the exit value of a variable that is only ever shifted, or scaled by a power of two.
func replaceRepeatedShift(l *form.Loop, c *scev.Counter, phi *ir.Value) bool {
	next := l.Next(phi)
	if phi.Type != ir.I32 || phi.NumUses() != 1 || len(next.Args) != 2 || next.Args[0] != phi || !next.Args[1].IsConst() || !l.IsLiveOut(next) {
		return false
	}
	op, amount := asShift(next.Op, next.Args[1].Aux)
	if amount <= 0 || amount >= 32 {
		return false
	}
	// In 64 bits, a shift by the whole width needs no special case.
	e, widen := l.AtEntry(), ir.OpSExt
	if op == ir.OpLShr {
		widen = ir.OpZExt
	}
	trips := e.OpConst(ir.OpAdd, e.Cast(ir.OpZExt, ir.I64, e.Poly(e.BackEdges(c))), 1)
	total := e.OpConst(ir.OpUMin, e.OpConst(ir.OpMul, trips, amount), 32)
	x := e.Cast(widen, ir.I64, l.First(phi))
	if next.Op == ir.OpSDiv {
		bias := e.OpConst(ir.OpAdd, e.Op(ir.OpShl, e.Const(ir.I64, 1), total), -1)
		x = e.Op(ir.OpAdd, x, e.Op(ir.OpAnd, e.OpConst(ir.OpAShr, x, 63), bias))
	}
	l.ReplaceOutside(next, e.Cast(ir.OpTrunc, ir.I32, e.Op(op, x, total)))
	return true
}

// asShift returns the shift that does op with a constant, but for the rounding of OpSDiv. The amount is 0 if there is none.
func asShift(op ir.Op, constant int64) (shift ir.Op, amount int64) {
	if bits.OnesCount64(uint64(constant)) == 1 {
		amount = int64(bits.TrailingZeros64(uint64(constant)))
	}
	switch op {
	case ir.OpShl, ir.OpAShr, ir.OpLShr:
		return op, constant
	case ir.OpMul:
		return ir.OpShl, amount
	case ir.OpSDiv:
		return ir.OpAShr, amount
	case ir.OpUDiv:
		return ir.OpLShr, amount
	}
	return op, 0
}
