// Package memory holds the passes that turn memory into values, and remove loads and stores.
package memory

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Mem2Reg builds SSA form for the allocas that are only loaded and stored whole.
var Mem2Reg = &pass.Pass{
	Name:         "mem2reg",
	Doc:          "turn local scalars into SSA values",
	PreservesCFG: true,
	OnFunc:       func(f *pass.Func) bool { return promoteAllocas(f.Facts) },
}

// variable is an alloca on its way to SSA form.
type variable struct {
	alloca  *ir.Value
	typ     ir.Type
	current *ir.Value // during renaming; nil where undefined

	stores    []*ir.Block
	definedIn *ir.Block // the last to set current, in rename
	lastBlock *ir.Block // the last to access it, in collectAccesses
	liveIn    bool      // some block reads it before writing it
	// scope is the block of the first store, as long as that dominates every access. No phi is needed outside it.
	scope *ir.Block
}

type placedPhi struct {
	phi      *ir.Value
	variable *variable
}

type promoter struct {
	f         *ir.Func
	dom       *analysis.DomTree
	variables []variable
	numbers   []int32       // by alloca id: its index in variables, plus one
	phis      [][]placedPhi // by block id
}

// promoteAllocas is Mem2Reg for passes that make allocas themselves.
func promoteAllocas(facts *analysis.Cache) bool {
	f := facts.Func
	p := promoter{f: f}
	for v := range f.Entry().Values() {
		if v.Op != ir.OpAlloca {
			continue
		}
		if t, ok := scalarType(v); ok {
			p.variables = append(p.variables, variable{alloca: v, typ: t})
		}
	}
	if len(p.variables) == 0 {
		return false
	}
	p.dom, p.numbers, p.phis = facts.Dominators(), make([]int32, f.NumValues()), make([][]placedPhi, f.NumBlocks())
	for i := range p.variables {
		p.numbers[p.variables[i].alloca.ID] = int32(i + 1)
	}
	p.collectAccesses()
	p.placePhis()
	p.rename()
	for i := range p.variables {
		p.variables[i].alloca.Remove()
	}
	p.prunePhis()
	return true
}

// scalarType returns the one type at which alloca is accessed, if nothing else uses it.
func scalarType(alloca *ir.Value) (t ir.Type, ok bool) {
	for _, use := range alloca.Uses() {
		accessed, ok := accessType(use)
		if !ok || t != ir.Void && t != accessed {
			return ir.Void, false
		}
		t = accessed
	}
	return t, true
}

// accessType returns the type of the plain load or store that use is the address of.
func accessType(use ir.Use) (ir.Type, bool) {
	switch v := use.User; {
	case v.Flags&ir.Volatile != 0 || use.Index != 0:
	case v.Op == ir.OpLoad:
		return v.Type, true
	case v.Op == ir.OpStore:
		return v.Args[1].Type, true
	}
	return ir.Void, false
}

// accessed returns the variable that v loads or stores, or nil.
func (p *promoter) accessed(v *ir.Value) *variable {
	if v.Op != ir.OpLoad && v.Op != ir.OpStore || v.Args[0].Op != ir.OpAlloca || p.numbers[v.Args[0].ID] == 0 {
		return nil
	}
	return &p.variables[p.numbers[v.Args[0].ID]-1]
}

func (p *promoter) collectAccesses() {
	for _, b := range p.dom.Preorder() {
		for v := range b.Values() {
			x := p.accessed(v)
			if x == nil {
				continue
			}
			isStore := v.Op == ir.OpStore
			if x.lastBlock == nil && isStore {
				x.scope = b
			} else if x.scope != nil && !p.dom.Dominates(x.scope, b) {
				x.scope = nil
			}
			x.liveIn = x.liveIn || x.lastBlock != b && !isStore
			x.lastBlock = b
			if isStore && (len(x.stores) == 0 || x.stores[len(x.stores)-1] != b) {
				x.stores = append(x.stores, b)
			}
		}
	}
}

// placePhis puts phis on the iterated dominance frontier of each variable's stores.
func (p *promoter) placePhis() {
	var frontiers [][]*ir.Block
	var placedFor []*variable
	for i := range p.variables {
		x := &p.variables[i]
		if !x.liveIn {
			continue
		}
		if frontiers == nil {
			frontiers, placedFor = p.dom.Frontiers(), make([]*variable, p.f.NumBlocks())
		}
		for work := x.stores; len(work) > 0; {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			for _, join := range frontiers[b.ID] {
				if placedFor[join.ID] == x || x.scope != nil && (join == x.scope || !p.dom.Dominates(x.scope, join)) {
					continue
				}
				placedFor[join.ID] = x
				phi, undefined := join.PrependPhi(x.typ), p.f.Undef(x.typ)
				for range join.Preds {
					phi.AddArg(undefined)
				}
				p.phis[join.ID] = append(p.phis[join.ID], placedPhi{phi, x})
				work = append(work, join)
			}
		}
	}
}

func (p *promoter) rename() {
	type shadowed struct {
		variable *variable
		value    *ir.Value
	}
	var log []shadowed
	var logSizes []int // by depth in the dominator tree
	for _, b := range p.dom.Preorder() {
		define := func(x *variable, value *ir.Value) {
			if x.definedIn != b {
				log = append(log, shadowed{x, x.current})
			}
			x.current, x.definedIn = value, b
		}
		if depth := p.dom.Depth(b); depth < len(logSizes) {
			for ; len(log) > logSizes[depth]; log = log[:len(log)-1] {
				log[len(log)-1].variable.current = log[len(log)-1].value
			}
			logSizes = logSizes[:depth]
		}
		logSizes = append(logSizes, len(log))
		for _, placed := range p.phis[b.ID] {
			define(placed.variable, placed.phi)
		}
		for v := range b.Values() {
			switch x := p.accessed(v); {
			case x == nil:
			case v.Op == ir.OpStore:
				define(x, v.Args[1])
				v.Remove()
			case x.current == nil:
				v.ReplaceWith(p.f.Undef(x.typ))
			default:
				v.ReplaceWith(x.current)
			}
		}
		for _, succ := range b.Succs {
			for _, placed := range p.phis[succ.ID] {
				if value := placed.variable.current; value != nil {
					placed.phi.SetArg(succ.PredIndex(b), value)
				}
			}
		}
	}
}

// prunePhis removes the new phis that only other such phis use.
func (p *promoter) prunePhis() {
	isNew := func(v *ir.Value) bool { return v.Op == ir.OpPhi && int(v.ID) >= len(p.numbers) }
	live := make([]bool, p.f.NumValues()-len(p.numbers))
	var all, work []*ir.Value
	markLive := func(v *ir.Value) {
		if isNew(v) && !live[int(v.ID)-len(p.numbers)] {
			live[int(v.ID)-len(p.numbers)] = true
			work = append(work, v)
		}
	}
	for _, placed := range p.phis {
		for _, one := range placed {
			all = append(all, one.phi)
			for _, use := range one.phi.Uses() {
				if !isNew(use.User) {
					markLive(one.phi)
					break
				}
			}
		}
	}
	for i := 0; i < len(work); i++ {
		for _, arg := range work[i].Args {
			markLive(arg)
		}
	}
	for _, phi := range all {
		if !live[int(phi.ID)-len(p.numbers)] {
			phi.Remove()
		}
	}
}
