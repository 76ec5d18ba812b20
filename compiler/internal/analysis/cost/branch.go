package cost

import (
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Branch describes a branch whose two sides meet again.
type Branch struct {
	Sides [2]int // the instructions of each
	// SkipsOne says that one side is empty, and the other a single plain instruction.
	SkipsOne bool
	Guess
}

// IsSlowerThan reports whether the branch takes longer, over the cores of t, than so many instructions in a row.
func (b Branch) IsSlowerThan(t core.Tuning, instructions int) bool {
	return t.Mean(b.slots) > instructions*percent
}

const percent = 100

// slots returns the mean issue slots that b takes on c, in percent.
func (b Branch) slots(c *core.Core) int {
	if b.SkipsOne && c.Branches.Predicates {
		return 2 * percent
	}
	// A taken branch or a jump ends its cycle. Each way has one of them, unless one side is empty.
	redirects := percent
	if min(b.Sides[0], b.Sides[1]) == 0 {
		redirects /= 2
	}
	lost := c.Branches.WrongGuess
	if b.Loaded { // A wrong guess shows only once the data has arrived.
		lost += c.Units[isa.ClassLoad].Latency
	}
	return percent + (b.Sides[0]+b.Sides[1])*percent/2 + (redirects+b.Misses*lost)*c.Width
}

// Skip describes a branch over one plain instruction that tests erratic numbers for their order.
func Skip() Branch {
	return Branch{Sides: [2]int{1}, SkipsOne: true, Guess: Guess{missesOfOrder, true}}
}
