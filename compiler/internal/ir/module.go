package ir

import "slices"

// Linkage says who else can name a symbol.
type Linkage uint8

// The linkages.
const (
	Internal Linkage = iota // only this module
	External                // any object
	Weak                    // as External, but another definition may replace this one; a declaration may have none, and is then null

	// A global of these holds the address of a function to call before main, or after it.
	// No other module can name it, and it is kept though nothing mentions it.
	Constructor
	Destructor
)

// IsLocal reports whether no other module can name the symbol.
func (l Linkage) IsLocal() bool { return l != External && l != Weak }

// DefaultPriority is the greatest Global.Priority, and that of a constructor which states none.
const DefaultPriority = 65535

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
	Declared    bool   // defined in another object
	Common      bool   // a Weak global of zeros that beats other Weak ones, and is as large as the largest of its name
	Priority    uint16 // the least runs first of constructors, and last of destructors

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

// FreshName returns name, with as many dots after it as make it new in m.
func (m *Module) FreshName(name string) string {
	for m.Has(name) {
		name += "."
	}
	return name
}

// Room returns how many more bytes of globals fit beside these and the code, all of which must lie within 2 GiB.
func (m *Module) Room() int64 {
	const codeReserve = 64 << 20
	room := int64(1<<31 - codeReserve)
	for _, g := range m.Globals {
		room = max(room-g.Size, 0)
	}
	return room
}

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

// Undefine turns the definitions whose names match into declarations.
func (m *Module) Undefine(match func(name string) bool) {
	for i, f := range m.Funcs {
		if match(f.Name) {
			declaration := NewFunc(f.Name, External, f.Result)
			for _, param := range f.Params {
				declaration.AddParam(param.Type)
			}
			m.Funcs[i], m.funcs[f.Name] = declaration, declaration
		}
	}
	for _, g := range m.Globals {
		if match(g.Name) {
			*g = Global{Name: g.Name, Linkage: External, Size: g.Size, Align: g.Align, ReadOnly: g.ReadOnly, Declared: true}
		}
	}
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
