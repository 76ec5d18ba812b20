package ir

import "slices"

// Linkage says who else can name a symbol.
type Linkage uint8

// The linkages.
const (
	Internal Linkage = iota // only this module
	External                // any object; every declaration is External
	Weak                    // as External, but another definition may replace this one
)

// Datum is one scalar of a global's initial contents.
type Datum struct {
	Offset int64
	Type   Type
	Bits   int64  // as in an OpConst; with Sym, an offset from that address
	Sym    string // for a Ptr
}

// Global is a variable or constant in static memory.
type Global struct {
	Name        string
	Linkage     Linkage
	Size, Align int64
	ReadOnly    bool
	Declared    bool // defined in another object

	// Data is sorted by offset, without overlaps; all other bytes are zero.
	// Copies of a global share it, so replace it and never edit it.
	Data []Datum
}

// Module is a set of globals and functions with distinct names, in a fixed order.
// Every symbol that it mentions is defined or declared in it.
type Module struct {
	Globals []*Global
	Funcs   []*Func

	globals map[string]*Global
	funcs   map[string]*Func
}

// NewModule returns an empty module.
func NewModule() *Module {
	return &Module{globals: map[string]*Global{}, funcs: map[string]*Func{}}
}

// Func returns the function of that name, or nil.
func (m *Module) Func(name string) *Func { return m.funcs[name] }

// Global returns the global of that name, or nil.
func (m *Module) Global(name string) *Global { return m.globals[name] }

// Has reports whether a function or global has that name.
func (m *Module) Has(name string) bool { return m.funcs[name] != nil || m.globals[name] != nil }

// AddFunc appends a function whose name is free.
func (m *Module) AddFunc(f *Func) {
	m.Funcs = append(m.Funcs, f)
	m.funcs[f.Name] = f
}

// AddGlobal appends a global whose name is free.
func (m *Module) AddGlobal(g *Global) {
	m.Globals = append(m.Globals, g)
	m.globals[g.Name] = g
}

// RemoveFuncs deletes the functions that match, and reports whether any did.
func (m *Module) RemoveFuncs(match func(*Func) bool) bool {
	before := len(m.Funcs)
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *Func) bool {
		if !match(f) {
			return false
		}
		delete(m.funcs, f.Name)
		return true
	})
	return len(m.Funcs) < before
}

// RemoveGlobals deletes the globals that match, and reports whether any did.
func (m *Module) RemoveGlobals(match func(*Global) bool) bool {
	before := len(m.Globals)
	m.Globals = slices.DeleteFunc(m.Globals, func(g *Global) bool {
		if !match(g) {
			return false
		}
		delete(m.globals, g.Name)
		return true
	})
	return len(m.Globals) < before
}

// Clone returns a copy that shares nothing mutable with m.
func (m *Module) Clone() *Module {
	clone := NewModule()
	for _, g := range m.Globals {
		copied := *g
		clone.AddGlobal(&copied)
	}
	for _, f := range m.Funcs {
		clone.AddFunc(f.Clone())
	}
	return clone
}
