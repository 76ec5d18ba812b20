package llvm

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// instruction reads one instruction. It returns its result, else its main value, else nil.
func (p *funcParser) instruction() *ir.Value {
	name := p.take(word, "an instruction")
	p.skipFlags()
	switch name.text {
	case "load":
		return p.load()
	case "store":
		return p.store()
	case "getelementptr":
		return p.elementAddress()
	case "alloca":
		return p.alloca()
	case "tail", "musttail", "notail":
		p.expect("call")
		return p.call()
	case "call":
		return p.call()
	case "icmp":
		pred := readPredicate(p.parser, ir.ULE)
		x, y, _ := p.operandPair()
		return p.b.ICmp(pred, x, y)
	case "fcmp":
		pred := readPredicate(p.parser, ir.ORD|ir.UNO)
		x, y, _ := p.operandPair()
		return p.b.FCmp(pred, x, y)
	case "select":
		return p.choice()
	case "phi":
		return p.phi()
	case "frem":
		return p.floatRemainder()
	case "freeze":
		v, t := p.typedOperand()
		if v.Op == ir.OpUndef {
			return p.f.Const(t.scalar, 0)
		}
		return p.alias(v)
	case "extractvalue":
		return p.asmOutput()
	case "br":
		return p.branch()
	case "switch":
		return p.switchChain()
	case "ret":
		return p.ret()
	case "unreachable":
		return p.b.Emit(ir.OpUnreachable, ir.Void)
	}
	switch op := p.opcodes[name.text]; {
	case op == ir.OpInvalid:
		p.failAt(name.offset, "unsupported instruction '%.40s'", name.text)
		return nil
	case op.IsCast():
		return p.cast(op, name.offset)
	case op == ir.OpFNeg:
		x, _ := p.typedOperand()
		return p.b.Emit(op, x.Type, x)
	default:
		x, y, t := p.operandPair()
		return p.arithmetic(op, t, x, y)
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

func (p *funcParser) operandPair() (x, y *ir.Value, t *textType) {
	x, t = p.typedOperand()
	p.expect(",")
	return x, p.operand(t, p.b), t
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

func (p *funcParser) cast(op ir.Op, offset int) *ir.Value {
	v, from := p.typedOperand()
	p.expect("to")
	to := p.valueType()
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

func (p *funcParser) choice() *ir.Value {
	condition, _ := p.typedOperand()
	p.expect(",")
	x, _ := p.typedOperand()
	p.expect(",")
	y, _ := p.typedOperand()
	return p.b.Select(condition, x, y)
}

func (p *funcParser) floatRemainder() *ir.Value {
	x, y, t := p.operandPair()
	p.needsRemainder = true
	if t.scalar == ir.F64 {
		return p.b.Call(remainderName, ir.F64, x, y)
	}
	wide := p.b.Call(remainderName, ir.F64, p.b.Emit(ir.OpFPExt, ir.F64, x), p.b.Emit(ir.OpFPExt, ir.F64, y))
	return p.b.Emit(ir.OpFPTrunc, t.scalar, wide)
}

func (p *funcParser) phi() *ir.Value {
	t := p.valueType()
	pending := pendingPhi{phi: p.b.Emit(ir.OpPhi, t.scalar)}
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
	return pending.phi
}

func (p *funcParser) branch() *ir.Value {
	if p.at("label") {
		return p.b.Jump(p.target())
	}
	condition, _ := p.typedOperand()
	p.expect(",")
	ifTrue := p.target()
	p.expect(",")
	return p.b.Branch(condition, ifTrue, p.target())
}

// switchChain reads a switch as a chain of comparisons. Each has a block of its
// own, so cases that share a target make no duplicate edge.
func (p *funcParser) switchChain() *ir.Value {
	offset := p.offset
	v, t := p.typedOperand()
	if !t.scalar.IsInt() {
		p.failAt(offset, "a switch needs an integer")
	}
	p.expect(",")
	otherwise := p.target()
	owner := p.b.Block()
	p.expect("[")
	for !p.accept("]") {
		offset := p.offset
		key, keyType := p.typedOperand()
		if key.Op != ir.OpConst || keyType.bits != t.bits {
			p.failAt(offset, "a case must be a constant of type %v", t)
		}
		p.expect(",")
		target := p.target()
		next := otherwise
		if !p.at("]") {
			next = p.f.NewBlock()
			p.blocks, p.owners[next] = append(p.blocks, next), owner
		}
		branch := p.b.Branch(p.b.ICmp(ir.EQ, v, key), target, next)
		if next != otherwise {
			p.b = ir.AtEnd(next).At(branch.Pos)
		}
	}
	if !p.b.Block().Terminated() {
		p.b.Jump(otherwise)
	}
	return nil
}

func (p *funcParser) ret() *ir.Value {
	offset := p.offset
	t := p.anyType()
	if t.kind != scalarType || t.scalar != p.result.scalar {
		p.failAt(offset, "the function returns %v, not %v", p.result, t)
	}
	if t.scalar == ir.Void {
		return p.b.Return()
	}
	return p.b.Return(p.resize(p.operand(t, p.b), p.f.Result, ir.OpZExt))
}
