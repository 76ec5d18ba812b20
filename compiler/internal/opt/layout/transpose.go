package layout

import (
	"iter"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// Transpose stores a matrix by columns, if nearly all its hot accesses walk down them.
var Transpose = &pass.Pass{
	Name:     "transpose-arrays",
	Doc:      "store by columns the matrices that are walked by columns",
	OnModule: transposeArrays,
}

// minColumnLead is how many times the walks down the columns must outweigh the others.
const minColumnLead = 4

func transposeArrays(m *pass.Module) bool {
	p := &program{Module: m}
	// Replacing a fill adds a loop, so all the weights are guessed first.
	var chosen []*rows
	for r := range p.matrices() {
		if len(r.transfers) > 0 {
			p.Refuse(r.subject(), seenByRuntime)
		} else if p.paysToTranspose(r) && p.canTranspose(r) {
			chosen = append(chosen, r)
		}
	}
	for _, r := range chosen {
		p.Accept(r.subject(), "transpose its array")
		transpose(r)
	}
	return len(chosen) > 0
}

// matrices yields the large families of two dimensions. Rows within a line are as good as the fields of a record, and do not count.
func (p *program) matrices() iter.Seq[*rows] {
	return func(yield func(*rows) bool) {
		for _, f := range p.largeFamilies() {
			if length := f.nextScale(f.element.Size()); length > core.LineSize && f.nextScale(length) == 0 && !yield(f.asRows(length)) {
				return
			}
		}
	}
}

func (p *program) paysToTranspose(r *rows) bool {
	w := p.walksOver(r)
	return w[down] >= minColumnLead*w[along]+w[scattered] && w[down] > countedTrips ||
		p.Refuse(r.subject(), "its array is not walked mostly by columns")
}

func (p *program) canTranspose(r *rows) bool {
	sizes := r.sizes()
	isAwkward := func(block ir.Use) bool {
		return !fillsAll(block, sizes[0]) && (!isConstantFill(block) || !r.hold(block))
	}
	switch {
	case slices.Min(sizes) != slices.Max(sizes):
		return p.Refuse(r.subject(), "its array is mixed with one of another size")
	case len(r.blocks) > maxFills || slices.ContainsFunc(r.blocks, isAwkward):
		return p.Refuse(r.subject(), "its array is copied, or filled across its rows")
	}
	return p.keepsToRows(r)
}

func fillsAll(block ir.Use, size int64) bool {
	return block.User.Op == ir.OpMemset && isRoot(block.User.Args[0]) && blockLength(block.User) == size
}

func transpose(r *rows) {
	size, element := r.sizes()[0], r.element.Size()
	column := size / r.length * element
	r.boundSubscripts()
	r.remap(mapping{oldRow: r.length, oldElement: element, row: element, element: column})
	for _, block := range r.blocks {
		if !fillsAll(block, size) {
			fillApart(block.User, r.element, column)
		}
	}
	// Other passes expect the subscripts of an address in the order of falling scales.
	for _, p := range r.pointers {
		if inner := p.Value; isSubscript(inner) && isSubscript(inner.Args[0]) && inner.Args[0].Aux < inner.Aux {
			outer := inner.Args[0]
			swapped := ir.Before(inner).Index(outer.Args[0], inner.Args[1], inner.Aux)
			swapped.Extent = inner.Extent
			inner.SetArgs(swapped, outer.Args[1])
			inner.Aux, inner.Extent = outer.Aux, outer.Extent
		}
	}
}
