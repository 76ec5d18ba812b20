package depend

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
)

func TestWhatFollowsFromConstraintsHoldsOfTheirSolutions(t *testing.T) {
	var solver Solver
	rapid.Check(t, func(t *rapid.T) {
		small := rapid.Int64Range(-3, 3)
		x, y, z := small.Draw(t, "x"), small.Draw(t, "y"), small.Draw(t, "z")
		var known []analysis.Linear
		var broken analysis.Linear
		for range 6 {
			a, b, c := small.Draw(t, "a"), small.Draw(t, "b"), small.Draw(t, "c")
			known, broken = append(known, constraint(a, b, c, rapid.Int64Range(0, 2).Draw(t, "slack")-a*x-b*y-c*z)), constraint(a, b, c, -1-a*x-b*y-c*z)
		}
		if !solver.Allows(known) || solver.Implies(broken, known) {
			t.Fatal("the solution is ruled out")
		}
		shadow, ok := solver.Project(0b110, known)
		if !ok || slices.ContainsFunc(shadow, func(c analysis.Linear) bool { return c.Coefs[1] != 0 || c.Coefs[2] != 0 || c.Coefs[0]*x+c.Const < 0 }) {
			t.Fatalf("the projection on x is %v", shadow)
		}
	})
}

func TestATriangleImpliesItsBoundingBox(t *testing.T) {
	var solver Solver
	triangle := []analysis.Linear{constraint(1, 0, 0, 0), constraint(-1, 1, 0, -1), constraint(0, -1, 0, 9)} // 0 <= x < y <= 9
	if !solver.Implies(constraint(-1, 0, 0, 8), triangle) || solver.Implies(constraint(-1, 0, 0, 7), triangle) {
		t.Error("8 is not found to be the greatest x")
	}
	if shadow, _ := solver.Project(0b01, triangle); len(shadow) != 2 || !slices.Contains(shadow, constraint(0, 1, 0, -1)) {
		t.Errorf("the projection on y is %v", shadow)
	}
}
