package llvm

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// The IR has no aggregate values, so one is the address of its bytes: of a constant, or of a slot
// that only the instruction which defines the value writes. Dominance keeps those bytes intact
// wherever the value, or a part of it, can be used. Only a phi needs a copy.

func (p *funcParser) newSlot(t *textType) *ir.Value {
	slot := p.inEntry().Emit(ir.OpAlloca, ir.Ptr)
	slot.Aux = t.size
	return slot
}

// copyBytes copies a t between a slot and an address of the given alignment.
func (p *funcParser) copyBytes(to, from *ir.Value, t *textType, align int64) {
	emitCopy(p.b, to, from, t, align)
}

func emitCopy(b ir.Builder, to, from *ir.Value, t *textType, align int64) {
	b.Emit(ir.OpMemcpy, ir.Void, to, from, b.Const(ir.I64, t.storeSize())).Aux = commonAlignment(min(align, t.align), 0)
}

func (p *funcParser) aggregateConstant(t *textType) *ir.Value {
	return p.f.Global(p.addPrivate(&ir.Global{Size: t.size, Align: slotAlignment, ReadOnly: true, Data: p.initializer(nil, t, 0)}))
}

// aggregatePhi is a phi of addresses, and the slots that its value passes through.
type aggregatePhi struct {
	typed
	staging, slot *ir.Value
}

func (p *funcParser) aggregatePhi(phi typed) typed {
	pending := aggregatePhi{phi, p.newSlot(phi.t), p.newSlot(phi.t)}
	p.aggregatePhis = append(p.aggregatePhis, pending)
	return typed{pending.slot, phi.t}
}

func (p *funcParser) finishAggregates() {
	// The phis of a block may read one another's slots, so all are read before any is written.
	starts := map[*ir.Block]ir.Builder{}
	for _, phi := range p.aggregatePhis {
		if _, known := starts[phi.Block]; !known {
			starts[phi.Block] = ir.Before(phi.Block.FirstNonPhi())
		}
		emitCopy(starts[phi.Block], phi.staging, phi.Value, phi.t, phi.t.align)
	}
	for _, phi := range p.aggregatePhis {
		emitCopy(starts[phi.Block], phi.slot, phi.staging, phi.t, phi.t.align)
	}
	// Some front ends load every array that they name. An unused copy of a large one would overflow the stack.
	for _, slot := range p.loadedAggregates {
		if slot.NumUses() == 1 {
			slot.Uses()[0].User.Remove()
			slot.Remove()
		}
	}
}

// memberPath reads the indices of a member of t. It returns that member's type, offset and alignment.
func (p *funcParser) memberPath(t *textType) (member *textType, offset, align int64) {
	member, align = t, t.align
	p.expect(",")
	for more := true; more; more = p.acceptComma() {
		start := p.offset
		index := p.count()
		if !member.isAggregate() || index >= member.members() {
			p.failAt(start, "this index does not select a member of %v", member)
		}
		var step int64
		member, step = member.member(index)
		offset += step
	}
	return member, offset, commonAlignment(align, offset)
}

func (p *funcParser) extractValue() typed {
	start := p.scanner
	if p.anyType(); p.kind == localName {
		if asm := p.locals[p.next().text]; asm != nil && asm.Op == ir.OpAsm {
			return typed{Value: p.asmOutput(asm)}
		}
	}
	p.scanner = start
	whole := p.typedOperand()
	t, offset, align := p.memberPath(whole.t)
	address := p.offsetBy(whole.Value, offset)
	if t.isAggregate() && align >= min(t.align, slotAlignment) {
		return typed{p.alias(address), t}
	}
	return p.loadValue(address, t, align, 0)
}

func (p *funcParser) insertValue() typed {
	start := p.offset
	whole, part := p.typedOperand(), p.nextOperand()
	t, offset, align := p.memberPath(whole.t)
	if !t.resembles(part.t) {
		p.failAt(start, "the member has type %v, not %v", t, part.t)
	}
	result := p.loadValue(whole.Value, whole.t, whole.t.align, 0)
	p.storeValue(p.offsetBy(result.Value, offset), part, align, 0)
	return result
}
