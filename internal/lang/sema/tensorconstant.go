package sema

import "github.com/rules-sysy/rules_sysy/internal/lang/syntax"

// maxFolded bounds the operations on elements in all the constant tensor expressions of one file.
const maxFolded = 1 << 22

// A constantTensor is the value of a tensor expression, or with no Dims of a scalar.
type constantTensor struct {
	Type
	bits []uint32
}

func (t constantTensor) at(index int64) operand {
	if !t.IsArray() {
		index = 0
	}
	return constant(t.Basic, t.bits[index])
}

// tensorFolder computes the initializer of one tensor in static memory. Its methods log an error and return false if they cannot.
type tensorFolder struct {
	*checker
	what string
}

func (c *checker) foldInitializer(s *Symbol, e syntax.Expr) {
	f := tensorFolder{c, "the initializer of '" + s.Name + "'"}
	x, ok := f.fold(e)
	if !ok || !x.IsArray() && x.at(0).convert(s.Type.Basic).bits == 0 || !f.spend(e, s.Type.Elements()) {
		return
	}
	for i := range s.Type.Elements() {
		s.set(i, x.at(i).convert(s.Type.Basic).bits)
	}
}

func (f tensorFolder) spend(at syntax.Any, operations int64) bool {
	if f.folded += operations; f.folded > maxFolded {
		f.log.Errorf(at.Pos(), "constant tensors take more than the limit of %d operations; assign this one in a function", maxFolded)
	}
	return f.folded <= maxFolded
}

func scalarOf(fact Fact) constantTensor {
	return constantTensor{Type{Basic: fact.Basic}, []uint32{fact.Bits}}
}

func (f tensorFolder) fold(e syntax.Expr) (x constantTensor, ok bool) {
	fact := f.tables.facts[e.ID()]
	if fact.IsConstant {
		return scalarOf(fact), true
	}
	if fact.IsTensor {
		switch e := e.(type) {
		case *syntax.Ref:
			return f.foldReference(e, fact.Symbol)
		case *syntax.Chain:
			return f.foldChain(e)
		case *syntax.Unary:
			if x, ok = f.fold(e.X); !ok || !f.spend(e, x.Elements()) {
				return x, false
			}
			for i := range x.Elements() {
				x.bits[i] = foldUnary(e.Op, x.at(i)).bits
			}
			return x, true
		}
	}
	f.notConstant(e, f.what)
	return x, false
}

func (f tensorFolder) foldReference(e *syntax.Ref, s *Symbol) (x constantTensor, ok bool) {
	start, spans := int64(0), s.Type.Spans()
	ok = s.Kind == Constant && s != f.initializing
	for i, subscript := range e.Indices {
		fact := f.tables.facts[subscript.ID()]
		ok = ok && fact.IsConstant && fact.Bits < uint32(s.Type.Dims[i])
		start += int64(fact.Bits) * spans[i+1]
	}
	if !ok {
		f.notConstant(e, f.what)
		return x, false
	}
	if x.Type = s.Type.Part(len(e.Indices)); !f.spend(e, x.Elements()) {
		return x, false
	}
	x.bits = make([]uint32, x.Elements())
	for i := range x.bits {
		x.bits[i] = s.valueAt(int32(start) + int32(i))
	}
	return x, true
}

func (f tensorFolder) foldChain(e *syntax.Chain) (constantTensor, bool) {
	x, ok := f.fold(e.First)
	for i := 0; i < len(e.Steps) && ok; i++ {
		step := &e.Steps[i]
		var y constantTensor
		if fact := f.tables.facts[step.ID()]; fact.IsConstant {
			x = scalarOf(fact)
		} else if y, ok = f.fold(step.Y); ok {
			x, ok = f.foldStep(step, x, y)
		}
	}
	return x, ok
}

func (f tensorFolder) foldStep(step *syntax.Step, x, y constantTensor) (constantTensor, bool) {
	result := constantTensor{Type: Combine(step.Op, x.Type, y.Type)}
	terms := int64(1)
	if step.Op == syntax.Product {
		terms = int64(x.Dims[1])
	}
	if !f.spend(step, result.Elements()*max(terms, 1)) {
		return result, false
	}
	for i := range result.Elements() {
		value := constant(result.Basic, 0)
		switch {
		case step.Op == syntax.Product:
			columns := int64(result.Dims[1])
			for k := range terms {
				value = foldBinary(syntax.Add, value, foldBinary(syntax.Mul, x.at(i/columns*terms+k), y.at(k*columns+i%columns)))
			}
		case (step.Op == syntax.Div || step.Op == syntax.Rem) && result.Basic == Int && !y.at(i).isTrue():
			f.log.Errorf(step.Pos(), "%s must be constant, but it divides by zero", f.what)
			return result, false
		default:
			value = foldBinary(step.Op, x.at(i), y.at(i))
		}
		result.bits = append(result.bits, value.bits)
	}
	return result, true
}
