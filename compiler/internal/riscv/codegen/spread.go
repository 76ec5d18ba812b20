package codegen

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// spreader leaves gaps between the arrays of a section, so that equal subscripts of different arrays
// fall in different cache sets. Arrays whose sizes are powers of two would otherwise all start in one set.
type spreader struct {
	way    int64   // the bytes after which the sets repeat
	end    int64   // of the section so far
	starts []int64 // of the latest large arrays
}

const (
	// spreadArrays is how many arrays in a row are kept apart. Those used together tend to be of one size, and so neighbours.
	spreadArrays = 8
	// spreadDistance leaves room for subscripts that differ a little. So many arrays cannot use up a way.
	spreadDistance = 3 * core.LineSize
)

func newSpreader(tuning core.Tuning) *spreader {
	return &spreader{way: int64(tuning.Least(func(c *core.Core) int { return c.Memory.L1.Sets * core.LineSize }))}
}

// place adds g to the section, and returns the gap to leave before it.
func (s *spreader) place(g *ir.Global) (gap int64) {
	align := alignment(g)
	start := (s.end + align - 1) / align * align
	if g.Size >= s.way && align <= core.LineSize {
		isNear := func(other int64) bool { return (start-other+spreadDistance-1)%s.way < 2*spreadDistance-1 }
		for slices.ContainsFunc(s.starts, isNear) {
			start, gap = start+core.LineSize, gap+core.LineSize
		}
		s.starts = append(s.starts[max(len(s.starts)-spreadArrays+2, 0):], start)
	}
	s.end = start + max(g.Size, 1)
	return gap
}
