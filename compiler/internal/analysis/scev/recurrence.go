package scev

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxDegree bounds the degree of a Recurrence.
const maxDegree = 3

// Recurrence is a chain of recurrences: in iteration k, from 0, its value is the
// sum of r[d] * binomial(k, d). No r[d] changes in the loop, and the last is not zero
// unless it is the only one. So r[0] is the first value, and r[1] the first step.
type Recurrence []analysis.Poly

// IsAffine reports whether r changes by the same nonzero step in each iteration.
func (r Recurrence) IsAffine() bool { return len(r) == 2 }

// Step returns the step of a recurrence that changes by a constant, which is 0 if it does not change.
func (r Recurrence) Step() (int64, bool) {
	if r.IsAffine() {
		return r[1].Int()
	}
	return 0, len(r) == 1
}

// Of returns how v, of any type, evolves in l; nil if that is no Recurrence.
func (a *Analysis) Of(v *ir.Value, l *analysis.Loop) Recurrence {
	if v.Type != ir.I32 && v.Type != ir.I64 && v.Type != ir.Ptr {
		return nil
	}
	return a.Evolve(a.PolyAt(v, l.Header), l)
}

// Evolve is Of for a polynomial.
func (a *Analysis) Evolve(p analysis.Poly, l *analysis.Loop) Recurrence { return a.evolve(p, l, 0) }

func (a *Analysis) evolve(p analysis.Poly, l *analysis.Loop, depth int) Recurrence {
	if !p.Mentions(l.Defines) {
		return Recurrence{p}
	}
	if p.Mentions(func(v *ir.Value) bool { return l.Defines(v) && a.induction(v, l, p.Type, depth) == nil }) {
		return nil
	}
	sum := append(make(Recurrence, 0, 2), analysis.Constant(p.Type, p.Const)) // most are affine
	for i := range p.Terms {
		var product Recurrence
		for j, atom := range p.Terms[i].Atoms() {
			factor := a.recurrences[atom]
			if !l.Defines(atom) {
				factor = Recurrence{analysis.Atom(p.Type, atom)}
			}
			if j == 0 {
				product = factor
			} else if product = product.mul(factor); product == nil {
				return nil
			}
		}
		for degree, coef := range product {
			if degree == len(sum) {
				sum = append(sum, analysis.Poly{Type: p.Type})
			}
			sum[degree] = sum[degree].AddScaled(coef, p.Terms[i].Coef)
		}
	}
	return sum.trim()
}

// induction returns the recurrence of v if that is an induction variable of l of type t.
func (a *Analysis) induction(v *ir.Value, l *analysis.Loop, t ir.Type, depth int) Recurrence {
	if v.Op != ir.OpPhi || v.Block != l.Header || analysis.PolyType(v.Type) != t || len(v.Args) != 2 {
		return nil
	}
	r, known := a.recurrences[v]
	if known || depth > maxDegree {
		return r
	}
	a.recurrences[v] = nil // a step that depends on v itself is no polynomial
	first, next := v.Args[0], v.Args[1]
	if l.Contains(v.Block.Preds[0]) {
		first, next = next, first
	}
	steps := a.evolve(a.PolyAt(next, l.Header).Sub(a.Poly(v)), l, depth+1)
	if steps != nil && len(steps) <= maxDegree {
		r = slices.Concat(Recurrence{a.PolyAt(first, l.Header)}, steps).trim()
		a.recurrences[v] = r
	}
	return r
}

func (r Recurrence) trim() Recurrence {
	for len(r) > 1 && r[len(r)-1].Equal(analysis.Constant(r[0].Type, 0)) {
		r = r[:len(r)-1]
	}
	return r
}

// mul uses binomial(k, i) * binomial(k, j) = sum over d of binomial(d, i) * binomial(i, d-j) * binomial(k, d).
func (r Recurrence) mul(other Recurrence) Recurrence {
	if len(r)+len(other)-2 > maxDegree {
		return nil
	}
	product := make(Recurrence, len(r)+len(other)-1)
	for d := range product {
		product[d].Type = r[0].Type
	}
	binomial := [maxDegree + 1][maxDegree + 1]int64{{1}, {1, 1}, {1, 2, 1}, {1, 3, 3, 1}}
	for i, x := range r {
		for j, y := range other {
			xy, ok := x.Mul(y)
			if !ok {
				return nil
			}
			for d := max(i, j); d <= i+j; d++ {
				product[d] = product[d].AddScaled(xy, binomial[d][i]*binomial[i][d-j])
			}
		}
	}
	return product
}
