package loop

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// floatAddend returns the invariant that each iteration adds to or takes from an F32 phi, or nil.
func floatAddend(l *form.Loop, phi *ir.Value) *ir.Value {
	switch next := l.Next(phi); {
	case phi.Type != ir.F32 || next.Op != ir.OpFAdd && next.Op != ir.OpFSub:
	case next.Args[0] == phi && !l.Defines(next.Args[1]):
		return next.Args[1]
	case next.Args[1] == phi && !l.Defines(next.Args[0]) && next.Op == ir.OpFAdd:
		return next.Args[0]
	}
	return nil
}

// forwardFloats brings every variable of a long loop to its last iteration.
func forwardFloats(l *form.Loop, c *scev.Counter) {
	e := l.AtEntry()
	k := e.BackEdges(c)
	count, phis := e.Poly(k), l.Phis()
	state := make([]*ir.Value, len(phis))
	for i, phi := range phis {
		if phi.Type == ir.I32 {
			state[i] = e.Iterate(l.Scev.Of(phi, l.Loop), k)
		}
	}
	at, rejoin := detour(l, e.CompareConst(ir.UGE, count, minFloatTrips))
	for i, phi := range phis {
		if next := l.Next(phi); phi.Type == ir.F32 {
			at, state[i] = repeatFloatStep(at, next, l.First(phi), floatAddend(l, phi), count)
		}
	}
	rejoin(at, state)
}

// repeatFloatStep emits, from the unterminated block on, exactly what count runs of x = x op addend
// give, for the op of model and a count of at least 2. It returns the block where that is known.
//
// Floats of one sign and exponent are evenly spaced. So among them each step moves the bits by
// the same amount, once a first step has settled how ties round. Each round of the emitted loop
// takes two real steps to learn that amount, then leaps as far as the exponent lasts.
func repeatFloatStep(from *ir.Block, model, first, addend, count *ir.Value) (end *ir.Block, result *ir.Value) {
	const fractionBits, fractionMask = 23, 1<<23 - 1
	round, end := from.Func.NewBlock(), from.Func.NewBlock()
	ir.AtEnd(from).Jump(round)
	x, left := round.NewPhi(ir.F32, first), round.NewPhi(ir.I32, count)
	b := ir.AtEnd(round).At(model.Pos)
	zero := b.Const(ir.I32, 0)
	y := b.Binary(model.Op, x, addend)
	z := b.Binary(model.Op, y, addend)
	left = b.BinaryConst(ir.OpAdd, left, -2)
	bitsX, bitsY, bitsZ := b.Emit(ir.OpBitcast, ir.I32, x), b.Emit(ir.OpBitcast, ir.I32, y), b.Emit(ir.OpBitcast, ir.I32, z)

	// A sum that rounds to a power of two may have come from the finer spacing below it, so those are kept clear of.
	fractionY, fractionZ := b.BinaryConst(ir.OpAnd, bitsY, fractionMask), b.BinaryConst(ir.OpAnd, bitsZ, fractionMask)
	differences := b.Binary(ir.OpOr, b.Binary(ir.OpXor, bitsX, bitsY), b.Binary(ir.OpXor, bitsY, bitsZ))
	regular := b.Binary(ir.OpAnd,
		b.ICmp(ir.EQ, b.BinaryConst(ir.OpLShr, differences, fractionBits), zero),
		b.ICmp(ir.NE, b.Binary(ir.OpUMin, fractionY, fractionZ), zero))
	move := b.Binary(ir.OpSub, bitsZ, bitsY)
	room := b.Select(b.ICmp(ir.SLT, move, zero), b.BinaryConst(ir.OpAdd, fractionZ, -1), b.BinaryConst(ir.OpXor, fractionZ, fractionMask))
	fitting := b.Binary(ir.OpUDiv, room, b.BinaryConst(ir.OpUMax, b.Emit(ir.OpAbs, ir.I32, move), 1))
	leap := b.Select(b.ICmp(ir.EQ, move, zero), left, b.Select(regular, b.Binary(ir.OpUMin, left, fitting), zero))
	x = b.Emit(ir.OpBitcast, ir.F32, b.Binary(ir.OpAdd, bitsZ, b.Binary(ir.OpMul, leap, move)))
	left = b.Binary(ir.OpSub, left, leap)
	b.Branch(b.ICmp(ir.UGT, left, b.Const(ir.I32, 1)), round, end)
	form.SetPhis(round, round, []*ir.Value{x, left})

	b = ir.AtEnd(end).At(model.Pos)
	return end, b.Select(b.ICmp(ir.EQ, left, zero), x, b.Binary(model.Op, x, addend))
}
