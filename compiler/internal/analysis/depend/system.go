package depend

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
)

// maxConstraints bounds a system. Beyond it, the system counts as feasible.
const maxConstraints = 160

// system is a conjunction of constraints.
type system struct {
	constraints   []analysis.Linear
	contradiction bool

	rest, lower, upper []analysis.Linear // kept only for their memory
}

// require adds x >= 0, tightened to the integers. It leaves out a constraint whose numbers are too large.
func (s *system) require(x analysis.Linear) {
	x, small := x.Normalize()
	if isConstant := x.Coefs == ([analysis.MaxVariables]int64{}); isConstant || !small {
		s.contradiction = s.contradiction || isConstant && x.Const < 0
		return
	}
	for i := range s.constraints {
		if known := &s.constraints[i]; known.Coefs == x.Coefs {
			known.Const = min(known.Const, x.Const)
			return
		}
	}
	s.constraints = append(s.constraints, x)
}

// allows reports whether s and the extra constraints may have an integer solution.
// It eliminates one variable after another, by the method of Fourier and Motzkin.
func (s *system) allows(extra ...analysis.Linear) bool {
	rest, lower, upper := system{constraints: append(s.rest[:0], s.constraints...), contradiction: s.contradiction}, s.lower, s.upper
	defer func() { s.rest, s.lower, s.upper = rest.constraints, lower, upper }()
	for _, x := range extra {
		rest.require(x)
	}
	for !rest.contradiction {
		variable := rest.cheapestVariable()
		if variable < 0 {
			return true
		}
		lower, upper = lower[:0], upper[:0]
		rest.constraints = slices.DeleteFunc(rest.constraints, func(x analysis.Linear) bool {
			if x.Coefs[variable] > 0 {
				lower = append(lower, x)
			} else if x.Coefs[variable] < 0 {
				upper = append(upper, x)
			}
			return x.Coefs[variable] != 0
		})
		if len(rest.constraints)+len(lower)*len(upper) > maxConstraints {
			return true
		}
		for _, below := range lower {
			for _, above := range upper {
				rest.require(below.Scale(-above.Coefs[variable]).AddScaled(above, below.Coefs[variable]))
			}
		}
	}
	return false
}

// cheapestVariable returns the variable whose elimination makes the fewest constraints, or -1 if none is left.
func (s *system) cheapestVariable() int {
	var lower, upper [analysis.MaxVariables]int
	for i := range s.constraints {
		for variable, coef := range &s.constraints[i].Coefs {
			if coef > 0 {
				lower[variable]++
			} else if coef < 0 {
				upper[variable]++
			}
		}
	}
	best := -1
	for variable := range analysis.MaxVariables {
		if lower[variable]+upper[variable] > 0 && (best < 0 || lower[variable]*upper[variable] < lower[best]*upper[best]) {
			best = variable
		}
	}
	return best
}
