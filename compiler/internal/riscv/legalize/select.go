package legalize

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// expandSelects removes every select, and the minima and maxima that arch has no
// instruction for. A branch around a move costs one and a half instructions and
// masks cost at least three, so only choices between flags stay free of branches.
func expandSelects(f *ir.Func, arch isa.Arch) {
	for i := 0; i < len(f.Blocks); i++ {
		b := f.Blocks[i]
		for v := range b.Values() {
			if !arch.Zbb() {
				extremumToSelect(v)
			}
			if v.Op == ir.OpSelect {
				selectToLogic(v)
			}
		}
		// Going backward, each split moves only the instructions not moved before.
		for v := b.Last(); v != nil; v = v.Prev() {
			if v.Op == ir.OpSelect {
				selectToBranch(v)
				v = b.Last()
			}
		}
	}
}

func extremumToSelect(v *ir.Value) {
	var keepsFirst ir.Pred
	switch v.Op {
	case ir.OpSMin:
		keepsFirst = ir.SLE
	case ir.OpSMax:
		keepsFirst = ir.SGE
	case ir.OpUMin:
		keepsFirst = ir.ULE
	case ir.OpUMax:
		keepsFirst = ir.UGE
	case ir.OpAbs:
		at, x := ir.Before(v), v.Args[0]
		zero := at.Const(v.Type, 0)
		v.Reset(ir.OpSelect, at.ICmp(ir.SGE, x, zero), x, at.Binary(ir.OpSub, zero, x))
		return
	default:
		return
	}
	v.Reset(ir.OpSelect, ir.Before(v).ICmp(keepsFirst, v.Args[0], v.Args[1]), v.Args[0], v.Args[1])
}

// selectToLogic rewrites a select whose result is its condition, widened or combined with another flag.
func selectToLogic(v *ir.Value) {
	condition, x, y := v.Args[0], v.Args[1], v.Args[2]
	at := ir.Before(v)
	switch {
	case v.Type == ir.I1 && y.IsInt(0):
		v.Reset(ir.OpAnd, condition, x)
	case v.Type == ir.I1 && x.IsInt(1):
		v.Reset(ir.OpOr, condition, y)
	case v.Type == ir.I1 && x.IsInt(0):
		v.Reset(ir.OpAnd, at.Not(condition), y)
	case v.Type == ir.I1 && y.IsInt(1):
		v.Reset(ir.OpOr, at.Not(condition), x)
	case x.IsInt(1) && y.IsInt(0):
		v.Reset(ir.OpZExt, condition)
	case x.IsInt(-1) && y.IsInt(0):
		v.Reset(ir.OpSExt, condition)
	case x.IsInt(0) && y.IsInt(1):
		v.Reset(ir.OpZExt, at.Not(condition))
	}
}

// selectToBranch splits last's block around it. Earlier selects on the same condition share the branch.
func selectToBranch(last *ir.Value) {
	head, condition := last.Block, last.Args[0]
	group := selectGroup(last)
	join := last.Next().SplitBefore()
	ifFalse := head.SplitEdge(join)
	ifTrue := head.Func.NewBlock()
	ir.AtEnd(ifTrue).At(last.Pos).Jump(join)
	head.AddBranch(condition, ifTrue)
	head.Last().Pos = last.Pos
	for _, v := range group {
		v.ReplaceWith(join.PrependPhi(v.Type, v.Args[2], v.Args[1]))
	}
	for phi := range join.Phis() {
		sink(phi.Args[0], head, ifFalse, maxSinkDepth)
		sink(phi.Args[1], head, ifTrue, maxSinkDepth)
	}
}

// selectGroup returns last and the selects shortly before it that test the same
// condition and that nothing up to last uses.
func selectGroup(last *ir.Value) []*ir.Value {
	const window = 24
	group := []*ir.Value{last}
	for v, steps := last.Prev(), 0; v != nil && steps < window; v, steps = v.Prev(), steps+1 {
		if v.Op == ir.OpSelect && v.Args[0] == last.Args[0] && !usedThrough(v, last) {
			group = append(group, v)
		}
	}
	return group
}

// usedThrough reports whether an instruction after v, up to and including last, uses v.
func usedThrough(v, last *ir.Value) bool {
	for user := last; user != v; user = user.Prev() {
		for _, arg := range user.Args {
			if arg == v {
				return true
			}
		}
	}
	return false
}
