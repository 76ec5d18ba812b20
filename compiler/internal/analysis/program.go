package analysis

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// Program is all that a function pass may know of the rest of the module.
// Functions that are optimized in parallel read it at once.
type Program struct {
	globals map[string]*ir.Global
}

// Summarize computes the facts about m.
func Summarize(m *ir.Module) *Program {
	p := &Program{globals: make(map[string]*ir.Global, len(m.Globals))}
	for _, g := range m.Globals {
		p.globals[g.Name] = g
	}
	return p
}

// Global returns the global of that name, or nil.
func (p *Program) Global(name string) *ir.Global { return p.globals[name] }

// AppendFingerprint appends every fact that optimizing f can read. It is part of
// the key under which the result is cached.
func (p *Program) AppendFingerprint(out []byte, f *ir.Func) []byte {
	seen := map[string]bool{}
	for sym := range f.Symbols() {
		if g := p.globals[sym]; g != nil && !seen[sym] {
			seen[sym] = true
			out = g.AppendFingerprint(out)
		}
	}
	return out
}
