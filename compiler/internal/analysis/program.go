package analysis

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Program is all that a function pass may know of the rest of the module.
// Functions that are optimized in parallel read it at once. A function pass may
// ask only about its own function and the symbols that it mentions: see AppendFingerprint.
type Program struct {
	funcs       []funcFacts
	globals     []globalFacts // a private global's objectID is its index plus one
	funcNames   map[string]*funcFacts
	globalNames map[string]*globalFacts

	unknownFunc funcFacts // for a function that was added after Summarize
	exposed     objectSet
}

type funcFacts struct {
	Summary
	pointers []paramFacts // by parameter; nil if none is a pointer
	isEntry  bool
	recurses bool
}

type globalFacts struct {
	*ir.Global
	access Access // by the whole program
	id     [1]objectID

	digestOnce sync.Once
	digest     [sha256.Size]byte
}

// Summarize computes the facts about m, in time linear in its size.
func Summarize(m *ir.Module) *Program { return NewCallGraph(m).Summarize(m) }

// Summarize is the function Summarize, for a module that has not changed since its graph was built.
func (g *CallGraph) Summarize(m *ir.Module) *Program {
	p := &Program{
		funcs:       make([]funcFacts, len(m.Funcs)),
		globals:     make([]globalFacts, len(m.Globals)),
		funcNames:   make(map[string]*funcFacts, len(m.Funcs)),
		globalNames: make(map[string]*globalFacts, len(m.Globals)),
		unknownFunc: funcFacts{Summary: unknownSummary()},
		exposed:     objectSet{ids: []objectID{exposedMemory}},
	}
	for i, f := range m.Funcs {
		p.funcNames[f.Name] = &p.funcs[i]
	}
	p.addGlobals(m.Globals)
	s := summarizer{p, g, make([]*pointerUses, len(m.Funcs))}
	for _, component := range s.graph.Components {
		s.findAccesses(component)
	}
	for _, component := range s.graph.Components {
		s.findEffects(component)
	}
	for _, node := range s.graph.Nodes {
		s.startParams(node)
		s.funcs[node.Index].recurses = node.Reentrant
	}
	for _, component := range slices.Backward(s.graph.Components) {
		s.passArguments(component)
	}
	s.findEntry()
	return p
}

func (p *Program) addGlobals(globals []*ir.Global) {
	for i, g := range globals {
		facts := &p.globals[i]
		facts.Global, facts.id[0] = g, objectID(i+1)
		if g.Linkage != ir.Internal || g.Declared {
			facts.access = anyAccess
		}
		p.globalNames[g.Name] = facts
	}
	for _, g := range globals {
		for _, datum := range g.Data {
			if datum.Sym != "" {
				p.markGlobal(datum.Sym, anyAccess)
			}
		}
	}
}

func (p *Program) markGlobal(name string, access Access) {
	if facts := p.globalNames[name]; facts != nil {
		facts.access |= access
	}
}

// findEntry marks main, if nothing can call it again, and nothing else of the module can be called from outside.
func (s *summarizer) findEntry() {
	main := s.graph.Node("main")
	if main == nil || main.Func.Linkage != ir.External || len(main.Sites) > 0 || main.CallsOut {
		return
	}
	s.funcs[main.Index].isEntry = !slices.ContainsFunc(s.graph.Nodes, func(node *CallNode) bool {
		return node != main && node.Open && node.Func.HasBody()
	})
}

func (p *Program) funcFacts(name string) *funcFacts {
	if facts := p.funcNames[name]; facts != nil {
		return facts
	}
	return &p.unknownFunc
}

// Summary returns what a call of the function of that name may do.
func (p *Program) Summary(name string) *Summary { return &p.funcFacts(name).Summary }

// IsEntry reports whether f runs once, and none of the module's code before or after it.
func (p *Program) IsEntry(f *ir.Func) bool { return p.funcFacts(f.Name).isEntry }

// Recurses reports whether f may call itself, directly or through other functions, even unseen ones.
func (p *Program) Recurses(f *ir.Func) bool { return p.funcFacts(f.Name).recurses }

// HasEffect is Value.HasEffect, but knows which calls may go when their result is unused.
func (p *Program) HasEffect(v *ir.Value) bool {
	if v.Op == ir.OpCall {
		return !p.Summary(v.Sym).Removable()
	}
	return v.HasEffect()
}

// Global returns the global of that name, or nil. A function pass may read its Data only through Constant.
func (p *Program) Global(name string) *ir.Global {
	if facts := p.globalNames[name]; facts != nil {
		return facts.Global
	}
	return nil
}

// GlobalAccess returns what any code may do with the global of that name.
func (p *Program) GlobalAccess(name string) Access {
	if facts := p.globalNames[name]; facts != nil {
		return facts.access
	}
	return anyAccess
}

// Constant returns the global of that name if it always holds its Data, and otherwise nil.
func (p *Program) Constant(name string) *ir.Global {
	facts := p.globalNames[name]
	if facts == nil || facts.Declared || facts.Linkage == ir.Weak || facts.access&Write != 0 && !facts.ReadOnly {
		return nil
	}
	return facts.Global
}

func (p *Program) globalObjects(name string) objectSet {
	if facts := p.globalNames[name]; facts != nil && facts.access&Capture == 0 {
		return objectSet{ids: facts.id[:]}
	}
	return p.exposed
}
