package layout

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// showsOverrun reports whether a subscript along a row looks meant to leave it. The language
// does not allow that, but programs do it, and get the next row's elements from other compilers.
func (p *program) showsOverrun(r *rows, access *ir.Value) bool {
	for v := access.Args[0]; v.Op == ir.OpIndex; v = v.Args[0] {
		if isSubscript(v) && v.Aux%r.length != 0 && p.overruns(v, access, r.positions[v].rowSteps == 0) {
			return true
		}
	}
	return false
}

// overruns looks for a counter that starts or ends outside the subscript's dimension. In the
// first row, a product in the subscript or in the counter's limit shows a walk over all the rows.
func (p *program) overruns(subscript, access *ir.Value, inFirstRow bool) bool {
	index, shift := withoutConstant(subscript.Args[1])
	if inFirstRow && hasProduct(index) {
		return true
	}
	facts := p.factsOf(access.Block.Func)
	l := loopOfPhi(index, facts)
	if l == nil || l.Latch() == nil || !l.Contains(access.Block) || !facts.Dominators().Dominates(access.Block, l.Latch()) {
		return false
	}
	isOutside := func(counter int64) bool { return counter+shift < 0 || counter+shift >= subscript.Extent }
	if slices.ContainsFunc(index.Args, func(first *ir.Value) bool { return first.IsConst() && isOutside(first.Aux) }) {
		return true
	}
	exit, next := l.Latch().Last(), index.PhiArg(l.Latch())
	if exit.Op != ir.OpBranch || exit.Args[0].Op != ir.OpICmp || !slices.Contains(exit.Args[0].Args, next) {
		return false
	}
	test := exit.Args[0]
	pred, limit := test.Pred(), test.Args[1]
	if limit == next {
		pred, limit = pred.Swap(), test.Args[0]
	}
	if exit.Block.Succs[0] != l.Header {
		pred = pred.Not()
	}
	if !limit.IsConst() {
		return inFirstRow && hasProduct(limit)
	}
	reached := analysis.FullRange(next.Type).Satisfying(pred, analysis.Exactly(limit.Aux))
	switch from, step := withoutConstant(next); {
	case from != index:
		return false
	case pred == ir.NE:
		return isOutside(limit.Aux - step)
	case step > 0:
		return reached.Hi < next.Type.Max() && isOutside(reached.Hi-(step-1))
	default:
		return reached.Lo > next.Type.Min() && isOutside(reached.Lo-(step+1))
	}
}

// hasProduct reports whether v is a product, or a sum with one.
func hasProduct(v *ir.Value) bool {
	isProduct := func(v *ir.Value) bool { return v.Op == ir.OpMul || v.Op == ir.OpShl }
	return isProduct(v) || (v.Op == ir.OpAdd || v.Op == ir.OpSub) && slices.ContainsFunc(v.Args, isProduct)
}
