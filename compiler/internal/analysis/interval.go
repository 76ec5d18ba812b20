package analysis

import (
	"math"
	"math/bits"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Range is the integers from Lo to Hi, in the form of Type.Wrap: signed, but 0 or 1 for an I1.
type Range struct{ Lo, Hi int64 }

// emptyRange belongs to a value that is never computed.
var emptyRange = Range{math.MaxInt64, math.MinInt64}

// FullRange returns all the values of a type.
func FullRange(t ir.Type) Range {
	if t == ir.I1 {
		return Range{0, 1}
	}
	return Range{t.Min(), t.Max()}
}

// Exactly returns the range that holds only x.
func Exactly(x int64) Range { return Range{x, x} }

// NonNegative reports whether no member is below zero.
func (r Range) NonNegative() bool { return r.Lo >= 0 }

// Contains reports whether x is a member.
func (r Range) Contains(x int64) bool { return r.Lo <= x && x <= r.Hi }

// Within reports whether all members lie from lo to hi.
func (r Range) Within(lo, hi int64) bool { return lo <= r.Lo && r.Hi <= hi }

// Covers reports whether all members of s are members of r.
func (r Range) Covers(s Range) bool { return s.Within(r.Lo, r.Hi) }

// Plus returns r moved by x. The range is not empty, and the sums fit 64 bits.
func (r Range) Plus(x int64) Range { return Range{r.Lo + x, r.Hi + x} }

// Single returns the member, if there is just one.
func (r Range) Single() (int64, bool) { return r.Lo, r.Lo == r.Hi }

// IsEmpty reports whether r has no member.
func (r Range) IsEmpty() bool { return r.Lo > r.Hi }

// Union returns the smallest range that covers r and s.
func (r Range) Union(s Range) Range { return Range{min(r.Lo, s.Lo), max(r.Hi, s.Hi)} }

// Intersect returns the common members of r and s.
func (r Range) Intersect(s Range) Range {
	if r = (Range{max(r.Lo, s.Lo), min(r.Hi, s.Hi)}); r.IsEmpty() {
		return emptyRange
	}
	return r
}

// Exact returns the range of r op s as numbers that do not wrap, for OpAdd, OpSub
// and OpMul. It reports whether all of that fits t, so that the operation never wraps.
func (r Range) Exact(op ir.Op, s Range, t ir.Type) (Range, bool) {
	result, ok := r.unbounded(op, s)
	return result, ok && t != ir.I1 && result.Within(t.Min(), t.Max())
}

// unbounded is Exact for 64 bits.
func (r Range) unbounded(op ir.Op, s Range) (Range, bool) {
	switch op {
	case ir.OpAdd:
		lo, hi := r.Lo+s.Lo, r.Hi+s.Hi
		return Range{lo, hi}, (lo > r.Lo) == (s.Lo > 0) && (hi > r.Hi) == (s.Hi > 0)
	case ir.OpSub:
		lo, hi := r.Lo-s.Hi, r.Hi-s.Lo
		return Range{lo, hi}, (lo < r.Lo) == (s.Hi > 0) && (hi < r.Hi) == (s.Lo > 0)
	}
	return hull(r.Lo*s.Lo, r.Lo*s.Hi, r.Hi*s.Lo, r.Hi*s.Hi),
		productFits(r.Lo, s.Lo) && productFits(r.Lo, s.Hi) && productFits(r.Hi, s.Lo) && productFits(r.Hi, s.Hi)
}

// plusProduct returns r + s * t, and whether that fits 64 bits.
func (r Range) plusProduct(s, t Range) (Range, bool) {
	if r.IsEmpty() || s.IsEmpty() || t.IsEmpty() {
		return emptyRange, true
	}
	if factor, single := s.Single(); single && factor == 1 {
		return r.unbounded(ir.OpAdd, t)
	} else if single && factor == -1 {
		return r.unbounded(ir.OpSub, t)
	}
	product, fits := s.unbounded(ir.OpMul, t)
	sum, ok := r.unbounded(ir.OpAdd, product)
	return sum, fits && ok
}

func hull(a, b, c, d int64) Range { return Range{min(a, b, c, d), max(a, b, c, d)} }

// productFits reports whether x * y fits 64 bits.
func productFits(x, y int64) bool {
	unsignedHigh, _ := bits.Mul64(uint64(x), uint64(y))
	high := int64(unsignedHigh) - (x >> 63 & y) - (y >> 63 & x)
	return high == (x*y)>>63
}

// wrap returns the values of type t that r's members wrap to.
func (r Range) wrap(t ir.Type) Range {
	if wrapped := (Range{t.Wrap(r.Lo), t.Wrap(r.Hi)}); !wrapped.IsEmpty() && wrapped.Hi-wrapped.Lo == r.Hi-r.Lo {
		return wrapped
	}
	return FullRange(t)
}

// Transfer returns the range of the pure integer instruction v, given that of each operand by its number.
func Transfer(v *ir.Value, operand func(i int) Range) Range {
	if v.Op == ir.OpSelect {
		return operand(1).Union(operand(2))
	}
	from := v.Args[0].Type
	if !from.IsInt() || from == ir.I1 && !v.Op.IsCast() || v.Op == ir.OpICmp {
		return FullRange(v.Type)
	}
	x := operand(0)
	y := x
	if len(v.Args) > 1 {
		y = operand(1)
	}
	switch {
	case x.IsEmpty() || y.IsEmpty():
		return emptyRange
	case v.Op.IsCast():
		return x.convert(v.Op, from, v.Type)
	case v.Op == ir.OpMul && v.Args[0] == v.Args[1]:
		if square, fits := x.Exact(v.Op, x, v.Type); fits {
			return Range{max(square.Lo, 0), square.Hi}
		}
	}
	return x.apply(v.Op, y, v.Type)
}

// apply returns the range of r op s for an integer operation of type t, which is not I1.
func (r Range) apply(op ir.Op, s Range, t ir.Type) Range {
	shift, isConstant := s.Single()
	isShift := isConstant && 0 <= shift && shift < int64(t.Bits())
	bothNonNegative := r.NonNegative() && s.NonNegative()
	switch {
	case op == ir.OpAdd, op == ir.OpSub, op == ir.OpMul:
		if result, ok := r.unbounded(op, s); ok {
			return result.wrap(t)
		}
	case op == ir.OpShl && isShift && shift < 63:
		return r.apply(ir.OpMul, Range{1 << shift, 1 << shift}, t)
	case op == ir.OpSDiv, op == ir.OpUDiv && bothNonNegative:
		return r.quotient(s, t)
	case op == ir.OpSRem, op == ir.OpURem && bothNonNegative:
		return r.remainder(s)
	case op == ir.OpURem && s.Lo > 0:
		return Range{0, s.Hi - 1}
	case isShift && (op == ir.OpAShr || op == ir.OpLShr && r.NonNegative()):
		return Range{r.Lo >> shift, r.Hi >> shift}
	case op == ir.OpAShr, op == ir.OpLShr && r.NonNegative():
		return Range{min(r.Lo, 0), max(r.Hi, 0)}
	case op == ir.OpLShr && isShift && shift > 0:
		return Range{0, int64(t.Unsigned(-1) >> shift)}
	case op == ir.OpAnd && bothNonNegative:
		return Range{0, min(r.Hi, s.Hi)}
	case (op == ir.OpAnd || op == ir.OpUMin) && r.NonNegative():
		return Range{0, r.Hi}
	case (op == ir.OpAnd || op == ir.OpUMin) && s.NonNegative():
		return Range{0, s.Hi}
	case (op == ir.OpOr || op == ir.OpXor) && bothNonNegative:
		return Range{0, 1<<bits.Len64(uint64(r.Hi|s.Hi)) - 1}
	case op == ir.OpSMin:
		return Range{min(r.Lo, s.Lo), min(r.Hi, s.Hi)}
	case op == ir.OpSMax, op == ir.OpUMax && bothNonNegative:
		return Range{max(r.Lo, s.Lo), max(r.Hi, s.Hi)}
	case op == ir.OpAbs && r.Lo > t.Min():
		return Range{max(r.Lo, -r.Hi, 0), max(r.Hi, -r.Lo)}
	case op == ir.OpUMulHi && s.NonNegative():
		return Range{0, max(s.Hi-1, 0)}
	case op == ir.OpSMulHi:
		high := func(x, y int64) int64 {
			result, _ := ir.EvalArithmetic(op, t, x, y)
			return result
		}
		return hull(high(r.Lo, s.Lo), high(r.Lo, s.Hi), high(r.Hi, s.Lo), high(r.Hi, s.Hi))
	}
	return FullRange(t)
}

// quotient leaves out a zero divisor, for which there is no result.
func (r Range) quotient(divisor Range, t ir.Type) Range {
	if divisor == (Range{}) || r.Lo == t.Min() && divisor.Contains(-1) {
		return FullRange(t)
	}
	result := emptyRange
	for _, s := range [...]Range{{divisor.Lo, min(divisor.Hi, -1)}, {max(divisor.Lo, 1), divisor.Hi}} {
		if !s.IsEmpty() {
			result = result.Union(hull(r.Lo/s.Lo, r.Lo/s.Hi, r.Hi/s.Lo, r.Hi/s.Hi))
		}
	}
	return result
}

func (r Range) remainder(divisor Range) Range {
	limit := max(max(divisor.Hi, 1)-1, ^divisor.Lo)
	return Range{max(min(r.Lo, 0), -limit), min(max(r.Hi, 0), limit)}
}

// convert returns the range of an integer cast.
func (r Range) convert(op ir.Op, from, to ir.Type) Range {
	switch {
	case op == ir.OpTrunc:
		return r.wrap(to)
	case op == ir.OpSExt && from == ir.I1:
		return Range{-r.Hi, -r.Lo}
	case op == ir.OpSExt, op == ir.OpZExt && r.NonNegative():
		return r
	case op == ir.OpZExt:
		return Range{0, int64(from.Unsigned(-1))}
	}
	return FullRange(to)
}

// Satisfying returns the members x of r for which x p y can hold with some y of s.
func (r Range) Satisfying(p ir.Pred, s Range) Range {
	if r.IsEmpty() || s.IsEmpty() {
		return emptyRange
	}
	if p.IsUnsigned() {
		below := p == ir.ULT || p == ir.ULE
		if !s.NonNegative() || !below && !r.NonNegative() {
			return r
		}
		r, p = r.Intersect(Range{0, math.MaxInt64}), p.Signed()
	}
	switch {
	case p == ir.EQ:
		return r.Intersect(s)
	case p == ir.NE && s.Lo == s.Hi && r == s, p == ir.SLT && s.Hi <= r.Lo, p == ir.SGT && s.Lo >= r.Hi:
		return emptyRange
	case p == ir.NE && s.Lo == s.Hi && s.Lo == r.Lo:
		return Range{r.Lo + 1, r.Hi}
	case p == ir.NE && s.Lo == s.Hi && s.Lo == r.Hi:
		return Range{r.Lo, r.Hi - 1}
	case p == ir.SLT:
		return r.Intersect(Range{r.Lo, s.Hi - 1})
	case p == ir.SLE:
		return r.Intersect(Range{r.Lo, s.Hi})
	case p == ir.SGT:
		return r.Intersect(Range{s.Lo + 1, r.Hi})
	case p == ir.SGE:
		return r.Intersect(Range{s.Lo, r.Hi})
	}
	return r
}

// Decide reports whether x p y has one outcome for all x of r and y of s, and which.
func (r Range) Decide(p ir.Pred, s Range) (holds, known bool) {
	if r.Satisfying(p, s).IsEmpty() || s.Satisfying(p.Swap(), r).IsEmpty() {
		return false, true
	}
	known = r.Satisfying(p.Not(), s).IsEmpty() || s.Satisfying(p.Not().Swap(), r).IsEmpty()
	return known, known
}
