package layout

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// position is what is known of a pointer, when the arrays are seen as rows of some length.
type position struct {
	least, most int64 // its bytes from the start of a row, whenever it is accessed; most is the row's length if that is not known
	rowSteps    int   // how many indices on its way have chosen a row: 0, 1, or 2 for more
	widenings   int
}

// rows is the position of each pointer of a family.
type rows struct {
	*family
	length    int64
	positions map[*ir.Value]position
}

// maxWidenings ends the search for a pointer that moves along a row in a loop or a recursion.
const maxWidenings = 4

// split returns a number of bytes as whole rows and a rest that is not negative.
func split(bytes, length int64) (count, rest int64) {
	rest = (bytes%length + length) % length
	return (bytes - rest) / length, rest
}

// asRows follows the pointers from the starts of the arrays. It relies on Extent, and on nothing else that the language promises.
func (f *family) asRows(length int64) *rows {
	r := &rows{f, length, make(map[*ir.Value]position, len(f.pointers))}
	work := slices.DeleteFunc(slices.Clone(f.pointers), func(p *pointer) bool { return !isRoot(p.Value) })
	for ; len(work) > 0; work = work[1:] {
		for _, p := range work[0].derived {
			at := r.step(r.positions[work[0].Value], p.Value)
			if old, known := r.positions[p.Value]; known {
				at = position{min(at.least, old.least), max(at.most, old.most), max(at.rowSteps, old.rowSteps), old.widenings}
				if at == old {
					continue
				}
				if at.widenings++; at.widenings > maxWidenings {
					at.least, at.most = 0, length
				}
			}
			r.positions[p.Value], work = at, append(work, p)
		}
	}
	return r
}

// step returns the position of v, given that of the pointer that it derives from.
func (r *rows) step(at position, v *ir.Value) position {
	switch bytes, isConstant := constantOffset(v); {
	case isConstant:
		count, rest := split(bytes, r.length)
		if at.least, at.most = at.least+rest, at.most+rest; count != 0 {
			at.rowSteps++
		}
	case v.Op != ir.OpIndex:
	case v.Aux%r.length == 0:
		at.rowSteps++
	case v.Extent > 0:
		at.most += (v.Extent - 1) * v.Aux
	default:
		at.most = r.length
	}
	return position{least: min(at.least, r.length), most: min(at.most, r.length), rowSteps: min(at.rowSteps, 2)}
}

func (r *rows) positionOf(operand ir.Use) position {
	return r.positions[operand.User.Args[operand.Index]]
}

// keepsToRows reports whether the arrays are whole rows, and no load or store gets from one row to another along it.
func (p *program) keepsToRows(r *rows) bool {
	if slices.ContainsFunc(r.sizes(), func(size int64) bool { return size%r.length != 0 }) {
		return p.Refuse(r.subject(), "its array is mixed with one of another shape")
	}
	for _, access := range r.accesses {
		if r.positions[access.Args[0]].most >= r.length {
			return p.Refuse(access, "nothing keeps it within a row of its array")
		}
		if p.showsOverrun(r, access) {
			return p.Refuse(access, "it seems to run past a row of its array")
		}
	}
	return true
}

// hold reports whether a fill or a copy stays in one row.
func (r *rows) hold(block ir.Use) bool {
	return r.positionOf(block).most+blockLength(block.User) <= r.length
}

// boundSubscripts gives an Extent to the subscripts that choose a row, which that of an array parameter
// lacks. It can if each is the only one on its way, since an access then keeps it within its array.
func (r *rows) boundSubscripts() {
	for _, at := range r.positions {
		if at.rowSteps > 1 || at.most >= r.length {
			return
		}
	}
	largest := slices.Max(r.sizes())
	for _, p := range r.pointers {
		if isSubscript(p.Value) && p.Extent == 0 && p.Aux%r.length == 0 {
			p.Extent = (largest + p.Aux - 1) / p.Aux
		}
	}
}
