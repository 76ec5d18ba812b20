package loop

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// conflicts compares accesses of one loop, within a budget.
type conflicts struct {
	*form.Loop
	fuel int
}

// What one loop may spend on comparing accesses.
const (
	conflictFuel   = 4096
	dependenceCost = 64 // of a dependence test; an alias query costs 1
)

// touches reports whether v, in any iteration, may write the invariant location of
// access, or read it if reading counts.
func (c *conflicts) touches(v, access *ir.Value, location *analysis.Location, readingCounts bool) bool {
	if c.fuel--; c.fuel < 0 {
		return true
	}
	if !c.Memory.MayWrite(v, location) && (!readingCounts || !c.Memory.MayRead(v, location)) {
		return false
	}
	// The test would rely on the guards of an inner loop around access, and those need not hold where it is moved to.
	if !form.IsPlainAccess(v) || !c.Owns(access.Block) {
		return true
	}
	c.fuel -= dependenceCost
	return c.Tester().MayOverlap(v, access, c.Loop.Loop)
}
