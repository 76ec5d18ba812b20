package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// maxCongruentPairs bounds the pairs of values that one proof compares.
const maxCongruentPairs = 16

// areCongruent reports whether two values of l are computed alike, and so always equal.
// It assumes that each pair that it visits is equal, so unlike value numbering it can follow the back edge.
func areCongruent(l *form.Loop, x, y *ir.Value) bool {
	pairs := append(make([][2]*ir.Value, 0, maxCongruentPairs), [2]*ir.Value{x, y})
	for i := 0; i < len(pairs); i++ {
		a, b := pairs[i][0], pairs[i][1]
		if !l.Defines(a) || a.Block != b.Block || a.Op != b.Op || a.Type != b.Type || a.Aux != b.Aux || !a.Op.IsPure() && a.Op != ir.OpPhi {
			return false
		}
		for k := range a.Args {
			if pair := [2]*ir.Value{a.Args[k], b.Args[k]}; pair[0] != pair[1] && !slices.Contains(pairs, pair) {
				if len(pairs) == maxCongruentPairs {
					return false
				}
				pairs = append(pairs, pair)
			}
		}
	}
	return true
}
