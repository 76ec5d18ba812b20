package check

import (
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// Each operator makes a whole new tensor here, from left to right. That is the meaning which the compiler's loop nests must keep.

// A tensor is the value of an expression. With no Dims it is a scalar, which stands for every element.
type tensor struct {
	sema.Type
	cells []uint32
}

func (t tensor) at(index int) uint32 {
	if !t.IsArray() {
		return t.cells[0]
	}
	return t.cells[index]
}

type operandType struct {
	basic    sema.Basic
	isTensor bool
}

// newTensor returns one that takes some operations for each element.
func (m *machine) newTensor(t sema.Type, operations int64, at source.Pos) tensor {
	m.spend(t.Elements()*operations, at)
	return tensor{t, make([]uint32, t.Elements())}
}

func (m *machine) pushTensor(t tensor, at source.Pos) uint32 {
	if m.stackCells += int64(len(t.cells)); m.stackCells > maxStackCells {
		m.fail(Unchecked, at, "the program is not checked beyond this point, where its local arrays and tensors outgrow 1 GiB")
	}
	m.tensors = append(m.tensors, t)
	return 0
}

func (m *machine) popTensor() tensor {
	last := len(m.tensors) - 1
	t := m.tensors[last]
	m.tensors[last], m.tensors, m.stackCells = tensor{}, m.tensors[:last], m.stackCells-int64(len(t.cells))
	return t
}

// operand returns the value of the last expression, whose evaluation gave bits.
func (m *machine) operand(t operandType, bits uint32) tensor {
	if t.isTensor {
		return m.popTensor()
	}
	return tensor{sema.Type{Basic: t.basic}, []uint32{bits}}
}

func (t *translator) readTensor(e *syntax.Ref) value {
	m, at, shape := t.machine, e.Pos(), t.Fact(e.ID()).Symbol.Type.Part(len(e.Indices))
	locate := t.locate(e, t.operands(e.Indices, at))
	return value{func(f *frame) uint32 {
		part, x := locate(f), m.newTensor(shape, 1, at)
		for i := range x.cells {
			x.cells[i] = m.load(part.object, part.start+int64(i), at)
		}
		return m.pushTensor(x, at)
	}, shape.Basic}
}

func (m *machine) negatedTensor(x value, at source.Pos) expression {
	return func(f *frame) uint32 {
		x.evaluate(f)
		cells := m.tensors[len(m.tensors)-1].cells
		m.spend(int64(len(cells)), at)
		for i, bits := range cells {
			cells[i] = m.negate(bits, x.basic, at)
		}
		return 0
	}
}

// tensorOperator is operator, for a step that gives a tensor.
func (m *machine) tensorOperator(step syntax.Step, left, right operandType) (operator, sema.Basic) {
	op, at := step.Op, step.Pos()
	if op == syntax.Product {
		return m.product(left, right, at)
	}
	apply, basic := m.operator(op, left.basic, right.basic, at)
	return func(xBits, yBits uint32) uint32 {
		y, x := m.operand(right, yBits), m.operand(left, xBits)
		result := m.newTensor(sema.Combine(op, x.Type, y.Type), 1, at)
		for i := range result.cells {
			result.cells[i] = apply(x.at(i), y.at(i))
		}
		return m.pushTensor(result, at)
	}, basic
}

func (m *machine) product(left, right operandType, at source.Pos) (operator, sema.Basic) {
	multiply, basic := m.operator(syntax.Mul, left.basic, right.basic, at)
	add, _ := m.operator(syntax.Add, basic, basic, at)
	return func(_, _ uint32) uint32 {
		y, x := m.popTensor(), m.popTensor()
		terms, columns := int(x.Dims[1]), int(y.Dims[1])
		result := m.newTensor(sema.Combine(syntax.Product, x.Type, y.Type), 1, at)
		for i := range result.cells {
			m.spend(int64(terms), at)
			for k := range terms {
				result.cells[i] = add(result.cells[i], multiply(x.cells[i/columns*terms+k], y.cells[k*columns+i%columns]))
			}
		}
		return m.pushTensor(result, at)
	}, basic
}

// tensorValue returns a function that computes x, which is the translation of e, converted to a type.
func (t *translator) tensorValue(x value, e syntax.Expr, to sema.Basic) func(*frame) tensor {
	m, from, at := t.machine, operandType{x.basic, t.Fact(e.ID()).IsTensor}, e.Pos()
	return func(f *frame) tensor {
		result := m.operand(from, x.evaluate(f))
		for i, bits := range result.cells {
			result.cells[i] = m.convert(bits, x.basic, to, at)
		}
		result.Basic = to
		return result
	}
}

// tensorStore returns a function that assigns x, which is the translation of e, to a part of a variable.
func (t *translator) tensorStore(x value, e syntax.Expr, to sema.Basic) func(*frame, view) {
	m, compute, at := t.machine, t.tensorValue(x, e, to), e.Pos()
	return func(f *frame, target view) {
		stored := compute(f)
		m.spend(target.end-target.start, at)
		for i := range target.end - target.start {
			m.store(target.object, target.start+i, stored.at(int(i)), at)
		}
	}
}

// temporary returns a function that computes an argument. It stays in m.tensors during the call.
func (m *machine) temporary(x value) func(*frame) view {
	return func(f *frame) view {
		x.evaluate(f)
		t := m.tensors[len(m.tensors)-1]
		return view{&object{Symbol: &sema.Symbol{Name: "argument", Type: t.Type}, cells: t.cells, allSet: true}, 0, int64(len(t.cells))}
	}
}

// droppingTensors returns a call that leaves none behind, except its result if that is wanted.
func (m *machine) droppingTensors(call expression, keepsResult bool, at source.Pos) expression {
	return func(f *frame) uint32 {
		before := len(m.tensors)
		bits := call(f)
		var result tensor
		if keepsResult {
			result = m.popTensor()
		}
		for len(m.tensors) > before {
			m.popTensor()
		}
		if keepsResult {
			m.pushTensor(result, at)
		}
		return bits
	}
}
