package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// MergeRangeChecks makes one unsigned comparison of x >= 0 and x < n, where both fail to the same place.
var MergeRangeChecks = &pass.Pass{
	Name:   "merge-range-checks",
	Doc:    "test both ends of a range with one unsigned comparison",
	OnFunc: mergeRangeChecks,
}

const (
	chainLength = 6 // tests of one && or || that are searched for a pair
	testSize    = 4 // instructions before a test that may be run speculatively
)

// test is a block's branch, read as: go on to next if x pred y, and otherwise fail.
type test struct {
	block, next, fail *ir.Block
	pred              ir.Pred
	x, y              *ir.Value
}

func readTest(b, fail *ir.Block) (test, bool) {
	side := slices.Index(b.Succs, fail)
	if len(b.Succs) != 2 || side < 0 || b.Last().Args[0].Op != ir.OpICmp {
		return test{}, false
	}
	condition := b.Last().Args[0]
	t := test{b, b.Succs[1-side], fail, condition.Pred(), condition.Args[0], condition.Args[1]}
	if side == 0 {
		t.pred = t.pred.Not()
	}
	return t, t.x.Type.IsInt() && t.x.Type != ir.I1 && len(fail.Preds) <= joinLimit
}

// following returns the next test of a chain: one that fails in the same way, and is harmless to run early.
func (t test) following() (test, bool) {
	if len(t.next.Preds) != 1 || !isSpeculatable(t.next, testSize) {
		return test{}, false
	}
	next, ok := readTest(t.next, t.fail)
	if !ok {
		return test{}, false
	}
	for phi := range t.fail.Phis() {
		if phi.PhiArg(t.block) != phi.PhiArg(t.next) {
			return test{}, false
		}
	}
	return next, true
}

// absorb makes t go on if x pred y, and drops the earlier test, which the new one implies.
func (t test) absorb(earlier test, pred ir.Pred, x, y *ir.Value) {
	if t.block.Succs[0] == t.fail {
		pred = pred.Not()
	}
	branch := t.block.Last()
	branch.SetArg(0, ir.Before(branch).ICmp(pred, x, y))
	earlier.block.FoldBranch(slices.Index(earlier.block.Succs, earlier.next))
}

// mergePairs offers merge the first test of each chain with each later one, until it accepts.
func mergePairs(f *pass.Func, merge func(first, later test) bool) (changed bool) {
	for _, b := range f.Facts.Order() {
		for side := 0; side < len(b.Succs); side++ {
			first, ok := readTest(b, b.Succs[side])
			for later, left := first, chainLength; ok && left > 1; left-- {
				if later, ok = later.following(); ok && merge(first, later) {
					changed, ok = true, false
				}
			}
		}
	}
	return changed
}

func mergeRangeChecks(f *pass.Func) bool {
	loops := f.Facts.Loops()
	return mergePairs(f, func(first, later test) bool {
		lower, upper := first, later
		if !lower.isSignTest() {
			lower, upper = upper, lower
		}
		if upper.y == lower.x {
			upper.pred, upper.x, upper.y = upper.pred.Swap(), upper.y, upper.x
		}
		if !lower.isSignTest() || upper.x != lower.x {
			return false
		}
		limit := upper.limit(ir.Before(later.block.Last()), loops.Of(later.block))
		if limit != nil {
			later.absorb(first, ir.ULT, lower.x, limit)
		}
		return limit != nil
	})
}

func (t test) isSignTest() bool {
	return t.pred == ir.SGE && t.y.IsInt(0) || t.pred == ir.SGT && t.y.IsInt(-1)
}

// limit returns the n, not negative, for which the test passes x >= 0 exactly if
// x < n. It returns nil if there is none, or if it would be computed for every test.
func (t test) limit(at ir.Builder, loop *analysis.Loop) *ir.Value {
	switch {
	case t.pred == ir.SLE && t.y.IsConst() && t.y.Aux >= 0:
		return at.Const(t.y.Type, t.y.Aux+1)
	case t.pred == ir.SLT && t.y.IsConst() && t.y.Aux >= 0:
		return t.y
	case t.pred == ir.SLT && loop != nil && !loop.Defines(t.y):
		return at.BinaryConst(ir.OpSMax, t.y, 0)
	}
	return nil
}
