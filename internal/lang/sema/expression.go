package sema

import (
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

func (c *checker) record(id syntax.ID, x operand) operand {
	fact := &c.tables.facts[id]
	fact.Basic, fact.Bits, fact.IsConstant, fact.readsArray = x.Basic, x.bits, x.isConstant, x.readsArray
	if fact.IsTensor = x.IsTensor; x.IsTensor && c.function != nil {
		c.function.usesTensors = true
	}
	return x
}

// expression checks e, which may have any type.
func (c *checker) expression(e syntax.Expr) operand {
	var x operand
	switch e := e.(type) {
	case *syntax.Number:
		x = c.literal(e)
	case *syntax.String:
		x = scalar(text)
	case *syntax.Ref:
		x = c.reference(e)
		if l := c.local(e.Name); l != nil {
			c.function.read(l, e)
		}
	case *syntax.Call:
		x = c.call(e)
	case *syntax.Unary:
		x = c.unary(e)
	case *syntax.Chain:
		x = c.chain(e)
	}
	return c.record(e.ID(), x)
}

// number checks e, which must be an int or a float.
func (c *checker) number(e syntax.Expr) operand { return c.requireNumber(e, c.expression(e)) }

// numberAs is number, for a place that converts e to the type to.
func (c *checker) numberAs(to Basic, e syntax.Expr) operand { return c.usedAs(to, e.ID(), c.number(e)) }

func (c *checker) requireNumber(e syntax.Expr, x operand) operand {
	switch {
	case x.isNumber():
		return x
	case x.Basic == invalid:
	case x.Basic == Void:
		c.log.Errorf(e.Pos(), "'%s' returns void, but a value is needed here", e.(*syntax.Call).Name)
	case x.Basic == text:
		c.log.Errorf(e.Pos(), "a string can only be %s", c.placesOfStrings())
	case x.IsTensor:
		c.log.Errorf(e.Pos(), "a number is needed here, but this is a %s", x.Type)
	default:
		c.log.Errorf(e.Pos(), "a number is needed here, but this is an array, %s; it needs %d more subscript(s)", x.Type, len(x.Dims))
	}
	return operand{}
}

func (c *checker) placesOfStrings() string {
	if c.dialect.Has(lang.Chars) {
		return "the format of printf, or the initializer of a row of chars"
	}
	return "the format of putf"
}

// variable returns what e names, or nil after an error.
func (c *checker) variable(e *syntax.Ref) *Symbol {
	if l := c.local(e.Name); l != nil {
		l.Used = true
		return l.Symbol
	}
	if e.Name == syntax.LineMacro && c.dialect.Has(lang.Preprocessor) && c.global(e.Name) == nil {
		_, line, _ := e.Pos().Locate()
		return &Symbol{Name: syntax.LineMacro, Kind: Constant, Home: Hidden, Type: Type{Basic: Int}, Values: []Element{{Bits: uint32(line)}}}
	}
	b := c.resolveGlobal(e.Pos(), e.Name)
	if b == nil {
		return nil
	}
	if b.symbol.Kind == Function {
		c.log.Errorf(e.Pos(), "'%s' is a function; a call needs '()'", e.Name)
		return nil
	}
	return b.symbol
}

func (c *checker) reference(e *syntax.Ref) operand {
	s := c.variable(e)
	var t Type
	if s != nil {
		t = s.Type
		c.tables.facts[e.ID()].Symbol = s
	}
	if t.Basic != invalid && len(e.Indices) > len(t.Dims) {
		if t.IsArray() {
			c.log.Errorf(e.Indices[len(t.Dims)].Pos(), "too many subscripts for '%s', which is %s", e.Name, t)
		} else {
			c.log.Errorf(e.Pos(), "'%s' is not an array", e.Name)
		}
		t = Type{}
	}
	index, known := c.subscripts(e, t)
	if t.Basic == invalid {
		return operand{}
	}
	if t = t.Part(len(e.Indices)); !t.IsArray() {
		t.Basic = t.Basic.Promoted()
	}
	if (s.Kind == Constant || c.readsInitialValue(s)) && known && !t.IsArray() && s != c.initializing {
		x := constant(t.Basic, s.valueAt(index))
		if x.readsArray = s.Type.IsArray(); x.readsArray && c.function != nil && s.Home == TopLevel {
			c.function.foldedArrays = append(c.function.foldedArrays, s)
		}
		return x
	}
	c.use(s)
	return operand{Type: t}
}

// subscripts checks those of e, and returns the element that they pick if all are constant and in bounds.
func (c *checker) subscripts(e *syntax.Ref, t Type) (index int32, known bool) {
	known = true
	for i, subscript := range e.Indices {
		x := c.number(subscript)
		switch {
		case x.Basic == Float:
			c.log.Errorf(subscript.Pos(), "a subscript must be an int, not a float")
		case !x.isConstant || t.Basic == invalid || t.Dims[i] == Unsized && x.int() >= 0:
		case x.int() < 0 || x.int() >= t.Dims[i]:
			c.log.Warnf(subscript.Pos(), "index %d is out of bounds for '%s', which is %s", x.int(), e.Name, t)
		default:
			index = index*t.Dims[i] + x.int()
			continue
		}
		known = false
	}
	return index, known
}

// use notes that the present function needs s at run time.
func (c *checker) use(s *Symbol) {
	if f := c.function; f != nil && (s.Home == TopLevel || s.Home == Runtime) && (len(f.uses) == 0 || f.uses[len(f.uses)-1] != s) {
		f.uses = append(f.uses, s)
	}
}

// target checks an expression that is stored to.
func (c *checker) target(e *syntax.Ref) operand {
	x := c.record(e.ID(), c.reference(e))
	if x.Basic == invalid {
		return x
	}
	s := c.tables.facts[e.ID()].Symbol
	if s.Kind == Constant {
		c.log.Errorf(e.Pos(), "cannot assign to '%s', which is const", e.Name)
		return operand{}
	}
	c.noteWrite(s, knownWrite)
	return x
}

func (c *checker) unary(e *syntax.Unary) operand {
	c.warnOfPrefixIncrement(e)
	x := c.numberOrTensor(e.X)
	switch {
	case x.IsTensor && e.Op == syntax.Not:
		return c.refuseTensor(e, e.Op, x)
	case x.isConstant:
		folded := foldUnary(e.Op, x)
		folded.readsArray, folded.wide = x.readsArray, foldWideUnary(e, x.wide)
		return folded
	case e.Op == syntax.Not && x.Basic != invalid:
		return scalar(Int)
	}
	return x
}

func (c *checker) chain(e *syntax.Chain) operand {
	x, left := c.numberOrTensor(e.First), e.First.ID()
	for i := range e.Steps {
		step := &e.Steps[i]
		c.warnOfPostfixIncrement(step)
		guarded := step.Op.IsLogical() && c.function != nil
		if guarded {
			c.function.guards++
		}
		y := c.rightOperand(x, step)
		if !step.Op.IsLogical() {
			x, y = c.usedAs(y.Basic, left, x), c.usedAs(x.Basic, step.Y.ID(), y)
		}
		x, left = c.record(step.ID(), c.binary(step, x, y)), step.ID()
		if guarded {
			c.function.guards--
		}
	}
	return x
}

func (c *checker) binary(step *syntax.Step, x, y operand) operand {
	op, isFloat := step.Op, x.Basic == Float || y.Basic == Float
	switch {
	case x.Basic == invalid || y.Basic == invalid:
		return operand{}
	case op == syntax.Rem && isFloat:
		c.log.Errorf(step.Pos(), "the operands of '%%' must be ints, not floats")
		return operand{}
	}
	dividesByZero := (op == syntax.Div || op == syntax.Rem) && !isFloat && y.isConstant && y.int() == 0
	if dividesByZero {
		c.log.Warnf(step.Pos(), "division by zero")
	}
	switch {
	case x.IsTensor || y.IsTensor || op == syntax.Product:
		return c.tensorBinary(step, x, y)
	case !dividesByZero && x.isConstant && y.isConstant:
		folded := foldBinary(op, x, y)
		folded.readsArray, folded.wide = x.readsArray || y.readsArray, foldWideBinary(op, x, y)
		return folded
	case isFloat && !op.IsComparison() && !op.IsLogical():
		return scalar(Float)
	}
	return scalar(Int)
}
