// Package miropt holds the passes on machine IR.
package miropt

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/schedule"
)

// Pass is one transformation.
type Pass struct {
	Name     string
	Run      func(*mir.Func)
	Required bool // it runs in unoptimized code too
}

// BeforeAllocation returns the passes on SSA form, in order.
func BeforeAllocation() []Pass {
	return []Pass{
		{Name: "dead-code", Run: removeDeadCode, Required: true},
		{Name: "jump-tables", Run: buildJumpTables},
		{Name: "extensions", Run: removeExtensions},
		{Name: "combine", Run: combine},
		{Name: "hoist", Run: hoist},
		{Name: "reuse", Run: reuse},
		{Name: "increments", Run: placeIncrements},
		{Name: "pin", Run: pinInvariants},
		{Name: "fold-symbols", Run: foldSymbols},
		{Name: "schedule", Run: schedule.BeforeAllocation},
	}
}

// AfterAllocation returns the passes that run before there is a frame, in order.
func AfterAllocation() []Pass {
	return []Pass{
		{Name: "branches", Run: simplifyBranches, Required: true},
		{Name: "copies", Run: propagateCopies},
		{Name: "park", Run: parkSpills},
	}
}

// AfterFrame returns the last passes, in order.
func AfterFrame() []Pass {
	return []Pass{
		{Name: "layout", Run: layOut},
		{Name: "duplicate-tails", Run: duplicateTails},
		{Name: "reschedule", Run: schedule.AfterAllocation},
	}
}
