package analysis

import (
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Overlaps is alias analysis for loops that step pointers. It sees through the pointers' phis,
// and so tells apart two rows of one matrix, or one element and the next iteration's.
type Overlaps struct {
	memory  *Memory
	sums    map[*ir.Value]*addressSum // by pointer
	guarded map[[2]*addressSum]span   // the results of ruledOut
}

// Footprint is the memory of one load or store.
type Footprint struct {
	*addressSum
	offset, size int64
	typ          ir.Type // of a Typed access; otherwise Void
}

// addressSum is exactly an address: offset plus the addends.
type addressSum struct {
	root    *ir.Value
	offset  int64
	addends []addend
}

// addend is a multiple of a value or else of the iterations that the loop at header has finished.
type addend struct {
	value  *ir.Value
	header *ir.Block
	coef   int64
}

// maxAddends bounds the work on one address.
const maxAddends = 12

// NewOverlaps returns the analysis of f. With no program, parameters may point anywhere.
func NewOverlaps(f *ir.Func, program *Program) *Overlaps {
	if program == nil {
		return &Overlaps{memory: &Memory{f: f}}
	}
	return &Overlaps{memory: newMemory(f, program)}
}

// Footprint returns what a load or store touches.
func (o *Overlaps) Footprint(access *ir.Value) Footprint {
	base, offset := SplitOffset(access.Args[0])
	sum := o.sums[base]
	if sum == nil {
		sum = &addressSum{root: o.memory.Root(base)}
		sum.addPointer(base)
		if o.sums == nil {
			o.sums = map[*ir.Value]*addressSum{}
		}
		o.sums[base] = sum
	}
	footprint := Footprint{addressSum: sum, offset: sum.offset + offset, size: AccessType(access).Size()}
	if access.Flags&ir.Typed != 0 {
		footprint.typ = AccessType(access)
	}
	return footprint
}

func (s *addressSum) addPointer(p *ir.Value) {
	for range maxAddends {
		base, offset := SplitOffset(p)
		p, s.offset = base, s.offset+offset
		if p.Op == ir.OpIndex {
			s.addInteger(p.Args[1], p.Aux)
			p = p.Args[0]
		} else if first, step, ok := steppedPointer(p); ok {
			s.add(addend{header: p.Block, coef: step})
			p = first
		} else {
			break
		}
	}
	s.add(addend{value: p, coef: 1})
}

// steppedPointer matches a phi that a loop moves by a constant.
func steppedPointer(phi *ir.Value) (first *ir.Value, step int64, ok bool) {
	for i := 0; phi.Op == ir.OpPhi && len(phi.Args) == 2 && i < 2; i++ {
		if base, step := SplitOffset(phi.Args[i]); base == phi {
			return phi.Args[1-i], step, true
		}
	}
	return nil, 0, false
}

func (s *addressSum) addInteger(x *ir.Value, coef int64) {
	if x.Type == ir.I64 && x.Op == ir.OpMul && x.Args[1].IsConst() {
		x, coef = x.Args[0], coef*x.Args[1].Aux
	} else if x.Type == ir.I64 && x.Op == ir.OpShl && x.Args[1].IsConst() && uint64(x.Args[1].Aux) < 64 {
		x, coef = x.Args[0], coef<<x.Args[1].Aux
	}
	if x.Op == ir.OpSExt && x.Args[0].Type == ir.I32 {
		x = x.Args[0]
	}
	s.add(addend{value: x, coef: coef})
}

func (s *addressSum) add(a addend) {
	if i := s.find(a); i >= 0 {
		s.addends[i].coef += a.coef
	} else {
		s.addends = append(s.addends, a)
	}
}

func (s *addressSum) find(a addend) int {
	return slices.IndexFunc(s.addends, func(own addend) bool { return own.value == a.value && own.header == a.header })
}

// period returns a number that divides coef times a's variable, even if that product wraps.
func (a addend) period(coef int64) int64 {
	const largest = 1 << 24
	if coef != 0 && (a.value != nil && a.value.Type != ir.I32 || Magnitude(coef) > largest) {
		coef |= largest
		return coef & -coef
	}
	return coef
}

// MayShareObject reports whether two accesses may ever share a byte.
func (o *Overlaps) MayShareObject(a, b *Footprint) bool {
	switch {
	case a.typ != b.typ && a.typ != ir.Void && b.typ != ir.Void:
		return false
	case o.memory.program == nil:
		return a.root == b.root || a.root == nil || b.root == nil || !isNamedObject(a.root) || !isNamedObject(b.root)
	}
	return o.memory.RootsOverlap(a.root, b.root)
}

// Distance returns the bytes from a to b within one iteration, if that is a constant.
func (a *Footprint) Distance(b *Footprint) (int64, bool) {
	period, _ := difference(a.addressSum, b.addressSum, nil)
	return b.offset - a.offset, period == 0
}

// MayOverlap reports whether two accesses may share a byte, if no back edge is taken between them.
func (o *Overlaps) MayOverlap(a, b *Footprint) bool { return o.MayOverlapLater(a, b, nil, 0) }

// MayOverlapLater is MayOverlap for a in one iteration and b some iterations later.
// If the loop has more blocks than its header, the addresses must use no value that those define.
func (o *Overlaps) MayOverlapLater(a, b *Footprint, header *ir.Block, iterations int64) bool {
	if !o.MayShareObject(a, b) {
		return false
	}
	// The distance from a to b is gap plus some multiple of period.
	gap := b.offset - a.offset
	period, steady := difference(a.addressSum, b.addressSum, header)
	if i := b.find(addend{header: header}); i >= 0 {
		gap += iterations * b.addends[i].coef
	}
	if period == 0 {
		return -b.size < gap && gap < a.size
	}
	if Magnitude(gap) > math.MaxInt32 {
		return true
	}
	if phase := (gap%period + period) % period; phase >= a.size && period-phase >= b.size {
		return false
	}
	return !steady || !o.ruledOut(a.addressSum, b.addressSum).covers(span{1 - b.size - gap, a.size - 1 - gap})
}

// difference returns a divisor of b's addends less a's, which is 0 if they cancel. The values that
// the block changing defines differ between the two; steady says that there are none.
func difference(a, b *addressSum, changing *ir.Block) (period int64, steady bool) {
	if a == b && changing == nil {
		return 0, true
	}
	steady = true
	changes := func(x addend) bool {
		differs := changing != nil && x.value != nil && x.value.Block == changing
		steady = steady && !differs
		return differs
	}
	for _, x := range b.addends {
		coef := x.coef
		if i := a.find(x); !changes(x) && i >= 0 {
			coef -= a.addends[i].coef
		}
		period = GCD(period, x.period(coef))
	}
	for _, x := range a.addends {
		if changes(x) || b.find(x) < 0 {
			period = GCD(period, x.period(x.coef))
		}
	}
	return period, steady
}
