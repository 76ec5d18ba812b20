package depend

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
)

// Limits on a system. Beyond them it counts as feasible.
const (
	maxVariables   = 12
	maxConstraints = 160
	maxCoefficient = 1 << 14
	maxConstant    = 1 << 47
)

// linear is constant + the sum of coefs[i] * variable i, over the integers. As a constraint it is at least zero.
type linear struct {
	coefs    [maxVariables]int64
	constant int64
}

func (x linear) plus(y linear, factor int64) linear {
	for i, coef := range y.coefs {
		x.coefs[i] += coef * factor
	}
	x.constant += y.constant * factor
	return x
}

func (x linear) times(factor int64) linear { return linear{}.plus(x, factor) }

func (x linear) shifted(by int64) linear {
	x.constant += by
	return x
}

// system is a conjunction of constraints.
type system struct {
	constraints   []linear
	contradiction bool
}

// require adds x >= 0, tightened to the integers. It leaves out a constraint whose numbers are too large.
func (s *system) require(x linear) {
	var divisor int64
	for _, coef := range x.coefs {
		if coef != 0 && divisor != 1 {
			divisor = analysis.GCD(divisor, coef)
		}
	}
	if divisor == 0 {
		s.contradiction = s.contradiction || x.constant < 0
		return
	}
	if divisor > 1 {
		for i := range x.coefs {
			x.coefs[i] /= divisor
		}
		x.constant = (x.constant - (x.constant%divisor+divisor)%divisor) / divisor
	}
	if analysis.Magnitude(x.constant) > maxConstant || slices.Max(x.coefs[:]) > maxCoefficient || slices.Min(x.coefs[:]) < -maxCoefficient {
		return
	}
	for i := range s.constraints {
		if known := &s.constraints[i]; known.coefs == x.coefs {
			known.constant = min(known.constant, x.constant)
			return
		}
	}
	s.constraints = append(s.constraints, x)
}

// allows reports whether s and the extra constraints may have an integer solution.
// It eliminates one variable after another, by the method of Fourier and Motzkin.
func (s *system) allows(extra ...linear) bool {
	rest := system{slices.Clone(s.constraints), s.contradiction}
	for _, x := range extra {
		rest.require(x)
	}
	var lower, upper []linear
	for !rest.contradiction {
		variable := rest.cheapestVariable()
		if variable < 0 {
			return true
		}
		lower, upper = lower[:0], upper[:0]
		rest.constraints = slices.DeleteFunc(rest.constraints, func(x linear) bool {
			if x.coefs[variable] > 0 {
				lower = append(lower, x)
			} else if x.coefs[variable] < 0 {
				upper = append(upper, x)
			}
			return x.coefs[variable] != 0
		})
		if len(rest.constraints)+len(lower)*len(upper) > maxConstraints {
			return true
		}
		for _, below := range lower {
			for _, above := range upper {
				rest.require(below.times(-above.coefs[variable]).plus(above, below.coefs[variable]))
			}
		}
	}
	return false
}

// cheapestVariable returns the variable whose elimination makes the fewest constraints, or -1 if none is left.
func (s *system) cheapestVariable() int {
	var lower, upper [maxVariables]int
	for i := range s.constraints {
		for variable, coef := range &s.constraints[i].coefs {
			if coef > 0 {
				lower[variable]++
			} else if coef < 0 {
				upper[variable]++
			}
		}
	}
	best := -1
	for variable := range maxVariables {
		if lower[variable]+upper[variable] > 0 && (best < 0 || lower[variable]*upper[variable] < lower[best]*upper[best]) {
			best = variable
		}
	}
	return best
}
