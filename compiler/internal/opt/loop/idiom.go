package loop

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Idiom turns a loop that only fills or copies a long run of memory into one block operation.
var Idiom = &pass.Pass{
	Name:      "loop-idiom",
	Doc:       "turn loops that fill or copy a fixed length into block operations",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc: func(f *pass.Func) bool {
		return form.Each(f, 1, func(l *form.Loop) bool { return replaceIdiom(l, false) })
	},
}

// GuardedIdiom is Idiom for a length that is known only at run time. The loop stays for short runs.
var GuardedIdiom = &pass.Pass{
	Name:      "guarded-idiom",
	Doc:       "use a block operation when a loop that fills or copies turns out to be long",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc: func(f *pass.Func) bool {
		return form.Each(f, 1, func(l *form.Loop) bool { return replaceIdiom(l, true) })
	},
}

// The elements from which a block operation beats a loop that is unrolled, and one that is not.
const (
	minBlockTrips        = 65
	minGuardedBlockTrips = 24
)

func replaceIdiom(l *form.Loop, guarded bool) bool {
	store := onlyStore(l)
	if store == nil {
		return false
	}
	c := l.SoleCounter()
	if c == nil || !c.Finite {
		return false
	}
	trips, constant := c.Trips()
	most, _ := l.Scev.MaxTrips(l.Loop)
	if constant == guarded || constant && trips < minBlockTrips || most < minBlockTrips || l.IsFallback() {
		return false
	}
	size, value := analysis.AccessType(store).Size(), store.Args[1]
	target := l.Scev.Address(store.Args[0], l.Header)
	stride, isConstant := l.Scev.ConstantStride(target, scev.Always, l.Loop)
	if !isConstant || stride != size && stride != -size {
		return false
	}
	var source analysis.Address
	if value.Op == ir.OpLoad && l.Defines(value) {
		source = l.Scev.Address(value.Args[0], l.Header)
		if same, isConstant := l.Scev.ConstantStride(source, scev.Always, l.Loop); !isConstant || same != stride || l.Memory.MayShareObject(source.Base, target.Base) {
			return false
		}
	} else if !value.IsConst() || value.Aux != 0 && value.Aux != -1 {
		return false
	}

	e := l.At(l.Entry().At(store.Pos))
	count := e.Poly(e.BackEdges(c).Plus(1))
	if guarded {
		l.VersionLikely(e.CompareConst(ir.UGE, count, minGuardedBlockTrips))
		e = l.At(l.Entry().At(store.Pos))
	}
	length := e.OpConst(ir.OpMul, e.Cast(ir.OpZExt, ir.I64, count), size)
	lowest := func(address analysis.Address) *ir.Value {
		if stride > 0 {
			return e.FirstAddress(address)
		}
		return e.Advance(e.FirstAddress(address), e.OpConst(ir.OpAdd, length, -size), -1)
	}
	if to := lowest(target); source.Base != nil {
		from := lowest(source)
		e.Emit(ir.OpMemcpy, ir.Void, to, from, length).Aux = max(size, min(l.Memory.Alignment(to), l.Memory.Alignment(from)))
	} else {
		e.Emit(ir.OpMemset, ir.Void, to, e.Const(ir.I8, value.Aux), length).Aux = max(size, l.Memory.Alignment(to))
	}
	store.Remove()
	l.CutBackEdge()
	return true
}

// onlyStore returns the store of a loop of one block that has no other effect or result.
func onlyStore(l *form.Loop) (store *ir.Value) {
	if len(l.Blocks) > 1 {
		return nil
	}
	for v := range l.Values() {
		if v.Op == ir.OpStore && form.IsPlainAccess(v) && store == nil {
			store = v
		} else if l.HasEffect(v) || l.IsLiveOut(v) || form.IsOpaque(v) {
			return nil
		}
	}
	return store
}
