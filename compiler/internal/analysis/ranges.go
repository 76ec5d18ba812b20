package analysis

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// freshDepth bounds the operands followed for a value made since the analysis.
const freshDepth = 3

// Ranges bounds the integer values of a function, using the branches that lead
// to each block. It assumes nothing about overflow.
//
// A pass may keep asking while it replaces values by equal ones, adds new ones
// and removes edges or sends them to copies of their targets. What is known of a value
// holds only where it was computed: do not ask about one that has been hoisted since.
type Ranges struct {
	dom    *DomTree
	guards guards
	known  []Range // by value id, where solved
	solved []bool

	entrances []entrances // by block id, as analysed
}

// Ranges returns the ranges of the function's integers.
func (c *Cache) Ranges() *Ranges { return Fact(c, newRanges) }

// Of returns the range of an integer wherever it is used.
func (r *Ranges) Of(v *ir.Value) Range { return orFull(r.defined(v, freshDepth), v.Type) }

// At returns the range of an integer in a block.
func (r *Ranges) At(v *ir.Value, b *ir.Block) Range {
	return orFull(r.at(v, site{block: b}, freshDepth), v.Type)
}

// Tested returns what the branches above b say of an integer. Unlike At, it
// may be asked about a value that is not computed on the way to b.
func (r *Ranges) Tested(v *ir.Value, b *ir.Block) Range {
	return orFull(r.narrow(fullRange(v.Type), v, site{block: b}), v.Type)
}

// NeverWraps reports whether v, an OpAdd, OpSub or OpMul, has its exact result whenever b is reached.
func (r *Ranges) NeverWraps(v *ir.Value, b *ir.Block) bool {
	_, fits := r.At(v.Args[0], b).Exact(v.Op, r.At(v.Args[1], b), v.Type)
	return fits
}

// orFull hides the empty range of dead code, which callers have no use for.
func orFull(r Range, t ir.Type) Range {
	if r.isEmpty() {
		return fullRange(t)
	}
	return r
}

func (r *Ranges) defined(v *ir.Value, depth int) Range {
	switch {
	case v.IsConst():
		return Range{v.Aux, v.Aux}
	case int(v.ID) < len(r.solved) && r.solved[v.ID]:
		return r.known[v.ID]
	case depth > 0 && v.Block != nil && v.Op.IsPure():
		return r.transfer(v, depth-1)
	case v.ValueBound != 0 && v.Type.IsInt():
		return Range{0, v.ValueBound - 1}
	}
	return fullRange(v.Type)
}

func (r *Ranges) at(v *ir.Value, at site, depth int) Range {
	result := r.narrow(r.defined(v, depth), v, at)
	// A branch between the sum and the site may have tested its operand.
	if v.Op == ir.OpAdd && v.Args[1].IsConst() && v.Type != ir.I1 && at != (site{block: v.Block}) {
		if base := r.narrow(r.defined(v.Args[0], 0), v.Args[0], at); !base.isEmpty() {
			result = result.intersect(base.apply(ir.OpAdd, r.defined(v.Args[1], 0), v.Type))
		}
	}
	return result
}

// narrow applies to a range of v the conditions that hold at a site.
func (r *Ranges) narrow(result Range, v *ir.Value, at site) Range {
	if v.IsConst() || at.next == nil && (int(v.ID) >= len(r.guards.listOf) || r.guards.listOf[v.ID] == 0) {
		return result
	}
	var space [conditionLimit]condition
	for _, c := range slices.Backward(r.guards.appendKnown(space[:0], v, at)) {
		other := r.defined(c.other, 0)
		if c.offset == 0 || result.isEmpty() {
			result = result.satisfying(c.pred, other)
			continue
		}
		offset := Range{c.offset, c.offset}
		sum := result.apply(ir.OpAdd, offset, v.Type).satisfying(c.pred, other)
		if sum.isEmpty() {
			return sum
		}
		result = result.intersect(sum.apply(ir.OpSub, offset, v.Type))
	}
	return result
}

// transfer computes the range of a pure integer instruction from its operands.
func (r *Ranges) transfer(v *ir.Value, depth int) Range {
	here := site{block: v.Block}
	if v.Op == ir.OpSelect {
		return r.chosen(v, 1, depth).union(r.chosen(v, 2, depth))
	}
	from := v.Args[0].Type
	if !from.IsInt() || from == ir.I1 && !v.Op.IsCast() {
		return fullRange(v.Type)
	}
	x := r.at(v.Args[0], here, depth)
	y := x
	if len(v.Args) > 1 {
		y = r.at(v.Args[1], here, depth)
	}
	switch {
	case x.isEmpty() || y.isEmpty():
		return emptyRange
	case v.Op == ir.OpICmp:
		return fullRange(ir.I1)
	case v.Op.IsCast():
		return x.convert(v.Op, from, v.Type)
	case v.Op == ir.OpSub:
		return r.difference(v, x, y)
	case v.Op == ir.OpMul && v.Args[0] == v.Args[1]:
		if square, fits := x.Exact(v.Op, x, v.Type); fits {
			return Range{max(square.Lo, 0), square.Hi}
		}
	}
	return x.apply(v.Op, y, v.Type)
}

// chosen returns the range of a select's operand when the select takes it.
func (r *Ranges) chosen(v *ir.Value, operand, depth int) Range {
	arg := v.Args[operand]
	result := r.at(arg, site{block: v.Block}, depth)
	var space [4]condition
	for _, c := range appendConditions(space[:0], v.Args[0], operand == 1, 0) {
		if c.subject == arg && c.offset == 0 {
			result = result.satisfying(c.pred, r.defined(c.other, 0))
		}
	}
	return result
}

// difference is the range of x - y, which a branch on how the two compare may bound.
func (r *Ranges) difference(v *ir.Value, x, y Range) Range {
	exact, ok := x.unbounded(ir.OpSub, y)
	if !ok {
		return fullRange(v.Type)
	}
	var space [conditionLimit]condition
	for _, c := range r.guards.appendKnown(space[:0], v.Args[0], site{block: v.Block}) {
		if c.other == v.Args[1] && c.offset == 0 && !c.pred.IsUnsigned() {
			exact = exact.satisfying(c.pred, Range{})
		}
	}
	if exact.isEmpty() {
		return exact
	}
	return exact.wrap(v.Type)
}
