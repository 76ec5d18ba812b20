// Package scev is scalar evolution: it says how the polynomials of package analysis change
// from one iteration of a loop to the next, and derives induction variables, trip counts and strides.
//
// All of it holds under wrapping arithmetic. Where a result needs a value not
// to wrap, that is proved from exit tests, guards or the accesses that it indexes.
package scev

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// Analysis answers questions about the loops of one function, each of which has a
// preheader and one latch. It computes on demand, so one question costs little
// however large the function is.
type Analysis struct {
	analysis.Expander
	forest *analysis.LoopForest
	dom    *analysis.DomTree

	recurrences map[*ir.Value]Recurrence     // of header phis; nil if there is none
	ranges      map[*ir.Value]analysis.Range // of header phis
	loops       map[*analysis.Loop]*loopFacts
}

// loopFacts is what has been computed about one loop.
type loopFacts struct {
	guards       []analysis.Relation // that hold when the loop is entered
	relations    []analysis.Relation // the bounds of its counters, then the guards
	counters     []*Counter
	widestStride uint64 // in bytes, of the accesses in every iteration

	findsCounters bool // Counters has started; knowsCounters says that it has finished

	knowsGuards, knowsRelations, knowsCounters, knowsStride bool
}

// For returns the analysis of a function, which keeps its results until the function changes.
func For(facts *analysis.Cache) *Analysis {
	return analysis.Fact(facts, func(facts *analysis.Cache, a *Analysis) *Analysis {
		if a == nil {
			a = new(Analysis)
		}
		a.forest, a.dom = facts.Loops(), facts.Dominators()
		a.Forget()
		return a
	})
}

// Forget drops all results. Call it after removing or changing an instruction.
func (a *Analysis) Forget() {
	a.Reset(a.forest)
	a.recurrences, a.ranges, a.loops = scratch.Emptied(a.recurrences), scratch.Emptied(a.ranges), scratch.Emptied(a.loops)
}

func (a *Analysis) factsOf(l *analysis.Loop) *loopFacts {
	facts := a.loops[l]
	if facts == nil {
		facts = &loopFacts{}
		a.loops[l] = facts
	}
	return facts
}
