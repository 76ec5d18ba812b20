package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// DeadGlobals removes the accesses of a global that is read only to compute
// what is stored back into it, as a counter is that nothing prints.
var DeadGlobals = &pass.Pass{
	Name:     "dead-globals",
	Doc:      "remove globals whose contents affect only themselves",
	Family:   pass.Call,
	Exposes:  pass.Everything,
	OnModule: removeDeadGlobals,
}

func removeDeadGlobals(m *pass.Module) (changed bool) {
	leaves := globalLeaves(m.Module)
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

// globalLeaves lists, by name, the value that stands for a global in each function that uses it.
func globalLeaves(m *ir.Module) map[string][]*ir.Value {
	leaves := map[string][]*ir.Value{}
	for _, f := range m.Funcs {
		for v := range f.Values() {
			for i, arg := range v.Args {
				if arg.Op == ir.OpGlobal && arg.Uses()[0] == (ir.Use{User: v, Index: i}) {
					leaves[arg.Sym] = append(leaves[arg.Sym], arg)
				}
			}
		}
	}
	return leaves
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
