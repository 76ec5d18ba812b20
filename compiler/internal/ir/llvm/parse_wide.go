package llvm

import (
	"strconv"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// An integer of 65 to 128 bits is a struct of its low and high words. Optimizers make such integers for the upper
// half of a product and for the closed form of a sum. The bits beyond the width are garbage until an operation reads them.

// wideType returns the integer type of that name if it has 65 to 128 bits, or else nil.
func (p *parser) wideType(name string) *textType {
	width, err := strconv.Atoi(name[1:])
	if err != nil || width <= 64 || width > 128 {
		return nil
	}
	half := p.scalarNamed("i64")
	return &textType{kind: structType, name: name, wideBits: width, fields: []*textType{half, half}, offsets: []int64{0, 8}, size: 16, align: 16}
}

func (t *textType) isWide() bool { return t.wideBits != 0 }

type wide struct{ low, high *ir.Value }

// words returns an integer of any width, extended to 128 bits.
func (p *funcParser) words(v typed, signed bool) wide {
	b := p.b
	if !v.t.isWide() && signed {
		low := p.resize(v.Value, ir.I64, ir.OpSExt)
		return wide{low, b.BinaryConst(ir.OpAShr, low, 63)}
	} else if !v.t.isWide() {
		return wide{p.resize(p.zeroExtended(v.Value, v.t), ir.I64, ir.OpZExt), b.Const(ir.I64, 0)}
	}
	w := wide{b.Load(ir.I64, v.Value, 0), b.Load(ir.I64, b.Offset(v.Value, 8), 0)}
	if spare := int64(128 - v.t.wideBits); spare > 0 {
		right := ir.OpLShr
		if signed {
			right = ir.OpAShr
		}
		w.high = b.BinaryConst(right, b.BinaryConst(ir.OpShl, w.high, spare), spare)
	}
	return w
}

// fromWords is the inverse of words.
func (p *funcParser) fromWords(w wide, t *textType) typed {
	if !t.isWide() {
		return typed{p.alias(p.signExtended(p.resize(w.low, t.scalar, ir.OpZExt), t)), t}
	}
	slot := p.newSlot(t)
	p.b.Store(slot, w.low, 0)
	p.b.Store(p.b.Offset(slot, 8), w.high, 0)
	return typed{slot, t}
}

func (p *funcParser) wideCast(op ir.Op, name token, v typed, to *textType) typed {
	isInteger := func(t *textType) bool { return t.isWide() || t.scalar.IsInt() }
	if op != ir.OpSExt && op != ir.OpZExt && op != ir.OpTrunc || !isInteger(v.t) || !isInteger(to) {
		p.failAt(name.offset, "unsupported '%s' of %v to %v", name.text, v.t, to)
	}
	return p.fromWords(p.words(v, op == ir.OpSExt), to)
}

func (p *funcParser) wideArithmetic(op ir.Op, name token, args []typed) typed {
	b := p.b
	x, y := p.words(args[0], op == ir.OpAShr), p.words(args[1], false)
	both := func() wide { return wide{b.Binary(op, x.low, y.low), b.Binary(op, x.high, y.high)} }
	isBelow := func(a, c *ir.Value) *ir.Value { return b.Emit(ir.OpZExt, ir.I64, b.ICmp(ir.ULT, a, c)) }
	var w wide
	switch op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		w = both()
	case ir.OpAdd:
		w = both()
		w.high = b.Binary(op, w.high, isBelow(w.low, x.low))
	case ir.OpSub:
		w = both()
		w.high = b.Binary(op, w.high, isBelow(x.low, y.low))
	case ir.OpMul:
		across := b.Binary(ir.OpAdd, b.Binary(op, x.low, y.high), b.Binary(op, x.high, y.low))
		w = wide{b.Binary(op, x.low, y.low), b.Binary(ir.OpAdd, b.Binary(ir.OpUMulHi, x.low, y.low), across)}
	case ir.OpShl:
		w.low, w.high = shiftWords(b, op, x.low, x.high, y.low)
	case ir.OpLShr, ir.OpAShr:
		w.high, w.low = shiftWords(b, op, x.high, x.low, y.low)
	default:
		p.failAt(name.offset, "unsupported '%s' of %v", name.text, args[0].t)
	}
	return p.fromWords(w, args[0].t)
}

// shiftWords shifts two words by count, which is below 128. Bits move out of the word from, and into the word to.
func shiftWords(b ir.Builder, op ir.Op, from, to, count *ir.Value) (newFrom, newTo *ir.Value) {
	onward, back, filler := ir.OpLShr, ir.OpShl, b.Const(ir.I64, 0)
	switch op {
	case ir.OpShl:
		onward, back = back, onward
	case ir.OpAShr:
		filler = b.BinaryConst(op, from, 63)
	}
	part := b.BinaryConst(ir.OpAnd, count, 63)
	shifted := b.Binary(op, from, part)
	crossing := b.Binary(back, b.BinaryConst(back, from, 1), b.BinaryConst(ir.OpXor, part, 63)) // two steps, since 64 is no count
	isShort := b.ICmp(ir.ULT, count, b.Const(ir.I64, 64))
	return b.Select(isShort, shifted, filler), b.Select(isShort, b.Binary(ir.OpOr, b.Binary(onward, to, part), crossing), shifted)
}

// wideCompare orders the low words as unsigned numbers, whatever the predicate.
func (p *funcParser) wideCompare(pred ir.Pred, args []typed) *ir.Value {
	unsigned, signed := map[ir.Pred]ir.Pred{ir.SLT: ir.ULT, ir.SLE: ir.ULE, ir.SGT: ir.UGT, ir.SGE: ir.UGE}[pred]
	if !signed {
		unsigned = pred
	}
	x, y := p.words(args[0], signed), p.words(args[1], signed)
	return p.b.Select(p.b.ICmp(ir.EQ, x.high, y.high), p.b.ICmp(unsigned, x.low, y.low), p.b.ICmp(pred, x.high, y.high))
}
