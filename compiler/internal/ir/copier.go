package ir

import (
	"maps"
	"slices"
)

// CopyValue returns an instruction of f, in no block yet, that is v with each
// operand passed through mapArg. v may belong to another function.
func (f *Func) CopyValue(v *Value, mapArg func(*Value) *Value) *Value {
	copied := f.copyWithoutArgs(v)
	for _, arg := range v.Args {
		copied.AddArg(mapArg(arg))
	}
	return copied
}

func (f *Func) copyWithoutArgs(v *Value) *Value {
	c := f.NewValue(v.Op, v.Type)
	c.Flags, c.Aux, c.Extent, c.ValueBound, c.Sym, c.Asm, c.Pos = v.Flags, v.Aux, v.Extent, v.ValueBound, v.Sym, v.Asm, v.Pos
	return c
}

// Copier copies blocks within a function, or from one function into another.
type Copier struct {
	from, to *Func
	values   map[*Value]*Value
	blocks   map[*Block]*Block
}

// NewCopier returns a copier that has copied nothing.
func NewCopier(from, to *Func) *Copier {
	return &Copier{from: from, to: to, values: map[*Value]*Value{}, blocks: map[*Block]*Block{}}
}

// Bind makes copies use replacement for v. A bound instruction is not copied.
// Between functions, bind every parameter.
func (c *Copier) Bind(v, replacement *Value) { c.values[v] = replacement }

// Value returns what stands for v in the copy: v itself if it is defined elsewhere.
func (c *Copier) Value(v *Value) *Value {
	if copied, ok := c.values[v]; ok {
		return copied
	}
	if c.from != c.to {
		return c.to.Import(v)
	}
	return v
}

// Block returns the copy of b, or b if it has none.
func (c *Copier) Block(b *Block) *Block {
	if copied, ok := c.blocks[b]; ok {
		return copied
	}
	return b
}

// Copy copies a set of blocks and the edges among them. An edge that leaves the
// set is copied too, and extends the phis of its target. An edge that enters it
// is not: the caller adds those, sets their phi operands, and repairs later uses
// of the copied values.
func (c *Copier) Copy(blocks []*Block) {
	blocks = slices.Clone(blocks)
	size := 0
	for _, b := range blocks {
		size += b.Len()
	}
	if len(c.values) < size {
		roomy := make(map[*Value]*Value, len(c.values)+size)
		maps.Copy(roomy, c.values)
		c.values = roomy
	}
	type pair struct{ original, copied *Value }
	pairs := make([]pair, 0, size)
	for _, b := range blocks {
		block := c.to.NewBlock()
		c.blocks[b] = block
		for v := range b.Values() {
			if _, bound := c.values[v]; !bound {
				copied := c.to.copyWithoutArgs(v)
				block.Append(copied)
				c.values[v], pairs = copied, append(pairs, pair{v, copied})
			}
		}
	}
	for _, p := range pairs {
		v := p.original
		for i, arg := range v.Args {
			if v.Op != OpPhi || c.blocks[v.Block.Preds[i]] != nil {
				p.copied.AddArg(c.Value(arg))
			}
		}
	}
	for _, b := range blocks {
		c.copyEdges(b)
	}
}

func (c *Copier) copyEdges(b *Block) {
	block := c.blocks[b]
	for _, pred := range b.Preds {
		if copied := c.blocks[pred]; copied != nil {
			block.Preds = append(block.Preds, copied)
		}
	}
	for _, succ := range b.Succs {
		if copied := c.blocks[succ]; copied != nil {
			block.Succs = append(block.Succs, copied)
			continue
		}
		block.addEdge(succ)
		if succ.HasPhis() {
			original := succ.PredIndex(b)
			succ.SetPhiArgs(block, func(phi *Value) *Value { return c.Value(phi.Args[original]) })
		}
	}
}
