package pass_test

import (
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

func TestAWrongOrderIsCaught(t *testing.T) {
	a, b := &pass.Pass{Name: "a"}, &pass.Pass{Name: "b"}
	needsA, module := &pass.Pass{Name: "needs-a", Requires: []*pass.Pass{a}}, &pass.Pass{Name: "module"}
	constraints := []pass.Constraint{{First: a, Second: b, Reason: "it undoes it"}}
	for _, right := range []pass.Step{pass.Once("g", a, a, b, b), pass.Once("g", pass.Repeat("r", 3, a), b), a, b} {
		if err := pass.CheckOrder(right, constraints); err != nil {
			t.Errorf("%v: %v", right, err)
		}
	}
	for _, wrong := range []pass.Step{
		pass.Once("g", b, a),
		pass.Once("g", a, b, pass.Once("inner", a)),
		pass.Repeat("g", 2, a, b),
		pass.Once("g", b, needsA),
		module.With(pass.Once("nested", a, b)),
	} {
		if err := pass.CheckOrder(wrong, constraints); err == nil || err.Error() != "pass a must not follow b: it undoes it" {
			t.Errorf("%v: got %v", wrong, err)
		}
	}
}
