package depend

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// MaxRowLength is the bound that a Tester may assume on the row length of a flat array.
// With it, and rows no further apart than maxRowDistance, row * length + column cannot wrap onto another element.
const MaxRowLength = 1 << 15

const maxRowDistance = 1 << 16

// rows is an equation row * length + column = row' * length + column'.
type rows struct {
	length        *ir.Value
	size, row     analysis.Linear // the length, and row - row'
	column, other analysis.Linear
}

// asRows delinearizes an equation whose sides multiply a varying value by an invariant one.
func (q *problem) asRows(sides [2]analysis.Poly) (r rows, ok bool) {
	for _, term := range slices.Concat(sides[first].Terms, sides[second].Terms) {
		if atoms := term.Atoms(); len(atoms) == 2 && q.Varies(atoms[0]) != q.Varies(atoms[1]) {
			r.length = atoms[slices.IndexFunc(atoms, func(v *ir.Value) bool { return !q.Varies(v) })]
		}
	}
	if r.length == nil {
		return r, false
	}
	ok = true
	congruent := func(p analysis.Poly, s int) analysis.Linear {
		x, known := q.congruent(p, s)
		ok = ok && known
		return x
	}
	row, column := sides[first].Factor(r.length)
	otherRow, otherColumn := sides[second].Factor(r.length)
	r.row = congruent(row, first).Sub(congruent(otherRow, second))
	r.column, r.other = congruent(column, first), congruent(otherColumn, second)
	r.size = congruent(analysis.Atom(ir.I32, r.length), first)
	return r, ok
}

// separatesRows reports whether, given a short row, the equation forces equal rows and equal columns, and those cannot be.
func (q *problem) separatesRows(r rows) bool {
	short := r.size.Scale(-1).Plus(MaxRowLength)
	columns := r.column.Sub(r.other)
	for _, sign := range []int64{1, -1} {
		if q.allows(short, columns.Scale(sign).Sub(r.size)) || q.allows(short, r.row.Scale(sign).Plus(-maxRowDistance)) {
			return false
		}
	}
	return !q.allows(short, r.row, r.row.Scale(-1), columns, columns.Scale(-1))
}
