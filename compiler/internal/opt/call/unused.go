package call

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// UnusedSymbols removes the functions and globals that nothing exported leads to.
var UnusedSymbols = &pass.Pass{
	Name:     "unused-symbols",
	Doc:      "remove unused functions and globals",
	OnModule: func(m *pass.Module) bool { return removeUnusedSymbols(m, m.CallGraph()) },
}

func removeUnusedSymbols(m *pass.Module, graph *analysis.CallGraph) bool {
	used := make(map[string]bool, len(m.Funcs)+len(m.Globals))
	var work []string
	use := func(sym string) {
		if sym != "" && !used[sym] {
			used[sym] = true
			work = append(work, sym)
		}
	}
	for _, f := range m.Funcs {
		if f.HasBody() && f.Linkage != ir.Internal {
			use(f.Name)
		}
	}
	for _, g := range m.Globals {
		if !g.Declared && g.Linkage != ir.Internal {
			use(g.Name)
		}
	}
	for i := 0; i < len(work); i++ {
		if node := graph.Node(work[i]); node != nil {
			for _, callee := range node.Callees {
				use(callee.Func.Name)
			}
			for _, sym := range node.Addresses {
				use(sym)
			}
			continue
		}
		for _, datum := range m.Global(work[i]).Data {
			use(datum.Sym)
		}
	}
	removedFuncs := m.RemoveFuncs(func(f *ir.Func) bool { return !used[f.Name] })
	return m.RemoveGlobals(func(g *ir.Global) bool { return !used[g.Name] }) || removedFuncs
}
