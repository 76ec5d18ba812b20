package ir

import (
	"math"
	"testing"
)

func TestImpliesAgreesWithEveryPairOfBytes(t *testing.T) {
	for p := EQ; p <= ULE; p++ {
		for q := EQ; q <= ULE; q++ {
			implies := true
			for pair := range int64(1 << 16) {
				x, y := I8.Wrap(pair), I8.Wrap(pair>>8)
				implies = implies && (!p.Holds(I8, x, y) || q.Holds(I8, x, y))
			}
			if p.Implies(q) != implies {
				t.Errorf("%v implies %v: want %v", p, q, implies)
			}
		}
	}
}

func TestEvalArithmetic(t *testing.T) {
	single := func(x float64) int64 { return FloatBits(F32, x) }
	for _, test := range []struct {
		op         Op
		t          Type
		x, y, want int64
	}{
		{OpAdd, I32, math.MaxInt32, 1, math.MinInt32},
		{OpAdd, I1, 1, 1, 0},
		{OpSDiv, I32, math.MinInt32, -1, math.MinInt32},
		{OpSDiv, I64, math.MinInt64, -1, math.MinInt64},
		{OpSRem, I32, -7, 2, -1},
		{OpUDiv, I8, -2, 2, 127},
		{OpLShr, I32, -1, 28, 15},
		{OpAShr, I32, -16, 2, -4},
		{OpUMax, I16, -1, 5, -1},
		{OpSMulHi, I64, -3, math.MaxInt64, -2},
		{OpSMulHi, I64, -1, -1, 0},
		{OpUMulHi, I64, -1, -1, -2},
		{OpAbs, I32, math.MinInt32, 0, math.MinInt32},
		{OpFAdd, F32, single(1 << 24), single(1), single(1 << 24)},
		{OpFDiv, F32, 0, 0, 0x7fc00000},
		{OpFNeg, F32, 0, 0, math.MinInt32},
		{OpFAbs, F32, single(-2), 0, single(2)},
	} {
		if got, ok := EvalArithmetic(test.op, test.t, test.x, test.y); !ok || got != test.want {
			t.Errorf("%v %v %d, %d = %d, %v; want %d", test.op, test.t, test.x, test.y, got, ok, test.want)
		}
	}
	if _, ok := EvalArithmetic(OpURem, I32, 1, 0); ok {
		t.Error("a division by zero was folded")
	}
}

func TestEvalCast(t *testing.T) {
	for _, test := range []struct {
		op       Op
		from, to Type
		x, want  int64
	}{
		{OpSExt, I1, I32, 1, -1},
		{OpZExt, I32, I64, -1, math.MaxUint32},
		{OpTrunc, I32, I1, 6, 0},
		{OpFPToSI, F32, I32, FloatBits(F32, -2.9), -2},
		{OpFPToSI, F32, I32, FloatBits(F32, 3e9), math.MaxInt32},
		{OpFPToSI, F32, I32, FloatBits(F32, -3e9), math.MinInt32},
		{OpFPToSI, F64, I64, FloatBits(F64, math.NaN()), math.MaxInt64},
		{OpFPToUI, F32, I32, FloatBits(F32, -1), 0},
		// Through a double this would round twice, down to 2^60.
		{OpSIToFP, I64, F32, 1<<60 + 1<<36 + 1, FloatBits(F32, 1<<60+1<<37)},
	} {
		if got := EvalCast(test.op, test.from, test.to, test.x); got != test.want {
			t.Errorf("%v %v %#x to %v = %#x, want %#x", test.op, test.from, test.x, test.to, got, test.want)
		}
	}
}

func TestPredicatesNegateAndSwap(t *testing.T) {
	ints, floats := []int64{-1, 0, 1}, []float64{-1, 0, math.NaN()}
	for i := range 9 {
		for p := EQ; p <= ULE; p++ {
			x, y := ints[i/3], ints[i%3]
			if holds := p.Holds(I32, x, y); holds == p.Not().Holds(I32, x, y) || holds != p.Swap().Holds(I32, y, x) {
				t.Errorf("%d %v %d disagrees with its negation or its mirror", x, p, y)
			}
		}
		for p := range FloatPred(16) {
			x, y := floats[i/3], floats[i%3]
			if holds := p.Holds(x, y); holds == p.Not().Holds(x, y) || holds != p.Swap().Holds(y, x) {
				t.Errorf("%v %v %v disagrees with its negation or its mirror", x, p, y)
			}
		}
	}
	if !SLT.Holds(I32, -1, 0) || ULT.Holds(I32, -1, 0) {
		t.Error("-1 is below 0 when signed, and only then")
	}
}
