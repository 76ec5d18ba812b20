package codegen

import (
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

func TestLargeArraysStartInDifferentSets(t *testing.T) {
	for name, tuning := range core.Tunings() {
		s := newSpreader(tuning)
		if gap := s.place(&ir.Global{Size: 1000, Align: 8}); gap != 0 {
			t.Errorf("%s: a small array has a gap of %d bytes", name, gap)
		}
		end, last := int64(1000), map[int64]int{}
		for i := range 100 {
			start := end + s.place(&ir.Global{Size: 1 << 16, Align: 8})
			set := start % s.way / core.LineSize
			if other, used := last[set]; used && i-other < spreadArrays {
				t.Fatalf("%s: the arrays %d and %d start in one set", name, other, i)
			}
			end, last[set] = start+1<<16, i
		}
	}
}
