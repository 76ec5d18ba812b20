package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// run copies a statement for the point at which the emitter stands.
type run struct {
	*emitter
	statement *statement
	copies    map[*ir.Value]*ir.Value
	cells     map[*access]*ir.Value // stand in for the memory of some accesses
}

func (e *emitter) newRun(s *statement, cells map[*access]*ir.Value) run {
	return run{e, s, map[*ir.Value]*ir.Value{}, cells}
}

// accessOf returns the access of a load or store.
func (s *statement) accessOf(v *ir.Value) *access {
	return s.accesses[slices.IndexFunc(s.accesses, func(a *access) bool { return a.value == v })]
}

// test goes on only if the statement's guards hold.
func (r run) test(otherwise *ir.Block) {
	for _, g := range r.statement.guards {
		condition := r.operand(g.condition)
		if !g.holds {
			condition = r.code().OpConst(ir.OpXor, condition, -1)
		}
		r.require(condition, otherwise)
	}
}

// operand returns what stands for v. It emits a value from outside the statement at its first use.
func (r run) operand(v *ir.Value) *ir.Value {
	if !r.defines(v) {
		return v
	}
	if r.copies[v] == nil {
		if counter, ok := r.statement.counter(v); ok {
			r.copies[v] = r.value(counter)
		} else if source := r.statement.reads[v]; source != nil {
			address := r.scalarAddress(source)
			r.copies[v] = r.code().Load(v.Type, address, ir.Typed)
		} else {
			r.copy(v)
		}
	}
	return r.copies[v]
}

func (r run) scalarAddress(target *scalar) *ir.Value {
	for _, a := range r.statement.accesses {
		if a.scalar == target && r.cells[a] != nil {
			return r.cells[a]
		}
	}
	return r.element(r.storage[target.index])
}

func (r run) copy(v *ir.Value) {
	copied := r.Func.CopyValue(v, r.operand)
	if v.Op == ir.OpLoad || v.Op == ir.OpStore {
		if a := r.statement.accessOf(v); r.cells[a] != nil {
			copied.SetArg(0, r.cells[a])
		} else if packed, ok := r.packed[a]; ok {
			copied.SetArg(0, r.element(packed))
		}
	}
	r.block.Append(copied)
	r.copies[v] = copied
}

// emit copies the statement without its guards.
func (r run) emit() {
	s := r.statement
	for _, v := range s.inputs {
		r.operand(v)
	}
	if len(s.blocks) == 1 {
		r.copyBody(s.blocks[0])
	} else {
		r.copyBlocks()
	}
	for _, assigned := range s.assigns {
		address := r.scalarAddress(assigned.scalar)
		r.code().Store(address, r.operand(assigned.value), ir.Typed)
	}
}

func (r run) copyBody(b *ir.Block) {
	for v := b.FirstNonPhi(); v != b.Last(); v = v.Next() {
		if r.statement.live[v] {
			r.copy(v)
		}
	}
}

func (r run) copyBlocks() {
	s, end := r.statement, r.Func.NewBlock()
	blocks := map[*ir.Block]*ir.Block{s.blocks[0]: r.block}
	var phis []*ir.Value
	for _, b := range s.blocks[1:] {
		blocks[b] = r.Func.NewBlock()
		for phi := range b.Phis() {
			if s.live[phi] {
				r.copies[phi], phis = blocks[b].NewPhi(phi.Type), append(phis, phi)
			}
		}
	}
	target := func(b *ir.Block) *ir.Block {
		if blocks[b] == nil {
			return end
		}
		return blocks[b]
	}
	for _, b := range s.blocks {
		r.block = blocks[b]
		r.copyBody(b)
		switch last := b.Last(); {
		case b == s.tail:
			r.code().Jump(end)
		case last.Op == ir.OpJump:
			r.code().Jump(target(b.Succs[0]))
		default:
			branch := r.code().At(last.Pos).Branch(r.operand(last.Args[0]), target(b.Succs[0]), target(b.Succs[1]))
			branch.Aux, branch.Flags = last.Aux, last.Flags
		}
	}
	for _, phi := range phis {
		for i, pred := range phi.Block.Preds {
			r.copies[phi].SetArg(blocks[phi.Block].PredIndex(blocks[pred]), r.operand(phi.Args[i]))
		}
	}
	r.block = end
}

// address emits the address of an affine access at the current point.
func (e *emitter) address(a *access) *ir.Value {
	if a.scalar != nil {
		return e.element(e.storage[a.scalar.index])
	}
	if packed, ok := e.packed[a]; ok {
		return e.element(packed)
	}
	return e.source(a)
}

// source is address for an access to an array, whether or not its tile has been copied.
func (e *emitter) source(a *access) *ir.Value {
	address, code := a.address.Base, e.code()
	for _, subscript := range a.address.Subscripts {
		index := code.Const(ir.I32, 0)
		for _, term := range subscript.Poly.Terms {
			product := code.Const(ir.I32, 1)
			for _, atom := range term.Atoms() {
				if counter, ok := a.statement.counter(atom); ok {
					atom = e.value(counter)
				}
				product = code.Op(ir.OpMul, product, atom)
			}
			index = code.Op(ir.OpAdd, index, code.OpConst(ir.OpMul, product, term.Coef))
		}
		address = code.Index(address, code.OpConst(ir.OpAdd, index, subscript.Poly.Const), subscript.Scale)
		address.Extent = subscript.Extent
	}
	if a.address.Offset != 0 {
		address = code.Offset(address, a.address.Offset)
	}
	return address
}
