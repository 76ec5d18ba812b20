package analysis

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// Memory answers questions about the pointers and the memory accesses of one
// function. Its answers stay true while a pass adds, moves and removes instructions.
type Memory struct {
	f        *ir.Func
	program  *Program
	pointers []paramFacts

	uses        *pointerUses            // computed on demand
	mergedRoots map[*ir.Value]*ir.Value // of phis and selects
	subscripts  []Subscript             // scratch space
}

func newMemory(f *ir.Func, program *Program) *Memory {
	return &Memory{f: f, program: program, pointers: program.funcFacts(f.Name).pointers}
}

// Memory returns the alias analysis.
func (c *Cache) Memory() *Memory {
	return Fact(c, func(c *Cache, _ *Memory) *Memory { return newMemory(c.Func, c.Program) })
}

// Reads reports whether v may read any memory.
func (m *Memory) Reads(v *ir.Value) bool {
	switch v.Op {
	case ir.OpLoad, ir.OpMemcpy, ir.OpMemmove:
		return true
	case ir.OpCall:
		return m.program.Summary(v.Sym).readsMemory()
	}
	return v.Op == ir.OpAsm && v.Asm.TouchesMemory()
}

// Writes reports whether v may write any memory.
func (m *Memory) Writes(v *ir.Value) bool {
	switch v.Op {
	case ir.OpStore, ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
		return true
	case ir.OpCall:
		return m.program.Summary(v.Sym).writesMemory()
	}
	return v.Op == ir.OpAsm && v.Asm.TouchesMemory()
}

// MayRead reports whether the instruction v may read some of l, under the assumptions of Alias.
func (m *Memory) MayRead(v *ir.Value, l *Location) bool {
	switch v.Op {
	case ir.OpLoad:
		return m.touches(v, l)
	case ir.OpMemcpy, ir.OpMemmove:
		source := m.LocationAt(v.Args[1], blockLength(v))
		return m.Alias(&source, l) != NoAlias
	case ir.OpCall:
		return m.callAccesses(v, Read, l.Root)
	}
	return m.Reads(v)
}

// MayWrite reports whether the instruction v may write some of l, under the assumptions of Alias.
func (m *Memory) MayWrite(v *ir.Value, l *Location) bool {
	switch v.Op {
	case ir.OpStore, ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
		return m.touches(v, l)
	case ir.OpCall:
		return m.callAccesses(v, Write, l.Root)
	}
	return m.Writes(v)
}

func (m *Memory) touches(access *ir.Value, l *Location) bool {
	if !m.RootsOverlap(m.Root(access.Args[0]), l.Root) {
		return false
	}
	own := m.Location(access)
	return m.Alias(&own, l) != NoAlias
}

// callAccesses reports whether call may Read, or may Write, the object under root.
func (m *Memory) callAccesses(call *ir.Value, access Access, root *ir.Value) bool {
	summary := m.program.Summary(call.Sym)
	objects := summary.reads
	if access == Write {
		objects = summary.writes
	}
	if !objects.isEmpty() && objects.intersects(m.objects(root)) {
		return true
	}
	for i, arg := range call.Args {
		if arg.Type == ir.Ptr && summary.paramAccess(i)&access != 0 && m.RootsOverlap(m.Root(arg), root) {
			return true
		}
	}
	return false
}

// MayChangeResult reports whether the instruction v may write memory that call reads.
func (m *Memory) MayChangeResult(v, call *ir.Value) bool {
	switch {
	case !m.Writes(v) || !m.Reads(call):
		return false
	case v.Op == ir.OpAsm:
		return true
	case v.Op != ir.OpCall:
		return m.callAccesses(call, Read, m.Root(v.Args[0]))
	}
	writer := m.program.Summary(v.Sym)
	if writer.writes.intersects(m.program.Summary(call.Sym).reads) {
		return true
	}
	for i, arg := range v.Args {
		if arg.Type == ir.Ptr && writer.paramAccess(i)&Write != 0 && m.callAccesses(call, Read, m.Root(arg)) {
			return true
		}
	}
	for _, arg := range call.Args {
		if arg.Type == ir.Ptr && m.callAccesses(v, Write, m.Root(arg)) {
			return true
		}
	}
	return false
}
