package irgen

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// A tensor expression is lowered in two parts. This file evaluates its scalars, subscripts and calls,
// in order, which leaves a recipe for each element. nest.go then writes one loop nest for that recipe.

// An array is memory that holds a tensor.
type array struct {
	sema.Type
	address *ir.Value
	root    *ir.Value // the address of the variable that it is part of; nil for a temporary
}

// A tensor is a recipe: a scalar, an array or the product of two, and then some steps.
type tensor struct {
	sema.Type
	scalar *ir.Value
	arrays []*array
	steps  []tensorStep
	// How many of the arrays in all its parts are in variables, and how many are temporaries.
	variables, temporaries int
}

// maxTemporaries is how many a chain of operators may hold, before its value so far is computed to free them.
const maxTemporaries = 8

// A tensorStep combines the value so far with y or, if that is nil, negates it.
type tensorStep struct {
	at syntax.Any
	op syntax.Kind
	y  *tensor
}

// tensorOf returns an array, or the product of two.
func tensorOf(arrays ...*array) *tensor {
	t := &tensor{Type: arrays[0].Type, arrays: arrays}
	if len(arrays) == 2 {
		t.Type = sema.Combine(syntax.Product, t.Type, arrays[1].Type)
	}
	for _, a := range arrays {
		if a.root != nil {
			t.variables++
		} else {
			t.temporaries++
		}
	}
	return t
}

// parts yields t and all the tensors in its steps.
func (t *tensor) parts(yield func(*tensor) bool) { t.walk(yield) }

func (t *tensor) walk(visit func(*tensor) bool) bool {
	return visit(t) && !slices.ContainsFunc(t.steps, func(s tensorStep) bool { return s.y != nil && !s.y.walk(visit) })
}

// isComputedTensor reports whether e is a tensor that is not in a variable.
func (f *function) isComputedTensor(e syntax.Expr) bool {
	_, isRef := e.(*syntax.Ref)
	return !isRef && f.Fact(e.ID()).IsTensor
}

func (f *function) array(e *syntax.Ref) *array {
	s := f.Fact(e.ID()).Symbol
	return &array{s.Type.Part(len(e.Indices)), f.address(e), f.base(s)}
}

// result returns where the function's tensor goes. The caller may pass any of its variables for that.
func (f *function) result() *array {
	return &array{f.definition.Symbol.Type, f.fn.Params[0], f.fn.Params[0]}
}

// assignTensor stores e, which may be a scalar.
func (f *function) assignTensor(target *array, e syntax.Expr) {
	// A function writes its result last, and as if to any variable, so it needs no temporary for it.
	if call, ok := e.(*syntax.Call); ok && f.isComputedTensor(e) && f.Fact(e.ID()).Basic == target.Basic {
		f.call(call, target.address)
	} else {
		f.write(target, f.tensor(e), e)
	}
}

func (f *function) tensor(e syntax.Expr) *tensor {
	fact := f.Fact(e.ID())
	if !fact.IsTensor {
		return f.spread(f.value(e), fact.Basic, e)
	}
	switch e := e.(type) {
	case *syntax.Ref:
		return tensorOf(f.array(e))
	case *syntax.Call:
		result := f.temporary(fact.Symbol.Type, e)
		f.call(e, result.address)
		return tensorOf(result)
	case *syntax.Unary:
		x := f.tensor(e.X)
		if e.Op == syntax.Sub {
			x.steps = append(x.steps, tensorStep{at: e})
		}
		return x
	}
	return f.tensorChain(e.(*syntax.Chain))
}

func (f *function) spread(x *ir.Value, basic sema.Basic, at syntax.Any) *tensor {
	return &tensor{Type: sema.Type{Basic: basic}, scalar: f.convert(basicType(basic), x, at)}
}

func (f *function) tensorChain(e *syntax.Chain) *tensor {
	scalars := slices.IndexFunc(e.Steps, func(s syntax.Step) bool { return f.Fact(s.ID()).IsTensor })
	var x *tensor
	if scalars == 0 {
		x = f.tensor(e.First)
	} else {
		x = f.spread(f.steps(e.First, e.Steps[:scalars]), f.Fact(e.Steps[scalars-1].ID()).Basic, e)
	}
	for i := scalars; i < len(e.Steps); i++ {
		step := &e.Steps[i]
		if f.ChangesEarlier(step) && x.variables > 0 || x.temporaries >= maxTemporaries {
			x = tensorOf(f.computed(x, x.Basic, step))
		}
		y := f.tensor(step.Y)
		t := sema.Combine(step.Op, x.Type, y.Type)
		if step.Op == syntax.Product {
			// A product reads each element many times, so its factors are computed and converted first.
			x = tensorOf(f.inMemory(x, t.Basic, step), f.inMemory(y, t.Basic, step))
		} else {
			x.Type, x.steps = t, append(x.steps, tensorStep{step, step.Op, y})
			x.variables, x.temporaries = x.variables+y.variables, x.temporaries+y.temporaries
		}
	}
	return x
}

// inMemory returns an array with the elements of t, converted to a type.
func (f *function) inMemory(t *tensor, basic sema.Basic, at syntax.Any) *array {
	if len(t.arrays) == 1 && t.steps == nil && t.Basic == basic {
		return t.arrays[0]
	}
	return f.computed(t, basic, at)
}

// computed is inMemory, in a new temporary.
func (f *function) computed(t *tensor, basic sema.Basic, at syntax.Any) *array {
	temporary := f.temporary(sema.Type{Basic: basic, IsTensor: true, Dims: t.Dims}, at)
	f.write(temporary, t, at)
	return temporary
}

// copyOf returns a temporary with the value of e, which a callee may change.
func (f *function) copyOf(e syntax.Expr) *array {
	t := f.tensor(e)
	if t.variables > 0 { // as "+a" does
		return f.computed(t, t.Basic, e)
	}
	return f.inMemory(t, t.Basic, e)
}
