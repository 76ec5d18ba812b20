package analysis

import (
	"math"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Overlap is how two locations relate.
type Overlap uint8

// The answers of Memory.Alias.
const (
	NoAlias Overlap = iota
	MayAlias
	MustAlias // the very same bytes
)

// Alias compares two locations, taking a value that both addresses use to be the
// same in both. So to compare different iterations of a loop, one address must
// be invariant in it; otherwise use MayShareObject.
func (m *Memory) Alias(a, b *Location) Overlap {
	switch {
	case a.Type != b.Type && a.Type != ir.Void && b.Type != ir.Void, !m.RootsOverlap(a.Root, b.Root):
		return NoAlias
	case a.Base != b.Base || a.Size == AnySize || b.Size == AnySize:
		return MayAlias
	}
	if distance, ok := a.Distance(b); ok {
		switch {
		case distance == 0 && a.Size == b.Size:
			return MustAlias
		case distance >= a.Size || -distance >= b.Size:
			return NoAlias
		}
		return MayAlias
	}
	if stride := GCD(a.stride, b.stride); stride > 0 {
		if gap := ((b.phase-a.phase)%stride + stride) % stride; gap >= a.Size && stride-gap >= b.Size {
			return NoAlias
		}
	}
	if row, ok := m.enclosingRow(a); ok && m.Alias(&row, b) == NoAlias {
		return NoAlias
	}
	if row, ok := m.enclosingRow(b); ok && m.Alias(a, &row) == NoAlias {
		return NoAlias
	}
	return MayAlias
}

// enclosingRow widens an element of a row of a larger array to that row.
func (m *Memory) enclosingRow(l *Location) (Location, bool) {
	element := l.Address
	if element == nil || element.Op != ir.OpIndex || element.Extent == 0 || element.Args[0].Op != ir.OpIndex || element.Aux != l.Size ||
		element.Extent == 1 || element.Extent > math.MaxInt32 {
		return Location{}, false
	}
	row := m.LocationAt(element.Args[0], element.Extent*element.Aux)
	row.Address = nil // so that it is widened no further
	return row, true
}
