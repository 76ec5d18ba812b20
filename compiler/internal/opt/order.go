package opt

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/call"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/control"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/layout"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/lower"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/nest"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/memory"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/scalar"
)

// CorrectOrder holds the constraints without which the code is wrong. They apply to -passes too.
var CorrectOrder = before(scalar.LowerFloatCompares, "it may change the sign of a NaN, which a lowered comparison reads",
	scalar.Simplify, scalar.SCCP, call.Evaluate)

// ProfitableOrder holds the constraints without which the code is slower.
var ProfitableOrder = slices.Concat(
	before(layout.Narrow, "it bounds the values that are stored", call.ProgramRanges),
	before(layout.Pad, "it decides the length of the rows", layout.Narrow, layout.Interleave, layout.Transpose, layout.Mirror),
	before(lower.Reduce, "it needs the subscripts and their extents", layout.Narrow, layout.Interleave, layout.Transpose, layout.Mirror, layout.Pad),
	before(call.InlineRecursion, "it needs each recursive call to be a call", call.Memoize),
	before(loop.GuardedIdiom, "a block operation hides the nest", nest.Plan),
	before(loop.LateSplit, "the copy of the interior hides the nest", nest.Plan),
	before(memory.LateRedundantLoads, "values carried between iterations hide the nest", nest.Plan),
	before(memory.LateRedundantLoads, "it makes stores rare enough to reload after", loop.ConditionalUpdates),
	before(lower.Common, "the partial sums are made of the loads that it carries", memory.LateRedundantLoads),
	before(lower.Reduce, "it reasons about subscripts, not pointers", nest.Plan, loop.Idiom, loop.GuardedIdiom),
	before(scalar.LowerDivision, "it looks for divisions", loop.Collapse, loop.Induction),
	before(lower.Unroll, "it would work on every copy of the body", scalar.LowerDivision, lower.Reduce),
	before(lower.SplitChains, "it makes the chains, or would join them again", lower.Unroll, scalar.Reassociate),
	before(scalar.SplitAddresses, "it makes the addresses that are to share a base", lower.Unroll),
	before(control.Flatten, "masks hide minima, ranges and rare stores", nest.Plan, scalar.LowerDivision, loop.ConditionalUpdates, loop.LateSkipDigits),
	before(control.ExpandSelects, "it would turn the branches back into selects", control.IfConvert),
	before(control.ThreadLatches, "a second latch hides the trip count", loop.FullUnroll, lower.Reduce, lower.Unroll),
)

// before says that each of firsts runs only before second. The reason says what goes wrong otherwise.
func before(second *pass.Pass, reason string, firsts ...*pass.Pass) (constraints []pass.Constraint) {
	for _, first := range firsts {
		constraints = append(constraints, pass.Constraint{First: first, Second: second, Reason: reason})
	}
	return constraints
}
