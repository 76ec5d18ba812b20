package layout

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// The runtime's array functions take elements without gaps, and their count is known only at run time. These
// two functions move the rows between the layouts, in place. They do nothing where the elements fit one row.
// Their parameters are the start of a row, the count, and the elements in a row without and with padding.
const (
	gatherName = "__layout.gather"
	spreadName = "__layout.spread"
)

// closeGapsAround lets a runtime function see padded rows as they were. What it or the
// gathering overwrites is padding, or elements among those transferred, which spreading puts back.
func (p *program) closeGapsAround(transfer ir.Use, m mapping) {
	call := transfer.User
	count := call
	move := func(before *ir.Value, kind string) {
		build := ir.Before(before).At(call.Pos)
		build.Call(p.rowMover(kind), ir.Void, call.Args[transfer.Index], count, build.Const(ir.I32, m.oldRow/m.element), build.Const(ir.I32, m.row/m.element))
	}
	if !isInput(transfer) {
		count = call.Args[0]
		move(call, gatherName)
	}
	move(call.Next(), spreadName)
}

// rowMover returns the name of the function of a kind. One that the module had before will not do,
// since other passes may have fitted it to its callers.
func (p *program) rowMover(kind string) string {
	if p.movers[kind] == "" {
		p.movers[kind] = p.FreshName(kind)
		p.AddFunc(newRowMover(p.movers[kind], kind == spreadName))
	}
	return p.movers[kind]
}

// newRowMover returns a function that spreads or gathers.
// Gathering starts with the second row and spreading with the last, so that no row is lost.
func newRowMover(name string, spreads bool) *ir.Func {
	const word = 4
	f := ir.NewFunc(name, ir.Internal, ir.Void, ir.Ptr, ir.I32, ir.I32, ir.I32)
	start, count, length, pitch := f.Params[0], f.Params[1], f.Params[2], f.Params[3]
	entry, several, loop, exit := f.NewBlock(), f.NewBlock(), f.NewBlock(), f.NewBlock()
	ir.AtEnd(exit).Return()

	build := ir.AtEnd(entry)
	build.Branch(build.ICmp(ir.SGT, count, length), several, exit)

	build = ir.AtEnd(several)
	first, last := f.Const(ir.I32, 1), build.Binary(ir.OpSDiv, build.BinaryConst(ir.OpAdd, count, -1), length)
	from, to, step := pitch, length, int64(1)
	if spreads {
		first, last, from, to, step = last, first, to, from, -1
	}
	build.Jump(loop)

	row := loop.NewPhi(ir.I32, first)
	build = ir.AtEnd(loop)
	rowAt := func(spacing *ir.Value) *ir.Value {
		return build.Index(start, build.Binary(ir.OpMul, row, spacing), word)
	}
	left := build.Binary(ir.OpSub, count, build.Binary(ir.OpMul, row, length))
	bytes := build.BinaryConst(ir.OpMul, build.Emit(ir.OpSExt, ir.I64, build.Binary(ir.OpSMin, left, length)), word)
	build.Emit(ir.OpMemmove, ir.Void, rowAt(to), rowAt(from), bytes).Aux = word
	next := build.BinaryConst(ir.OpAdd, row, step)
	build.Branch(build.ICmp(ir.NE, row, last), loop, exit)
	loop.SetPhiArgs(loop, func(*ir.Value) *ir.Value { return next })
	return f
}
