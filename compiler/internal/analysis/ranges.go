package analysis

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// freshDepth bounds the operands followed for a value added after the analysis.
const freshDepth = 3

// Ranges bounds the integer values of a function, using the branches that lead
// to each block. It assumes nothing about overflow.
//
// A pass may keep asking while it replaces values by equal ones, adds new ones
// and removes edges or sends them to copies of their targets. What is known of a value
// holds only where it was computed: do not ask about one that has been hoisted since.
type Ranges struct {
	dom    *DomTree
	guards guardIndex
	known  []Range // by value id, where solved
	solved []bool

	entrances []entrances // by block id, as analysed

	// The polynomials and relations of one decision live here until the next.
	terms     []Term
	relations []Relation
}

// Ranges returns the ranges of the function's integers.
func (c *Cache) Ranges() *Ranges { return Fact(c, solveRanges) }

// Of returns the range of an integer wherever it is used.
func (r *Ranges) Of(v *ir.Value) Range { return orFull(r.defined(v, freshDepth), v.Type) }

// At returns the range of an integer in a block.
func (r *Ranges) At(v *ir.Value, b *ir.Block) Range {
	return orFull(r.at(v, site{block: b}, freshDepth), v.Type)
}

// Tested returns what the branches above b say of an integer. Unlike At, it
// may be asked about a value that is not computed on the way to b.
func (r *Ranges) Tested(v *ir.Value, b *ir.Block) Range {
	return orFull(r.narrow(FullRange(v.Type), v, site{block: b}), v.Type)
}

// NeverWraps reports whether v, an OpAdd, OpSub or OpMul, has its exact result whenever b is reached.
func (r *Ranges) NeverWraps(v *ir.Value, b *ir.Block) bool {
	_, fits := r.At(v.Args[0], b).Exact(v.Op, r.At(v.Args[1], b), v.Type)
	return fits
}

// orFull replaces the empty range of dead code by the full one, so that callers need not handle it.
func orFull(r Range, t ir.Type) Range {
	if r.IsEmpty() {
		return FullRange(t)
	}
	return r
}

func (r *Ranges) isSolved(v *ir.Value) bool { return int(v.ID) < len(r.solved) && r.solved[v.ID] }

func (r *Ranges) defined(v *ir.Value, depth int) Range {
	switch {
	case v.IsConst():
		return Exactly(v.Aux)
	case r.isSolved(v):
		return r.known[v.ID]
	case depth > 0 && v.Block != nil && v.Op.IsPure() && v.Type.IsInt():
		return r.transfer(v, depth-1)
	case v.ValueBound != 0 && v.Type.IsInt():
		return Range{0, v.ValueBound - 1}
	}
	return FullRange(v.Type)
}

func (r *Ranges) at(v *ir.Value, at site, depth int) Range {
	if v.IsConst() {
		return Exactly(v.Aux)
	}
	result := r.narrow(r.defined(v, depth), v, at)
	// A branch between the sum and the site may have tested its operand.
	if v.Op == ir.OpAdd && v.Args[1].IsConst() && v.Type != ir.I1 && at != (site{block: v.Block}) {
		operand := r.defined(v.Args[0], 0)
		if base := r.narrow(operand, v.Args[0], at); !base.IsEmpty() && (base != operand || !r.isSolved(v)) {
			result = result.Intersect(base.apply(ir.OpAdd, r.defined(v.Args[1], 0), v.Type))
		}
	}
	return result
}

// narrow applies to a range of v the conditions that hold at a site.
func (r *Ranges) narrow(result Range, v *ir.Value, at site) Range {
	if v.IsConst() || at.next == nil && (int(v.ID) >= len(r.guards.listOf) || r.guards.listOf[v.ID] == 0) {
		return result
	}
	var space [guardLimit]Guard
	for _, c := range slices.Backward(r.guards.appendKnown(space[:0], v, at)) {
		other := r.defined(c.Y, 0)
		if c.Offset == 0 || result.IsEmpty() {
			result = result.Satisfying(c.Pred, other)
			continue
		}
		offset := Exactly(c.Offset)
		sum := result.apply(ir.OpAdd, offset, v.Type).Satisfying(c.Pred, other)
		if sum.IsEmpty() {
			return sum
		}
		result = result.Intersect(sum.apply(ir.OpSub, offset, v.Type))
	}
	return result
}

// transfer computes the range of a pure integer instruction from its operands.
func (r *Ranges) transfer(v *ir.Value, depth int) Range {
	operand := func(i int) Range {
		if v.Op == ir.OpSelect {
			return r.chosen(v, i, depth)
		}
		return r.at(v.Args[i], site{block: v.Block}, depth)
	}
	if v.Op == ir.OpSub && v.Type != ir.I1 {
		return r.difference(v, operand(0), operand(1))
	}
	return Transfer(v, operand)
}

// chosen returns the range of a select's operand when the select takes it.
func (r *Ranges) chosen(v *ir.Value, operand, depth int) Range {
	arg := v.Args[operand]
	result := r.at(arg, site{block: v.Block}, depth)
	var space [4]Guard
	for _, c := range appendGuards(space[:0], v.Args[0], operand == 1, 0) {
		if c.X == arg && c.Offset == 0 {
			result = result.Satisfying(c.Pred, r.defined(c.Y, 0))
		}
	}
	return result
}

// difference is the range of x - y, which a branch on how the two compare may bound.
func (r *Ranges) difference(v *ir.Value, x, y Range) Range {
	if x.IsEmpty() || y.IsEmpty() {
		return emptyRange
	}
	exact, ok := x.unbounded(ir.OpSub, y)
	if !ok {
		return FullRange(v.Type)
	}
	var space [guardLimit]Guard
	for _, c := range r.guards.appendKnown(space[:0], v.Args[0], site{block: v.Block}) {
		if c.Y == v.Args[1] && c.Offset == 0 && !c.Pred.IsUnsigned() {
			exact = exact.Satisfying(c.Pred, Range{})
		}
	}
	if exact.IsEmpty() {
		return exact
	}
	return exact.wrap(v.Type)
}
