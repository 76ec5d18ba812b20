package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// LowerDivision replaces 32-bit quotients and remainders by cheaper sequences.
// Rare cases, such as a negative dividend, are arms of selects, which ExpandSelects moves off the usual path.
var LowerDivision = &pass.Pass{
	Name:         "lower-division",
	Doc:          "divide by constants and loop invariants with multiplications and shifts",
	PreservesCFG: true,
	OnFunc:       lowerDivision,
}

// division is one instruction to lower, with what was known of it before any was lowered.
type division struct {
	ir.Builder
	v, x, y           *ir.Value
	dividend, divisor analysis.Range
	randomSign        bool      // the dividend is negative as often as not, so a branch on its sign would be slow
	quotient          *division // for a remainder: an earlier quotient of the same operands
	nearMultiples     int       // for a remainder: how many multiples of y to try before dividing
	addsModulus       bool      // for such a remainder: the dividend is likely to be above the divisor
	erraticSum        bool      // for such a remainder: a branch on the multiple would often be guessed wrong
	isCompared        bool      // a quotient whose comparisons are to multiply instead
	result            *ir.Value
	target            pass.Target
}

func (d *division) isRemainder() bool { return d.v.Op == ir.OpSRem || d.v.Op == ir.OpURem }

func (d *division) isSigned() bool { return d.v.Op == ir.OpSDiv || d.v.Op == ir.OpSRem }

type divisionLowering struct {
	f           *pass.Func
	reciprocals map[reciprocalKey]*ir.Value
	logarithms  map[*ir.Value]*ir.Value
}

func lowerDivision(f *pass.Func) bool {
	divisions, changed := findDivisions(f)
	l := divisionLowering{f, map[reciprocalKey]*ir.Value{}, map[*ir.Value]*ir.Value{}}
	for _, d := range divisions {
		d.Builder, d.x, d.y = ir.Before(d.v), d.v.Args[0], d.v.Args[1]
		if d.result = l.lower(d); d.result == nil {
			d.result = d.v
		}
	}
	// Replacing comes last, because the choices above look for remainders among operands.
	for _, d := range divisions {
		if d.isCompared && d.isOnlyOrdered() {
			d.compareProducts()
			changed = true
		} else if d.result != d.v {
			d.v.ReplaceWith(d.result)
			changed = true
		}
	}
	return changed
}

// findDivisions lists the divisions with each quotient before its remainder, moving it there if need be.
func findDivisions(f *pass.Func) (divisions []*division, moved bool) {
	type operands struct {
		op   ir.Op
		x, y *ir.Value
	}
	quotients := map[operands]*division{}
	for _, b := range f.Facts.Order() {
		for v := b.First(); v != nil; v = v.Next() {
			if !v.Op.IsDivision() || v.Type != ir.I32 || v.Args[1].IsInt(0) || v.NumUses() == 0 {
				continue
			}
			ranges := f.Facts.Ranges()
			d := &division{v: v, target: f.Target, dividend: ranges.At(v.Args[0], b), divisor: ranges.At(v.Args[1], b)}
			d.randomSign = d.mayBeNegative() && hasRandomSign(v.Args[0], f.Facts.Loops())
			if !d.isRemainder() {
				quotients[operands{v.Op, v.Args[0], v.Args[1]}] = d
			} else if quotient := laterQuotient(v); quotient != nil && quotients[operands{quotient.Op, v.Args[0], v.Args[1]}] == nil {
				quotient.MoveBefore(v)
				early := *d
				early.v, d.quotient, moved = quotient, &early, true
				quotients[operands{quotient.Op, v.Args[0], v.Args[1]}] = &early
				divisions = append(divisions, &early)
			} else if q := quotients[operands{quotientOp(v), v.Args[0], v.Args[1]}]; q != nil && f.Facts.Dominators().Dominates(q.v.Block, b) {
				d.quotient = q
			} else {
				d.nearMultiples = nearMultiples(d, ranges)
				d.erraticSum = d.nearMultiples > 1 && isErraticSum(d, f.Facts)
			}
			divisions = append(divisions, d)
		}
	}
	return divisions, moved
}

func quotientOp(remainder *ir.Value) ir.Op {
	if remainder.Op == ir.OpSRem {
		return ir.OpSDiv
	}
	return ir.OpUDiv
}

// laterQuotient finds the quotient that goes with a remainder, a little further down its block.
func laterQuotient(remainder *ir.Value) *ir.Value {
	const window = 32
	v := remainder.Next()
	for i := 0; v != nil && i < window; i, v = i+1, v.Next() {
		if v.Op == quotientOp(remainder) && v.NumUses() > 0 && slices.Equal(v.Args, remainder.Args) {
			return v
		}
	}
	return nil
}

// lower returns the value of d without its instruction, or nil to keep that.
func (l *divisionLowering) lower(d *division) *ir.Value {
	if d.y.IsConst() && d.y.Aux > 0 && isPowerOfTwo(ir.I32, d.y.Aux) && d.isSigned() {
		return d.byPowerOfTwo(d.Const(ir.I32, log2(d.y.Aux)), d.Const(ir.I32, d.y.Aux-1))
	}
	if d.quotient != nil {
		return d.Binary(ir.OpSub, d.x, d.Binary(ir.OpMul, d.quotient.result, d.y))
	}
	var result *ir.Value
	if d.y.IsConst() {
		result = d.byConstant()
	} else if shift := l.logarithm(d); shift != nil {
		return d.byPowerOfTwo(shift, d.BinaryConst(ir.OpAdd, d.y, -1))
	} else {
		result = l.byInvariant(d)
		d.isCompared = result == nil && d.isOnlyOrdered()
	}
	if d.nearMultiples > 0 {
		return d.bySubtraction(result)
	}
	return result
}

// comparedWith returns the constant, if all that v is used for is to test its equality with one.
func comparedWith(v *ir.Value) (int64, bool) {
	var constant *ir.Value
	for _, use := range v.Uses() {
		test := use.User
		if test.Op != ir.OpICmp || !test.Pred().IsEquality() || !test.Args[1].IsConst() || constant != nil && constant != test.Args[1] {
			return 0, false
		}
		constant = test.Args[1]
	}
	if constant == nil {
		return 0, false
	}
	return constant.Aux, true
}
