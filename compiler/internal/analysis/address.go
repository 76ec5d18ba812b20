package analysis

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// SmallOffset bounds the constants that can be added to a small subscript without wrapping.
const SmallOffset = 1 << 28

// maxSubscripts bounds how many variable steps of an address are looked at.
const maxSubscripts = 24

// Subscript is one step of an address: it adds Poly, sign-extended, times Scale.
type Subscript struct {
	Poly          Poly
	Scale, Extent int64 // as of an OpIndex
}

// IsSmallIfAccessed reports whether an access shows the subscript to lie within 2^30 of zero, by its
// extent or because no object reaches 4 GiB. Two such subscripts that are congruent modulo 2^32 are equal.
func (s Subscript) IsSmallIfAccessed() bool {
	return s.Poly.Type == ir.I32 && (s.Scale >= 4 || s.Scale > 0 && IsSmallExtent(s.Extent))
}

// IsSmallExtent reports whether an Extent keeps its subscript below 2^30.
func IsSmallExtent(extent int64) bool { return 0 < extent && extent <= 1<<30 }

// Address is Base + Offset + the sum of Subscripts, which are in the order of the source.
type Address struct {
	Base       *ir.Value
	Offset     int64
	Subscripts []Subscript
}

// Address takes apart the pointer p, as it is used in b.
func (e *Expander) Address(p *ir.Value, b *ir.Block) Address { return e.address(p, b, nil) }

// address is Address with space for the subscripts.
func (e *Expander) address(p *ir.Value, b *ir.Block, space []Subscript) Address {
	address := Address{Subscripts: space}
	for steps := 0; p.Op == ir.OpIndex && steps < maxPointerSteps && len(address.Subscripts) < maxSubscripts; p, steps = p.Args[0], steps+1 {
		if index, ok := p.Args[1].Int(); ok {
			address.Offset += index * p.Aux
		} else {
			address.Subscripts = append(address.Subscripts, Subscript{e.PolyAt(p.Args[1], b), p.Aux, p.Extent})
		}
	}
	slices.Reverse(address.Subscripts)
	address.Base = p
	return address
}

// Distance returns the bytes from y to x, if that is a constant. Memory must be accessed through x or y.
func (x Address) Distance(y Address) (int64, bool) {
	if x.Base != y.Base || len(x.Subscripts) != len(y.Subscripts) {
		return 0, false
	}
	bytes := x.Offset - y.Offset
	for i, s := range x.Subscripts {
		distance, ok := s.Poly.Distance(y.Subscripts[i].Poly)
		if !ok || s.Scale != y.Subscripts[i].Scale || distance != 0 && (!s.IsSmallIfAccessed() || Magnitude(distance) > SmallOffset) {
			return 0, false
		}
		bytes += distance * s.Scale
	}
	return bytes, true
}

// FitsBelow reports whether the extents of subscripts keep their sum with offset from 0 to below limit.
func FitsBelow(subscripts []Subscript, offset, limit int64) bool {
	highest := offset
	for _, s := range subscripts {
		if s.Extent <= 0 || s.Scale <= 0 || s.Extent > limit || s.Scale > limit || limit > ir.I32.Max() {
			return false
		}
		if highest += (s.Extent - 1) * s.Scale; highest >= limit {
			return false
		}
	}
	return 0 <= offset && highest < limit
}
