package ir

// Builder inserts instructions at one place, all with one source position.
// It is a small value: copy it freely. It folds nothing.
type Builder struct {
	block *Block
	next  *Value // nil for the end of the block
	pos   Pos
}

// AtEnd returns a builder that appends to b, which has no terminator yet.
func AtEnd(b *Block) Builder { return Builder{block: b} }

// Before returns a builder that inserts before v, with v's position.
func Before(v *Value) Builder { return Builder{block: v.Block, next: v, pos: v.Pos} }

// At returns a builder for the same place with another position.
func (b Builder) At(pos Pos) Builder {
	b.pos = pos
	return b
}

// Block returns the block that b inserts into.
func (b Builder) Block() *Block { return b.block }

// Func returns the function that b inserts into.
func (b Builder) Func() *Func { return b.block.Func }

// Const returns a constant of the function.
func (b Builder) Const(t Type, x int64) *Value { return b.block.Func.Const(t, x) }

// Emit inserts any instruction but a terminator with targets.
func (b Builder) Emit(op Op, t Type, args ...*Value) *Value {
	v := b.block.Func.NewValue(op, t, args...)
	v.Pos = b.pos
	b.block.insert(v, b.next)
	return v
}

func (b Builder) emitAux(op Op, t Type, aux int64, args ...*Value) *Value {
	v := b.Emit(op, t, args...)
	v.Aux = aux
	return v
}

// Binary inserts x op y.
func (b Builder) Binary(op Op, x, y *Value) *Value { return b.Emit(op, x.Type, x, y) }

// BinaryConst inserts x op y for an integer constant y.
func (b Builder) BinaryConst(op Op, x *Value, y int64) *Value {
	return b.Binary(op, x, b.Const(x.Type, y))
}

// Not inserts the complement of x.
func (b Builder) Not(x *Value) *Value { return b.BinaryConst(OpXor, x, -1) }

// ICmp inserts a comparison of integers or pointers.
func (b Builder) ICmp(p Pred, x, y *Value) *Value { return b.emitAux(OpICmp, I1, int64(p), x, y) }

// FCmp inserts a comparison of floats.
func (b Builder) FCmp(p FloatPred, x, y *Value) *Value { return b.emitAux(OpFCmp, I1, int64(p), x, y) }

// Select inserts a choice of x, if the condition holds, or y.
func (b Builder) Select(condition, x, y *Value) *Value {
	return b.Emit(OpSelect, x.Type, condition, x, y)
}

// Index inserts base + index * scale.
func (b Builder) Index(base, index *Value, scale int64) *Value {
	return b.emitAux(OpIndex, Ptr, scale, base, index)
}

// Offset inserts base + bytes, in the canonical form: an I64 constant at scale 1.
func (b Builder) Offset(base *Value, bytes int64) *Value {
	return b.Index(base, b.Const(I64, bytes), 1)
}

// Load inserts a read of memory.
func (b Builder) Load(t Type, address *Value, flags Flags) *Value {
	v := b.Emit(OpLoad, t, address)
	v.Flags = flags
	return v
}

// Store inserts a write to memory.
func (b Builder) Store(address, value *Value, flags Flags) *Value {
	v := b.Emit(OpStore, Void, address, value)
	v.Flags = flags
	return v
}

// Call inserts a call.
func (b Builder) Call(callee string, result Type, args ...*Value) *Value {
	v := b.Emit(OpCall, result, args...)
	v.Sym = callee
	return v
}

// Jump ends the block. The phis of target get an undefined operand: see Block.SetPhiArgs.
func (b Builder) Jump(target *Block) *Value {
	b.block.addEdge(target)
	return b.Emit(OpJump, Void)
}

// Branch ends the block, with a jump if the targets are the same. Phis are as for Jump.
func (b Builder) Branch(condition *Value, ifTrue, ifFalse *Block) *Value {
	if ifTrue == ifFalse {
		return b.Jump(ifTrue)
	}
	b.block.addEdge(ifTrue)
	b.block.addEdge(ifFalse)
	return b.Emit(OpBranch, Void, condition)
}

// Return ends the block, with the function's result if it has one.
func (b Builder) Return(result ...*Value) *Value { return b.Emit(OpReturn, Void, result...) }

// NewAlloca reserves size bytes in f's frame, at the front of the entry block.
func (f *Func) NewAlloca(size int64) *Value {
	entry := f.Entry()
	return Builder{block: entry, next: entry.first}.emitAux(OpAlloca, Ptr, size)
}
