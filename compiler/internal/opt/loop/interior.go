package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Interior eliminates the tests that watch for the edges of a grid. All but a few
// iterations at either end run in a copy of the loop that has none of them.
var Interior = &pass.Pass{
	Name:      "loop-interior",
	Doc:       "run the iterations away from a loop's ends without their edge tests",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc: func(f *pass.Func) bool {
		budget := form.GrowthBudget(f)
		return form.Each(f, 1, func(l *form.Loop) bool { return separateInterior(l, &budget) })
	},
}

const (
	edgeWidth       = 8 // iterations
	maxEdgeTests    = 32
	maxInteriorSize = 600
	// The tests must be at least one in this many of the loop's instructions.
	leastEdgeShare = 40
)

// edge is a comparison of variable + offset with bound, which is near one end of a rising loop.
type edge struct {
	test, bound *ir.Value
	offset      int64
	atStart     bool
	inside      bool  // the outcome away from that end
	margin      int64 // 1 if the outcome is different at the bound itself
}

// edgeTest reports whether the outcome of test is the same in all but a few iterations of l.
func edgeTest(l *form.Loop, c *scev.Counter, test *ir.Value) (e edge, ok bool) {
	if test.Op != ir.OpICmp || test.Pred().IsUnsigned() || test.Args[0].Type != ir.I32 || !l.Defines(test) || c.Step != 1 {
		return e, false
	}
	x, bound, pred := test.Args[0], test.Args[1], test.Pred()
	if l.Defines(bound) {
		x, bound, pred = bound, x, pred.Swap()
	}
	offset, moves := l.Scev.PolyAt(x, l.Header).Distance(l.Scev.Poly(c.Tested).Plus(-1))
	if !moves || l.Defines(bound) || analysis.Magnitude(offset) > edgeWidth {
		return e, false
	}
	isNear := func(end scev.Poly) bool {
		distance, constant := l.Scev.PolyAt(bound, l.Header).Distance(end)
		return constant && analysis.Magnitude(distance) <= edgeWidth
	}
	e = edge{test: test, bound: bound, offset: offset, atStart: isNear(c.Start)}
	if e.inside = pred.Holds(ir.I32, -1, 0); e.atStart {
		e.inside = pred.Holds(ir.I32, 1, 0)
	}
	if pred.Holds(ir.I32, 0, 0) != e.inside {
		e.margin = 1
	}
	return e, e.atStart || isNear(c.Limit)
}

func separateInterior(l *form.Loop, budget *int) bool {
	if len(l.Blocks) == 1 || !l.IsInnermost() {
		return false
	}
	c, phi := longCounter(l)
	if phi == nil || l.IsFallback() || !l.CanCopy(min(maxInteriorSize, *budget)) {
		return false
	}
	edges, outerEdges, branches := findEdges(l, c)
	if len(edges) == 0 || branches*leastEdgeShare < l.Size() || l.Interacts() {
		return false
	}
	*budget -= l.Size()
	low, high := interiorOf(l, c, edges)
	e := l.AtEntry()
	for _, outer := range outerEdges {
		high = e.Select(e.Compare(ir.EQ, outer.test, l.Func.Bool(outer.inside)), high, e.Const(ir.I32, ir.I32.Min()))
	}

	l.Close()
	phis, latch, header := l.Phis(), l.Latch(), l.Header
	twin := ir.NewCopier(l.Func.Func, l.Func.Func)
	twin.Copy(l.Blocks)
	for _, edge := range slices.Concat(edges, outerEdges) {
		l.Decide(edge.test, edge.inside, twin)
	}
	twin.Block(latch).Last().SetArg(0, twin.Value(latch.Last().Args[0])) // the exit test may double as an edge test
	next := make([]*ir.Value, len(phis))
	for i, phi := range phis {
		next[i] = twin.Value(l.Next(phi))
	}
	continueIn(twin.Block(latch), twin.Block(header), header, ir.SLT, twin.Value(c.Tested), high, next)

	header.FirstNonPhi().SplitBefore()
	check, b := header.Succs[0], ir.Before(header.Last())
	enter := l.Func.NewBlock()
	header.AddBranch(b.ICmp(ir.SLT, phi, high), enter)
	b = ir.AtEnd(enter)
	b.Branch(b.ICmp(ir.SGE, phi, low), twin.Block(header), check)
	form.SetPhis(enter, twin.Block(header), phis)
	return true
}

// findEdges returns the edge tests of l, and those of the loop around it, that l branches on, and how many branches those are.
func findEdges(l *form.Loop, c *scev.Counter) (own, outer []edge, branches int) {
	var around *scev.Counter
	if l.Parent != nil {
		around = l.Scev.LatchCounter(l.Parent)
	}
	var visit func(test *ir.Value, depth int) bool
	visit = func(test *ir.Value, depth int) bool {
		if (test.Op == ir.OpAnd || test.Op == ir.OpOr) && depth > 0 {
			left, right := visit(test.Args[0], depth-1), visit(test.Args[1], depth-1)
			return left || right
		}
		list := &own
		e, ok := edgeTest(l, c, test)
		if !l.Defines(test) && around != nil && around.Start.Type == ir.I32 {
			list = &outer
			e, ok = edgeTest(l.With(l.Parent), around, test)
		}
		if ok && !slices.Contains(*list, e) && len(*list) < maxEdgeTests {
			*list = append(*list, e)
		}
		return ok
	}
	for v := range l.Values() {
		if (v.Op == ir.OpSelect || v.Op == ir.OpBranch && v.Block != c.Exiting) && visit(v.Args[0], 3) {
			branches++
		}
	}
	return own, outer, branches
}

// interiorOf emits the values of the variable, from low to below high, for which no edge test wraps or fails.
func interiorOf(l *form.Loop, c *scev.Counter, edges []edge) (low, high *ir.Value) {
	e := l.AtEntry()
	wide := func(v *ir.Value, plus int64) *ir.Value {
		return e.OpConst(ir.OpAdd, e.Cast(ir.OpSExt, ir.I64, v), plus)
	}
	low, high = e.Const(ir.I64, ir.I32.Min()+edgeWidth), e.OpConst(ir.OpSMin, wide(c.Bound, c.Slack()), ir.I32.Max()-edgeWidth)
	for _, edge := range edges {
		if edge.atStart {
			low = e.Op(ir.OpSMax, low, wide(edge.bound, edge.margin-edge.offset))
		} else {
			high = e.Op(ir.OpSMin, high, wide(edge.bound, 1-edge.margin-edge.offset))
		}
	}
	low, high = e.OpConst(ir.OpSMin, low, ir.I32.Max()), e.OpConst(ir.OpSMax, high, ir.I32.Min())
	return e.Cast(ir.OpTrunc, ir.I32, low), e.Cast(ir.OpTrunc, ir.I32, high)
}
