// Package depend decides whether two accesses in loops can touch the same memory.
//
// It splits their addresses into dimensions, and asks whether the equations for those,
// together with the bounds of the loops, have a solution in the integers.
package depend

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Tester answers questions about the loads and stores of one function.
type Tester struct {
	scev   *scev.Analysis
	forest *analysis.LoopForest
	memory *analysis.Memory
	system system // each question reuses its memory
}

// NewTester returns a tester that uses these analyses.
func NewTester(evolution *scev.Analysis, forest *analysis.LoopForest, memory *analysis.Memory) *Tester {
	return &Tester{scev: evolution, forest: forest, memory: memory}
}

// MayOverlap reports whether a run of the load or store a and a run of b may touch the
// same memory. The values of scope may differ between the two; no others do.
func (t *Tester) MayOverlap(a, b *ir.Value, scope *analysis.Loop) bool {
	if !t.MayShareObject(a, b) {
		return false
	}
	x, y := t.scev.Address(a.Args[0], a.Block), t.scev.Address(b.Args[0], b.Block)
	if x.Base != y.Base || scope.Defines(x.Base) || analysis.AccessType(a).Size() != analysis.AccessType(b).Size() {
		return true
	}
	equations, ok := Equate(x, y)
	if !ok {
		return true
	}
	t.system.constraints, t.system.contradiction = t.system.constraints[:0], false
	q := problem{
		system: &t.system, Variables: analysis.Variables{Varies: scope.Defines},
		scev: t.scev, loops: [2]*analysis.Loop{t.forest.Of(a.Block), t.forest.Of(b.Block)},
	}
	differences := make([]analysis.Linear, 0, 4)
	for _, sides := range equations {
		left, knowsLeft := q.congruent(sides[first], first)
		right, knowsRight := q.congruent(sides[second], second)
		if knowsLeft && knowsRight {
			differences = append(differences, left.Sub(right))
		}
	}
	q.assumeAccessed(x, first)
	q.assumeAccessed(y, second)
	q.assume(first)
	q.assume(second)
	for i, v := range q.List {
		q.bound(analysis.Unit(i), v.Range)
	}
	return q.allowsZeros(differences)
}

// MayCoincide reports whether the loads or stores a and b, of one block of l, may touch the same memory in one iteration.
func (t *Tester) MayCoincide(a, b *ir.Value, l *analysis.Loop) bool {
	if !t.MayShareObject(a, b) {
		return false
	}
	x, y := t.scev.Address(a.Args[0], a.Block), t.scev.Address(b.Args[0], b.Block)
	if x.Base != y.Base || analysis.AccessType(a).Size() != analysis.AccessType(b).Size() {
		return true
	}
	equations, _ := Equate(x, y)
	zero := analysis.Constant(ir.I32, 0)
	return !slices.ContainsFunc(equations, func(sides [2]analysis.Poly) bool {
		p, q := sides[first], sides[second]
		return t.scev.Holds(ir.NE, p.Sub(q), zero, l) || t.scev.Holds(ir.NE, q.Sub(p), zero, l) || t.scev.Holds(ir.NE, p, q, l)
	})
}

// MayShareObject reports whether two loads or stores may touch the same object as the same type.
func (t *Tester) MayShareObject(a, b *ir.Value) bool {
	return (a.Flags&b.Flags&ir.Typed == 0 || analysis.AccessType(a) == analysis.AccessType(b)) && t.memory.MayShareObject(a.Args[0], b.Args[0])
}

// Equate returns pairs of polynomials that are equal whenever two addresses with one
// base are. There is a pair for each dimension whose extents keep it apart from the next.
func Equate(x, y analysis.Address) (equations [][2]analysis.Poly, ok bool) {
	var scales []int64
	for _, s := range slices.Concat(x.Subscripts, y.Subscripts) {
		if s.Poly.Type != ir.I32 || s.Scale <= 0 {
			return nil, false
		}
		scales = append(scales, s.Scale)
	}
	slices.Sort(scales)
	for _, scale := range slices.Backward(slices.Compact(scales)) {
		highX, lowX, splitsX := split(x, scale)
		highY, lowY, splitsY := split(y, scale)
		if splitsX && splitsY {
			equations = append(equations, inCommonUnit(highX, highY))
			x, y = lowX, lowY
		}
	}
	return append(equations, inCommonUnit(x, y)), true
}

// split divides an address into multiples of scale and a rest that stays below scale.
func split(address analysis.Address, scale int64) (high, low analysis.Address, ok bool) {
	low.Offset = (address.Offset%scale + scale) % scale
	high.Offset = address.Offset - low.Offset
	for _, s := range address.Subscripts {
		if s.Scale%scale == 0 {
			high.Subscripts = append(high.Subscripts, s)
		} else {
			low.Subscripts = append(low.Subscripts, s)
		}
	}
	return high, low, analysis.FitsBelow(low.Subscripts, low.Offset, scale)
}

// inCommonUnit returns the offsets of two addresses, divided by the largest number that divides all their parts.
func inCommonUnit(x, y analysis.Address) (sides [2]analysis.Poly) {
	unit := analysis.GCD(x.Offset, y.Offset)
	for _, s := range slices.Concat(x.Subscripts, y.Subscripts) {
		unit = analysis.GCD(unit, s.Scale)
	}
	unit = max(unit, 1)
	for i, address := range []analysis.Address{x, y} {
		sides[i] = analysis.Constant(ir.I32, address.Offset/unit)
		for _, s := range address.Subscripts {
			sides[i] = sides[i].AddScaled(s.Poly, s.Scale/unit)
		}
	}
	return sides
}
