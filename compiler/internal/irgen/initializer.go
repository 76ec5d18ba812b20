package irgen

import (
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
	in := initializer{function: f, symbol: s, cleared: f.countNonzero(v.Init) < s.Type.Elements() && s.Type.IsArray()}
	if in.cleared {
		size := f.fn.Const(ir.I64, s.Type.Elements()*sema.ElementSize)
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
	switch {
	case init.Expr == nil || in.cleared && in.isZero(init.Expr):
	case in.program.IsFolded(in.Fact(init.Expr.ID())):
		if len(in.run) > 0 && in.offset(init)-in.offset(in.run[len(in.run)-1]) > (maxTableGap+1)*sema.ElementSize {
			in.flush()
		}
		in.run = append(in.run, init)
	default:
		in.flush() // the expression may read the elements before it
		in.store(init)
	}
}

// offset returns how many bytes into the variable a scalar initializer goes.
func (in *initializer) offset(init *syntax.Init) int64 {
	return int64(in.Fact(init.ID()).Bits) * sema.ElementSize
}

func (in *initializer) destination(init *syntax.Init) *ir.Value {
	address := in.slots[in.symbol.Slot]
	if offset := in.offset(init); offset != 0 {
		return in.at(init).Offset(address, offset)
	}
	return address
}

func (in *initializer) store(init *syntax.Init) {
	value := in.valueAs(basicType(in.symbol.Type.Basic), init.Expr)
	in.at(init).Store(in.destination(init), value, ir.Typed)
}

// flush writes the pending run of constants.
func (in *initializer) flush() {
	run := in.run
	in.run = run[:0]
	if len(run) < minTableLength {
		for _, init := range run {
			in.store(init)
		}
		return
	}
	t, start := basicType(in.symbol.Type.Basic), in.offset(run[0])
	table := &ir.Global{
		Name: in.fn.Name + "..table" + strconv.Itoa(in.tables), ReadOnly: true, Align: 8,
		Size: in.offset(run[len(run)-1]) + sema.ElementSize - start, Data: make([]ir.Datum, len(run)),
	}
	in.tables++
	for i, init := range run {
		table.Data[i] = ir.Datum{Offset: in.offset(init) - start, Type: t, Bits: in.constantBits(t, init.Expr)}
	}
	in.module.AddGlobal(table)
	in.at(run[0]).Emit(ir.OpMemcpy, ir.Void, in.destination(run[0]), in.fn.Global(table.Name), in.fn.Const(ir.I64, table.Size)).Aux = 8 - start%8
}

// constantBits returns the constant e as an element of type t. Only an int is ever converted.
func (in *initializer) constantBits(t ir.Type, e syntax.Expr) int64 {
	fact := in.Fact(e.ID())
	bits := t.Wrap(int64(fact.Bits))
	if basicType(fact.Basic) != t {
		return ir.EvalCast(ir.OpSIToFP, ir.I32, t, bits)
	}
	return bits
}
