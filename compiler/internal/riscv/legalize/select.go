package legalize

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/control"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// removeSelects removes every select, and the minima and maxima that arch has no
// instruction for. A branch around a move costs one and a half instructions and
// masks cost at least three, so only choices between flags stay free of branches.
func removeSelects(f *ir.Func, arch isa.Arch) {
	for v := range f.Values() {
		if !arch.Zbb() {
			extremumToSelect(v)
		}
		if v.Op == ir.OpSelect {
			selectToLogic(v)
		}
	}
	control.SelectsToBranches(f)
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
