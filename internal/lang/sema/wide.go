package sema

import (
	"math"
	"math/big"

	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// An integer literal that does not fit in an int wraps, with a warning. Where it
// becomes a float, alone or after constant arithmetic, it keeps the value that it has in C.

// wideType is one of C's integer types above int, in the order of its usual arithmetic conversions.
type wideType uint8

const (
	unsignedInt wideType = iota
	long
	unsignedLong
)

// wideConstant is C's value of an int constant that has a wide literal in it.
type wideConstant struct {
	value   *big.Int
	ofType  wideType
	literal *wideLiteral // the one to warn of
}

type wideLiteral struct {
	*syntax.Number
	exempt bool // from the warning
}

// newWide returns value converted to a type, or nil for a signed overflow.
func newWide(value *big.Int, t wideType, literal *wideLiteral) *wideConstant {
	switch {
	case t == unsignedInt:
		value = new(big.Int).And(value, big.NewInt(math.MaxUint32))
	case t == unsignedLong:
		value = new(big.Int).And(value, new(big.Int).SetUint64(math.MaxUint64))
	case value.BitLen() > 64:
		return nil
	}
	return &wideConstant{value, t, literal}
}

func (c *checker) literal(e *syntax.Number) operand {
	if e.IsFloat {
		return constant(Float, uint32(e.Bits))
	}
	x := constant(Int, uint32(e.Bits))
	if e.Bits <= math.MaxInt32 {
		return x
	}
	t := long
	switch {
	case e.IsDecimal:
	case e.Bits <= math.MaxUint32:
		t = unsignedInt
	case e.Bits > math.MaxInt64:
		t = unsignedLong
	}
	x.wide = newWide(new(big.Int).SetUint64(e.Bits), t, &wideLiteral{Number: e})
	c.wideLiterals = append(c.wideLiterals, x.wide.literal)
	return x
}

// foldWideUnary returns C's value of e, whose operand is w.
func foldWideUnary(e *syntax.Unary, w *wideConstant) *wideConstant {
	switch {
	case w == nil || e.Op == syntax.Not:
		return nil
	case e.Op == syntax.Add:
		return w
	}
	// -2147483648 is the way to write the least int.
	if n, ok := e.X.(*syntax.Number); ok && n.Bits == -math.MinInt32 {
		w.literal.exempt = true
	}
	return newWide(new(big.Int).Neg(w.value), w.ofType, w.literal)
}

// foldWideBinary returns C's value of x op y, two int constants, or nil if it is an int or is undefined.
func foldWideBinary(op syntax.Kind, x, y operand) *wideConstant {
	// The value of an array's element may change at run time.
	if x.wide == nil && y.wide == nil || x.readsArray || y.readsArray || op.IsComparison() || op.IsLogical() {
		return nil
	}
	var t wideType
	var literal *wideLiteral
	values := [...]*big.Int{big.NewInt(int64(x.int())), big.NewInt(int64(y.int()))}
	for i, w := range []*wideConstant{x.wide, y.wide} {
		if w == nil {
			continue
		}
		values[i], t = w.value, max(t, w.ofType)
		if literal == nil || literal.exempt {
			literal = w.literal
		} else {
			w.literal.exempt = true // one warning is enough for an expression
		}
	}
	a, b, result := newWide(values[0], t, nil).value, newWide(values[1], t, nil).value, new(big.Int)
	switch {
	case op == syntax.Add:
		result.Add(a, b)
	case op == syntax.Sub:
		result.Sub(a, b)
	case op == syntax.Mul:
		result.Mul(a, b)
	case b.Sign() == 0:
		return nil
	case op == syntax.Div:
		result.Quo(a, b)
	default:
		result.Rem(a, b)
	}
	return newWide(result, t, literal)
}

// usedAs returns x, the value of the node id, for a place that converts it to the
// type to. A wide constant is converted here, because its int has lost bits.
func (c *checker) usedAs(to Basic, id syntax.ID, x operand) operand {
	if to != Float || x.wide == nil {
		return x
	}
	x.wide.literal.exempt = true
	value, _ := new(big.Float).SetInt(x.wide.value).Float32()
	return c.record(id, floatConstant(value))
}

// reportWideLiterals warns of those of the last declaration that stayed ints.
func (c *checker) reportWideLiterals() {
	for _, l := range c.wideLiterals {
		if !l.exempt {
			c.log.Warnf(l.Pos(), "%d does not fit in an int, and wraps to %d", l.Bits, int32(l.Bits))
		}
	}
	c.wideLiterals = nil
}
