package depend

import "github.com/rules-sysy/rules_sysy/compiler/internal/analysis"

// maxConstraints bounds a system. Constraints beyond it are dropped, which only adds solutions.
const maxConstraints = 160

const allVariables = 1<<analysis.MaxVariables - 1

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
func (s *system) allows(extra ...analysis.Linear) bool {
	rest := system{constraints: append(s.rest[:0], s.constraints...), contradiction: s.contradiction, lower: s.lower, upper: s.upper}
	for _, x := range extra {
		rest.require(x)
	}
	rest.eliminate(allVariables)
	s.rest, s.lower, s.upper = rest.constraints, rest.lower, rest.upper
	return !rest.contradiction
}

// eliminate removes the variables, given as bits, one after another by the method of Fourier and Motzkin.
// What is left holds of every solution.
func (s *system) eliminate(variables uint) {
	for !s.contradiction {
		variable := s.cheapestVariable(variables)
		if variable < 0 {
			return
		}
		s.lower, s.upper = s.lower[:0], s.upper[:0]
		kept := s.constraints[:0]
		for i := range s.constraints {
			switch x := &s.constraints[i]; {
			case x.Coefs[variable] > 0:
				s.lower = append(s.lower, *x)
			case x.Coefs[variable] < 0:
				s.upper = append(s.upper, *x)
			default:
				kept = append(kept, *x)
			}
		}
		if s.constraints = kept; len(kept)+len(s.lower)*len(s.upper) > maxConstraints {
			continue
		}
		for _, below := range s.lower {
			for _, above := range s.upper {
				s.require(below.Scale(-above.Coefs[variable]).AddScaled(above, below.Coefs[variable]))
			}
		}
	}
}

// cheapestVariable returns the variable whose elimination makes the fewest constraints, or -1 if none is left.
func (s *system) cheapestVariable(among uint) int {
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
		if among>>variable&1 != 0 && lower[variable]+upper[variable] > 0 && (best < 0 || lower[variable]*upper[variable] < lower[best]*upper[best]) {
			best = variable
		}
	}
	return best
}
