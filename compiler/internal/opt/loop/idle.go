package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// IdleExit is unswitching on a condition that is invariant along one path only. An iteration
// that changes nothing but the counter is followed only by such iterations, so the loop may end there.
var IdleExit = &pass.Pass{
	Name:      "idle-exit",
	Doc:       "leave a counted loop once an iteration changes nothing",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc:    func(f *pass.Func) bool { return form.Each(f, 1, exitWhenIdle) },
}

func exitWhenIdle(l *form.Loop) bool {
	header, latch := l.Header, l.Latch()
	if header == latch || len(header.Succs) != 2 || !slices.Contains(header.Succs, latch) {
		return false
	}
	if l.Has(func(v *ir.Value) bool { return (v.Block == header || v.Block == latch) && l.HasEffect(v) }) {
		return false
	}
	c := l.SoleCounter()
	if c == nil || !c.Finite {
		return false
	}
	whenIdle := func(v *ir.Value) *ir.Value {
		if v.Op == ir.OpPhi && v.Block == latch {
			return v.PhiArg(header)
		}
		return v
	}
	changing := l.ForwardSlice(slices.DeleteFunc(l.Phis(), func(phi *ir.Value) bool { return whenIdle(l.Next(phi)) == phi })...)
	if changing[header.Last()] || l.Has(func(v *ir.Value) bool {
		return l.IsLiveOut(v) && (changing[v] || whenIdle(v).Block == latch)
	}) {
		return false
	}
	l.Close()
	var results []*ir.Value
	for phi := range c.Exit.Phis() {
		results = append(results, whenIdle(phi.Args[0]))
	}
	header.ReplaceSucc(latch, c.Exit)
	form.SetPhis(header, c.Exit, results)
	return true
}
