package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Collapse runs only the last iteration of a loop whose other iterations
// affect only values that have a closed form. A dead loop is the simplest case.
var Collapse = &pass.Pass{
	Name:      "loop-collapse",
	Doc:       "remove dead loops, and skip to the last iteration where only that matters",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc: func(f *pass.Func) bool {
		return form.Each(f, 1, func(l *form.Loop) bool { return removeDead(l) || collapse(l) })
	},
}

// removeDead bypasses a loop that ends, has no effect, and always leaves with the same values.
func removeDead(l *form.Loop) bool {
	if l.Has(func(v *ir.Value) bool { return l.HasEffect(v) || l.IsLiveOut(v) }) {
		return false
	}
	exits := form.ExitBlocks(l.Loop)
	if len(exits) != 1 || !l.Scev.Ends(l.Loop) || !l.InnerLoopsEnd() {
		return false
	}
	for phi := range exits[0].Phis() {
		if phi.OnlyInput() == nil {
			return false
		}
	}
	for phi := range exits[0].Phis() {
		phi.ReplaceWith(phi.Args[0])
	}
	l.Preheader().ReplaceSucc(l.Header, exits[0])
	return true
}

// closedForm emits what a phi is after k iterations, and a condition, or nil, without which that is wrong.
type closedForm func(e form.Emitter, k analysis.Poly) (value, valid *ir.Value)

// maxVersionedSize bounds a loop that is kept as a fallback beside its closed form.
const maxVersionedSize = 200

func collapse(l *form.Loop) bool {
	const noClosedForm = "a variable that matters has no closed form"
	if l.Has(func(v *ir.Value) bool { return l.HasEffect(v) && (!isPlainWrite(v) || movesWith(l, v.Args[0], 4)) }) {
		return l.Refuse("each iteration has an effect of its own")
	}
	c := l.SoleCounter()
	if c == nil || c.Step == 0 || c.Start.Type != ir.I32 {
		return l.Refuse("its only exit is not a test of an int with a constant step")
	}
	if l.IsFallback() {
		return l.Refuse("it is only the fallback of a faster version")
	}
	var needed map[*ir.Value]bool
	var phis, sums []*ir.Value
	var forms []closedForm
	checked := !c.Finite
	for phi := range l.Header.Phis() {
		if r := l.Scev.Of(phi, l.Loop); r != nil && phi.Type == ir.I32 {
			phis, forms = append(phis, phi), append(forms, polynomialForm(r))
		} else if modular := modularForm(l, phi); modular != nil {
			phis, forms, checked = append(phis, phi), append(forms, modular), true
		} else if len(sums) < maxInductions && addsInvariantAmount(l, phi) {
			sums = append(sums, phi)
		} else if l.IsLiveOut(l.Next(phi)) {
			return l.Refuse(noClosedForm)
		} else {
			if needed == nil {
				needed = l.BackwardSlice(neededValues(l)...)
			}
			if needed[phi] {
				return l.Refuse(noClosedForm)
			}
		}
	}
	switch {
	case !l.InnerLoopsEnd():
		return l.Refuse("an inner loop may not end")
	case !writesAreRepeated(l):
		return l.Refuse("the last iteration may not overwrite all that the others write, or may read it")
	case checked && !l.CanCopy(maxVersionedSize):
		return false
	}
	l.Accept("run only its last iteration")
	skipToLast(l, c, phis, forms, sums)
	return true
}

// movesWith is a quick test for an address that is computed from a phi of l's header.
func movesWith(l *form.Loop, v *ir.Value, depth int) bool {
	if v.Op == ir.OpPhi || depth == 0 || !l.Defines(v) {
		return v.Op == ir.OpPhi && v.Block == l.Header
	}
	return slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return movesWith(l, arg, depth-1) })
}

func isPlainWrite(v *ir.Value) bool {
	return v.Op == ir.OpMemset || v.Op == ir.OpMemcpy || v.Op == ir.OpStore && form.IsPlainAccess(v)
}

// neededValues returns what the last iteration of l needs: its writes, its branches and its live-out values.
func neededValues(l *form.Loop) (sinks []*ir.Value) {
	for v := range l.Values() {
		if l.HasEffect(v) || l.IsLiveOut(v) || v.Op == ir.OpBranch {
			sinks = append(sinks, v)
		}
	}
	return sinks
}

func polynomialForm(r scev.Recurrence) closedForm {
	return func(e form.Emitter, k analysis.Poly) (value, valid *ir.Value) { return e.Iterate(r, k), nil }
}

// skipToLast starts l in its last iteration. forms has an entry for each of phis; sums are as addsInvariantAmount requires.
func skipToLast(l *form.Loop, c *scev.Counter, phis []*ir.Value, forms []closedForm, sums []*ir.Value) {
	e := l.AtEntry()
	k := e.BackEdges(c)
	valid := l.Func.Bool(true)
	if safe := c.SafeBounds(); !c.Finite && c.Rises() {
		valid = e.CompareConst(ir.SLE, c.Bound, safe.Hi)
	} else if !c.Finite {
		valid = e.CompareConst(ir.SGE, c.Bound, safe.Lo)
	}
	last := make([]*ir.Value, len(phis))
	for i, closed := range forms {
		var condition *ir.Value
		if last[i], condition = closed(e, k); condition != nil {
			valid = e.Op(ir.OpAnd, valid, condition)
		}
	}
	if !valid.IsInt(1) {
		l.VersionLikely(valid)
	}
	entry := l.Header.PredIndex(l.Preheader())
	for i, phi := range phis {
		phi.SetArg(entry, last[i])
	}
	// A sum runs once from zero, which gives what each iteration adds.
	end := ir.Before(l.Latch().Last())
	for _, sum := range sums {
		trips := l.At(end).Poly(k.Plus(1))
		l.ReplaceOutside(l.Next(sum), end.Binary(ir.OpAdd, l.First(sum), end.Binary(ir.OpMul, l.Next(sum), trips)))
		sum.SetArg(entry, e.Const(ir.I32, 0))
	}
	l.CutBackEdge()
}

// addsInvariantAmount reports whether each iteration adds to the phi an amount that does not
// depend on the iteration, perhaps in inner loops, and only the total is used.
func addsInvariantAmount(l *form.Loop, phi *ir.Value) bool {
	if phi.Type != ir.I32 || len(l.Blocks) == 1 || l.Has(l.Memory.Writes) {
		return false // in a single block, such a sum is a polynomial
	}
	partial := l.ForwardSlice(phi)
	if !l.IsSum(phi, partial) {
		return false
	}
	others := l.ForwardSlice(slices.DeleteFunc(l.Phis(), func(other *ir.Value) bool { return other == phi })...)
	return !l.Has(func(v *ir.Value) bool {
		return others[v] && (partial[v] || v.Op == ir.OpBranch && v.Block != l.Latch())
	})
}
