package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// linear is a form over the dimensions, which are the first variables, and the parameters, which are the last.
type linear = analysis.Linear

func variablesOf(x linear) (variables set) {
	for i, coef := range &x.Coefs {
		if coef != 0 {
			variables = variables.with(i)
		}
	}
	return variables
}

// replace returns x with a form in place of one variable.
func replace(x linear, variable int, by linear) linear {
	coef := x.Coefs[variable]
	x.Coefs[variable] = 0
	return x.AddScaled(by, coef)
}

// negation returns the constraint that holds just where x does not.
func negation(x linear) linear { return x.Scale(-1).Plus(-1) }

// The planner reasons in the integers, while ints wrap. The two agree because the parameters are checked
// against a limit, which is made so small that no form that matters can leave the range of an int.
const (
	largestLimit  = 1 << 28
	smallestLimit = 1 << 12
	maxCoef       = 1 << 12 // of a bound or a guard
)

// magnitude bounds the absolute value of a form: by fixed, plus scaled times the limit.
type magnitude struct{ fixed, scaled int64 }

func (m magnitude) max(other magnitude) magnitude {
	return magnitude{max(m.fixed, other.fixed), max(m.scaled, other.scaled)}
}

// parameter is an invariant product that bounds or subscripts depend on.
type parameter struct {
	analysis.Poly
	known analysis.Range
}

// space holds the variables of a nest.
type space struct {
	parameters []parameter
	facts      []linear // about the parameters
	assumed    []linear // the facts that must be checked at run time
	limit      int64
	// reach bounds the values of each variable.
	reach [analysis.MaxVariables]magnitude
}

func parameterVariable(i int) int { return analysis.MaxVariables - 1 - i }

func (s *space) freeVariables() int { return analysis.MaxVariables - len(s.parameters) }

func (s *space) parameterVariables() set {
	return 1<<analysis.MaxVariables - 1<<s.freeVariables()
}

func (s *space) magnitudeOf(x linear) magnitude {
	m := magnitude{fixed: abs(x.Const)}
	for i, coef := range &x.Coefs {
		m.fixed += min(abs(coef), 1<<24) * s.reach[i].fixed
		m.scaled += min(abs(coef), 1<<24) * s.reach[i].scaled
		if abs(coef) > 1<<24 {
			m.fixed += 1 << 32
		}
	}
	return m
}

// keepWithin lowers the limit until the absolute value of x is at most the bound given. It fails if that takes too much.
func (s *space) keepWithin(x linear, most int64) bool {
	m := s.magnitudeOf(x)
	limit := s.limit
	for limit >= smallestLimit && (m.fixed > most || m.scaled > (most-m.fixed)/limit) {
		limit /= 2
	}
	if limit < smallestLimit {
		return false
	}
	s.limit = limit
	return true
}

// fitsInt is keepWithin for a form that must not wrap, even a few steps further.
func (s *space) fitsInt(x linear) bool { return s.keepWithin(x, 1<<31-1<<20) }

func abs(x int64) int64 { return max(x, -x) }

func termPoly(term analysis.Term) analysis.Poly {
	term.Coef = 1
	return analysis.Poly{Type: ir.I32, Terms: []analysis.Term{term}}
}

// parameter returns the variable of an invariant product. With add set it makes one if need be.
func (n *nest) parameter(p analysis.Poly, add bool) (variable int, ok bool) {
	if i := slices.IndexFunc(n.parameters, func(known parameter) bool { return known.Equal(p) }); i >= 0 {
		return parameterVariable(i), true
	}
	// A dependence takes two variables for each dimension.
	if !add || n.freeVariables() <= 2*n.depth || p.Mentions(func(v *ir.Value) bool { return v.Op == ir.OpUndef || v.Type != ir.I32 }) {
		return 0, false
	}
	variable, known := parameterVariable(len(n.parameters)), n.Scev.Range(p, n.Loop.Loop)
	n.parameters = append(n.parameters, parameter{p, known})
	n.reach[variable] = magnitude{scaled: 1}
	if most := max(-known.Lo, known.Hi); most <= smallestLimit {
		n.reach[variable] = magnitude{fixed: most}
	}
	if abs(known.Lo) <= smallestLimit {
		n.facts = append(n.facts, analysis.Unit(variable).Plus(-known.Lo))
	}
	return variable, true
}

// split writes p as a form over the counters around s, plus an invariant. The two sum to p modulo 2^32.
func (n *nest) split(p analysis.Poly, s *statement) (x linear, invariant analysis.Poly, ok bool) {
	x.Const, invariant.Type = p.Const, p.Type
	for _, term := range p.Terms {
		atoms := term.Atoms()
		if !slices.ContainsFunc(atoms, n.defines) {
			invariant.Terms = append(invariant.Terms, term)
		} else if value, isCounter := s.counter(atoms[0]); isCounter && len(atoms) == 1 && abs(term.Coef) <= 1<<24 {
			x = x.AddScaled(value, term.Coef)
		} else {
			return x, invariant, false
		}
	}
	return x, invariant, p.Type == ir.I32
}

// overParameters writes an invariant as a form.
func (n *nest) overParameters(p analysis.Poly, add bool) (linear, bool) {
	x := linear{Const: p.Const}
	for _, term := range p.Terms {
		variable, ok := n.parameter(termPoly(term), add)
		if !ok {
			return x, false
		}
		x.Coefs[variable] = term.Coef
	}
	return x, true
}

// exact returns the form that equals p at the points of s.
func (n *nest) exact(p analysis.Poly, s *statement, add bool) (linear, bool) {
	x, invariant, ok := n.split(p, s)
	if !ok {
		return x, false
	}
	rest, ok := n.overParameters(invariant, add)
	x = x.AddScaled(rest, 1)
	return x, ok && !slices.ContainsFunc(x.Coefs[:], func(coef int64) bool { return abs(coef) > maxCoef }) && n.keepWithin(x, 1<<30)
}

// withoutRedundant drops the constraints that follow from the others and from what is known.
func (n *nest) withoutRedundant(constraints, known []linear) []linear {
	kept := slices.Clone(constraints)
	for i := len(kept) - 1; i >= 0; i-- {
		if n.solver.Implies(kept[i], kept[:i], kept[i+1:], known) {
			kept = slices.Delete(kept, i, i+1)
		}
	}
	return kept
}
