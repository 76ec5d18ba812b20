package irgen

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// mayOverlap reports whether a, which is part of a variable, may share memory with b.
func (a *array) mayOverlap(b *array) bool {
	switch {
	case a.root == nil || b.root == nil || a.Basic != b.Basic:
		return false
	case a.root.Op == ir.OpAlloca || b.root.Op == ir.OpAlloca:
		return a.root == b.root
	}
	return a.root == b.root || a.root.Op == ir.OpParam || b.root.Op == ir.OpParam
}

// write stores t in target, by the loop nest that one would write by hand, and releases its temporaries.
//
// An operand of the target's shape is either the target itself or apart from it, since both are whole rows of their
// variable. So each element may be written as soon as it is known, unless the target overlaps a factor of a product.
func (f *function) write(target *array, t *tensor, at syntax.Any) {
	hasProduct := false
	for part := range t.parts {
		if len(part.arrays) < 2 {
			continue
		}
		// The loop planner does best with one product in a nest.
		if hasProduct || slices.ContainsFunc(part.arrays, target.mayOverlap) {
			product := tensorOf(part.arrays...)
			part.arrays = []*array{f.computed(product, product.Basic, at)}
		} else {
			hasProduct = true
		}
	}
	f.forEach(target.Dims, nil, at, func(subscripts []*ir.Value) {
		address := f.elementAddress(target, subscripts, at)
		f.store(target.Type, address, f.convert(basicType(target.Basic), f.element(t, subscripts, at), at), at)
	})
	f.releaseOperands(t, at)
}

func (f *function) releaseOperands(t *tensor, at syntax.Any) {
	for part := range t.parts {
		for _, a := range part.arrays {
			f.release(a, at)
		}
	}
}

// forEach writes a loop for each of some lengths. The body gets the outer subscripts, and then their counters.
func (f *function) forEach(lengths []int32, outer []*ir.Value, at syntax.Any, body func(subscripts []*ir.Value)) {
	zero := f.fn.Const(ir.I32, 0)
	switch {
	case len(lengths) == 0:
		body(outer)
		return
	case lengths[0] == 1:
		f.forEach(lengths[1:], append(outer, zero), at, body)
		return
	}
	counter, test, inside, exit := f.fn.NewAlloca(sema.WordSize), f.fn.NewBlock(), f.fn.NewBlock(), f.fn.NewBlock()
	f.at(at).Store(counter, zero, ir.Typed)
	f.jump(test)
	f.block = test
	b := f.at(at)
	i := b.Load(ir.I32, counter, ir.Typed)
	b.Branch(b.ICmp(ir.SLT, i, b.Const(ir.I32, int64(lengths[0]))), inside, exit)
	f.block = inside
	f.forEach(lengths[1:], append(outer, i), at, body)
	b = f.at(at)
	b.Store(counter, b.BinaryConst(ir.OpAdd, i, 1), ir.Typed)
	f.jump(test)
	f.block = exit
}

func (f *function) element(t *tensor, subscripts []*ir.Value, at syntax.Any) *ir.Value {
	x := t.scalar
	switch len(t.arrays) {
	case 1:
		x = f.loadElement(t.arrays[0], at, subscripts...)
	case 2:
		x = f.innerProduct(t.arrays[0], t.arrays[1], subscripts[0], subscripts[1], at)
	}
	for _, step := range t.steps {
		if step.y == nil {
			x = negate(f.at(step.at), x)
		} else {
			x = f.binary(step.op, x, f.element(step.y, subscripts, step.at), step.at)
		}
	}
	return x
}

// innerProduct multiplies a row of x with a column of y. A float sum starts at +0, and takes its terms in order.
func (f *function) innerProduct(x, y *array, row, column *ir.Value, at syntax.Any) *ir.Value {
	sum := f.fn.NewAlloca(sema.WordSize)
	f.store(x.Type, sum, f.fn.Const(basicType(x.Basic), 0), at)
	f.forEach(x.Dims[1:], nil, at, func(k []*ir.Value) {
		term := f.binary(syntax.Mul, f.loadElement(x, at, row, k[0]), f.loadElement(y, at, k[0], column), at)
		f.store(x.Type, sum, f.binary(syntax.Add, f.load(x.Type, sum, at), term, at), at)
	})
	return f.load(x.Type, sum, at)
}

func (f *function) loadElement(a *array, at syntax.Any, subscripts ...*ir.Value) *ir.Value {
	return f.load(a.Type, f.elementAddress(a, subscripts, at), at)
}

func (f *function) elementAddress(a *array, subscripts []*ir.Value, at syntax.Any) *ir.Value {
	address, spans := a.address, a.Spans()
	for i, subscript := range subscripts {
		address = f.index(address, subscript, a.Dims[i], spans[i+1]*sema.WordSize, at)
	}
	return address
}
