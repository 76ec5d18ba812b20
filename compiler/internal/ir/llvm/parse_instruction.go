package llvm

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// instruction reads one instruction. It returns its result, else its main value, else nothing.
func (p *funcParser) instruction() typed {
	name := p.take(word, "an instruction")
	p.skipFlags()
	switch name.text {
	case "load":
		return p.load()
	case "store":
		return typed{Value: p.store()}
	case "getelementptr":
		return typed{Value: p.elementAddress()}
	case "alloca":
		return typed{Value: p.alloca()}
	case "tail", "musttail", "notail":
		p.expect("call")
		return p.call()
	case "call":
		return p.call()
	case "phi":
		return p.phi()
	case "freeze":
		v := p.typedOperand()
		if v.Op == ir.OpUndef {
			return typed{p.f.Const(v.Type, 0), v.t}
		}
		return typed{p.alias(v.Value), v.t}
	case "extractvalue":
		return p.extractValue()
	case "insertvalue":
		return p.insertValue()
	case "extractelement":
		return p.extractElement()
	case "insertelement":
		return p.insertElement()
	case "shufflevector":
		return p.shuffle()
	case "va_arg":
		return p.variableArgument(name)
	case "br":
		return typed{Value: p.branch()}
	case "switch":
		p.switchChain()
		return typed{}
	case "ret":
		return typed{Value: p.ret()}
	case "unreachable":
		return typed{Value: p.b.Emit(ir.OpUnreachable, ir.Void)}
	}
	return p.operation(name)
}

// operation reads the rest of an instruction that may also be a constant expression, and that works on each lane of a vector.
func (p *funcParser) operation(name token) typed {
	boolean := p.scalarNamed("i1")
	switch name.text {
	case "icmp":
		pred := readPredicate(p.parser, ir.ULE)
		args := p.operandPair()
		if args[0].t.isWide() {
			return typed{p.wideCompare(pred, args), boolean}
		}
		return p.byLane(name, boolean, args, func(v lanes) *ir.Value { return p.b.ICmp(pred, v[0], v[1]) })
	case "fcmp":
		pred := readPredicate(p.parser, ir.ORD|ir.UNO)
		return p.byLane(name, boolean, p.operandPair(), func(v lanes) *ir.Value { return p.b.FCmp(pred, v[0], v[1]) })
	case "select":
		return p.choice(name)
	case "frem":
		args := p.operandPair()
		return p.byLane(name, args[0].t.lane(), args, func(v lanes) *ir.Value { return p.floatRemainder(v[0], v[1]) })
	}
	switch op := p.opcodes[name.text]; {
	case op == ir.OpInvalid:
		p.failAt(name.offset, "unsupported instruction '%.40s'", name.text)
		return typed{}
	case op.IsCast():
		return p.cast(op, name)
	case op == ir.OpFNeg:
		p.openOperands()
		x := p.typedOperand()
		return p.byLane(name, x.t.lane(), []typed{x}, func(v lanes) *ir.Value { return p.b.Emit(op, v[0].Type, v[0]) })
	default:
		args := p.operandPair()
		t := args[0].t.lane()
		if t.isWide() {
			return p.wideArithmetic(op, name, args)
		}
		return p.byLane(name, t, args, func(v lanes) *ir.Value { return p.arithmetic(op, t, v[0], v[1]) })
	}
}

func readPredicate[P interface {
	ir.Pred | ir.FloatPred
	String() string
}](p *parser, last P) P {
	for pred := P(0); pred <= last; pred++ {
		if p.accept(pred.String()) {
			return pred
		}
	}
	p.expected("a comparison's predicate")
	return 0
}

// operandPair reads two operands of one type, which a constant expression states twice.
func (p *funcParser) operandPair() []typed {
	p.openOperands()
	x := p.typedOperand()
	if p.expect(","); p.inExpression {
		offset := p.offset
		if !p.sizedType().resembles(x.t) {
			p.failAt(offset, "expected an operand of type %v", x.t)
		}
	}
	return []typed{x, {p.operand(x.t, p.b), x.t}}
}

func (p *funcParser) arithmetic(op ir.Op, t *textType, x, y *ir.Value) *ir.Value {
	if op == ir.OpUDiv || op == ir.OpURem || op == ir.OpLShr {
		x, y = p.zeroExtended(x, t), p.zeroExtended(y, t)
	}
	return p.signExtended(p.b.Binary(op, x, y), t)
}

// zeroExtended clears the bits of v beyond the width of t.
func (p *funcParser) zeroExtended(v *ir.Value, t *textType) *ir.Value {
	if !t.isOdd() {
		return v
	}
	return p.b.BinaryConst(ir.OpAnd, v, 1<<t.bits-1)
}

// signExtended sets the bits of v beyond the width of t to its sign.
func (p *funcParser) signExtended(v *ir.Value, t *textType) *ir.Value {
	if !t.isOdd() {
		return v
	}
	spare := int64(t.scalar.Bits() - t.bits)
	return p.b.BinaryConst(ir.OpAShr, p.b.BinaryConst(ir.OpShl, v, spare), spare)
}

// resize converts an integer to the type t, by extend if that is wider.
func (p *funcParser) resize(v *ir.Value, t ir.Type, extend ir.Op) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case v.Op == ir.OpConst && v.Type.IsInt() && v.Type < t:
		return p.f.Const(t, ir.EvalCast(extend, v.Type, t, v.Aux))
	case v.Type < t:
		return p.b.Emit(extend, t, v)
	}
	return p.b.Emit(ir.OpTrunc, t, v)
}

func (p *funcParser) cast(op ir.Op, name token) typed {
	p.openOperands()
	x := p.typedOperand()
	p.expect("to")
	to := p.sizedType()
	if op == ir.OpBitcast && (x.t.kind == vectorType || to.kind == vectorType) {
		return p.vectorBits(name, x, to)
	}
	if x.t.isWide() || to.isWide() {
		return p.wideCast(op, name, x, to)
	}
	v := p.byLane(name, to.lane(), []typed{x}, func(v lanes) *ir.Value { return p.scalarCast(op, v[0], x.t.lane(), to.lane(), name.offset) })
	if !v.t.resembles(to) {
		p.failAt(name.offset, "'%s' cannot turn %v into %v", name.text, x.t, to)
	}
	return v
}

func (p *funcParser) scalarCast(op ir.Op, v *ir.Value, from, to *textType, offset int) *ir.Value {
	if op == ir.OpZExt || op == ir.OpUIToFP || op == ir.OpIntToPtr {
		v = p.zeroExtended(v, from)
	}
	sameHolder := from.scalar == to.scalar
	switch {
	case op == ir.OpPtrToInt && to.scalar.IsInt():
		p.needWidePointers(offset, "ptrtoint")
		v = p.resize(p.b.Emit(op, ir.I64, v), to.scalar, ir.OpZExt)
	case op == ir.OpIntToPtr:
		p.needWidePointers(offset, "inttoptr")
		v = p.b.Emit(op, to.scalar, p.resize(v, ir.I64, ir.OpZExt))
	case sameHolder && op == ir.OpBitcast && from.bits == to.bits:
		return p.alias(v)
	case sameHolder && (op == ir.OpZExt || op == ir.OpSExt) && from.bits < to.bits:
		return p.alias(v)
	case sameHolder && op == ir.OpTrunc && from.bits > to.bits:
	default:
		v = p.b.Emit(op, to.scalar, v)
	}
	return p.signExtended(v, to)
}

func (p *funcParser) choice(name token) typed {
	p.openOperands()
	condition, x, y := p.typedOperand(), p.nextOperand(), p.nextOperand()
	if !x.t.resembles(y.t) {
		p.failAt(name.offset, "the two choices have different types")
	}
	if condition.t.kind != vectorType {
		return typed{p.b.Select(condition.Value, x.Value, y.Value), x.t}
	}
	return p.byLane(name, x.t.lane(), []typed{condition, x, y}, func(v lanes) *ir.Value { return p.b.Select(v[0], v[1], v[2]) })
}

func (p *funcParser) floatRemainder(x, y *ir.Value) *ir.Value {
	name := p.helper(remainderName)
	if x.Type == ir.F64 {
		return p.b.Call(name, ir.F64, x, y)
	}
	wide := p.b.Call(name, ir.F64, p.b.Emit(ir.OpFPExt, ir.F64, x), p.b.Emit(ir.OpFPExt, ir.F64, y))
	return p.b.Emit(ir.OpFPTrunc, x.Type, wide)
}

func (p *funcParser) phi() typed {
	t := p.sizedType()
	pending := pendingPhi{phi: p.b.Emit(ir.OpPhi, t.holder())}
	for more := p.at("["); more; more = p.acceptComma() {
		p.expect("[")
		pending.values = append(pending.values, p.operand(t, p.inEntry()))
		p.expect(",")
		pending.from = append(pending.from, p.blockNamed(p.take(localName, "a label")))
		p.expect("]")
	}
	p.phis = append(p.phis, pending)
	p.current.phis++
	p.limitPhiOperands(p.current)
	if t.isAggregate() {
		return p.aggregatePhi(typed{pending.phi, t})
	}
	return typed{pending.phi, t}
}

func (p *funcParser) branch() *ir.Value {
	if p.at("label") {
		return p.b.Jump(p.target())
	}
	condition := p.typedOperand().Value
	p.expect(",")
	ifTrue := p.target()
	p.expect(",")
	return p.b.Branch(condition, ifTrue, p.target())
}

// switchChain reads a switch as a chain of comparisons. Each has a block of its
// own, so cases that share a target make no duplicate edge.
func (p *funcParser) switchChain() {
	v := p.integerOperand("the operand of a switch")
	p.expect(",")
	otherwise := p.target()
	owner := p.b.Block()
	p.expect("[")
	for !p.accept("]") {
		offset := p.offset
		key := p.typedOperand()
		if key.Op != ir.OpConst || key.t.bits != v.t.bits {
			p.failAt(offset, "a case must be a constant of type %v", v.t)
		}
		p.expect(",")
		target := p.target()
		next := otherwise
		if !p.at("]") {
			next = p.f.NewBlock()
			p.blocks, p.owners[next] = append(p.blocks, next), owner
		}
		branch := p.b.Branch(p.b.ICmp(ir.EQ, v.Value, key.Value), target, next)
		if next != otherwise {
			p.b = ir.AtEnd(next).At(branch.Pos)
		}
	}
	if !p.b.Block().Terminated() {
		p.b.Jump(otherwise)
	}
}

func (p *funcParser) ret() *ir.Value {
	offset := p.offset
	t := p.resultType(offset, p.anyType())
	switch {
	case !t.resembles(p.result):
		p.failAt(offset, "the function returns %v, not %v", p.result, t)
	case t.isAggregate():
		p.copyBytes(p.resultAddress, p.operand(t, p.b), t, t.align)
	case t.scalar != ir.Void:
		return p.b.Return(p.passed(typed{p.operand(t, p.b), t}, p.f.Result))
	}
	return p.b.Return()
}
