package analysis

import (
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// AnySize is the size of a Location that may be anywhere in its object, before its address too.
const AnySize = -1

// Location is a run of bytes in memory. Making one is costly, so reuse it for several queries.
type Location struct {
	Address *ir.Value // nil if no single value holds the address
	Size    int64
	Type    ir.Type   // of a Typed access; otherwise Void
	Root    *ir.Value // see Memory.Root

	// The address is Base + Offset. Indices wrap, so that holds modulo 2^32, which is exact within any one object.
	Base   *ir.Value
	Offset Poly // linear

	// The address is also Base + phase + a multiple of stride.
	phase, stride int64
}

// AccessType returns the type that a load or a store moves.
func AccessType(access *ir.Value) ir.Type {
	if access.Op == ir.OpStore {
		return access.Args[1].Type
	}
	return access.Type
}

// Location returns what a load reads, or what a store, memset, memcpy or memmove writes.
func (m *Memory) Location(access *ir.Value) Location {
	if access.Op != ir.OpLoad && access.Op != ir.OpStore {
		return m.LocationAt(access.Args[0], blockLength(access))
	}
	t := AccessType(access)
	location := m.LocationAt(access.Args[0], t.Size())
	if access.Flags&ir.Typed != 0 {
		location.Type = t
	}
	return location
}

func blockLength(block *ir.Value) int64 {
	if length, ok := block.Args[2].Int(); ok && 0 <= length && length <= math.MaxInt32 {
		return length
	}
	return AnySize
}

// LocationAt returns the size bytes at address. The size may be AnySize.
func (m *Memory) LocationAt(address *ir.Value, size int64) Location {
	parts := new(Expander).address(address, nil, m.subscripts[:0])
	m.subscripts = parts.Subscripts
	l := Location{Address: address, Size: size, Root: m.Root(address), Base: parts.Base, phase: parts.Offset}
	l.Offset = Constant(ir.I64, parts.Offset)
	for _, s := range parts.Subscripts {
		l.Offset = l.Offset.AddScaled(s.Poly, s.Scale)
		if s.Poly.Type == ir.I32 && 0 < s.Scale && s.Scale <= math.MaxInt32 {
			l.stride = GCD(l.stride, s.Scale)
		} else {
			l.stride = 1
		}
	}
	return l
}

// Distance returns how many bytes after l's address the other's is, if that is a constant.
func (l *Location) Distance(other *Location) (int64, bool) {
	distance := other.Offset.Const - l.Offset.Const
	return distance, l.Base == other.Base && distance == int64(int32(distance)) && slices.Equal(l.Offset.Terms, other.Offset.Terms)
}

// SameAddress reports whether the two are known to start at the same byte.
func (l *Location) SameAddress(other *Location) bool {
	distance, ok := l.Distance(other)
	return ok && distance == 0
}

// Covers reports whether all of other lies in l, under the assumptions of Memory.Alias.
func (l *Location) Covers(other *Location) bool {
	distance, ok := l.Distance(other)
	return ok && other.Size != AnySize && distance >= 0 && distance+other.Size <= l.Size
}

// DependsOn reports whether b computes part of l's address, which may then differ each time b runs.
func (l *Location) DependsOn(b *ir.Block) bool {
	return l.Base.Block == b || l.Offset.Mentions(func(v *ir.Value) bool { return v.Block == b })
}

// Translate describes the bytes that original names in b as seen from the end of b's predecessor number pred.
// It fails if the address depends on an instruction of b other than a phi.
func (m *Memory) Translate(original *Location, b *ir.Block, pred int) (Location, bool) {
	isComputed := func(v *ir.Value) bool { return v.Block == b && v.Op != ir.OpPhi }
	if isComputed(original.Base) || original.Offset.Mentions(isComputed) {
		return Location{}, false
	}
	l := *original
	l.Address, l.Offset.Terms = nil, nil
	if l.Base.Block == b {
		incoming := m.LocationAt(l.Base.Args[pred], l.Size)
		l.Base, l.Offset, l.stride = incoming.Base, l.Offset.Add(incoming.Offset), 1
	}
	for i, term := range original.Offset.Terms {
		if v := term.atoms[0]; v.Block == b {
			l.Offset = l.Offset.AddScaled(new(Expander).Poly(v.Args[pred]), term.Coef)
		} else {
			l.Offset = l.Offset.Add(Poly{Type: ir.I64, Terms: original.Offset.Terms[i : i+1]})
		}
	}
	return l, len(l.Offset.Terms) <= maxTerms
}

// IsFixed reports whether l is at a constant offset from its Root.
func (l *Location) IsFixed() bool { return l.Base == l.Root && len(l.Offset.Terms) == 0 }
