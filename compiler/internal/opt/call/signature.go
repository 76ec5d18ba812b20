package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Signatures moves constants across calls, and then drops what calls need not pass.
var Signatures = &pass.Pass{
	Name:     "signatures",
	Doc:      "propagate constant arguments and results, and remove unused parameters and results",
	OnModule: narrowSignatures,
}

func narrowSignatures(m *pass.Module) (changed bool) {
	nodes := slices.Concat(m.CallGraph().Components...)
	nodes = slices.DeleteFunc(nodes, func(node *analysis.CallNode) bool { return !isClosed(node) })
	for _, node := range nodes {
		changed = propagateResult(node) || changed
	}
	for _, node := range slices.Backward(nodes) {
		changed = propagateArguments(node) || changed
		changed = dropResult(node) || changed
	}
	for _, node := range nodes {
		changed = dropParams(node) || changed
	}
	return changed
}

// commonConstant finds the one constant that a set of values, from any functions, all equal.
type commonConstant struct {
	constant *ir.Value
	differs  bool
}

func (a *commonConstant) add(v *ir.Value) {
	switch {
	case v.Op == ir.OpUndef:
	case !isConstant(v):
		a.differs = true
	case a.constant == nil:
		a.constant = v
	default:
		a.differs = a.differs || v.Op != a.constant.Op || v.Aux != a.constant.Aux || v.Sym != a.constant.Sym
	}
}

func (a *commonConstant) holds() bool { return a.constant != nil && !a.differs }

func propagateArguments(node *analysis.CallNode) (changed bool) {
	for i, param := range node.Func.Params {
		var args commonConstant
		for _, call := range node.Sites {
			if call.Args[i] != param {
				args.add(call.Args[i])
			}
		}
		if args.holds() && param.NumUses() > 0 {
			param.ReplaceUses(node.Func.Import(args.constant))
			changed = true
		}
	}
	return changed
}

func propagateResult(node *analysis.CallNode) (changed bool) {
	f := node.Func
	if f.Result == ir.Void {
		return false
	}
	var results commonConstant
	for _, ret := range returns(f) {
		if result := ret.Args[0]; result.Op != ir.OpCall || result.Sym != f.Name {
			results.add(result)
		}
	}
	for _, call := range node.Sites {
		if results.holds() && call.NumUses() > 0 {
			call.ReplaceUses(call.Block.Func.Import(results.constant))
			changed = true
		}
	}
	return changed
}

// dropResult removes a result that serves only to compute further results of the same function.
func dropResult(node *analysis.CallNode) bool {
	f := node.Func
	if f.Result == ir.Void {
		return false
	}
	fed, ok := feedsOnly(node.Sites, func(use ir.Use) bool { return use.User.Op == ir.OpReturn && use.User.Block.Func == f })
	if !ok {
		return false
	}
	f.Result = ir.Void
	for _, ret := range returns(f) {
		ret.SetArgs()
	}
	for _, v := range fed {
		v.Remove()
	}
	for _, call := range node.Sites {
		call.Type = ir.Void
	}
	return true
}

// dropParams removes each parameter that serves only to compute itself for a recursive call.
func dropParams(node *analysis.CallNode) bool {
	f := node.Func
	keep := make([]bool, len(f.Params))
	for i, param := range f.Params {
		fed, unused := feedsOnly(f.Params[i:i+1], func(use ir.Use) bool {
			return use.User.Op == ir.OpCall && use.User.Sym == f.Name && use.Index == i
		})
		if keep[i] = !unused; unused {
			for _, v := range fed {
				v.ReplaceWith(f.Undef(v.Type))
			}
			param.ReplaceUses(f.Undef(param.Type))
		}
	}
	if !slices.Contains(keep, false) {
		return false
	}
	for _, call := range node.Sites {
		var args []*ir.Value
		for i, arg := range call.Args {
			if keep[i] {
				args = append(args, arg)
			}
		}
		call.SetArgs(args...)
	}
	f.KeepParams(keep)
	return true
}
