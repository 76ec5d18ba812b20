package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

const (
	dependenceDepth = 4 // operands followed from a loop's exit test
	repeatedUses    = 3 // divisions by one value in one block that pay for its reciprocal
)

// reciprocalKey names what is computed once, in a block, to divide by a value.
type reciprocalKey struct {
	divisor      *ir.Value
	block        *ir.Block
	forRemainder bool
}

// byInvariant divides by multiplying, if the reciprocal can be computed once for many divisions.
func (l *divisionLowering) byInvariant(d *division) *ir.Value {
	if !d.isSigned() {
		return nil
	}
	at := l.reciprocalPlace(d)
	if at == nil {
		return nil
	}
	// The division may never run, so all this must be harmless for any divisor, zero too.
	before := ir.Before(at)
	wide := before.Emit(ir.OpSExt, ir.I64, d.y)
	size := before.BinaryConst(ir.OpSMax, before.Emit(ir.OpAbs, ir.I64, wide), 1)
	key := reciprocalKey{d.y, at.Block, d.isRemainder()}
	m := l.reciprocals[key]
	if d.isRemainder() {
		if m == nil {
			m = before.BinaryConst(ir.OpAdd, before.Binary(ir.OpUDiv, before.Const(ir.I64, -1), size), 2)
			l.reciprocals[key] = m
		}
		return d.remainderBy(m, size, before.Emit(ir.OpTrunc, ir.I32, before.Binary(ir.OpSub, before.Const(ir.I64, 1), size)))
	}
	// The fraction for a divisor of 1 does not fit, so it is a quarter as large and x four times.
	if m == nil {
		m = before.BinaryConst(ir.OpAdd, before.Binary(ir.OpUDiv, before.Const(ir.I64, 1<<62), size), 1)
		sign := before.BinaryConst(ir.OpAShr, wide, 63)
		m = before.Binary(ir.OpSub, before.Binary(ir.OpXor, m, sign), sign)
		l.reciprocals[key] = m
	}
	below := d.Binary(ir.OpSMulHi, d.BinaryConst(ir.OpShl, d.wideDividend(), 2), m)
	if d.dividend.NonNegative() && d.divisor.NonNegative() {
		return d.narrow(below)
	}
	return d.Binary(ir.OpAdd, d.narrow(below), d.narrow(d.BinaryConst(ir.OpLShr, below, 63)))
}

// reciprocalPlace returns the instruction before which to compute the reciprocal, or nil if it would not pay.
func (l *divisionLowering) reciprocalPlace(d *division) *ir.Value {
	innermost := l.f.Facts.Loops().Of(d.v.Block)
	var outermost *analysis.Loop
	for loop := innermost; loop != nil && !loop.Defines(d.y); loop = loop.Parent {
		outermost = loop
	}
	if outermost != nil && (outermost != innermost || !endsOnQuotient(innermost, d.y)) {
		return l.f.Facts.Dominators().Idom(outermost.Header).Last()
	}
	return firstOfRepeated(d)
}

// endsOnQuotient reports whether the loop's exit depends on dividing by y. Such a loop is short.
func endsOnQuotient(loop *analysis.Loop, y *ir.Value) bool {
	var depends func(v *ir.Value, depth int) bool
	depends = func(v *ir.Value, depth int) bool {
		return loop.Defines(v) && (v.Op.IsDivision() && v.Args[1] == y ||
			depth > 0 && len(v.Args) <= 3 && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return depends(arg, depth-1) }))
	}
	return slices.ContainsFunc([]*ir.Block{loop.Header, loop.Latch()}, func(b *ir.Block) bool {
		return b != nil && len(b.Succs) == 2 && !(loop.Contains(b.Succs[0]) && loop.Contains(b.Succs[1])) && depends(b.Last(), dependenceDepth)
	})
}

// firstOfRepeated returns the first of the instructions like d in its block, if there are enough of them.
func firstOfRepeated(d *division) *ir.Value {
	uses := d.y.Uses()
	var first *ir.Value
	count := 0
	for _, use := range uses[:min(len(uses), 4*useScanLimit)] {
		if use.Index == 1 && use.User.Op == d.v.Op && use.User.Block == d.v.Block {
			count++
		}
	}
	switch {
	case count < repeatedUses:
	case d.y.Block == d.v.Block && d.y.Op != ir.OpPhi:
		if first = d.y.Next(); first.Op == ir.OpAsmResult {
			return nil
		}
	default:
		first = d.v.Block.FirstNonPhi()
	}
	return first
}
