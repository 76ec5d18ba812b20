package irgen

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// base returns the address of a whole variable.
func (f *function) base(s *sema.Symbol) *ir.Value {
	if s.Home == sema.Frame {
		return f.slots[s.Slot]
	}
	return f.fn.Global(f.declared(s))
}

func (f *function) address(e *syntax.Ref) *ir.Value {
	s := f.Fact(e.ID()).Symbol
	address := f.base(s)
	if len(e.Indices) == 0 {
		return address
	}
	spans := s.Type.Spans()
	for i, subscript := range e.Indices {
		address = f.index(address, f.valueAs(ir.I32, subscript), s.Type.Dims[i], spans[i+1]*s.Type.ElementSize(), e)
	}
	return address
}

// index applies one subscript, in a dimension of some length whose elements have some size.
func (f *function) index(address, index *ir.Value, length int32, size int64, at syntax.Any) *ir.Value {
	address = f.at(at).Index(address, index, size)
	// A constant subscript that is out of bounds gets no bound, which the optimizer would trust.
	if length > 0 && (!index.IsConst() || 0 <= index.Aux && index.Aux < int64(length)) {
		address.Extent = int64(length)
	}
	return address
}

// load reads one scalar of a variable of type t.
func (f *function) load(t sema.Type, address *ir.Value, at syntax.Any) *ir.Value {
	b := f.at(at)
	x := b.Load(elementType(t), address, ir.Typed)
	if x.Type == ir.I8 {
		return b.Emit(ir.OpZExt, ir.I32, x)
	}
	return x
}

// store writes one scalar of a variable of type t.
func (f *function) store(t sema.Type, address, x *ir.Value, at syntax.Any) {
	b := f.at(at)
	if elementType(t) == ir.I8 {
		x = b.Emit(ir.OpTrunc, ir.I8, x)
	}
	b.Store(address, x, ir.Typed)
}
