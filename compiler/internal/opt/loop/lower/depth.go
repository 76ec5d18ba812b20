package lower

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// workDepths returns the depth of each loop without the loops over strips, which only divide the work inside them.
func workDepths(forest *analysis.LoopForest) map[*analysis.Loop]int {
	depths := make(map[*analysis.Loop]int, len(forest.All))
	for _, l := range forest.All {
		if depths[l] = depths[l.Parent]; !isOverStrips(l) {
			depths[l]++
		}
	}
	return depths
}

// isOverStrips reports whether l steps from strip to strip: it ends once a choice between the next start and a limit takes the limit.
func isOverStrips(l *analysis.Loop) bool {
	latch := l.Latch()
	if latch == nil || len(latch.Succs) != 2 || len(l.Children) == 0 {
		return false
	}
	test := latch.Last().Args[0]
	if test.Op != ir.OpICmp || test.Pred() != ir.NE && test.Pred() != ir.EQ {
		return false
	}
	end, limit := test.Args[0], test.Args[1]
	if l.Defines(limit) {
		end, limit = limit, end
	}
	return (end.Op == ir.OpSelect || end.Op == ir.OpPhi) && l.Defines(end) && slices.Contains(end.Args, limit)
}
