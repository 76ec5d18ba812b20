package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// LICM is loop-invariant code motion.
var LICM = &pass.Pass{
	Name:         "licm",
	Doc:          "hoist invariant operations, loads and calls out of loops",
	NeedsLoop:    true,
	Requires:     form.Simplified,
	Preserves:    form.Simplified,
	PreservesCFG: true,
	OnFunc:       func(f *pass.Func) bool { return form.Each(f, 1, hoistInvariants) },
}

type hoister struct {
	conflicts
	safety      *form.Safety
	certain     map[*ir.Value]bool
	writers     []*ir.Value
	knowsWrites bool
}

func hoistInvariants(l *form.Loop) (changed bool) {
	h := hoister{conflicts: conflicts{l, conflictFuel}, safety: l.Safety()}
	end := l.Preheader().Last()
	for _, b := range l.Blocks {
		// What could not be hoisted from an inner loop cannot be hoisted from this one either.
		if !l.Owns(b) {
			continue
		}
		for v := range b.Values() {
			if v.Op != ir.OpPhi && v.Type != ir.Void && !slices.ContainsFunc(v.Args, l.Defines) && h.canHoist(v) {
				if !v.Op.IsPure() {
					l.Func.Accept(v, "hoist it")
				}
				v.MoveBefore(end)
				changed = true
				if v.Op == ir.OpCall {
					h.certain = nil // what followed the call no longer depends on its returning
				}
			}
		}
	}
	return changed
}

func (h *hoister) mustExecute(v *ir.Value) bool {
	if h.certain == nil && h.fuel > 0 {
		h.fuel -= dependenceCost
		h.certain = map[*ir.Value]bool{}
		for sure := range h.MustExecute() {
			if !sure.CanSpeculate() {
				h.certain[sure] = true
			}
		}
	}
	return h.certain[v]
}

// canHoist decides for an instruction whose operands are invariant.
func (h *hoister) canHoist(v *ir.Value) bool {
	const mayNotRun = "it may fault, and the loop may not reach it"
	switch f := h.Func; {
	case v.Op.IsPure():
		return v.CanSpeculate() || h.mustExecute(v) || f.Refuse(v, mayNotRun)
	case v.Op == ir.OpLoad && v.Flags&ir.Volatile == 0:
		location := h.Memory.Location(v)
		if h.anyWriter(func(w *ir.Value) bool { return h.touches(w, v, &location, false) }) {
			return f.Refuse(v, "the loop may write what it reads")
		}
		return h.Memory.SafeToLoad(v.Args[0], v.Type.Size()) || h.mustExecute(v) || h.safety.CanLoad(v) || f.Refuse(v, mayNotRun)
	case v.Op != ir.OpCall:
		return false
	case !f.Facts.Program.Summary(v.Sym).ReadOnly():
		return f.Refuse(v, "it has side effects")
	case !h.mustExecute(v):
		return f.Refuse(v, "it may be slow, and the loop may not reach it")
	}
	return !h.anyWriter(func(w *ir.Value) bool {
		h.fuel--
		return h.fuel < 0 || h.Memory.MayChangeResult(w, v)
	}) || h.Func.Refuse(v, "the loop may write what it reads")
}

func (h *hoister) anyWriter(match func(*ir.Value) bool) bool {
	if !h.knowsWrites {
		h.knowsWrites = true
		for v := range h.Values() {
			if h.Memory.Writes(v) {
				h.writers = append(h.writers, v)
			}
		}
	}
	return slices.ContainsFunc(h.writers, match)
}
