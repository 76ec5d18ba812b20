package depend

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// MaxRowLength is the bound that a Tester may assume on the row length of a flat array.
// With it, and rows no further apart than maxRowDistance, row * length + column cannot wrap onto another element.
const MaxRowLength = 1 << 15

const maxRowDistance = 1 << 16

// rows is an equation row * length + column = row' * length + column'.
type rows struct {
	length        *ir.Value
	size, row     linear // the length, and row - row'
	column, other linear
}

// asRows delinearizes an equation whose sides multiply a varying value by an invariant one.
func (q *problem) asRows(sides [2]scev.Poly) (r rows, ok bool) {
	for _, term := range slices.Concat(sides[first].Terms, sides[second].Terms) {
		if atoms := term.Atoms(); len(atoms) == 2 && q.scope.Defines(atoms[0]) != q.scope.Defines(atoms[1]) {
			r.length = atoms[slices.IndexFunc(atoms, func(v *ir.Value) bool { return !q.scope.Defines(v) })]
		}
	}
	if r.length == nil {
		return r, false
	}
	ok = true
	congruent := func(p scev.Poly, s side) linear {
		x, known := q.congruent(p, s)
		ok = ok && known
		return x
	}
	row, column := sides[first].Factor(r.length)
	otherRow, otherColumn := sides[second].Factor(r.length)
	r.row = congruent(row, first).plus(congruent(otherRow, second), -1)
	r.column, r.other = congruent(column, first), congruent(otherColumn, second)
	r.size = congruent(scev.Atom(ir.I32, r.length), first)
	return r, ok
}

// separatesRows reports whether, given a short row, the equation forces equal rows and equal columns, and those cannot be.
func (q *problem) separatesRows(r rows) bool {
	short := r.size.times(-1).shifted(MaxRowLength)
	columns := r.column.plus(r.other, -1)
	for _, sign := range []int64{1, -1} {
		if q.allows(short, columns.times(sign).plus(r.size, -1)) || q.allows(short, r.row.times(sign).shifted(-maxRowDistance)) {
			return false
		}
	}
	return !q.allows(short, r.row, r.row.times(-1), columns, columns.times(-1))
}
