package layout

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// mapping is a new layout. It gives the bytes from one row to the next, and from one element of a row to the next.
// To space all the elements evenly, a row is taken to be one element.
type mapping struct {
	oldRow, oldElement int64
	row, element       int64
}

func evenly(f *family, spacing int64) mapping {
	return mapping{oldRow: f.element.Size(), oldElement: f.element.Size(), row: spacing, element: spacing}
}

// offset returns where the element that lay at an offset goes.
func (m mapping) offset(bytes int64) int64 {
	count, rest := split(bytes, m.oldRow)
	return count*m.row + rest/m.oldElement*m.element
}

// remap changes the indices and the initial contents. The sizes, fills and copies are the caller's to change.
func (f *family) remap(m mapping) {
	for _, p := range f.pointers {
		switch bytes, isConstant := constantOffset(p.Value); {
		case isConstant:
			p.SetArg(1, p.function.Const(ir.I64, m.offset(bytes)))
			p.Aux, p.Extent = 1, 0
		case p.Op != ir.OpIndex:
		case p.Aux%m.oldRow == 0:
			p.Aux = p.Aux / m.oldRow * m.row
		default:
			p.Aux = p.Aux / m.oldElement * m.element
		}
	}
	for _, g := range f.globals {
		g.Data = slices.Clone(g.Data)
		for i := range g.Data {
			g.Data[i].Offset = m.offset(g.Data[i].Offset)
		}
		sortData(g)
	}
	for _, block := range f.blocks {
		if v := block.User; !isRoot(v.Args[block.Index]) {
			v.Aux = min(v.Aux, m.oldElement, m.element)
		}
	}
}

func sortData(g *ir.Global) {
	slices.SortFunc(g.Data, func(a, b ir.Datum) int { return cmp.Compare(a.Offset, b.Offset) })
}

// resize gives each array the size that follows from its present one.
func (f *family) resize(size func(int64) int64) {
	for _, g := range f.globals {
		g.Size = size(g.Size)
	}
	for _, local := range f.locals {
		local.Aux = size(local.Aux)
	}
}

// growth returns how many bytes resize would add.
func (f *family) growth(size func(int64) int64) (bytes int64) {
	for _, old := range f.sizes() {
		bytes += size(old) - old
	}
	return bytes
}

func setBlockLength(block *ir.Value, bytes int64) {
	block.SetArg(2, block.Block.Func.Const(ir.I64, bytes))
}

// maxFills bounds the loops that replace the fills of one family.
const maxFills = 32

// isConstantFill reports whether fillApart can replace a block operation.
func isConstantFill(block ir.Use) bool {
	return block.User.Op == ir.OpMemset && block.User.Args[1].IsConst()
}

// fillApart replaces a fill by a loop, for elements that have moved so many bytes apart.
func fillApart(fill *ir.Value, element ir.Type, spacing int64) {
	f, count := fill.Block.Func, blockLength(fill)/element.Size()
	head := fill.Block
	keepAllocasFirst(fill)
	tail, loop := fill.SplitBefore(), f.NewBlock()
	head.ReplaceSucc(tail, loop)
	build := ir.AtEnd(loop).At(fill.Pos)
	counter := loop.NewPhi(ir.I32, f.Const(ir.I32, 0))
	build.Store(build.Index(fill.Args[0], counter, spacing), f.Const(element, analysis.FilledBits(element, fill.Args[1].Aux)), 0)
	next := build.BinaryConst(ir.OpAdd, counter, 1)
	build.Branch(build.ICmp(ir.SLT, next, f.Const(ir.I32, count)), loop, tail)
	loop.SetPhiArgs(loop, func(*ir.Value) *ir.Value { return next })
	fill.Remove()
}

// keepAllocasFirst moves the allocas that follow v before it, so that its block can be split there.
func keepAllocasFirst(v *ir.Value) {
	if v.Block != v.Block.Func.Entry() {
		return
	}
	for later := range v.Block.Backward() {
		if later == v {
			return
		}
		if later.Op == ir.OpAlloca {
			later.MoveBefore(v.Block.First())
		}
	}
}
