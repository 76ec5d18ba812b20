package form

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/scalar"
)

// Emitter builds folded code at one place.
type Emitter struct {
	ir.Builder
	loop *Loop
}

// AtEntry returns an emitter for the end of the preheader.
func (l *Loop) AtEntry() Emitter { return l.At(l.Entry()) }

// At returns an emitter for the place of b.
func (l *Loop) At(b ir.Builder) Emitter { return Emitter{b, l} }

// Op emits x op y.
func (e Emitter) Op(op ir.Op, x, y *ir.Value) *ir.Value { return scalar.Fold(e.Binary(op, x, y)) }

// OpConst emits x op y for a constant y.
func (e Emitter) OpConst(op ir.Op, x *ir.Value, y int64) *ir.Value {
	return e.Op(op, x, e.Const(x.Type, y))
}

// Compare emits x pred y.
func (e Emitter) Compare(pred ir.Pred, x, y *ir.Value) *ir.Value {
	return scalar.Fold(e.ICmp(pred, x, y))
}

// CompareConst emits x pred y for a constant y.
func (e Emitter) CompareConst(pred ir.Pred, x *ir.Value, y int64) *ir.Value {
	return e.Compare(pred, x, e.Const(x.Type, y))
}

// Cast emits a conversion, unless x has the type already.
func (e Emitter) Cast(op ir.Op, t ir.Type, x *ir.Value) *ir.Value {
	if x.Type == t {
		return x
	}
	return scalar.Fold(e.Emit(op, t, x))
}

// Advance emits x + step * scale, for an integer or pointer x.
func (e Emitter) Advance(x, step *ir.Value, scale int64) *ir.Value {
	if x.Type == ir.Ptr {
		return scalar.Fold(e.Index(x, step, scale))
	}
	return e.Op(ir.OpAdd, x, e.OpConst(ir.OpMul, e.Cast(ir.OpSExt, x.Type, step), scale))
}

// Poly emits the integer p. Terms that change least come first, so that their sum can be hoisted.
func (e Emitter) Poly(p analysis.Poly) *ir.Value {
	depth := func(t analysis.Term) (deepest int) {
		for _, atom := range t.Atoms() {
			if atom.Block != nil {
				deepest = max(deepest, e.loop.Forest.Depth(atom.Block))
			}
		}
		return deepest
	}
	terms := slices.Clone(p.Terms)
	slices.SortStableFunc(terms, func(a, b analysis.Term) int { return cmp.Compare(depth(a), depth(b)) })
	sum := e.Const(p.Type, p.Const)
	for _, term := range terms {
		product := e.Const(p.Type, 1)
		for _, atom := range term.Atoms() {
			widen := ir.OpSExt
			if atom.Type == ir.Ptr {
				widen = ir.OpPtrToInt
			}
			product = e.Op(ir.OpMul, product, e.Cast(widen, p.Type, atom))
		}
		sum = e.Op(ir.OpAdd, sum, e.OpConst(ir.OpMul, product, term.Coef))
	}
	return sum
}

// BackEdges emits how often a finite I32 counter lets its loop repeat, as an unsigned number.
func (e Emitter) BackEdges(c *scev.Counter) analysis.Poly {
	if trips, ok := c.Trips(); ok {
		return analysis.Constant(ir.I32, trips-1)
	}
	if c.Pred == ir.NE {
		return c.Limit.Sub(c.Start).Scale(c.Step)
	}
	direction, furthest := c.Direction(), ir.OpSMax
	if direction < 0 {
		furthest = ir.OpSMin
	}
	end := c.Limit.Plus(c.Slack())
	if !c.Guarded {
		end = e.loop.Scev.Poly(e.Op(furthest, e.Poly(end), e.Poly(c.Start)))
	}
	distance, step := end.Sub(c.Start).Scale(direction), c.Step*direction
	if step == 1 {
		return distance
	}
	return e.loop.Scev.Poly(e.OpConst(ir.OpUDiv, e.Poly(distance.Plus(step-1)), step))
}

// Iterate emits the value of the I32 recurrence r in the iteration k, which is unsigned.
func (e Emitter) Iterate(r scev.Recurrence, k analysis.Poly) *ir.Value {
	if r.IsAffine() {
		if travel, ok := r[1].Mul(k); ok {
			return e.Poly(r[0].Add(travel))
		}
	}
	sum := e.Poly(r[0])
	var count, binomial *ir.Value
	for degree, coef := range r[1:] {
		switch degree {
		case 0:
			count = e.Poly(k)
			binomial = count
		case 1:
			binomial = e.Cast(ir.OpTrunc, ir.I32, e.Pairs(e.Cast(ir.OpZExt, ir.I64, count)))
		default:
			const inverseOfThree = 0xaaaaaaab // modulo 2^32
			binomial = e.OpConst(ir.OpMul, e.Op(ir.OpMul, binomial, e.OpConst(ir.OpAdd, count, -2)), inverseOfThree)
		}
		sum = e.Op(ir.OpAdd, sum, e.Op(ir.OpMul, binomial, e.Poly(coef)))
	}
	return sum
}

// Pairs emits k * (k - 1) / 2 for an I64 below 2^32.
func (e Emitter) Pairs(k *ir.Value) *ir.Value {
	return e.OpConst(ir.OpLShr, e.Op(ir.OpMul, k, e.OpConst(ir.OpAdd, k, -1)), 1)
}

// FirstAddress emits what an address is in the first iteration. Its base must be
// defined outside the loop, and each of its subscripts must have a recurrence.
func (e Emitter) FirstAddress(address analysis.Address) *ir.Value {
	p := address.Base
	for _, s := range address.Subscripts {
		p = e.Advance(p, e.Poly(e.loop.Scev.Evolve(s.Poly, e.loop.Loop)[0]), s.Scale)
	}
	return e.Advance(p, e.Const(ir.I64, address.Offset), 1)
}
