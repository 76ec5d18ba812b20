package llvm

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

const (
	// slotAlignment is what an OpAlloca guarantees.
	slotAlignment = 8
	// maxSlotAlignment is the most that an alloca may ask for. Compilers for x86
	// put 16 on every array for the sake of vector instructions, which are refused.
	maxSlotAlignment = 16
)

func (p *funcParser) pointerOperand() *ir.Value { return p.operand(p.pointerType(), p.b) }

// alloca gives the instruction one slot in the frame, wherever it stands.
func (p *funcParser) alloca() *ir.Value {
	size := p.sizedType().size
	for p.acceptComma() {
		offset := p.offset
		if p.accept("align") {
			if p.alignment() > maxSlotAlignment {
				p.failAt(offset, "unsupported 'alloca' aligned to more than %d bytes", maxSlotAlignment)
			}
			continue
		}
		v, _ := p.typedOperand()
		count, ok := v.Int()
		if !ok {
			p.failAt(offset, "unsupported 'alloca' of variable size")
		}
		if count < 0 || count > maxTypeSize/max(size, 1) {
			p.failAt(offset, "the 'alloca' is too large: it has more than 2^56 bytes")
		}
		size *= count
	}
	slot := p.inEntry().Emit(ir.OpAlloca, ir.Ptr)
	slot.Aux = size
	return slot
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

// accessPiece reads the address and alignment of an access to t. The IR needs
// natural alignment, so it also returns the widest type that may be accessed there.
func (p *funcParser) accessPiece(t *textType) (address *ir.Value, piece ir.Type) {
	p.expect(",")
	address = p.pointerOperand()
	align := t.align
	if p.acceptComma() {
		p.expect("align")
		if stated := p.alignment(); stated != 0 {
			align = stated
		}
	}
	if align >= slotAlignment || address.Op == ir.OpAlloca {
		return address, ir.I64
	}
	return address, integerOfSize(align)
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

func (p *funcParser) load() *ir.Value {
	flags := p.accessFlags()
	offset := p.offset
	t := p.valueType()
	p.layOut(t, offset)
	address, piece := p.accessPiece(t)
	if piece.Size() >= t.size {
		return p.b.Load(t.scalar, address, flags)
	}
	whole := integerOfSize(t.size)
	v := p.resize(p.b.Load(piece, address, flags), whole, ir.OpZExt)
	for at := piece.Size(); at < t.size; at += piece.Size() {
		part := p.resize(p.b.Load(piece, p.b.Offset(address, at), flags), whole, ir.OpZExt)
		v = p.b.Binary(ir.OpOr, v, p.b.BinaryConst(ir.OpShl, part, 8*at))
	}
	return p.reinterpret(v, t.scalar)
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
	if t.kind == scalarType {
		v := p.operand(t, p.b)
		address, piece := p.accessPiece(t)
		return p.storePieces(address, v, piece, flags)
	}
	if p.kind == localName || flags != 0 {
		p.failAt(p.offset, "unsupported 'store' of an aggregate that is volatile or no constant")
	}
	data := p.initializer(nil, t, 0)
	address, piece := p.accessPiece(t)
	p.b.Emit(ir.OpMemset, ir.Void, address, p.f.Const(ir.I8, 0), p.f.Const(ir.I64, t.size)).Aux = piece.Size()
	for _, d := range data {
		v := materialize(p.b, d.Type, constant{bits: d.Bits, sym: d.Sym})
		known := d.Offset | piece.Size()
		p.storePieces(p.offsetBy(address, d.Offset), v, integerOfSize(known&-known), 0)
	}
	return nil
}

func (p *funcParser) storePieces(address, v *ir.Value, piece ir.Type, flags ir.Flags) *ir.Value {
	size := v.Type.Size()
	if piece.Size() >= size {
		return p.b.Store(address, v, flags)
	}
	v = p.reinterpret(v, integerOfSize(size))
	for at := int64(0); at < size; at += piece.Size() {
		p.b.Store(p.offsetBy(address, at), p.b.Emit(ir.OpTrunc, piece, p.b.BinaryConst(ir.OpLShr, v, 8*at)), flags)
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
		index, t := p.typedOperand()
		if !t.scalar.IsInt() {
			p.failAt(offset, "an index must be an integer")
		}
		more = p.acceptComma()
		if index.IsConst() && (path.inside || more) {
			bytes += p.constantStep(&path, t.scalar.Signed(index.Aux), offset)
		} else {
			index = p.resize(index, max(t.scalar, ir.I32), ir.OpSExt)
			address = p.b.Index(address, index, p.arrayStep(&path, offset))
		}
	}
	return p.alias(p.offsetBy(address, bytes))
}
