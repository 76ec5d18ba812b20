package ir

import (
	"math"
	"math/bits"
)

// FloatBits returns the constant bits of the float of type t nearest to x.
func FloatBits(t Type, x float64) int64 {
	if t == F32 {
		return int64(int32(math.Float32bits(float32(x))))
	}
	return int64(math.Float64bits(x))
}

// FloatFromBits is the inverse of FloatBits.
func FloatFromBits(t Type, x int64) float64 {
	if t == F32 {
		return float64(math.Float32frombits(uint32(x)))
	}
	return math.Float64frombits(uint64(x))
}

func boolBits(x bool) int64 {
	if x {
		return 1
	}
	return 0
}

// Eval computes the pure instruction v on the constant bits of its operands,
// exactly as the target would; y is ignored where there is one operand. It
// fails for a zero divisor, and for OpSelect, which has three operands.
func (v *Value) Eval(x, y int64) (int64, bool) {
	from := v.Args[0].Type
	switch {
	case v.Op == OpICmp:
		return boolBits(v.Pred().Holds(from, x, y)), true
	case v.Op == OpFCmp:
		return boolBits(v.FloatPred().Holds(FloatFromBits(from, x), FloatFromBits(from, y))), true
	case v.Op == OpIndex:
		return x + y*v.Aux, true
	case v.Op.IsCast():
		return EvalCast(v.Op, from, v.Type, x), true
	}
	return EvalArithmetic(v.Op, v.Type, x, y)
}

// Holds reports whether x p y for the constant bits of two values of type t.
func (p Pred) Holds(t Type, x, y int64) bool {
	var holds bool
	switch p &^ 1 {
	case EQ:
		holds = x == y
	case SLT:
		holds = t.Signed(x) < t.Signed(y)
	case SGT:
		holds = t.Signed(x) > t.Signed(y)
	case ULT:
		holds = t.Unsigned(x) < t.Unsigned(y)
	case UGT:
		holds = t.Unsigned(x) > t.Unsigned(y)
	}
	return holds != (p&1 == 1)
}

// Holds reports whether x p y.
func (p FloatPred) Holds(x, y float64) bool {
	switch {
	case x == y:
		return p&OEQ != 0
	case x > y:
		return p&OGT != 0
	case x < y:
		return p&OLT != 0
	}
	return p&UNO != 0
}

// EvalArithmetic computes an integer or float operation of type t on constant bits.
func EvalArithmetic(op Op, t Type, x, y int64) (int64, bool) {
	if t.IsFloat() {
		return evalFloat(op, t, x, y)
	}
	if op.IsDivision() && y == 0 {
		return 0, false
	}
	sx, sy, ux, uy := t.Signed(x), t.Signed(y), t.Unsigned(x), t.Unsigned(y)
	shift := uy & uint64(t.Bits()-1)
	var result int64
	switch op {
	case OpAdd:
		result = x + y
	case OpSub:
		result = x - y
	case OpMul:
		result = x * y
	case OpSDiv:
		result = sx / sy
	case OpSRem:
		result = sx % sy
	case OpUDiv:
		result = int64(ux / uy)
	case OpURem:
		result = int64(ux % uy)
	case OpAnd:
		result = x & y
	case OpOr:
		result = x | y
	case OpXor:
		result = x ^ y
	case OpShl:
		result = x << shift
	case OpLShr:
		result = int64(ux >> shift)
	case OpAShr:
		result = sx >> shift
	case OpSMin:
		result = min(sx, sy)
	case OpSMax:
		result = max(sx, sy)
	case OpUMin:
		result = int64(min(ux, uy))
	case OpUMax:
		result = int64(max(ux, uy))
	case OpSMulHi:
		high, _ := bits.Mul64(ux, uy)
		result = int64(high) - x>>63&y - y>>63&x
	case OpUMulHi:
		high, _ := bits.Mul64(ux, uy)
		result = int64(high)
	case OpAbs:
		result = max(sx, -sx)
	default:
		return 0, false
	}
	return t.Wrap(result), true
}

// evalFloat computes in double precision, which is wide enough that rounding
// the result again gives the correctly rounded single.
func evalFloat(op Op, t Type, x, y int64) (int64, bool) {
	a, b := FloatFromBits(t, x), FloatFromBits(t, y)
	switch op {
	case OpFAdd:
		return roundedBits(t, a+b), true
	case OpFSub:
		return roundedBits(t, a-b), true
	case OpFMul:
		return roundedBits(t, a*b), true
	case OpFDiv:
		return roundedBits(t, a/b), true
	case OpFNeg:
		return x ^ t.Min(), true
	case OpFAbs:
		return x & t.Max(), true
	}
	return 0, false
}

// roundedBits is FloatBits for a computed result: RISC-V has one NaN, whatever the host makes.
func roundedBits(t Type, x float64) int64 {
	switch {
	case !math.IsNaN(x):
		return FloatBits(t, x)
	case t == F32:
		return 0x7fc00000
	}
	return 0x7ff8 << 48
}

// EvalCast converts the constant bits x.
func EvalCast(op Op, from, to Type, x int64) int64 {
	switch op {
	case OpZExt, OpIntToPtr:
		return to.Wrap(int64(from.Unsigned(x)))
	case OpSExt:
		return from.Signed(x)
	case OpFPToSI, OpFPToUI:
		return to.Wrap(truncateFloat(FloatFromBits(from, x), max(to.Bits(), 32), op == OpFPToSI))
	case OpSIToFP:
		return intToFloat(to, from.Signed(x))
	case OpUIToFP:
		return intToFloat(to, from.Unsigned(x))
	case OpFPExt, OpFPTrunc:
		return roundedBits(to, FloatFromBits(from, x))
	}
	return to.Wrap(x)
}

// intToFloat rounds once, straight to the type.
func intToFloat[T int64 | uint64](t Type, x T) int64 {
	if t == F32 {
		return FloatBits(t, float64(float32(x)))
	}
	return FloatBits(t, float64(x))
}

// truncateFloat converts to an integer of 32 or 64 bits, saturating.
func truncateFloat(x float64, width uint, signed bool) int64 {
	if signed {
		width--
	}
	limit := math.Ldexp(1, int(width))
	switch {
	case math.IsNaN(x) || x >= limit:
		return int64(uint64(math.MaxUint64) >> (64 - width))
	case signed:
		return int64(max(x, -limit))
	}
	return int64(uint64(max(x, 0)))
}
