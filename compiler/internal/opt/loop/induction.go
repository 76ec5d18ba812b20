package loop

import (
	"slices"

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
	Family:       pass.Loop,
	Requires:     form.Simplified,
	Preserves:    form.Simplified,
	PreservesCFG: true,
	Exposes:      pass.Everything,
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
		r := l.Scev.Of(phi, l.Loop)
		if phi.Type != ir.I32 || !r.IsAffine() || len(kept) == maxInductions {
			continue
		}
		twin := slices.IndexFunc(kept, func(other *ir.Value) bool {
			return slices.EqualFunc(r, l.Scev.Of(other, l.Loop), scev.Poly.Equal)
		})
		if twin >= 0 {
			phi.ReplaceWith(kept[twin])
		} else {
			kept = append(kept, phi)
			// The increment is on several paths, as where a loop has a continue.
			next := l.Next(phi)
			if next.Op != ir.OpPhi || next.Block == l.Header || !l.Owns(next.Block) {
				continue
			}
			next.ReplaceWith(ir.Before(next.Block.FirstNonPhi()).Binary(ir.OpAdd, phi, l.AtEntry().Poly(r[1])))
		}
		l.Scev.Forget()
		changed = true
	}
	return changed
}

// replaceExitValues acts where the closed form is about as cheap as the value that it frees.
func replaceExitValues(l *form.Loop) (changed bool) {
	c := l.SoleCounter()
	if c == nil || !c.Finite {
		return false
	}
	_, constant := c.Trips()
	if !constant && (c.Step*c.Step != 1 || !c.Guarded) {
		return false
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
