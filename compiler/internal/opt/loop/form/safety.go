package form

import (
	"iter"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// MustExecute yields, in order, the instructions that are sure to run once l is entered.
func (l *Loop) MustExecute() iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		latch := l.Latch()
		for _, b := range l.Blocks {
			if inner := l.Forest.Of(b); inner != l.Loop && inner.Header == b && !l.Scev.Ends(inner) {
				return
			}
			certain := l.Owns(b) && l.Dom.Dominates(b, latch)
			for v := range b.Values() {
				if certain && !yield(v) || l.mayNotReturn(v) {
					return
				}
			}
			if l.Forest.Irreducible || !l.Contains(b.Succs[0]) || !l.Contains(b.Succs[len(b.Succs)-1]) {
				return
			}
		}
	}
}

func (l *Loop) mayNotReturn(v *ir.Value) bool {
	return IsOpaque(v) && l.HasEffect(v) || v.Flags&ir.Volatile != 0
}

// Safety decides which invariant addresses may be read before a loop, though the loop might not access them.
type Safety struct {
	loop    *Loop
	certain []*ir.Value // accesses that are sure to run, in or just before the loop
	// completes says that the loop runs until the test of its latch fails.
	completes bool

	knowsCertain, knowsCompletes bool
}

// maxKnownAccesses bounds the accesses that a Safety takes as evidence.
const maxKnownAccesses = 32

// Safety returns what decides which loads may move before l.
func (l *Loop) Safety() *Safety { return &Safety{loop: l} }

func (s *Safety) knownAccesses() []*ir.Value {
	if s.knowsCertain {
		return s.certain
	}
	s.knowsCertain = true
	for v := range s.loop.MustExecute() {
		if IsPlainAccess(v) && len(s.certain) < maxKnownAccesses {
			s.certain = append(s.certain, v)
		}
	}
	fuel := 4 * maxKnownAccesses
	for b := s.loop.Preheader(); b != nil && fuel > 0; b = s.loop.Dom.Idom(b) {
		for v := b.Last(); v != nil && fuel > 0; v, fuel = v.Prev(), fuel-1 {
			if IsPlainAccess(v) {
				s.certain = append(s.certain, v)
			}
		}
	}
	return s.certain
}

// CanLoad reports whether the memory of a load or store surely exists, wherever in the iteration its address is known.
func (s *Safety) CanLoad(access *ir.Value) bool {
	l, size := s.loop, analysis.AccessType(access).Size()
	return l.Memory.SafeToLoad(access.Args[0], size) || s.hasKnownAccess(access, false) || s.inBounds(access.Args[0], size)
}

// CanStore is CanLoad for memory that may also be written.
func (s *Safety) CanStore(access *ir.Value) bool {
	root := s.loop.Memory.Root(access.Args[0])
	return s.hasKnownAccess(access, true) || root != nil && s.loop.Memory.Writable(root) && s.CanLoad(access)
}

func (s *Safety) hasKnownAccess(access *ir.Value, mustStore bool) bool {
	wanted := s.loop.Memory.Location(access)
	for _, known := range s.knownAccesses() {
		if known.Op == ir.OpStore || known.Op == ir.OpLoad && !mustStore {
			if location := s.loop.Memory.Location(known); location.Covers(&wanted) {
				return true
			}
		}
	}
	return false
}

// inBounds reports whether the ranges of the subscripts keep the pointer inside a known object.
func (s *Safety) inBounds(pointer *ir.Value, size int64) bool {
	l := s.loop
	address := l.Scev.Address(pointer, l.Header)
	room := l.Memory.ObjectSize(address.Base) - size - address.Offset
	least := address.Offset
	for _, subscript := range address.Subscripts {
		if room < 0 || !subscript.IsSmallIfAccessed() || subscript.Scale > ir.I32.Max() {
			return false
		}
		bounds := s.subscriptRange(subscript.Poly)
		if subscript.Extent != 0 && (bounds.Lo < 0 || bounds.Hi >= subscript.Extent) {
			return false
		}
		if least += bounds.Lo * subscript.Scale; least < ir.I32.Min() {
			return false
		}
		room -= bounds.Hi * subscript.Scale
	}
	return room >= 0 && least >= 0
}

// subscriptRange narrows the range of p by the dimensions that it is sure to index.
func (s *Safety) subscriptRange(p analysis.Poly) analysis.Range {
	l := s.loop
	bounds := l.Scev.Range(p, l.Loop)
	for _, known := range s.knownAccesses() {
		if known.Block == nil {
			continue
		}
		address := l.Scev.Address(known.Args[0], l.Header)
		for i, subscript := range address.Subscripts {
			// A parameter's first dimension is unknown until inlining shows the object.
			if named := address.Base.Op == ir.OpGlobal || address.Base.Op == ir.OpAlloca; named && i == 0 && subscript.Extent == 0 &&
				address.Offset == 0 && subscript.Scale > 0 && analysis.FitsBelow(address.Subscripts[1:], 0, subscript.Scale) {
				subscript.Extent = (l.Memory.ObjectSize(address.Base) + subscript.Scale - 1) / subscript.Scale
			}
			if distance, ok := p.Distance(subscript.Poly); ok && subscript.Extent > 0 && subscript.Extent+distance <= ir.I32.Max() {
				bounds = analysis.Range{Lo: max(bounds.Lo, distance), Hi: min(bounds.Hi, distance+subscript.Extent-1)}
			} else if l.Defines(known) && subscript.Extent > 0 && s.risesTo(subscript.Poly, p) {
				bounds.Hi = min(bounds.Hi, subscript.Extent-1)
			}
		}
	}
	return bounds
}

// risesTo reports whether a subscript that is accessed in each iteration rises, before the loop ends, to at least p.
func (s *Safety) risesTo(subscript, p analysis.Poly) bool {
	l := s.loop
	c := l.Scev.LatchCounter(l.Loop)
	if c == nil || !c.Guarded || c.Step != 1 || c.Pred != ir.SLT ||
		!subscript.Equal(l.Scev.Poly(c.Tested).Plus(-1)) || !l.Scev.Holds(ir.SLT, p, c.Limit, l.Loop) {
		return false
	}
	if !s.knowsCompletes {
		s.completes, s.knowsCompletes = l.SoleCounter() != nil && l.InnerLoopsEnd() && !l.Has(l.mayNotReturn), true
	}
	return s.completes
}
