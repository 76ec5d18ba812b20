package scev

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// SmallOffset bounds the constants that can be added to a small subscript without wrapping.
const SmallOffset = 1 << 28

// maxObjectSize is more bytes than any object has.
const maxObjectSize = 1 << 32

// maxSubscripts bounds how many steps of an address are looked at.
const maxSubscripts = 24

// Subscript is one step of an address: it adds Poly, sign-extended, times Scale.
type Subscript struct {
	Poly          Poly
	Scale, Extent int64 // as of an OpIndex
}

// IsSmallIfAccessed reports whether an access puts the subscript within 2^30 of
// zero, as no object reaches 4 GiB. Two such subscripts differ by less than wrapping adds.
func (s Subscript) IsSmallIfAccessed() bool { return s.Poly.Type == ir.I32 && s.Scale >= 4 }

// Address is Base + Offset + the sum of Subscripts, which are in the order of the source.
type Address struct {
	Base       *ir.Value
	Offset     int64
	Subscripts []Subscript
}

// Address takes apart the pointer p, as it is used in b.
func (a *Analysis) Address(p *ir.Value, b *ir.Block) Address {
	var address Address
	for steps := 0; p.Op == ir.OpIndex && steps < maxSubscripts; p, steps = p.Args[0], steps+1 {
		if index, ok := p.Args[1].Int(); ok {
			address.Offset += index * p.Aux
		} else {
			address.Subscripts = append(address.Subscripts, Subscript{a.PolyAt(p.Args[1], b), p.Aux, p.Extent})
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
		if !ok || s.Scale != y.Subscripts[i].Scale || distance != 0 && (!s.IsSmallIfAccessed() || analysis.Magnitude(distance) > SmallOffset) {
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

// Access says how often memory is accessed through an address.
type Access uint8

// The frequencies.
const (
	Never     Access = iota // as far as is known
	Sometimes               // whenever the address matters
	Always                  // in every iteration but perhaps the last
)

// AccessIn returns the frequency of a load or store in b, a block of l.
func (a *Analysis) AccessIn(b *ir.Block, l *analysis.Loop) Access {
	if a.dom.Dominates(b, l.Latch()) {
		return Always
	}
	return Sometimes
}

// Stride returns what each iteration of l adds to an address, if that is always
// the same in 64 bits: the sum of the returned steps. There are none if it does not change.
func (a *Analysis) Stride(address Address, access Access, l *analysis.Loop) (steps []Subscript, ok bool) {
	if l.Defines(address.Base) {
		return nil, false
	}
	for _, s := range address.Subscripts {
		r := a.Evolve(s.Poly, l)
		if len(r) == 1 {
			continue
		}
		if named := address.Base.Op == ir.OpGlobal || address.Base.Op == ir.OpAlloca; named && len(address.Subscripts) == 1 && address.Offset <= 0 {
			s.Extent = ir.I32.Max() // nothing lies before the start of an object
		}
		if !r.IsAffine() || !a.movesSteadily(s, r, access, l) {
			return nil, false
		}
		steps = append(steps, Subscript{Poly: r[1], Scale: s.Scale})
	}
	return steps, true
}

// ConstantStride is Stride for an address that moves by a constant number of bytes.
func (a *Analysis) ConstantStride(address Address, access Access, l *analysis.Loop) (int64, bool) {
	steps, ok := a.Stride(address, access, l)
	bytes, constant := SumOf(steps)
	return bytes, ok && constant
}

// SumOf returns the bytes that constant subscripts add.
func SumOf(subscripts []Subscript) (bytes int64, constant bool) {
	for _, s := range subscripts {
		index, ok := s.Poly.Int()
		if !ok {
			return 0, false
		}
		bytes += index * s.Scale
	}
	return bytes, true
}

// movesSteadily reports whether an affine subscript has not wrapped since the first iteration whenever it matters.
func (a *Analysis) movesSteadily(s Subscript, r Recurrence, access Access, l *analysis.Loop) bool {
	small := access != Never && s.IsSmallIfAccessed()
	if s.Poly.Type == ir.I64 || small && access == Always {
		return true
	}
	step, constant := r.Step()
	if !constant {
		return false
	}
	first := a.Range(r[0], l)
	if phi := s.Poly.ShiftedAtom(); phi != nil && a.Governor(phi, l) != nil {
		// Adding the constant must not wrap at the start either.
		if s.Poly.Const == 0 || a.IsExact(s.Poly, l) {
			return true
		}
		origin := a.Range(r[0].Plus(-s.Poly.Const), l).plus(Interval{s.Poly.Const, s.Poly.Const})
		if small && analysis.Magnitude(s.Poly.Const) <= SmallOffset && fullInterval(ir.I32).covers(origin) {
			return true
		}
	}
	if analysis.Magnitude(step) > SmallOffset {
		return false
	}
	// To come back to a subscript that may be accessed, a wrapping one has to go nearly all the way round.
	harmless := fullInterval(ir.I32)
	if small {
		harmless = Interval{-3 << 30, 3 << 30}
		if s.Extent != 0 {
			harmless.Hi = 1<<32 - 1
		}
	}
	isHarmless := func(trips int64, bounded bool) bool {
		return bounded && harmless.covers(first.sweep(step*(trips-1)))
	}
	return isHarmless(a.MaxTrips(l)) || isHarmless(a.tripsWithinObjects(l))
}

// tripsWithinObjects bounds the trips of l by the accesses that move in each of them, and must stay in their objects.
func (a *Analysis) tripsWithinObjects(l *analysis.Loop) (int64, bool) {
	facts := a.factsOf(l)
	if !facts.knowsStride {
		facts.knowsStride = true
		for access := range a.accessesBefore(l.Latch(), l) {
			if bytes, steady := a.ConstantStride(a.Address(access.Args[0], access.Block), Always, l); steady {
				facts.widestStride = max(facts.widestStride, analysis.Magnitude(bytes))
			}
		}
	}
	if facts.widestStride == 0 {
		return 0, false
	}
	return int64((maxObjectSize-1)/facts.widestStride) + 2, true // the last trip may leave before the access
}
