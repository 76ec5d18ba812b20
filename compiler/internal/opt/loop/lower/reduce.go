// Package lower holds the passes that shape loops for the machine. They leave
// pointers where subscripts were, so they come after all that reasons about arrays.
package lower

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Reduce is strength reduction. Addresses that move steadily become pointers that
// are stepped, products of counters become sums, and a counter that is then left
// with no use but the exit test is replaced there by a pointer.
var Reduce = &pass.Pass{
	Name:         "strength-reduce",
	Doc:          "step pointers and sums instead of computing addresses and products",
	NeedsLoop:    true,
	Requires:     form.Simplified,
	Preserves:    form.Simplified,
	PreservesCFG: true,
	OnFunc:       func(f *pass.Func) bool { return form.Each(f, 1, reduce) },
}

// Each new induction variable holds a register for the whole loop.
const (
	maxInnerPointers = 14
	maxOuterPointers = 5
	maxSums          = 4
	// maxReach keeps an offset from a pointer within an instruction's immediate, unrolled or not.
	maxReach = 1024
)

// stream is an address that moves steadily, with those that keep a fixed distance from it.
type stream struct {
	address analysis.Address
	access  scev.Access
	steps   []analysis.Subscript
	members []member

	phi *ir.Value
}

type member struct {
	pointer  *ir.Value
	distance int64
}

func reduce(l *form.Loop) bool {
	counters := l.Scev.Counters(l.Loop)
	streams := findStreams(l)
	for _, s := range streams {
		s.emit(l)
	}
	for _, s := range streams {
		for _, m := range s.members {
			if m.pointer.Block != nil {
				m.pointer.ReplaceUses(l.At(ir.Before(m.pointer)).Advance(s.phi, l.Func.Const(ir.I64, m.distance), 1))
				l.Prune(m.pointer)
			}
		}
	}
	changed := reduceProducts(l) || len(streams) > 0
	for _, c := range counters {
		changed = replaceTest(l, c, streams) || changed
	}
	return changed
}

func findStreams(l *form.Loop) (streams []*stream) {
	limit := maxOuterPointers
	if l.IsInnermost() {
		limit = maxInnerPointers
	}
	for _, b := range l.Blocks {
		if !l.Owns(b) {
			continue
		}
		for v := range b.Values() {
			if v.Op != ir.OpIndex || len(streams) == 4*limit {
				continue
			}
			access, used := classifyUses(l, v)
			if !used {
				continue
			}
			address := l.Scev.Address(v, b)
			if steps, ok := l.Scev.Stride(address, access, l.Loop); ok && len(steps) > 0 {
				streams = join(l, streams, &stream{address: address, access: access, steps: steps, members: []member{{v, 0}}})
			}
		}
	}
	unrolls := whyNotUnroll(l) == ""
	streams = slices.DeleteFunc(streams, func(s *stream) bool { return !s.pays(l, unrolls) })
	slices.SortStableFunc(streams, func(a, b *stream) int { return int(b.access) - int(a.access) })
	return streams[:min(len(streams), limit)]
}

// classifyUses says how often l accesses memory through the pointer, and whether
// it has any use but as the start of further steps in l's own blocks.
func classifyUses(l *form.Loop, pointer *ir.Value) (access scev.Access, used bool) {
	escapes := false
	for _, use := range pointer.Uses() {
		switch user := use.User; {
		case (user.Op == ir.OpLoad || user.Op == ir.OpStore) && use.Index == 0 && l.Contains(user.Block):
			access, used = max(access, l.Scev.AccessIn(user.Block, l.Loop)), true
		case user.Op == ir.OpIndex && l.Owns(user.Block):
			escapes = true
			used = used || l.Defines(user.Args[1]) && !l.Scev.Of(user.Args[1], l.Loop).IsAffine()
		case user.Op == ir.OpICmp && pointer.Args[0].Op == ir.OpIndex && !l.Defines(pointer.Args[1]):
			escapes = true // an inner loop's end pointer is as cheap to compute from its start pointer
		default:
			escapes, used = true, true
		}
	}
	if escapes && access == scev.Sometimes {
		return scev.Never, used
	}
	return access, used
}

// join adds the one address of s to a stream that is near it, or else s to the streams.
func join(l *form.Loop, streams []*stream, s *stream) []*stream {
	// Unless an access bounds them, two different subscripts keep their distance only if neither start wraps.
	keepDistance := func(a, b analysis.Subscript) bool {
		startsExactly := func(p analysis.Poly) bool { return l.Scev.IsExact(l.Scev.Evolve(p, l.Loop)[0], l.Loop) }
		return a.Poly.Equal(b.Poly) || startsExactly(a.Poly) && startsExactly(b.Poly)
	}
	for _, known := range streams {
		distance, ok := s.address.Distance(known.address)
		if !ok || analysis.Magnitude(distance) > maxReach {
			continue
		}
		if max(s.access, known.access) == scev.Always || slices.EqualFunc(s.address.Subscripts, known.address.Subscripts, keepDistance) {
			known.members = append(known.members, member{s.members[0].pointer, distance})
			known.access = max(known.access, s.access)
			return streams
		}
	}
	return append(streams, s)
}

// pays reports whether a step in each iteration costs no more than computing the address where it is needed.
func (s *stream) pays(l *form.Loop, unrolls bool) bool {
	if _, constant := scev.SumOf(s.steps); unrolls && constant || s.access == scev.Always {
		return true
	}
	pointer := s.members[0].pointer
	oneInstruction := l.Func.Target.Zba && pointer.Aux <= 8 && !l.Defines(pointer.Args[0]) && pointer.Args[1].Op == ir.OpPhi
	return !oneInstruction && (!l.IsInnermost() || l.Dom.Depth(pointer.Block)-l.Dom.Depth(l.Header) <= 2)
}

func (s *stream) emit(l *form.Loop) {
	e := l.AtEntry()
	stride := e.Const(ir.I64, 0)
	for _, step := range s.steps {
		stride = e.Advance(stride, e.Poly(step.Poly), step.Scale)
	}
	s.phi = l.NewPhi(e.FirstAddress(s.address))
	l.SetNext(s.phi, ir.Before(l.Latch().Last()).Index(s.phi, stride, 1))
}

// reduceProducts replaces the linear and quadratic values that take a multiplication by variables of their own.
func reduceProducts(l *form.Loop) bool {
	count := 0
	for _, b := range l.Blocks {
		if !l.Owns(b) || !l.Dom.Dominates(b, l.Latch()) {
			continue
		}
		for _, v := range slices.Collect(b.Values()) {
			if count == maxSums || v.Op != ir.OpMul || v.Type != ir.I32 || isShift(v) {
				continue
			}
			r := l.Scev.Of(v, l.Loop)
			if len(r) != 2 && len(r) != 3 {
				continue
			}
			for v.NumUses() == 1 {
				user := v.Uses()[0].User
				if user.Op == ir.OpPhi || !l.Owns(user.Block) || user.Type != ir.I32 || len(l.Scev.Of(user, l.Loop)) != len(r) {
					break
				}
				v = user
			}
			v.ReplaceUses(newVariable(l, l.Scev.Of(v, l.Loop)))
			l.Prune(v)
			count++
		}
	}
	return count > 0
}

// newVariable emits a value that follows r by additions alone.
func newVariable(l *form.Loop, r scev.Recurrence) *ir.Value {
	first := l.AtEntry().Poly(r[0])
	if len(r) == 1 {
		return first
	}
	phi := l.NewPhi(first)
	next := ir.Before(l.Latch().Last()).Binary(ir.OpAdd, phi, phi)
	next.SetArg(1, newVariable(l, r[1:]))
	l.SetNext(phi, next)
	return phi
}

func isShift(product *ir.Value) bool {
	factor, constant := product.Args[1].Int()
	return constant && factor&(factor-1) == 0
}
