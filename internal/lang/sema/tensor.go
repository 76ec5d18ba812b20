package sema

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// maxShapeRounds bounds how often a unit is checked, to learn the shapes of results.
const maxShapeRounds = 16

// tensors is the part of a checker that only tensors need.
type tensors struct {
	shapes       map[string]Type // the results of tensor functions, by signature, from earlier rounds
	shapeless    []*syntax.Call  // the calls that came before the shape of their result was known
	arrayChanges int             // how many of the calls so far may write to an array
	folded       int64           // how many operations the constant tensors of the present chunk have taken
}

// ChangesEarlier reports whether a step's operand has a call that may write to the tensors on its left.
func (t *Tables) ChangesEarlier(step *syntax.Step) bool { return t.changesEarlier[step.ID()] }

// Combine returns the type of x op y, of which one at least is a tensor.
func Combine(op syntax.Kind, x, y Type) Type {
	result := Type{Int, true, x.Dims}
	if op == syntax.Product {
		result.Dims = []int32{x.Dims[0], y.Dims[1]}
	} else if y.IsArray() {
		result.Dims = y.Dims
	}
	if x.Basic == Float || y.Basic == Float {
		result.Basic = Float
	}
	return result
}

// numberOrTensor checks e, which must be an int, a float, or a tensor whose shape is known.
func (c *checker) numberOrTensor(e syntax.Expr) operand { return c.requireOperand(e, c.expression(e)) }

func (c *checker) requireOperand(e syntax.Expr, x operand) operand {
	if x.IsTensor {
		return c.requireShape(e, x)
	}
	return c.requireNumber(e, x)
}

// besideTensor is numberOrTensor for a place where a whole array was probably meant as a tensor.
func (c *checker) besideTensor(e syntax.Expr) operand {
	x := c.expression(e)
	if x.IsArray() && !x.IsTensor {
		c.log.Errorf(e.Pos(), "a tensor or a number is needed here, but this is an array, %s; put 'tensor' before its type", x.Type)
		return operand{}
	}
	return c.requireOperand(e, x)
}

func (c *checker) requireShape(e syntax.Expr, x operand) operand {
	if x.Dims[0] == Unsized {
		c.log.Errorf(e.Pos(), "the parameter '%s' is a %s, whose first length is not known, so it cannot be used whole; use its parts, as in '%[1]s[i]'", e.(*syntax.Ref).Name, x.Type)
		return operand{}
	}
	return x
}

// rightOperand checks that of a step, which has x on its left.
func (c *checker) rightOperand(x operand, step *syntax.Step) operand {
	if !x.IsTensor {
		return c.numberOrTensor(step.Y)
	}
	before := c.arrayChanges
	y := c.besideTensor(step.Y)
	if c.arrayChanges > before {
		if c.tables.changesEarlier == nil {
			c.tables.changesEarlier = map[syntax.ID]bool{}
		}
		c.tables.changesEarlier[step.ID()] = true
	}
	return y
}

func (c *checker) refuseTensor(at syntax.Any, op syntax.Kind, x operand) operand {
	c.log.Errorf(at.Pos(), "%v needs numbers, but is given a %s", op, x.Type)
	return operand{}
}

func (c *checker) tensorBinary(step *syntax.Step, x, y operand) operand {
	op, problem := step.Op, ""
	switch {
	case (op.IsComparison() || op.IsLogical()) && x.IsTensor:
		return c.refuseTensor(step, op, x)
	case op.IsComparison() || op.IsLogical():
		return c.refuseTensor(step, op, y)
	case op != syntax.Product:
		if x.IsTensor && y.IsTensor && !slices.Equal(x.Dims, y.Dims) {
			problem = "tensors of the same shape"
		}
	case len(x.Dims) != 2 || len(y.Dims) != 2:
		problem = "two tensors of two dimensions"
	case x.Dims[1] != y.Dims[0]:
		problem = "as many columns on its left as rows on its right"
	}
	if problem != "" {
		c.log.Errorf(step.Pos(), "%v needs %s, but is given %s and %s", op, problem, x.Type, y.Type)
		return operand{}
	}
	result := Combine(op, x.Type, y.Type)
	if !result.WithinLimits() {
		c.log.Errorf(step.Pos(), "the product is a %s, which is too large: it must be smaller than 2 GiB", result)
		return operand{}
	}
	return operand{Type: result}
}

// tensorAs checks e, which is stored in a tensor of type to. A number fills it.
func (c *checker) tensorAs(to Type, e syntax.Expr) operand {
	x := c.usedAs(to.Basic, e.ID(), c.besideTensor(e))
	if x.IsTensor && to.Basic != invalid && !slices.Equal(x.Dims, to.Dims) {
		c.log.Errorf(e.Pos(), "cannot assign a %s to a %s; they need the same shape", x.Type, to)
		return operand{}
	}
	return x
}

// returnTensor checks a return statement of a tensor function. The first gives the result its shape.
func (c *checker) returnTensor(s *syntax.Return) {
	f := c.function
	x, result := c.besideTensor(s.Value), &f.Symbol.Type
	switch {
	case x.Basic == invalid:
	case !x.IsTensor:
		c.log.Errorf(s.Value.Pos(), "'%s' returns a tensor, but this is a number, which has no shape", f.Symbol.Name)
	case f.firstReturn == nil:
		f.firstReturn, result.Dims = s, x.Dims
	case !slices.Equal(x.Dims, result.Dims):
		note := f.firstReturn.Pos().Diagnose(source.Note, "the other return statement is here")
		c.errorWithNotes(s.Value.Pos(), "'"+f.Symbol.Name+"' returns a "+x.Type.String()+" here, but a "+result.String()+" above; they need the same shape", note)
	}
}

// shapeKey tells a function from its overloads, before it has a link.
func (s *Symbol) shapeKey() string { return overloadLink(s.Name, s.Params) }

// recallShape gives a tensor function the result that an earlier round found.
func (c *checker) recallShape(s *Symbol) {
	if s.Type.IsTensor && c.shapes != nil {
		s.Type.Dims = c.shapes[s.shapeKey()].Dims
	}
}

// learnShapes keeps those of the results that this round found, and reports whether any is new.
func (c *checker) learnShapes() bool {
	known := len(c.shapes)
	if c.shapes == nil {
		c.shapes = map[string]Type{}
	}
	learn := func(s *Symbol) {
		if s.Kind == Function && s.Type.IsArray() {
			c.shapes[s.shapeKey()] = s.Type
		}
	}
	for _, d := range c.Definitions {
		learn(d.Symbol)
	}
	for _, b := range c.prototypes {
		learn(c.Resolve(b.symbol))
	}
	return len(c.shapes) > known
}

// reportShapeless reports the first call whose shape no round found, unless another error may be the cause.
func (c *checker) reportShapeless() {
	if c.shapeless == nil || c.log.Failed() {
		return
	}
	if call := c.shapeless[0]; c.learnShapes() { // so the rounds have run out
		c.log.Errorf(call.Pos(), "the shape of the result of '%s' depends on more than the limit of %d functions in a row that are defined further down; define it above this call", call.Name, maxShapeRounds-1)
	} else {
		c.log.Errorf(call.Pos(), "the shape of the result of '%s' is not known here; define it above this call, with a return statement that does not depend on such a call", call.Name)
	}
}
