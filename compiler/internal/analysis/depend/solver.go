package depend

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
)

// Solver answers questions about lists of constraints, all of which hold together. It errs toward more solutions.
// The zero value is ready, and each question reuses its memory.
type Solver struct{ system system }

func (s *Solver) load(lists [][]analysis.Linear) *system {
	s.system.constraints, s.system.contradiction = s.system.constraints[:0], false
	for _, list := range lists {
		for _, x := range list {
			s.system.require(x)
		}
	}
	return &s.system
}

// Allows reports whether the constraints may have an integer solution.
func (s *Solver) Allows(lists ...[]analysis.Linear) bool {
	s.load(lists).eliminate(allVariables)
	return !s.system.contradiction
}

// Implies reports whether the constraint x is sure to hold wherever the others do.
func (s *Solver) Implies(x analysis.Linear, lists ...[]analysis.Linear) bool {
	var unbounded uint // the variables that can make x negative, and that nothing bounds in that direction
	for variable, coef := range &x.Coefs {
		if coef != 0 {
			unbounded |= 1 << variable
		}
	}
	if unbounded == 0 {
		return x.Const >= 0
	}
	for _, list := range lists {
		for i := range list {
			if list[i].Coefs == x.Coefs && list[i].Const <= x.Const {
				return true
			}
			for variable, coef := range &list[i].Coefs {
				if coef*x.Coefs[variable] > 0 {
					unbounded &^= 1 << variable
				}
			}
		}
	}
	if unbounded != 0 {
		return false
	}
	s.load(lists).require(x.Scale(-1).Plus(-1))
	s.system.eliminate(allVariables)
	return s.system.contradiction
}

// Project returns constraints that follow from the lists, and have none of the variables given as bits.
// It fails if it finds that there is no solution.
func (s *Solver) Project(variables uint, lists ...[]analysis.Linear) ([]analysis.Linear, bool) {
	s.load(lists).eliminate(variables)
	return slices.Clone(s.system.constraints), !s.system.contradiction
}
