package depend

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
)

func constraint(x, y, z, constant int64) analysis.Linear {
	return analysis.Linear{Coefs: [analysis.MaxVariables]int64{x, y, z}, Const: constant}
}

func TestASystemWithASolutionIsNeverRefuted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		small := rapid.Int64Range(-9, 9)
		x, y, z := small.Draw(t, "x"), small.Draw(t, "y"), small.Draw(t, "z")
		var s system
		for range 8 {
			a, b, c := small.Draw(t, "a"), small.Draw(t, "b"), small.Draw(t, "c")
			s.require(constraint(a, b, c, rapid.Int64Range(0, 2).Draw(t, "slack")-a*x-b*y-c*z))
		}
		if !s.allows() {
			t.Fatal("refuted")
		}
	})
}

func TestContradictionsAreFound(t *testing.T) {
	cases := []struct {
		name        string
		constraints []analysis.Linear
	}{
		{"x < y < z <= x", []analysis.Linear{constraint(-1, 1, 0, -1), constraint(0, -1, 1, -1), constraint(1, 0, -1, 0)}},
		{"2x = 2y + 1", []analysis.Linear{constraint(2, -2, 0, -1), constraint(-2, 2, 0, 1)}},
	}
	for _, c := range cases {
		var s system
		if s.allows(c.constraints...) {
			t.Errorf("%s is allowed", c.name)
		}
		if !s.allows(c.constraints[1:]...) {
			t.Errorf("%s is refuted without its first constraint", c.name)
		}
	}
}
