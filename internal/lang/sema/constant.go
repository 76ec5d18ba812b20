package sema

import (
	"math"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// operand is the type of an expression, and its value if it is constant.
// Constants are computed exactly as the target would compute them.
type operand struct {
	Type
	bits       uint32
	isConstant bool
	readsArray bool // the constant depends on an element of a const array
	wide       *wideConstant
}

func scalar(b Basic) operand { return operand{Type: Type{Basic: b}} }

func constant(b Basic, bits uint32) operand {
	return operand{Type: Type{Basic: b}, bits: bits, isConstant: true}
}

func intConstant(x int32) operand { return constant(Int, uint32(x)) }

func boolConstant(x bool) operand {
	if x {
		return intConstant(1)
	}
	return intConstant(0)
}

func floatConstant(x float32) operand {
	const canonicalNaN = 0x7FC00000 // the only one that RISC-V produces
	if math.IsNaN(float64(x)) {
		return constant(Float, canonicalNaN)
	}
	return constant(Float, math.Float32bits(x))
}

func (x operand) int() int32     { return int32(x.bits) }
func (x operand) float() float32 { return math.Float32frombits(x.bits) }

func (x operand) isTrue() bool {
	if x.Basic == Float {
		return x.float() != 0
	}
	return x.bits != 0
}

// convert returns the constant x as another type. A float outside the range of int saturates.
func (x operand) convert(to Basic) operand {
	switch f := x.float(); {
	case x.Basic == to:
		return x
	case to == Char:
		return intConstant(x.convert(Int).int() & math.MaxUint8)
	case to == Float:
		return floatConstant(float32(x.int()))
	case f < math.MinInt32:
		return intConstant(math.MinInt32)
	case f < -math.MinInt32:
		return intConstant(int32(f))
	}
	return intConstant(math.MaxInt32)
}

func foldUnary(op syntax.Kind, x operand) operand {
	switch {
	case op == syntax.Add:
		return x
	case op == syntax.Not:
		return boolConstant(!x.isTrue())
	case x.Basic == Float:
		return constant(Float, x.bits^1<<31)
	}
	return intConstant(-x.int())
}

// foldBinary computes x op y. An int divisor must not be zero.
func foldBinary(op syntax.Kind, x, y operand) operand {
	switch {
	case op == syntax.And:
		return boolConstant(x.isTrue() && y.isTrue())
	case op == syntax.Or:
		return boolConstant(x.isTrue() || y.isTrue())
	case op == syntax.Rem:
		return intConstant(x.int() % y.int())
	case x.Basic == Int && y.Basic == Int:
		return fold(op, x.int(), y.int(), intConstant)
	}
	return fold(op, x.convert(Float).float(), y.convert(Float).float(), floatConstant)
}

func fold[T int32 | float32](op syntax.Kind, x, y T, result func(T) operand) operand {
	switch op {
	case syntax.Add:
		return result(x + y)
	case syntax.Sub:
		return result(x - y)
	case syntax.Mul:
		return result(x * y)
	case syntax.Div:
		return result(x / y)
	}
	return boolConstant(syntax.Compare(op, x, y))
}

// notConstant reports the first part of e, a checked expression, that keeps it from being constant.
func (c *checker) notConstant(e syntax.Expr, what string) {
	varies := func(e syntax.Expr) bool { return !c.tables.facts[e.ID()].IsConstant }
	pos, cause := e.Pos(), ""
	switch e := e.(type) {
	case *syntax.Unary:
		c.notConstant(e.X, what)
		return
	case *syntax.Chain:
		if varies(e.First) {
			c.notConstant(e.First, what)
			return
		}
		for _, step := range e.Steps {
			if varies(step.Y) {
				c.notConstant(step.Y, what)
				return
			}
			if !c.tables.facts[step.ID()].IsConstant {
				pos, cause = step.Pos(), "it divides by zero"
				break
			}
		}
	case *syntax.Call:
		cause = "it calls '" + e.Name + "'"
	case *syntax.Ref:
		switch s := c.tables.facts[e.ID()].Symbol; {
		case s.Kind != Constant && !c.readsInitialValue(s):
			if cause = "'" + e.Name + "' is not const"; c.isEarlierGlobal(s) && !s.Type.IsTensor && !c.initializing.Type.IsTensor {
				cause += lang.InBUAA
			}
		case s == c.initializing:
			cause = "'" + e.Name + "' has no value yet"
		default:
			cause = "a subscript of '" + e.Name + "' is not a constant within its bounds"
		}
	}
	c.log.Errorf(pos, "%s must be constant, but %s", what, cause)
}

// isEarlierGlobal reports whether s is a global, and the initializer of a later one is being checked.
func (c *checker) isEarlierGlobal(s *Symbol) bool {
	return c.function == nil && c.initializing != nil && s != c.initializing && s.Home == TopLevel
}

// readsInitialValue reports whether the variable s counts as a constant here.
func (c *checker) readsInitialValue(s *Symbol) bool {
	return c.isEarlierGlobal(s) && c.dialect.Has(lang.GlobalReads)
}

// IsTrue reports whether a constant is nonzero.
func (f Fact) IsTrue() bool { return constant(f.Basic, f.Bits).isTrue() }
