package scratch_test

import (
	"slices"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

func TestZeroedClearsWhatItReuses(t *testing.T) {
	var table []int
	for _, count := range []int{0, 3, 1, 16, 17, 0, 1000, 20} {
		old := table[:cap(table)]
		if table = scratch.Zeroed(table, count); !slices.Equal(table, make([]int, count)) {
			t.Fatalf("Zeroed(%d) = %v", count, table)
		}
		if 0 < count && count <= len(old) && &table[0] != &old[0] {
			t.Errorf("Zeroed(%d) left the room for %d unused", count, len(old))
		}
		for i := range table {
			table[i] = 1
		}
	}
}

func TestEmptiedIsEmptyAtAnySize(t *testing.T) {
	var table map[int]bool
	for _, count := range []int{3, 1000, 3, 0} {
		if table = scratch.Emptied(table); len(table) != 0 {
			t.Fatalf("%d entries are left", len(table))
		}
		for i := range count {
			table[i] = true
		}
	}
}
