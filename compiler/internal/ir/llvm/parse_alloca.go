package llvm

import (
	"cmp"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// alloca gives an instruction of constant size a slot in the frame, wherever it stands.
func (p *funcParser) alloca() *ir.Value {
	start := p.offset
	t := p.sizedType()
	count, align := typed{p.f.Const(ir.I64, 1), p.scalarNamed("i64")}, int64(0)
	for p.acceptComma() {
		if p.accept("align") {
			align = p.alignment()
		} else if !p.skipAddressSpace() {
			count = p.integerOperand("a count")
		}
	}
	if align = cmp.Or(align, min(t.align, maxObjectAlignment)); align > maxObjectAlignment {
		p.failAt(start, "the 'alloca' is aligned to more than %d bytes", maxObjectAlignment)
	}
	if !count.IsConst() {
		return p.growStack(p.b, p.resize(p.zeroExtended(count.Value, count.t), ir.I64, ir.OpZExt), t.size, align)
	}
	items := count.Type.Unsigned(count.Aux)
	if items > uint64(maxTypeSize/max(t.size, 1)) {
		p.failAt(start, "the 'alloca' is too large: it has more than 2^56 bytes")
	}
	b := p.b
	slot := b.Emit(ir.OpAlloca, ir.Ptr)
	slot.Aux = t.size * int64(items)
	if b.Block() != p.blocks[0] {
		p.laterAllocas = append(p.laterAllocas, slot)
	}
	// Front ends for x86 ask for 16 on every array, which no access here needs.
	if align <= slotAlignment || align == 16 && !p.readsAddresses {
		return slot
	}
	slot.Aux += align - slotAlignment
	padding := b.Binary(ir.OpSub, b.Const(ir.I64, 0), b.Emit(ir.OpPtrToInt, ir.I64, slot))
	return b.Index(slot, b.BinaryConst(ir.OpAnd, padding, align-1), 1)
}

// placeAllocas gives an alloca outside the entry block new memory each time that it runs, as LLVM does, if its
// address may be kept until the next time. Any other gets one slot, so that a long loop does not use up the stack.
func (p *parser) placeAllocas() {
	var kept map[*ir.Value]lifetime
	if len(p.laterAllocas) > 0 {
		kept = findKeptValues(p.module)
	}
	for _, slot := range p.laterAllocas {
		if f := slot.Block.Func; kept[slot] == notKept {
			slot.MoveBefore(f.Entry().Last())
		} else {
			slot.ReplaceWith(p.growStack(ir.Before(slot), f.Const(ir.I64, 1), slot.Aux, slotAlignment))
		}
	}
	for _, f := range p.module.Funcs {
		if p.growsStack[f] {
			p.restoreStackOnReturn(f)
		}
		if f.HasBody() {
			hoistSlots(f)
		}
	}
}

// hoistSlots moves the allocas to the front of the entry block, where no pass that splits it takes them along.
func hoistSlots(f *ir.Func) {
	var first *ir.Value // that is no alloca
	for v := range f.Entry().Values() {
		if v.Op != ir.OpAlloca {
			first = cmp.Or(first, v)
		} else if first != nil {
			v.MoveBefore(first)
		}
	}
}

// growStack takes count items from a second stack, since a frame has a fixed size.
func (p *parser) growStack(b ir.Builder, count *ir.Value, size, align int64) *ir.Value {
	p.growsStack[b.Func()] = true
	return b.Call(p.helper(growStackName), ir.Ptr, count, b.Const(ir.I64, size), b.Const(ir.I64, max(align, slotAlignment)))
}

// stackDepth returns the address of the count of bytes in use on the second stack.
func (p *parser) stackDepth(f *ir.Func) *ir.Value { return f.Global(p.helper(stackDepthName)) }

func (p *parser) restoreStackOnReturn(f *ir.Func) {
	depth := ir.Before(f.Entry().FirstNonPhi()).Load(ir.I64, p.stackDepth(f), 0)
	for _, b := range f.Blocks {
		if b.Last().Op == ir.OpReturn {
			ir.Before(b.Last()).Store(p.stackDepth(f), depth, 0)
		}
	}
}
