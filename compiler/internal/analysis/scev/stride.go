package scev

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxObjectSize exceeds the size of any object.
const maxObjectSize = 1 << 32

// Access says how often memory is accessed through an address.
type Access uint8

// The frequencies.
const (
	Never     Access = iota // as far as is known
	Sometimes               // whenever the address is used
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
func (a *Analysis) Stride(address analysis.Address, access Access, l *analysis.Loop) (steps []analysis.Subscript, ok bool) {
	if l.Defines(address.Base) {
		return nil, false
	}
	for _, s := range address.Subscripts {
		r := a.Evolve(s.Poly, l)
		if len(r) == 1 {
			continue
		}
		if named := address.Base.Op == ir.OpGlobal || address.Base.Op == ir.OpAlloca; named && s.Extent == 0 && len(address.Subscripts) == 1 && address.Offset <= 0 {
			s.Extent = ir.I32.Max() // nothing lies before the start of an object
		}
		if !r.IsAffine() || !a.neverWraps(s, r, access, l) {
			return nil, false
		}
		steps = append(steps, analysis.Subscript{Poly: r[1], Scale: s.Scale})
	}
	return steps, true
}

// ConstantStride is Stride for an address that moves by a constant number of bytes.
func (a *Analysis) ConstantStride(address analysis.Address, access Access, l *analysis.Loop) (int64, bool) {
	steps, ok := a.Stride(address, access, l)
	bytes, constant := SumOf(steps)
	return bytes, ok && constant
}

// SumOf returns the bytes that constant subscripts add.
func SumOf(subscripts []analysis.Subscript) (bytes int64, constant bool) {
	for _, s := range subscripts {
		index, ok := s.Poly.Int()
		if !ok {
			return 0, false
		}
		bytes += index * s.Scale
	}
	return bytes, true
}

// neverWraps reports whether an affine subscript is never used after it has wrapped.
func (a *Analysis) neverWraps(s analysis.Subscript, r Recurrence, access Access, l *analysis.Loop) bool {
	small := access != Never && s.IsSmallIfAccessed()
	if s.Poly.Type == ir.I64 || small && access == Always {
		return true
	}
	step, constant := r.Step()
	if !constant {
		return false
	}
	first := a.Range(r[0], l)
	if phi := s.Poly.ShiftedAtom(); phi != nil && a.ControllingCounter(phi, l) != nil {
		// Adding the constant must not wrap at the start either.
		if s.Poly.Const == 0 || a.IsExact(s.Poly, l) {
			return true
		}
		origin := a.Range(r[0].Plus(-s.Poly.Const), l).Plus(s.Poly.Const)
		if small && analysis.Magnitude(s.Poly.Const) <= analysis.SmallOffset && analysis.FullRange(ir.I32).Covers(origin) {
			return true
		}
	}
	if analysis.Magnitude(step) > analysis.SmallOffset {
		return false
	}
	// A subscript that wraps must travel almost 2^32 before it is valid for an access again.
	safe := analysis.FullRange(ir.I32)
	if small {
		safe = analysis.Range{Lo: -3 << 30, Hi: 3 << 30}
		if s.Extent != 0 {
			safe.Hi = 1<<32 - 1
		}
	}
	staysSafe := func(trips int64, bounded bool) bool {
		return bounded && safe.Covers(swept(first, step*(trips-1)))
	}
	return staysSafe(a.MaxTrips(l)) || staysSafe(a.tripsWithinObjects(l))
}

// tripsWithinObjects bounds the trips of l by the accesses that move in each of them, and must stay in their objects.
func (a *Analysis) tripsWithinObjects(l *analysis.Loop) (int64, bool) {
	facts := a.factsOf(l)
	if !facts.knowsStride {
		facts.knowsStride = true
		for access := range a.accessesBefore(l.Latch(), l) {
			if bytes, constant := a.ConstantStride(a.Address(access.Args[0], access.Block), Always, l); constant {
				facts.widestStride = max(facts.widestStride, analysis.Magnitude(bytes))
			}
		}
	}
	if facts.widestStride == 0 {
		return 0, false
	}
	return int64((maxObjectSize-1)/facts.widestStride) + 2, true // the last trip may leave before the access
}
