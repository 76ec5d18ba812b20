package isel

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// The probabilities that the estimates rest on.
const (
	chanceOfTrap = 1.0 / 1024
	chanceOfExit = 1.0 / 16
	// A function makes one recursive call per run on average, so a loop around that call is short.
	chanceOfRecursiveExit = 1.0 / 4
	chanceOfUnlikely      = 1.0 / 16
	chanceOfSkipping      = 1.0 / 4 // a loop, at the test that guards it
	chanceOfEquality      = 5.0 / 16
	chanceOfNegative      = 1.0 / 4

	maxTrips     = 64
	maxFrequency = 1e30
	minFrequency = 1e-9
	// maxHeldLevels keeps the work linear. A loop that holds more levels of others gets the usual trip count.
	maxHeldLevels = 32
)

// branchChance estimates how likely b's branch is to go to its first target.
func branchChance(b *ir.Block, forest *analysis.LoopForest, recursing map[*analysis.Loop]bool) float64 {
	loop, branch := forest.Of(b), b.Last()
	exitChance := chanceOfExit
	if recursing[loop] {
		exitChance = chanceOfRecursiveExit
	}
	hinted := b.Succs[max(branch.Aux, 0)]
	rules := [...]struct {
		chance  float64
		applies func(succ, other *ir.Block) bool
	}{
		{chanceOfTrap, func(succ, _ *ir.Block) bool { return succ.Last().Op == ir.OpUnreachable }},
		{chanceOfUnlikely, func(succ, _ *ir.Block) bool { return branch.Aux != ir.HintNone && succ == hinted }},
		{exitChance, func(succ, _ *ir.Block) bool { return loop != nil && !loop.Contains(succ) }},
		{chanceOfSkipping, func(_, other *ir.Block) bool { return entersLoop(other, forest) }},
	}
	for _, rule := range rules {
		switch first, second := rule.applies(b.Succs[0], b.Succs[1]), rule.applies(b.Succs[1], b.Succs[0]); {
		case first && !second:
			return rule.chance
		case second && !first:
			return 1 - rule.chance
		}
	}
	if condition := branch.Args[0]; condition.Op == ir.OpICmp {
		return comparisonChance(condition, min(chanceOfEquality, 1.5/float64(chainLength(b)+1)))
	}
	return 0.5
}

// chainLength counts the tests, from b's on, that compare one value for equality until one holds.
func chainLength(b *ir.Block) int {
	const longest = 24
	subject, length := b.Last().Args[0].Args[0], 0
	for ; length < longest && len(b.Succs) == 2; length++ {
		test := b.Last().Args[0]
		if test.Op != ir.OpICmp || test.Pred() > ir.NE || test.Args[0] != subject {
			break
		}
		b = b.Succs[ir.NE-test.Pred()]
	}
	return length
}

// recursingLoops returns the innermost loops in which f calls itself.
func recursingLoops(f *ir.Func, forest *analysis.LoopForest) map[*analysis.Loop]bool {
	loops := map[*analysis.Loop]bool{}
	for v := range f.Values() {
		if v.Op == ir.OpCall && v.Sym == f.Name {
			loops[forest.Of(v.Block)] = true
		}
	}
	return loops
}

func entersLoop(b *ir.Block, forest *analysis.LoopForest) bool {
	if len(b.Succs) != 1 {
		return false
	}
	loop := forest.Of(b.Succs[0])
	return loop != nil && !loop.Contains(b)
}

// comparisonChance takes numbers to be seldom equal and seldom negative.
func comparisonChance(comparison *ir.Value, equal float64) float64 {
	switch pred, y := comparison.Pred(), comparison.Args[1]; {
	case pred == ir.EQ:
		return equal
	case pred == ir.NE:
		return 1 - equal
	case pred == ir.SLT && y.IsInt(0):
		return chanceOfNegative
	case pred == ir.SGE && y.IsInt(0) || pred == ir.SGT && y.IsInt(-1):
		return 1 - chanceOfNegative
	}
	return 0.5
}

// estimateFrequencies is the method of Wu and Larus: from the inside out, the chance
// of getting back to a loop's header gives its trip count. loops has outer ones first.
func estimateFrequencies(f *mir.Func, loops []*mir.Loop) {
	trips, levels := make([]float64, len(f.Blocks)), make([]int, len(f.Blocks)) // by the header's index
	for _, loop := range slices.Backward(loops) {
		held := levels[loop.Header.Index]
		if loop.Parent != nil {
			levels[loop.Parent.Header.Index] = max(levels[loop.Parent.Header.Index], held+1)
		}
		again := 1 - chanceOfExit
		if held <= maxHeldLevels {
			again = propagate(f.Blocks[loop.Header.Index:loop.Last.Index+1], trips)
		}
		trips[loop.Header.Index] = 1 / max(1-again, 1.0/maxTrips)
	}
	propagate(f.Blocks, trips)
}

// propagate sets the frequencies for one run from blocks[0], and returns the flow back to that block.
func propagate(blocks []*mir.Block, trips []float64) (again float64) {
	for _, b := range blocks {
		b.Freq = 0
	}
	first, last := blocks[0], blocks[len(blocks)-1]
	first.Freq = 1
	for _, b := range blocks {
		b.Freq = min(max(b.Freq*max(trips[b.Index], 1), minFrequency), maxFrequency)
		for i, succ := range b.Succs {
			// The conversion forbids a fused multiply-add, so that every host gets the same result.
			flow := float64(b.Freq * b.Chance(i))
			if succ == first {
				again += flow
			} else if b.Index < succ.Index && succ.Index <= last.Index {
				succ.Freq += flow
			}
		}
	}
	return again
}
