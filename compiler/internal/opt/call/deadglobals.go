package call

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// DeadGlobals removes the accesses of a global that is read only to compute
// what is stored back into it, as a counter is that nothing prints.
var DeadGlobals = &pass.Pass{
	Name:     "dead-globals",
	Doc:      "remove globals whose contents affect only themselves",
	OnModule: removeDeadGlobals,
}

func removeDeadGlobals(m *pass.Module) (changed bool) {
	leaves := analysis.GlobalLeaves(m.Module)
	for _, g := range m.Globals {
		if m.Program().GlobalAccess(g.Name) != analysis.Read|analysis.Write {
			continue
		}
		var loads []*ir.Value
		stores := map[*ir.Value]bool{}
		uses := indexedUses(leaves[g.Name])
		for _, use := range uses {
			switch use.User.Op {
			case ir.OpLoad:
				loads = append(loads, use.User)
			case ir.OpStore, ir.OpMemset:
				stores[use.User] = true
			}
		}
		if len(loads)+len(stores) < len(uses) {
			continue
		}
		if fed, ok := feedsOnly(loads, func(use ir.Use) bool { return stores[use.User] }); ok {
			for _, use := range uses {
				use.User.Remove()
			}
			for _, v := range fed {
				v.Remove()
			}
			changed = true
		}
	}
	return changed
}
