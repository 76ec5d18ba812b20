package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// PassGlobals makes parameters of the scalar globals that a recursion reads and
// never writes. The back end keeps such a parameter in one register at every level.
var PassGlobals = &pass.Pass{
	Name:     "pass-globals",
	Doc:      "pass a recursive function the scalar globals that it only reads",
	OnModule: passGlobals,
}

const maxPassedGlobals = 4

func passGlobals(m *pass.Module) bool {
	type plan struct {
		node  *analysis.CallNode
		loads [][]*ir.Value // by global
	}
	var plans []plan
	for _, component := range m.CallGraph().Components {
		if node := component[0]; len(component) == 1 && node.Recursive && isClosed(node) {
			if loads := invariantLoads(analysis.NewCache(node.Func, m.Program())); loads != nil {
				plans = append(plans, plan{node, loads})
			}
		}
	}
	for _, p := range plans {
		for _, loads := range p.loads {
			passGlobal(p.node, loads)
		}
	}
	return len(plans) > 0
}

// invariantLoads groups the loads of scalar globals that no call of the function changes.
func invariantLoads(facts *analysis.Cache) (groups [][]*ir.Value) {
	memory, call := facts.Memory(), selfCalls(facts.Func)[0]
	for v := range facts.Func.Values() {
		if v.Op != ir.OpLoad || v.HasEffect() || v.Args[0].Op != ir.OpGlobal || !memory.SafeToLoad(v.Args[0], v.Type.Size()) {
			continue
		}
		if i := slices.IndexFunc(groups, func(loads []*ir.Value) bool { return loads[0].Args[0] == v.Args[0] && loads[0].Type == v.Type }); i >= 0 {
			groups[i] = append(groups[i], v)
		} else if l := memory.Location(v); len(groups) < maxPassedGlobals && !mayWriteDuring(memory, call, &l) {
			groups = append(groups, []*ir.Value{v})
		}
	}
	return groups
}

// mayWriteDuring reports whether the function of a recursive call may write l, whatever its arguments.
func mayWriteDuring(memory *analysis.Memory, call *ir.Value, l *analysis.Location) bool {
	return memory.MayWrite(call, l) || slices.ContainsFunc(call.Block.Func.Params, func(param *ir.Value) bool {
		return param.Type == ir.Ptr && memory.MayShareObject(param, l.Address)
	})
}

func passGlobal(node *analysis.CallNode, loads []*ir.Value) {
	global, t := loads[0].Args[0].Sym, loads[0].Type
	param := node.Func.AddParam(t)
	for _, load := range loads {
		load.ReplaceWith(param)
	}
	for _, call := range node.Sites {
		if caller := call.Block.Func; caller == node.Func {
			call.AddArg(param)
		} else {
			call.AddArg(ir.Before(call).Load(t, caller.Global(global), 0))
		}
	}
}
