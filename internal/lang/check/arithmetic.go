package check

import (
	"math"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

func toFloat(bits uint32) float32 { return math.Float32frombits(bits) }

func fromBool(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func intToFloat(x uint32) uint32 { return math.Float32bits(float32(int32(x))) }

// as converts a value to a type.
func (m *machine) as(to sema.Basic, x value, at source.Pos) expression {
	evaluate := x.evaluate
	if x.basic == to {
		return evaluate
	}
	from := x.basic
	return func(f *frame) uint32 { return m.convert(evaluate(f), from, to, at) }
}

func (m *machine) convert(bits uint32, from, to sema.Basic, at source.Pos) uint32 {
	switch {
	case from == to:
		return bits
	case to == sema.Char:
		return m.convert(bits, from, sema.Int, at) & math.MaxUint8
	case to == sema.Float:
		return intToFloat(bits)
	}
	number := toFloat(bits)
	if isInRange := number >= math.MinInt32 && number < -math.MinInt32; !isInRange {
		m.fail(FloatRange, at, "the float %g is converted to an int, which cannot hold it", number)
	}
	return uint32(int32(number))
}

// asCondition returns an expression that is zero just when the value is.
func asCondition(x value) expression {
	evaluate := x.evaluate
	if x.basic == sema.Int {
		return evaluate
	}
	return func(f *frame) uint32 { return fromBool(toFloat(evaluate(f)) != 0) }
}

func (m *machine) negate(bits uint32, basic sema.Basic, at source.Pos) uint32 {
	if basic == sema.Float {
		return bits ^ 1<<31
	}
	if m.Portable && int32(bits) == math.MinInt32 {
		m.fail(Overflow, at, "-(%d) overflows an int", int32(bits))
	}
	return -bits
}

type operator = func(x, y uint32) uint32

// operator returns the function and the result's type of an operator that is no && or ||.
func (m *machine) operator(op syntax.Kind, left, right sema.Basic, at source.Pos) (operator, sema.Basic) {
	if left == sema.Int && right == sema.Int {
		return m.intOperator(op, at), sema.Int
	}
	apply, result := floatOperator(op), sema.Float
	if op.IsComparison() {
		result = sema.Int
	}
	switch {
	case left == sema.Int:
		return func(x, y uint32) uint32 { return apply(intToFloat(x), y) }, result
	case right == sema.Int:
		return func(x, y uint32) uint32 { return apply(x, intToFloat(y)) }, result
	}
	return apply, result
}

func floatOperator(op syntax.Kind) operator {
	switch op {
	case syntax.Add:
		return func(x, y uint32) uint32 { return math.Float32bits(toFloat(x) + toFloat(y)) }
	case syntax.Sub:
		return func(x, y uint32) uint32 { return math.Float32bits(toFloat(x) - toFloat(y)) }
	case syntax.Mul:
		return func(x, y uint32) uint32 { return math.Float32bits(toFloat(x) * toFloat(y)) }
	case syntax.Div:
		return func(x, y uint32) uint32 { return math.Float32bits(toFloat(x) / toFloat(y)) }
	}
	return func(x, y uint32) uint32 { return fromBool(syntax.Compare(op, toFloat(x), toFloat(y))) }
}

func widen(x uint32) int64 { return int64(int32(x)) }

func (m *machine) intOperator(op syntax.Kind, at source.Pos) operator {
	narrow := func(exact int64, x uint32, symbol string, y uint32) uint32 {
		if exact != int64(int32(exact)) && m.Portable {
			m.fail(Overflow, at, "%d %s %d overflows an int", int32(x), symbol, int32(y))
		}
		return uint32(exact)
	}
	divide := func(x uint32, symbol string, y uint32) uint32 {
		if y == 0 {
			m.fail(DivisionByZero, at, "%d %s 0 divides by zero", int32(x), symbol)
		}
		return narrow(widen(x)/widen(y), x, symbol, y)
	}
	switch op {
	case syntax.Add:
		return func(x, y uint32) uint32 { return narrow(widen(x)+widen(y), x, "+", y) }
	case syntax.Sub:
		return func(x, y uint32) uint32 { return narrow(widen(x)-widen(y), x, "-", y) }
	case syntax.Mul:
		return func(x, y uint32) uint32 { return narrow(widen(x)*widen(y), x, "*", y) }
	case syntax.Div:
		return func(x, y uint32) uint32 { return divide(x, "/", y) }
	case syntax.Rem:
		return func(x, y uint32) uint32 { return x - divide(x, "%", y)*y }
	}
	return func(x, y uint32) uint32 { return fromBool(syntax.Compare(op, int32(x), int32(y))) }
}
