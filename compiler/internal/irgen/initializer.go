package irgen

import (
	"math/bits"
	"strconv"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// A long run of constants is copied from read-only data, which is far smaller than a store for each.
// Short runs stay stores, which the optimizer can forward to loads.
const (
	minTableLength = 128
	maxTableGap    = 16 // zeros between two constants of one run
)

// initializer fills one local variable.
type initializer struct {
	*function
	symbol  *sema.Symbol
	cleared bool           // the variable is all zeros to begin with
	run     []*syntax.Init // constants that are not written yet
}

func (f *function) initialize(v *syntax.Var, s *sema.Symbol) {
	if s.Type.IsTensor && v.Init.Expr != nil {
		f.assignTensor(&array{Type: s.Type, address: f.base(s), root: f.base(s)}, v.Init.Expr)
		return
	}
	in := initializer{function: f, symbol: s, cleared: f.countNonzero(v.Init) < s.Type.Elements() && s.Type.IsArray()}
	if in.cleared {
		size := f.fn.Const(ir.I64, s.Type.Size())
		f.at(v).Emit(ir.OpMemset, ir.Void, f.slots[s.Slot], f.fn.Const(ir.I8, 0), size).Aux = 8
	}
	in.visit(v.Init)
	in.flush()
}

func (f *function) isZero(e syntax.Expr) bool {
	fact := f.Fact(e.ID())
	return f.program.IsFolded(fact) && fact.Bits == 0
}

// countNonzero counts the scalars that init may set to something other than zero.
func (f *function) countNonzero(init *syntax.Init) (count int64) {
	if text, ok := init.Expr.(*syntax.String); ok {
		return int64(len(text.Value))
	}
	if init.Expr != nil && !f.isZero(init.Expr) {
		return 1
	}
	for i := range init.List {
		count += f.countNonzero(&init.List[i])
	}
	return count
}

func (in *initializer) visit(init *syntax.Init) {
	for i := range init.List {
		in.visit(&init.List[i])
	}
	switch text, isString := init.Expr.(*syntax.String); {
	case isString:
		in.copy(init, in.stringConstant(text.Value), int64(len(text.Value)), 1)
	case init.Expr == nil || in.cleared && in.isZero(init.Expr):
	case in.program.IsFolded(in.Fact(init.Expr.ID())):
		if len(in.run) > 0 && in.offset(init)-in.offset(in.run[len(in.run)-1]) > (maxTableGap+1)*in.symbol.Type.ElementSize() {
			in.flush()
		}
		in.run = append(in.run, init)
	default:
		in.flush() // the expression may read the elements before it
		in.set(init)
	}
}

// offset returns how many bytes into the variable a scalar initializer goes.
func (in *initializer) offset(init *syntax.Init) int64 {
	return int64(in.Fact(init.ID()).Bits) * in.symbol.Type.ElementSize()
}

func (in *initializer) destination(init *syntax.Init) *ir.Value {
	address := in.slots[in.symbol.Slot]
	if offset := in.offset(init); offset != 0 {
		return in.at(init).Offset(address, offset)
	}
	return address
}

func (in *initializer) set(init *syntax.Init) {
	value := in.converted(in.symbol.Type.Basic, init.Expr)
	in.store(in.symbol.Type, in.destination(init), value, init)
}

// copy fills the variable from read-only data, from the place of init on.
func (in *initializer) copy(init *syntax.Init, data *ir.Value, size, alignment int64) {
	in.at(init).Emit(ir.OpMemcpy, ir.Void, in.destination(init), data, in.fn.Const(ir.I64, size)).Aux = alignment
}

// flush writes the pending run of constants.
func (in *initializer) flush() {
	run := in.run
	in.run = run[:0]
	if len(run) < minTableLength {
		for _, init := range run {
			in.set(init)
		}
		return
	}
	t, start := elementType(in.symbol.Type), in.offset(run[0])
	table := &ir.Global{
		Name: in.fn.Name + "..table" + strconv.Itoa(in.tables), ReadOnly: true, Align: 8,
		Size: in.offset(run[len(run)-1]) + in.symbol.Type.ElementSize() - start, Data: make([]ir.Datum, len(run)),
	}
	in.tables++
	for i, init := range run {
		table.Data[i] = ir.Datum{Offset: in.offset(init) - start, Type: t, Bits: in.constantBits(t, init.Expr)}
	}
	in.module.AddGlobal(table)
	in.copy(run[0], in.fn.Global(table.Name), table.Size, 1<<bits.TrailingZeros64(uint64(start|8)))
}

// constantBits returns the constant e as an element of type t. Only an int is ever converted.
func (in *initializer) constantBits(t ir.Type, e syntax.Expr) int64 {
	fact := in.Fact(e.ID())
	if t == ir.F32 && fact.Basic == sema.Int {
		return ir.EvalCast(ir.OpSIToFP, ir.I32, t, int64(int32(fact.Bits)))
	}
	return t.Wrap(int64(fact.Bits))
}
