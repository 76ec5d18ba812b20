package lower

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// workDepths returns the depth of each loop without the loops over tiles, which only divide the work inside them.
func workDepths(forest *analysis.LoopForest) map[*analysis.Loop]int {
	depths := make(map[*analysis.Loop]int, len(forest.All))
	for _, l := range forest.All {
		if depths[l] = depths[l.Parent]; !isOverTiles(l) {
			depths[l]++
		}
	}
	return depths
}

// isOverTiles reports whether l holds other loops, and counts in steps too long for a register tile.
func isOverTiles(l *analysis.Loop) bool {
	const maxLanes = 8
	latch := l.Latch()
	if latch == nil || len(latch.Succs) != 2 || len(l.Children) == 0 {
		return false
	}
	return slices.ContainsFunc(latch.Last().Args[0].Args, func(next *ir.Value) bool {
		return next.Op == ir.OpAdd && next.Args[0].Block == l.Header && next.Args[1].IsConst() && next.Args[1].Aux > maxLanes
	})
}
