package loop

import (
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// modularForm returns the closed form of s = (s + x) % m for an affine x, or nil.
// It is valid while no sum is negative or wraps, which is checked at run time.
func modularForm(l *form.Loop, phi *ir.Value) closedForm {
	next := l.Next(phi)
	if phi.Type != ir.I32 || next.Op != ir.OpSRem && next.Op != ir.OpURem || l.Defines(next.Args[1]) {
		return nil
	}
	addend := exactAffine{l, math.MaxUint32}
	x := addend.of(l.Scev.PolyAt(next.Args[0], l.Header).Sub(l.Scev.Poly(phi)), maxQuotientDepth)
	if x == nil {
		return nil
	}
	return func(e form.Emitter, k analysis.Poly) (value, valid *ir.Value) {
		wide := func(v *ir.Value) *ir.Value { return e.Cast(ir.OpSExt, ir.I64, v) }
		count := e.Cast(ir.OpZExt, ir.I64, e.Poly(k))
		start, modulus := wide(l.First(phi)), wide(next.Args[1])
		first, step := wide(e.Poly(x[0])), e.Const(ir.I64, 0)
		if x.IsAffine() {
			step = wide(e.Poly(x[1]))
		}
		last := e.Op(ir.OpAdd, first, e.Op(ir.OpMul, step, count))
		room := e.Op(ir.OpSub, e.Const(ir.I64, math.MaxInt32+1), modulus)
		valid = e.CompareConst(ir.SGT, modulus, 0)
		for _, condition := range []*ir.Value{
			e.Compare(ir.ULT, start, modulus),
			e.Compare(ir.ULE, first, room),
			e.Compare(ir.ULE, last, room),
			e.CompareConst(ir.ULE, count, addend.iterations),
		} {
			valid = e.Op(ir.OpAnd, valid, condition)
		}
		total := e.Op(ir.OpAdd, e.Op(ir.OpMul, first, count), e.Op(ir.OpMul, step, e.Pairs(count)))
		remainder := e.Op(ir.OpURem, e.Op(ir.OpAdd, start, total), e.OpConst(ir.OpUMax, modulus, 1))
		return e.Cast(ir.OpTrunc, ir.I32, remainder), valid
	}
}

const maxQuotientDepth = 6

// exactAffine finds affine recurrences through divisions that leave no remainder,
// such as 6 * i / 3. Those are affine only until the dividend wraps.
type exactAffine struct {
	*form.Loop
	iterations int64 // the last iteration for which the results so far hold
}

// of returns how p evolves, or nil unless that is affine or constant.
func (a *exactAffine) of(p analysis.Poly, depth int) scev.Recurrence {
	var quotient *ir.Value
	p.Mentions(func(v *ir.Value) bool {
		if a.Defines(v) && v.Op != ir.OpPhi {
			quotient = v
		}
		return quotient != nil
	})
	if quotient == nil {
		if r := a.Scev.Evolve(p, a.Loop.Loop); len(r) <= 2 {
			return r
		}
		return nil
	}
	factor, rest := p.Factor(quotient)
	times, constant := factor.Int()
	if depth == 0 || !constant {
		return nil
	}
	first, step, ok := a.ofQuotient(quotient, depth-1)
	if !ok {
		return nil
	}
	r := a.of(rest, depth-1)
	if r == nil {
		return nil
	}
	r = append(slices.Clip(r), analysis.Constant(ir.I32, 0)) // the step of a constant
	return scev.Recurrence{r[0].Plus(first * times), r[1].Plus(step * times)}
}

// ofQuotient is of for a division by a constant, whose dividend starts at a constant and rises by a multiple of it.
func (a *exactAffine) ofQuotient(v *ir.Value, depth int) (first, step int64, ok bool) {
	if len(v.Args) != 2 || !v.Args[1].IsConst() {
		return 0, 0, false
	}
	divisor := v.Args[1].Aux
	switch {
	case (v.Op == ir.OpAShr || v.Op == ir.OpLShr) && 0 <= divisor && divisor < 31:
		divisor = 1 << divisor
	case v.Op != ir.OpSDiv && v.Op != ir.OpUDiv || divisor <= 0:
		return 0, 0, false
	}
	r := a.of(a.Scev.PolyAt(v.Args[0], a.Header), depth)
	step, ok = r.Step()
	if !ok || step <= 0 || step%divisor != 0 {
		return 0, 0, false
	}
	first, ok = r[0].Int()
	a.iterations = min(a.iterations, (math.MaxInt32-first)/step)
	return first / divisor, step / divisor, ok && first >= 0
}
