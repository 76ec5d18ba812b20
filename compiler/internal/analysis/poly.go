package analysis

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Limits on a polynomial. A value that exceeds them stays an atom.
const (
	maxTerms   = 12
	maxFactors = 3
)

// Term is a coefficient times a product of atoms.
type Term struct {
	Coef  int64
	atoms [maxFactors]*ir.Value // by rising id, then nil
}

// Atoms returns the factors of t, of which there is at least one.
func (t *Term) Atoms() []*ir.Value {
	if count := slices.Index(t.atoms[:], nil); count >= 0 {
		return t.atoms[:count]
	}
	return t.atoms[:]
}

// precedes orders terms by the ids of their atoms, as words are ordered by their letters.
func (t *Term) precedes(other *Term) bool {
	for i, x := range &t.atoms {
		if y := other.atoms[i]; x != y {
			return x == nil || y != nil && x.ID < y.ID
		}
	}
	return false
}

// Poly is an immutable polynomial over values, its atoms, in the wrapping
// arithmetic of Type. So equal polynomials are equal values, whatever overflows.
// An atom narrower than Type counts as sign-extended.
type Poly struct {
	Type  ir.Type // an integer type; a pointer is an I64
	Const int64
	Terms []Term // sorted by atoms, with no zero coefficient
}

// Constant returns the polynomial x.
func Constant(t ir.Type, x int64) Poly { return Poly{Type: t, Const: t.Wrap(x)} }

// Atom returns the polynomial v.
func Atom(t ir.Type, v *ir.Value) Poly {
	return Poly{Type: t, Terms: []Term{{1, [maxFactors]*ir.Value{v}}}}
}

// Int returns the value of a constant polynomial.
func (p Poly) Int() (int64, bool) { return p.Const, len(p.Terms) == 0 }

// Equal reports whether p and q are the same polynomial.
func (p Poly) Equal(q Poly) bool {
	return p.Const == q.Const && p.Type == q.Type && slices.Equal(p.Terms, q.Terms)
}

// Distance returns p - q, if that is a constant.
func (p Poly) Distance(q Poly) (int64, bool) {
	return p.Type.Wrap(p.Const - q.Const), p.Type == q.Type && slices.Equal(p.Terms, q.Terms)
}

// ShiftedAtom returns v, if p is v plus a constant.
func (p Poly) ShiftedAtom() *ir.Value {
	if len(p.Terms) == 1 && p.Terms[0].Coef == 1 && p.Terms[0].atoms[1] == nil {
		return p.Terms[0].atoms[0]
	}
	return nil
}

// AsAtom returns v, if p is just v.
func (p Poly) AsAtom() *ir.Value {
	if p.Const != 0 {
		return nil
	}
	return p.ShiftedAtom()
}

// Mentions reports whether any atom matches.
func (p Poly) Mentions(match func(*ir.Value) bool) bool {
	for i := range p.Terms {
		for _, atom := range &p.Terms[i].atoms {
			if atom != nil && match(atom) {
				return true
			}
		}
	}
	return false
}

// Evaluate bounds p, given the ranges of its atoms. It also reports whether they keep p from wrapping.
func (p Poly) Evaluate(rangeOf func(atom *ir.Value) Range) (sum Range, exact bool) {
	if v := p.AsAtom(); v != nil {
		return rangeOf(v), true
	}
	sum, exact = Exactly(p.Const), true
	for i := 0; i < len(p.Terms) && exact; i++ {
		product, atoms := Exactly(p.Terms[i].Coef), p.Terms[i].Atoms()
		for j := 1; j < len(atoms) && exact; j++ {
			product, exact = Range{}.plusProduct(product, rangeOf(atoms[j]))
		}
		if exact {
			sum, exact = sum.plusProduct(product, rangeOf(atoms[0]))
		}
	}
	if !exact || !FullRange(p.Type).Covers(sum) {
		return FullRange(p.Type), false
	}
	return sum, true
}

// Plus returns p + x.
func (p Poly) Plus(x int64) Poly {
	p.Const = p.Type.Wrap(p.Const + x)
	return p
}

// Add returns p + q.
func (p Poly) Add(q Poly) Poly { return p.AddScaled(q, 1) }

// Sub returns p - q.
func (p Poly) Sub(q Poly) Poly { return p.AddScaled(q, -1) }

// Scale returns p * factor.
func (p Poly) Scale(factor int64) Poly { return Poly{Type: p.Type}.AddScaled(p, factor) }

// AddScaled returns p + q * factor.
func (p Poly) AddScaled(q Poly, factor int64) Poly {
	sum := p.Plus(q.Const * factor)
	if len(q.Terms) == 0 || factor == 0 {
		return sum
	}
	if len(p.Terms) == 0 && factor == 1 {
		sum.Terms = q.Terms
		return sum
	}
	sum.Terms = make([]Term, 0, len(p.Terms)+len(q.Terms))
	left := p.Terms
	for _, term := range q.Terms {
		for len(left) > 0 && left[0].precedes(&term) {
			sum.Terms, left = append(sum.Terms, left[0]), left[1:]
		}
		term.Coef *= factor
		if len(left) > 0 && left[0].atoms == term.atoms {
			term.Coef, left = term.Coef+left[0].Coef, left[1:]
		}
		if term.Coef = p.Type.Wrap(term.Coef); term.Coef != 0 {
			sum.Terms = append(sum.Terms, term)
		}
	}
	sum.Terms = append(sum.Terms, left...)
	return sum
}

// Mul returns p * q, unless that is too large.
func (p Poly) Mul(q Poly) (Poly, bool) {
	if len(p.Terms)*len(q.Terms) > maxTerms {
		return Poly{}, false
	}
	product := p.Scale(q.Const).AddScaled(Poly{Type: p.Type, Terms: q.Terms}, p.Const)
	for i := range p.Terms {
		for j := range q.Terms {
			atoms := slices.Concat(p.Terms[i].Atoms(), q.Terms[j].Atoms())
			if len(atoms) > maxFactors {
				return Poly{}, false
			}
			slices.SortFunc(atoms, func(x, y *ir.Value) int { return cmp.Compare(x.ID, y.ID) })
			term := Term{Coef: p.Terms[i].Coef}
			copy(term.atoms[:], atoms)
			product = product.AddScaled(Poly{Type: p.Type, Terms: []Term{term}}, q.Terms[j].Coef)
		}
	}
	return product, true
}

// Factor splits p into v * quotient + rest, where no term of rest has v as a factor.
func (p Poly) Factor(v *ir.Value) (quotient, rest Poly) {
	quotient, rest = Poly{Type: p.Type}, Constant(p.Type, p.Const)
	for _, term := range p.Terms {
		at := slices.Index(term.atoms[:], v)
		switch {
		case at < 0:
			rest.Terms = append(rest.Terms, term)
		case term.atoms[1] == nil:
			quotient = quotient.Plus(term.Coef)
		default:
			copy(term.atoms[at:], term.atoms[at+1:])
			term.atoms[maxFactors-1] = nil
			quotient = quotient.Add(Poly{Type: p.Type, Terms: []Term{term}})
		}
	}
	return quotient, rest
}
