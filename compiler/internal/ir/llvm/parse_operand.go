package llvm

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// operand reads a value of type t. What a constant needs computed goes in through b.
func (p *funcParser) operand(t *textType, b ir.Builder) *ir.Value {
	switch {
	case p.kind == localName && !p.inExpression:
		return p.local(p.next(), t)
	case t.isAggregate() && p.inExpression:
		p.failAt(p.offset, "unsupported constant expression on %v", t)
	case t.isAggregate():
		return p.aggregateConstant(t)
	case p.atExpression():
		if start := p.scanner; !p.inExpression {
			if c, ok := p.foldedExpression(t); ok {
				return materialize(b, t.scalar, c)
			}
			p.scanner = start
		}
		b, p.b = p.b, b
		v := p.expression(t)
		p.b = b
		return v
	}
	return materialize(b, t.scalar, p.constant(t))
}

func materialize(b ir.Builder, t ir.Type, c constant) *ir.Value {
	switch {
	case c.undef:
		return b.Func().Undef(t)
	case c.sym == "":
		return b.Const(t, c.bits)
	}
	address := b.Func().Global(c.sym)
	if c.bits != 0 {
		address = b.Offset(address, c.bits)
	}
	if t != ir.Ptr {
		return b.Emit(ir.OpPtrToInt, t, address)
	}
	return address
}

func (p *funcParser) typedOperand() typed {
	t := p.sizedType()
	return typed{p.operand(t, p.b), t}
}

// nextOperand reads a comma and an operand with its type.
func (p *funcParser) nextOperand() typed {
	p.expect(",")
	return p.typedOperand()
}

// integerOperand reads an integer with its type. what names its role.
func (p *funcParser) integerOperand(what string) typed {
	offset := p.offset
	v := p.typedOperand()
	if p.needScalar(v.t, offset); !v.t.scalar.IsInt() {
		p.failAt(offset, "%s must be an integer", what)
	}
	return v
}

// passed returns v in the form that carries it across a call.
func (p *funcParser) passed(v typed, holder ir.Type) *ir.Value {
	if holder != v.Type {
		return p.resize(p.zeroExtended(v.Value, v.t), holder, ir.OpZExt)
	}
	return v.Value
}

// received is the inverse of passed.
func (p *funcParser) received(v *ir.Value, t *textType) typed {
	return typed{p.signExtended(p.resize(v, t.holder(), ir.OpZExt), t), t}
}

// inEntry returns a builder for the end of the entry block, which dominates everything.
func (p *funcParser) inEntry() ir.Builder {
	if entry := p.blocks[0]; entry.Terminated() {
		return ir.Before(entry.Last())
	}
	return p.b
}

// alias returns v as the result of an instruction that changes nothing. A
// stand-in must not get a second name, so it is copied.
func (p *funcParser) alias(v *ir.Value) *ir.Value {
	if v.Op == ir.OpInvalid {
		return p.b.Select(p.f.Bool(true), v, v)
	}
	return v
}
