package ir

import (
	"iter"
	"math/bits"
)

// Func is a function. One without blocks is a declaration.
type Func struct {
	Name     string
	Linkage  Linkage
	Params   []*Value
	Result   Type
	Variadic bool // declarations only
	Pos      Pos

	// Blocks[0] is the entry, which has no predecessors. The order of the rest means nothing.
	Blocks []*Block

	leaves               leafTable
	spare                []Value  // values are allocated in batches
	removed              []*Value // instructions
	recycled             int      // how many of those, from the first on, NewValue may take
	numValues, numBlocks int32
	holes                int32 // dead values among the live ones in memory
	extraArgs            int   // see Weight
	shapeVersion         uint64
}

// NewFunc returns a function without a body.
func NewFunc(name string, linkage Linkage, result Type, params ...Type) *Func {
	f := &Func{Name: name, Linkage: linkage, Result: result, spare: newValues(len(params))} // a declaration needs no more
	for _, t := range params {
		f.AddParam(t)
	}
	return f
}

// AddParam appends a parameter.
func (f *Func) AddParam(t Type) *Value {
	param := f.NewValue(OpParam, t)
	param.Aux = int64(len(f.Params))
	f.Params = append(f.Params, param)
	return param
}

// KeepParams drops each parameter i, which must be unused, for which keep[i] is false.
func (f *Func) KeepParams(keep []bool) {
	var kept []*Value
	for i, param := range f.Params {
		if keep[i] {
			param.Aux = int64(len(kept))
			kept = append(kept, param)
		}
	}
	f.Params = kept
}

// HasBody reports whether f is a definition.
func (f *Func) HasBody() bool { return len(f.Blocks) > 0 }

// Entry returns the block where f starts.
func (f *Func) Entry() *Block { return f.Blocks[0] }

// NumValues returns a bound on the ids of f's values.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumBlocks returns a bound on the ids of f's blocks.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// ShapeVersion returns a number that changes whenever a block or an edge does.
func (f *Func) ShapeVersion() uint64 { return f.shapeVersion }

// Size counts the instructions.
func (f *Func) Size() int {
	size := 0
	for _, b := range f.Blocks {
		size += b.Len()
	}
	return size
}

// Values yields the instructions of the blocks that f has at the call, with the same rules for edits as Block.Values.
func (f *Func) Values() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, b := range f.Blocks {
			for v := range b.Values() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// NewBlock appends an empty block.
func (f *Func) NewBlock() *Block {
	b := &Block{ID: f.numBlocks, Func: f}
	b.Preds, b.Succs = b.predSpace[:0], b.succSpace[:0]
	f.numBlocks++
	f.shapeVersion++
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewValue returns an instruction that is in no block yet. A Builder is usually handier.
func (f *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	v := f.blankValue()
	v.Op, v.Type, v.ID = op, t, f.numValues
	f.numValues++
	f.extraArgs += max(len(args)-2, 0)
	for _, arg := range args {
		v.AddArg(arg)
	}
	return v
}

func (f *Func) blankValue() (v *Value) {
	if f.recycled > 0 {
		f.recycled--
		last := len(f.removed) - 1
		v, f.removed[f.recycled] = f.removed[f.recycled], f.removed[last]
		f.removed = f.removed[:last]
		v.Flags, v.Aux, v.uses, *v.details = 0, 0, v.uses[:0], details{}
		return v
	}
	if len(f.spare) == 0 {
		// The largest batches are whole pages, and so start on a cache line.
		// Powers of two keep to few of the allocator's size classes, each of which costs fresh pages.
		f.spare = newValues(min(max(1<<bits.Len(uint(f.numValues/16)), 16), 512))
	}
	v, f.spare = &f.spare[0], f.spare[1:]
	return v
}

// Recycle lets new values take the memory of the instructions removed so far, and so invalidates pointers to those.
func (f *Func) Recycle() { f.recycled = len(f.removed) }

// Const returns the constant of any type whose bits are the low bits of x.
func (f *Func) Const(t Type, x int64) *Value {
	return f.leaf(leafKey{op: OpConst, typ: t, bits: t.Wrap(x)})
}

// Float returns the constant of type t nearest to x.
func (f *Func) Float(t Type, x float64) *Value { return f.Const(t, FloatBits(t, x)) }

// Bool returns an I1 constant.
func (f *Func) Bool(x bool) *Value { return f.Const(I1, boolBits(x)) }

// Undef returns the undefined value of type t.
func (f *Func) Undef(t Type) *Value { return f.leaf(leafKey{op: OpUndef, typ: t}) }

// Global returns the address of a global or function.
func (f *Func) Global(sym string) *Value { return f.leaf(leafKey{op: OpGlobal, typ: Ptr, sym: sym}) }

// Import returns f's own copy of a constant, undefined value or global's address from any function.
func (f *Func) Import(leaf *Value) *Value { return f.leaf(keyOf(leaf)) }

func (f *Func) leaf(key leafKey) *Value {
	if v := f.leaves.find(key); v != nil {
		return v
	}
	v := f.NewValue(key.op, key.typ)
	v.Aux, v.Sym = key.bits, key.sym
	f.leaves.add(v)
	return v
}

// Symbols yields each mention of a callee or a global's address, in program order.
func (f *Func) Symbols() iter.Seq[string] {
	return func(yield func(string) bool) {
		for v := range f.Values() {
			if v.Op == OpCall && !yield(v.Sym) {
				return
			}
			for _, arg := range v.Args {
				if arg.Op == OpGlobal && !yield(arg.Sym) {
					return
				}
			}
		}
	}
}
