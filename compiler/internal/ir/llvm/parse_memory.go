package llvm

import (
	"cmp"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// slotAlignment is what an OpAlloca guarantees.
const slotAlignment = 8

func (p *funcParser) pointerOperand() *ir.Value { return p.operand(p.pointerType(), p.b) }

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
	if !t.isAggregate() || p.kind == localName {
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
