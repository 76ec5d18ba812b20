package memory

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// ConstantGlobals finds the globals that keep one value: those that nothing
// writes, and scalars that main sets to a constant before anything reads them.
var ConstantGlobals = &pass.Pass{
	Name:     "constant-globals",
	Doc:      "make globals read-only that are never written, or only once with a constant",
	OnModule: findConstantGlobals,
}

func findConstantGlobals(m *pass.Module) (changed bool) {
	program := m.Program()
	for _, g := range m.Globals {
		// Zeros are folded anyway, and cost no room in the executable while they are writable.
		if !g.ReadOnly && len(g.Data) > 0 && program.Constant(g.Name) != nil {
			g.ReadOnly, changed = true, true
		}
	}
	if main := m.Func("main"); main != nil && program.IsEntry(main) {
		changed = foldFirstStores(m.Module, analysis.NewCache(main, program)) || changed
	}
	return changed
}

// maxFirstStores bounds the globals for which all of main is searched.
const maxFirstStores = 64

// foldFirstStores turns each store of a constant that precedes all other accesses of a scalar into its initializer.
func foldFirstStores(m *ir.Module, facts *analysis.Cache) (changed bool) {
	var stores []*ir.Value
	for v := range facts.Func.Values() {
		if isPlain(v, ir.OpStore) && v.Args[0].Op == ir.OpGlobal && v.Args[1].IsConst() && len(stores) < maxFirstStores {
			stores = append(stores, v)
		}
	}
	for _, store := range stores {
		g, value := m.Global(store.Args[0].Sym), store.Args[1]
		if g == nil || g.Size != value.Type.Size() || facts.Program.GlobalAccess(g.Name)&analysis.Capture != 0 || !comesFirst(facts, store) {
			continue
		}
		if g.Data = nil; value.Aux != 0 {
			g.Data = []ir.Datum{{Type: value.Type, Bits: value.Aux}}
		}
		store.Remove()
		changed = true
	}
	return changed
}

// comesFirst reports whether store runs at most once, and before every other access of its address.
func comesFirst(facts *analysis.Cache, store *ir.Value) bool {
	memory, dom := facts.Memory(), facts.Dominators()
	l := memory.Location(store)
	reentered := func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool {
			return succ == store.Block || !dom.Dominates(store.Block, succ) && len(succ.Succs) > 0
		})
	}
	for _, b := range facts.Func.Blocks {
		follows := dom.Dominates(store.Block, b)
		if follows && reentered(b) {
			return false
		}
		for v := b.First(); v != nil && v != store && (!follows || b == store.Block); v = v.Next() {
			if memory.MayRead(v, &l) || memory.MayWrite(v, &l) {
				return false
			}
		}
	}
	return true
}
