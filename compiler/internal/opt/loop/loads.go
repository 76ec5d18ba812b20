package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/depend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Loads removes the repeated loads that alias analysis has to leave, because only
// the bounds of the loops tell the stores between them apart, as a[i] from a[i+n].
var Loads = &pass.Pass{
	Name:         "loop-loads",
	Doc:          "reuse a loaded value past stores that the loop's bounds keep away from it",
	NeedsLoop:    true,
	Requires:     form.Simplified,
	Preserves:    form.Simplified,
	PreservesCFG: true,
	OnFunc:       func(f *pass.Func) bool { return form.Each(f, 1, reuseLoads) },
}

// maxRecent is how many accesses a load looks back.
const maxRecent = 16

func reuseLoads(l *form.Loop) (changed bool) {
	tester := depend.NewTester(l.Scev, l.Forest, l.Memory)
	var recent []*ir.Value
	for v := range l.Values() {
		if !l.Owns(v.Block) {
			continue
		}
		if !form.IsPlainAccess(v) {
			if v.Op.IsTerminator() || l.Memory.Writes(v) {
				recent = recent[:0]
			}
			continue
		}
		at := slices.IndexFunc(recent, func(earlier *ir.Value) bool { return earlier.Args[0] == v.Args[0] })
		if at >= 0 && v.Op == ir.OpLoad && analysis.AccessType(recent[at]) == v.Type &&
			!slices.ContainsFunc(recent[:at], func(w *ir.Value) bool { return w.Op == ir.OpStore && tester.MayCoincide(w, v, l.Loop) }) {
			known := recent[at]
			if known.Op == ir.OpStore {
				known = known.Args[1]
			}
			v.ReplaceWith(known)
			l.Scev.Forget()
			changed = true
			continue
		}
		recent = slices.Insert(recent[:min(len(recent), maxRecent-1)], 0, v) // the latest first
	}
	return changed
}
