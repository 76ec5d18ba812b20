package llvm

import (
	"cmp"
	"slices"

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
	b := p.inEntry()
	slot := b.Emit(ir.OpAlloca, ir.Ptr)
	slot.Aux = t.size * int64(items)
	if b.Block() != p.b.Block() {
		p.laterAllocas = append(p.laterAllocas, laterAlloca{slot, p.b.Block(), p.b.Block().Last()})
	}
	// Front ends for x86 ask for 16 on every array, which no access here needs.
	if align <= slotAlignment || align == 16 && !p.readsAddresses {
		return slot
	}
	slot.Aux += align - slotAlignment
	b = p.b
	padding := b.Binary(ir.OpSub, b.Const(ir.I64, 0), b.Emit(ir.OpPtrToInt, ir.I64, slot))
	return b.Index(slot, b.BinaryConst(ir.OpAnd, padding, align-1), 1)
}

// laterAlloca is the slot of an alloca outside the entry block, which stood after the value previous.
type laterAlloca struct {
	slot     *ir.Value
	block    *ir.Block
	previous *ir.Value
}

// renewKeptSlots gives an alloca new memory each time that it runs, as LLVM does, if a phi or memory may keep
// its address until the next time. Any other keeps its one slot, so that a long loop does not use up the stack.
func (p *funcParser) renewKeptSlots() {
	for _, alloca := range p.laterAllocas {
		if !isKept(alloca.slot, maxAddressSteps) {
			continue
		}
		var next *ir.Value
		if alloca.previous != nil {
			next = alloca.previous.Next()
		} else {
			next = alloca.block.First()
		}
		if next.Op == ir.OpPhi { // which the verifier reports
			continue
		}
		alloca.slot.ReplaceWith(p.growStack(ir.Before(next), p.f.Const(ir.I64, 1), alloca.slot.Aux, slotAlignment))
	}
}

const maxAddressSteps = 8

// isKept reports whether address, or one within so many steps from it, is stored or reaches a phi.
func isKept(address *ir.Value, steps int) bool {
	return slices.ContainsFunc(address.Uses(), func(use ir.Use) bool {
		op := use.User.Op
		return op == ir.OpPhi || op == ir.OpStore && use.Index == 1 || op == ir.OpIndex && steps > 0 && isKept(use.User, steps-1)
	})
}

// hoistSlots moves the allocas to the front of the entry block, where no pass that splits it takes them along.
func (p *funcParser) hoistSlots() {
	var first *ir.Value // that is no alloca
	for v := range p.f.Entry().Values() {
		if v.Op != ir.OpAlloca {
			first = cmp.Or(first, v)
		} else if first != nil {
			v.MoveBefore(first)
		}
	}
}

// growStack takes count items from a second stack, since a frame has a fixed size.
func (p *funcParser) growStack(b ir.Builder, count *ir.Value, size, align int64) *ir.Value {
	p.growsStack = true
	return b.Call(p.helper(growStackName), ir.Ptr, count, p.f.Const(ir.I64, size), p.f.Const(ir.I64, max(align, slotAlignment)))
}

// stackDepth returns the address of the count of bytes in use on the second stack.
func (p *funcParser) stackDepth() *ir.Value { return p.f.Global(p.helper(stackDepthName)) }

func (p *funcParser) restoreStackOnReturn() {
	depth := ir.Before(p.f.Entry().FirstNonPhi()).Load(ir.I64, p.stackDepth(), 0)
	for _, b := range p.f.Blocks {
		if b.Last().Op == ir.OpReturn {
			ir.Before(b.Last()).Store(p.stackDepth(), depth, 0)
		}
	}
}
