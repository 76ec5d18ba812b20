package llvm

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// A vector is an aggregate. An operation on vectors becomes one operation for each lane.

// maxLanes bounds what one instruction expands to. A vector that is only memory may be longer.
const maxLanes = 1024

// lanes holds one lane of each operand.
type lanes [3]*ir.Value

func (p *parser) needFewLanes(t *textType, offset int) {
	if t.length > maxLanes {
		p.failAt(offset, "unsupported operation on a vector of more than %d elements", maxLanes)
	}
}

func (p *funcParser) laneOf(v typed, i int64) *ir.Value {
	if v.t.kind != vectorType {
		return v.Value
	}
	return p.loadValue(p.offsetBy(v.Value, i*v.t.element.size), v.t.element, v.t.element.align, 0).Value
}

// newVector returns the vector whose lane i is lane(i).
func (p *funcParser) newVector(at token, element *textType, length int64, lane func(i int64) *ir.Value) typed {
	t := &textType{kind: vectorType, element: element, length: length}
	p.needFewLanes(t, at.offset)
	p.layOut(t, at.offset)
	slot := p.newSlot(t)
	for i := range length {
		v := lane(i)
		if v.Type != element.scalar {
			p.failAt(at.offset, "the types do not fit '%s'", at.text)
		}
		p.storeValue(p.offsetBy(slot, i*element.size), typed{v, element}, element.align, 0)
	}
	return typed{slot, t}
}

// byLane computes a scalar of type result from args, or a vector of them if the first is a vector.
func (p *funcParser) byLane(name token, result *textType, args []typed, compute func(lanes) *ir.Value) typed {
	first := args[0].t
	p.needScalar(result, name.offset)
	for _, arg := range args {
		if arg.t.kind != scalarType && (arg.t.kind != vectorType || first.kind != vectorType || arg.t.length != first.length) {
			p.failAt(name.offset, "'%s' cannot take %v here", name.text, arg.t)
		}
	}
	lane := func(i int64) *ir.Value {
		var values lanes
		for j, arg := range args {
			values[j] = p.laneOf(arg, i)
		}
		return compute(values)
	}
	if first.kind != vectorType {
		return typed{lane(0), result}
	}
	return p.newVector(name, result, first.length, lane)
}

func (p *funcParser) vectorOperand() typed {
	offset := p.offset
	v := p.typedOperand()
	if v.t.kind != vectorType || v.t.length == 0 {
		p.failAt(offset, "expected a vector, found %v", v.t)
	}
	return v
}

// laneAddress reads a comma and an index into v. One out of range gives poison, and must not leave the slot.
func (p *funcParser) laneAddress(v typed) *ir.Value {
	p.expect(",")
	index := p.integerOperand("an index")
	wide := p.resize(p.zeroExtended(index.Value, index.t), ir.I64, ir.OpZExt)
	if wide.IsConst() {
		return p.offsetBy(v.Value, int64(min(uint64(wide.Aux), uint64(v.t.length-1)))*v.t.element.size)
	}
	return p.b.Index(v.Value, p.b.BinaryConst(ir.OpUMin, wide, v.t.length-1), v.t.element.size)
}

func (p *funcParser) extractElement() typed {
	v := p.vectorOperand()
	return p.loadValue(p.laneAddress(v), v.t.element, v.t.element.align, 0)
}

func (p *funcParser) insertElement() typed {
	offset := p.offset
	v, element := p.vectorOperand(), p.nextOperand()
	if !element.t.resembles(v.t.element) {
		p.failAt(offset, "the element has type %v, not %v", v.t.element, element.t)
	}
	result := p.loadValue(v.Value, v.t, v.t.align, 0)
	p.storeValue(p.laneAddress(result), element, element.t.align, 0)
	return result
}

func (p *funcParser) shuffle() typed {
	at := token{text: "shufflevector", offset: p.offset}
	first, second := p.vectorOperand(), p.nextOperand()
	p.expect(",")
	mask := p.sizedType()
	if !first.t.resembles(second.t) || mask.kind != vectorType || mask.element.scalar != ir.I32 {
		p.failAt(at.offset, "the types do not fit '%s'", at.text)
	}
	choices := map[int64]int64{}
	for _, d := range p.initializer(nil, mask, 0) {
		choices[d.Offset/mask.element.size] = int64(ir.I32.Unsigned(d.Bits))
	}
	return p.newVector(at, first.t.element, mask.length, func(i int64) *ir.Value {
		if choices[i] < first.t.length {
			return p.laneOf(first, choices[i])
		}
		return p.laneOf(second, choices[i]%first.t.length)
	})
}

// vectorBits is a bitcast from or to a vector.
func (p *funcParser) vectorBits(name token, v typed, to *textType) typed {
	if v.t.kind == vectorType && v.t.element.bits == 1 && to.scalar.IsInt() && int64(to.bits) == v.t.length {
		return p.laneMask(v, to)
	}
	p.needBytes(v.t, name.offset)
	p.needBytes(to, name.offset)
	if v.t.storeSize() != to.storeSize() {
		p.failAt(name.offset, "'bitcast' cannot turn %v into %v", v.t, to)
	}
	bytes := v.Value
	if !v.t.isAggregate() {
		bytes = p.newSlot(v.t)
		p.storeValue(bytes, v, slotAlignment, 0)
	}
	return p.loadValue(bytes, to, v.t.align, 0)
}

// laneMask returns the integer whose bit i is lane i of a vector of i1. LLVM asks so whether any lane is true.
func (p *funcParser) laneMask(v typed, to *textType) typed {
	mask := p.f.Const(to.scalar, 0)
	for i := range v.t.length {
		bit := p.resize(p.laneOf(v, i), to.scalar, ir.OpZExt)
		mask = p.b.Binary(ir.OpOr, mask, p.b.BinaryConst(ir.OpShl, bit, i))
	}
	return typed{p.signExtended(mask, to), to}
}
