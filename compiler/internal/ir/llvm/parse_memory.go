package llvm

import (
	"cmp"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// slotAlignment is what an OpAlloca guarantees.
const slotAlignment = 8

func (p *funcParser) pointerOperand() *ir.Value { return p.operand(p.pointerType(), p.b) }

// alloca gives an instruction of constant size one slot in the frame, wherever it stands.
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
		return p.growStack(p.resize(p.zeroExtended(count.Value, count.t), ir.I64, ir.OpZExt), t.size, align)
	}
	items := count.Type.Unsigned(count.Aux)
	if items > uint64(maxTypeSize/max(t.size, 1)) {
		p.failAt(start, "the 'alloca' is too large: it has more than 2^56 bytes")
	}
	b := p.inEntry()
	slot := b.Emit(ir.OpAlloca, ir.Ptr)
	slot.Aux = t.size * int64(items)
	// Front ends for x86 ask for 16 on every array, which no access here needs.
	if align <= slotAlignment || align == 16 && !p.readsAddresses {
		return slot
	}
	slot.Aux += align - slotAlignment
	padding := b.Binary(ir.OpSub, b.Const(ir.I64, 0), b.Emit(ir.OpPtrToInt, ir.I64, slot))
	return b.Index(slot, b.BinaryConst(ir.OpAnd, padding, align-1), 1)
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
func (p *funcParser) growStack(count *ir.Value, size, align int64) *ir.Value {
	p.growsStack = true
	return p.b.Call(p.helper(growStackName), ir.Ptr, count, p.f.Const(ir.I64, size), p.f.Const(ir.I64, max(align, slotAlignment)))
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

func (p *funcParser) accessFlags() ir.Flags {
	if p.at("atomic") {
		p.refuse("kind of access")
	}
	if p.accept("volatile") {
		return ir.Volatile
	}
	return 0
}

// accessAddress reads the address and the alignment of an access to t.
func (p *funcParser) accessAddress(t *textType) (address *ir.Value, align int64) {
	p.needBytes(t, p.offset)
	p.expect(",")
	address = p.pointerOperand()
	if p.acceptComma() {
		p.expect("align")
		align = p.alignment()
	}
	if address.Op == ir.OpAlloca {
		return address, slotAlignment
	}
	return address, cmp.Or(align, t.align)
}

// pieceOf returns the widest type in which a scalar t can be accessed. The IR needs natural
// alignment, and an odd integer may have fewer bytes than its holder.
func pieceOf(t *textType, align int64) ir.Type {
	return integerOfSize(commonAlignment(align, t.storeSize()))
}

// commonAlignment returns what is known of an address at offset from one of the given alignment.
func commonAlignment(align, offset int64) int64 {
	known := align | offset | slotAlignment
	return known & -known
}

func integerOfSize(size int64) ir.Type {
	return [...]ir.Type{1: ir.I8, 2: ir.I16, 4: ir.I32, 8: ir.I64}[size]
}

func (p *funcParser) offsetBy(address *ir.Value, bytes int64) *ir.Value {
	if bytes == 0 {
		return address
	}
	return p.b.Offset(address, bytes)
}

func (p *funcParser) load() typed {
	flags := p.accessFlags()
	t := p.sizedType()
	address, align := p.accessAddress(t)
	v := p.loadValue(address, t, align, flags)
	if t.isAggregate() {
		p.loadedAggregates = append(p.loadedAggregates, v.Value)
	}
	return v
}

func (p *funcParser) loadValue(address *ir.Value, t *textType, align int64, flags ir.Flags) typed {
	if t.isAggregate() {
		slot := p.newSlot(t)
		p.copyBytes(slot, address, t, align)
		return typed{slot, t}
	}
	piece := pieceOf(t, align)
	if piece.Size() == t.size {
		return typed{p.signExtended(p.b.Load(t.scalar, address, flags), t), t}
	}
	whole := integerOfSize(t.size)
	v := p.resize(p.b.Load(piece, address, flags), whole, ir.OpZExt)
	for at := piece.Size(); at < t.storeSize(); at += piece.Size() {
		part := p.resize(p.b.Load(piece, p.b.Offset(address, at), flags), whole, ir.OpZExt)
		v = p.b.Binary(ir.OpOr, v, p.b.BinaryConst(ir.OpShl, part, 8*at))
	}
	return typed{p.signExtended(p.reinterpret(v, t.scalar), t), t}
}

// reinterpret gives v's bits another type of the same size.
func (p *funcParser) reinterpret(v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case v.Type == ir.Ptr:
		return p.b.Emit(ir.OpPtrToInt, t, v)
	case t == ir.Ptr:
		return p.b.Emit(ir.OpIntToPtr, t, v)
	}
	return p.b.Emit(ir.OpBitcast, t, v)
}

func (p *funcParser) store() *ir.Value {
	flags := p.accessFlags()
	t := p.sizedType()
	if !t.isAggregate() || p.kind == localName || p.atExpression() {
		v := typed{p.operand(t, p.b), t}
		address, align := p.accessAddress(t)
		return p.storeValue(address, v, align, flags)
	}
	data := p.initializer(nil, t, 0)
	address, align := p.accessAddress(t)
	p.b.Emit(ir.OpMemset, ir.Void, address, p.f.Const(ir.I8, 0), p.f.Const(ir.I64, t.storeSize())).Aux = commonAlignment(align, 0)
	for _, d := range data {
		v := typed{materialize(p.b, d.Type, constant{bits: d.Bits, sym: d.Sym}), p.scalarNamed(d.Type.String())}
		p.storeValue(p.offsetBy(address, d.Offset), v, commonAlignment(align, d.Offset), 0)
	}
	return nil
}

// storeValue returns the store, if one does it all.
func (p *funcParser) storeValue(address *ir.Value, v typed, align int64, flags ir.Flags) *ir.Value {
	if v.t.isAggregate() {
		p.copyBytes(address, v.Value, v.t, align)
		return nil
	}
	piece, bits := pieceOf(v.t, align), p.zeroExtended(v.Value, v.t)
	if piece.Size() == v.t.size {
		return p.b.Store(address, bits, flags)
	}
	bits = p.reinterpret(bits, integerOfSize(v.t.size))
	for at := int64(0); at < v.t.storeSize(); at += piece.Size() {
		p.b.Store(p.offsetBy(address, at), p.b.Emit(ir.OpTrunc, piece, p.b.BinaryConst(ir.OpLShr, bits, 8*at)), flags)
	}
	return nil
}

// elementAddress reads a getelementptr. One with a single index is exactly one
// OpIndex; in the others the constant indices add up to a final offset.
func (p *funcParser) elementAddress() *ir.Value {
	path := elementPath{current: p.sizedType()}
	p.expect(",")
	address, bytes := p.pointerOperand(), int64(0)
	for more := p.acceptComma(); more; {
		offset := p.offset
		index := p.integerOperand("an index")
		more = p.acceptComma()
		if index.IsConst() && (path.inside || more) {
			bytes += p.constantStep(&path, index.Type.Signed(index.Aux), offset)
		} else {
			address = p.b.Index(address, p.resize(index.Value, max(index.Type, ir.I32), ir.OpSExt), p.arrayStep(&path, offset))
		}
	}
	return p.alias(p.offsetBy(address, bytes))
}
