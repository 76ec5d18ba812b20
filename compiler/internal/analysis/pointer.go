package analysis

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

const (
	// maxPointerSteps bounds each walk from an address to its object.
	maxPointerSteps = 200
	// maxAlign is the most that Alignment reports.
	maxAlign = 8
)

// Root returns the pointer that address derives from, through indexing, phis and
// selects: an alloca, global or parameter, or an opaque one such as a loaded
// pointer. It is nil if there may be several.
func (m *Memory) Root(address *ir.Value) *ir.Value {
	for steps := 0; address.Op == ir.OpIndex; steps++ {
		if steps == maxPointerSteps {
			return nil
		}
		address = address.Args[0]
	}
	if pointerSources(address) == nil {
		return address
	}
	root, known := m.mergedRoots[address]
	if !known || root != nil && root.Op == ir.OpInvalid {
		if m.mergedRoots == nil {
			m.mergedRoots = map[*ir.Value]*ir.Value{}
		}
		root = mergedRoot(address)
		m.mergedRoots[address] = root
	}
	return root
}

func mergedRoot(merge *ir.Value) (root *ir.Value) {
	found := append(make([]*ir.Value, 0, 16), merge)
	for i := 0; i < len(found); i++ {
		sources := pointerSources(found[i])
		if sources == nil && found[i].Op != ir.OpUndef {
			if root != nil {
				return nil
			}
			root = found[i]
		}
		for _, source := range sources {
			if !slices.Contains(found, source) {
				if len(found) == maxPointerSteps {
					return nil
				}
				found = append(found, source)
			}
		}
	}
	return root
}

// SplitOffset returns address as another pointer plus a constant number of bytes.
func SplitOffset(address *ir.Value) (base *ir.Value, offset int64) {
	for steps := 0; address.Op == ir.OpIndex && address.Args[1].IsConst() && steps < maxPointerSteps; steps++ {
		offset += address.Args[1].Aux * address.Aux
		address = address.Args[0]
	}
	return address, offset
}

func (m *Memory) param(param *ir.Value) paramFacts {
	if int(param.Aux) < len(m.pointers) {
		return m.pointers[param.Aux]
	}
	return unknownParam()
}

// ObjectAccess returns what any code may do with the object under root.
func (m *Memory) ObjectAccess(root *ir.Value) Access {
	if root == nil || !isNamedObject(root) {
		return anyAccess
	}
	if root.Op == ir.OpGlobal {
		return m.program.GlobalAccess(root.Sym)
	}
	if m.uses == nil {
		m.uses = m.program.findPointerUses(m.f)
	}
	if int(root.ID) >= len(m.uses.access) {
		return anyAccess // it is newer than the analysis
	}
	return m.uses.access[root.ID]
}

// objects returns the memory under root in the terms of a callee's summary.
func (m *Memory) objects(root *ir.Value) objectSet {
	switch {
	case root == nil:
		return objectSet{all: true}
	case root.Op == ir.OpGlobal:
		return m.program.globalObjects(root.Sym)
	case root.Op == ir.OpParam:
		return m.param(root).objects
	case root.Op == ir.OpAlloca && m.ObjectAccess(root)&Capture == 0:
		return objectSet{}
	}
	return m.program.exposed
}

func isNamedObject(root *ir.Value) bool { return root.Op == ir.OpAlloca || root.Op == ir.OpGlobal }

// RootsOverlap is MayShareObject for two results of Root.
func (m *Memory) RootsOverlap(a, b *ir.Value) bool {
	if a == b || a == nil || b == nil {
		return true
	}
	if b.Op == ir.OpParam {
		a, b = b, a
	}
	switch {
	case isNamedObject(a) && isNamedObject(b), a.Op == ir.OpParam && b.Op == ir.OpAlloca:
		return false
	case b.Op == ir.OpParam:
		return b.Aux >= trackedParams || m.param(a).shares>>b.Aux&1 != 0
	}
	return m.objects(a).intersects(m.objects(b))
}

// MayShareObject reports whether two pointers may ever lead into the same object, at any offsets.
func (m *Memory) MayShareObject(a, b *ir.Value) bool { return m.RootsOverlap(m.Root(a), m.Root(b)) }

// ObjectSize returns how many bytes at root are sure to exist. For an alloca or a global, that is its whole size.
func (m *Memory) ObjectSize(root *ir.Value) int64 {
	switch root.Op {
	case ir.OpAlloca:
		return root.Aux
	case ir.OpParam:
		return m.param(root).dereferenceable
	case ir.OpGlobal:
		if g := m.program.Global(root.Sym); g != nil && g.Linkage != ir.Weak {
			return g.Size
		}
	}
	return 0
}

// Writable reports whether a store into the object under root is sure not to hit read-only memory.
func (m *Memory) Writable(root *ir.Value) bool {
	switch {
	case root == nil:
		return false
	case root.Op == ir.OpParam:
		return m.param(root).writable
	case root.Op == ir.OpGlobal:
		g := m.program.Global(root.Sym)
		return g != nil && !g.ReadOnly && !g.Declared
	}
	return root.Op == ir.OpAlloca
}

func (m *Memory) dereferenceable(address *ir.Value) int64 {
	base, offset := SplitOffset(address)
	if offset < 0 {
		return 0
	}
	return max(m.ObjectSize(base)-offset, 0)
}

// SafeToLoad reports whether size bytes at address may be read wherever address is available.
func (m *Memory) SafeToLoad(address *ir.Value, size int64) bool {
	return size <= m.dereferenceable(address)
}

// Alignment returns a power of two, at most 8, that divides address.
func (m *Memory) Alignment(address *ir.Value) int64 {
	multiples := int64(maxAlign)
	for steps := 0; address.Op == ir.OpIndex && steps < maxPointerSteps; steps++ {
		if index, ok := address.Args[1].Int(); ok {
			multiples |= index * address.Aux
		} else {
			multiples |= address.Aux
		}
		address = address.Args[0]
	}
	switch address.Op {
	case ir.OpAlloca:
	case ir.OpParam:
		multiples |= m.param(address).align
	case ir.OpGlobal:
		g := m.program.Global(address.Sym)
		if g == nil {
			return 1
		}
		multiples |= max(g.Align, 1)
	default:
		return 1
	}
	return multiples & -multiples
}
