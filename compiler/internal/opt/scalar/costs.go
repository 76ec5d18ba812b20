package scalar

import (
	"math/bits"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// fitsOffset reports whether a load or store can add that many bytes itself.
func fitsOffset(bytes int64) bool { return -2048 <= bytes && bytes < 2048 }

// multiplyCost counts the instructions, or the cycles of a multiplication, for a constant factor.
func multiplyCost(t core.Tuning, factor int64) int64 {
	size := analysis.Magnitude(factor)
	var cost int64
	switch {
	case size == 1:
	case bits.OnesCount64(size) == 1:
		cost = 1
	case bits.OnesCount64(size-1) == 1 || bits.OnesCount64(size+1) == 1:
		cost = 2
	default:
		return int64(t.Latency(isa.ClassMultiply))
	}
	if factor < 0 {
		cost++
	}
	return cost
}

// frequency guesses how often code at a loop depth runs.
func frequency(level int) int64 { return 1 << (3 * min(level, 10)) }
