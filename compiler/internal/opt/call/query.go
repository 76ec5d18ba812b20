package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// hasKnownBody reports whether a call of f runs the body that f has here.
func hasKnownBody(f *ir.Func) bool { return f.HasBody() && f.Linkage != ir.Weak }

// isClosed reports whether all the calls of a function are known, and there are some.
func isClosed(node *analysis.CallNode) bool {
	return !node.Open && len(node.Sites) > 0
}

// isConstant reports whether v is a number or an address that is the same in every function.
func isConstant(v *ir.Value) bool { return v.Op == ir.OpConst || v.Op == ir.OpGlobal }

// returns lists the returns of f.
func returns(f *ir.Func) (list []*ir.Value) {
	for _, b := range f.Blocks {
		if b.Last().Op == ir.OpReturn {
			list = append(list, b.Last())
		}
	}
	return list
}

// selfCalls lists the calls of f in f.
func selfCalls(f *ir.Func) (calls []*ir.Value) {
	for v := range f.Values() {
		if v.Op == ir.OpCall && v.Sym == f.Name {
			calls = append(calls, v)
		}
	}
	return calls
}

// recursesTwice reports whether one run of a function may make more than one of calls.
func recursesTwice(calls []*ir.Value) bool {
	if len(calls) == 0 {
		return false
	}
	calling, reached := map[*ir.Block]bool{}, map[*ir.Block]bool{}
	var work []*ir.Block
	for _, call := range calls {
		if calling[call.Block] {
			return true
		}
		calling[call.Block] = true
		work = append(work, call.Block)
	}
	for i := 0; i < len(work); i++ {
		for _, succ := range work[i].Succs {
			if calling[succ] {
				return true
			}
			if !reached[succ] {
				reached[succ] = true
				work = append(work, succ)
			}
		}
	}
	return false
}

// varyingParams returns the parameters that some of calls, which are of f itself, do not just pass on.
func varyingParams(f *ir.Func, calls []*ir.Value) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(f.Params), func(param *ir.Value) bool {
		return !slices.ContainsFunc(calls, func(call *ir.Value) bool { return call.Args[param.Aux] != param })
	})
}

// indexedUses lists the uses of bases, looking through indexing.
func indexedUses(bases []*ir.Value) (uses []ir.Use) {
	for addresses := slices.Clone(bases); len(addresses) > 0; addresses = addresses[1:] {
		for _, use := range addresses[0].Uses() {
			if use.User.Op == ir.OpIndex {
				addresses = append(addresses, use.User)
			} else {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

// maxSliceSize bounds the values that are followed to show that one is not needed.
const maxSliceSize = 32

// feedsOnly returns the pure values that are computed from sources, and reports
// whether all their other uses match.
func feedsOnly(sources []*ir.Value, match func(ir.Use) bool) ([]*ir.Value, bool) {
	fed := make([]*ir.Value, 0, maxSliceSize) // on the stack, since most searches fail
	for work := sources; len(work) > 0; {
		followed := len(fed)
		for _, v := range work {
			for _, use := range v.Uses() {
				user := use.User
				if match(use) || slices.Contains(fed, user) {
					continue
				}
				if !user.Op.IsPure() && user.Op != ir.OpPhi || len(fed) == maxSliceSize {
					return nil, false
				}
				fed = append(fed, user)
			}
		}
		work = fed[followed:]
	}
	return slices.Clone(fed), true
}
