// Package loop holds the passes that make loops canonical, take work out of them,
// and remove those that are not needed. Package nest restructures whole nests,
// package lower shapes loops for the machine, and package form has what they share.
package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Rotate turns while (c) body into if (c) do body while (c). That saves a jump in
// each iteration, and gives the body a preheader that runs only if the body does.
var Rotate = &pass.Pass{
	Name:      "loop-rotate",
	Doc:       "move a loop's test from its top to its bottom",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc:    rotateAll,
}

// maxRotatedHeader is the most instructions that rotation copies.
const maxRotatedHeader = 40

// rotateAll keeps the forest up to date, so one sweep does a whole nest.
func rotateAll(f *pass.Func) (changed bool) {
	forest := f.Facts.Loops()
	for _, l := range slices.Backward(forest.All) {
		if canRotate(l) {
			rotate(l, forest)
			changed = true
		}
	}
	return changed
}

func canRotate(l *analysis.Loop) bool {
	exits := func(b *ir.Block) bool { return len(b.Succs) == 2 && l.Contains(b.Succs[0]) != l.Contains(b.Succs[1]) }
	if !exits(l.Header) || exits(l.Latch()) || l.Preheader() == nil || form.IsTooTall(l) {
		return false
	}
	size := 0
	for v := l.Header.FirstNonPhi(); v != nil; v = v.Next() {
		if size++; size > maxRotatedHeader || v.Op == ir.OpAsm {
			return false
		}
	}
	return true
}

func rotate(l *analysis.Loop, forest *analysis.LoopForest) {
	test, guard := l.Header, l.Preheader()
	form.CloseValues(l, test.Values())
	stays := slices.IndexFunc(test.Succs, l.Contains)
	header := test.SplitEdge(test.Succs[stays])
	forest.Add(header, l)

	first := map[*ir.Value]*ir.Value{}
	mapped := func(v *ir.Value) *ir.Value {
		if copied := first[v]; copied != nil {
			return copied
		}
		return v
	}
	for v := range test.Values() {
		if v.Op == ir.OpPhi {
			first[v] = v.PhiArg(guard)
		} else if !v.Op.IsTerminator() {
			first[v] = test.Func.CopyValue(v, mapped)
			first[v].MoveBefore(guard.Last())
		}
	}
	guard.ClearTerminator()
	branch := ir.AtEnd(guard).At(test.Last().Pos).Branch(mapped(test.Last().Args[0]), test.Succs[0], test.Succs[1])
	branch.Aux, branch.Flags = test.Last().Aux, test.Last().Flags
	test.Succs[1-stays].SetPhiArgs(guard, func(phi *ir.Value) *ir.Value { return mapped(phi.PhiArg(test)) })

	for v := range test.Values() {
		inBody := func(use ir.Use) bool { return use.Block() != test }
		if slices.ContainsFunc(v.Uses(), inBody) {
			phi := header.NewPhi(v.Type, v, first[v])
			v.ReplaceUsesIf(phi, inBody)
		}
	}
	for phi := range test.Phis() {
		phi.ReplaceWith(phi.Args[0])
	}
	l.Header = header
}
