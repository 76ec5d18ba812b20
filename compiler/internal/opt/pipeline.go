// Package opt is the optimizer: the pipeline that orders the passes of the
// folders below it.
package opt

import (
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

// Pipeline is the whole optimizer. Its order must meet the constraints in order.go.
var Pipeline = pass.Once("optimize",
	pass.Once("prepare", memory.Mem2Reg, cleanup),

	pass.Repeat("improve", 3,
		// Whole-program passes. A callee is simplified before its size decides on inlining.
		call.UnusedSymbols, memory.ConstantLocals, memory.ConstantGlobals, call.Evaluate, call.Signatures,
		call.Inline.With(pass.Once("before-inlining", cleanup, memoryCleanup, cleanup, loopCleanup, loop.Reuse)),
		call.Specialize,
		// Clean up what those exposed in each function.
		cleanup, memoryCleanup, deepScalar, loopCleanup, cleanup,
	),

	pass.Once("finish",
		// Recursion, once its bodies are as small as they get.
		call.UnusedSymbols, call.Memoize, call.InlineRecursion, call.LinearRecursion,
		call.PassGlobals, call.EarlyExits, call.ProgramRanges,

		// The layout of large arrays, before the loops are planned for it.
		layout.Interleave, layout.Narrow, layout.Transpose, layout.Mirror, layout.Pad,

		// Loop nests: take their conditions out, skip the iterations that repeat, then reorder the rest.
		loop.Unswitch, loop.Split, loop.IdleExit, loop.LateSkipDigits, tidy, loopCleanup, memory.SROA, memory.DeadStores,
		// Unswitching leaves each nest under a test of its own, which would keep neighbours from being fused.
		loop.LateReuse, control.ThreadJumps, nest.Plan, cleanup, loop.LICM, loop.GuardedIdiom, loop.LateSplit,
		// Fused loops may have lost their stores, and then can be skipped too.
		memory.RedundantLoads, memory.DeadStores, loop.LateReuse, scalar.HoistCommon, control.IfConvert,
		scalar.FoldRanges, control.ThreadJumps, scalar.Reassociate, tidy, scalar.PRE,

		// Lower divisions and range checks before unrolling multiplies them.
		scalar.GCM, scalar.LowerDivision, control.MergeRangeChecks, tidy, scalar.GCM,

		// Loops for the machine: fewer loads, pointers for subscripts, fewer tests.
		loop.LICM, loop.ConditionalUpdates, memory.LateRedundantLoads, lower.Common, control.Flatten,
		lower.Reduce, control.DCE, lower.Unroll, loop.LICM,

		// Addresses and branches for the machine.
		tidy, scalar.Reassociate, lower.SplitChains, scalar.SplitAddresses, scalar.GCM,
		control.ExpandSelects, control.BypassExits, control.ThreadLatches, tidy, scalar.GCM,
		control.DuplicateTails, tidy, memory.RedundantLoads,
		scalar.LowerFloatCompares,
	),
)

var (
	// tidy brings code to its canonical form.
	tidy = pass.Repeat("tidy", 4, scalar.Simplify, scalar.SCCP, control.SimplifyCFG, scalar.GVN)

	// cleanup is cheap, and follows every larger change.
	cleanup = pass.Once("cleanup", control.DCE, tidy)

	// memoryCleanup removes loads and stores, and calls that need not be made.
	memoryCleanup = pass.Once("memory-cleanup",
		memory.SROA, memory.RedundantLoads, memory.RedundantCalls, memory.DeadStores, memory.SinkInitializers,
		call.TailRecursion,
	)

	// deepScalar reasons about ranges, conditions and partial redundancy.
	deepScalar = pass.Once("deep-scalar",
		scalar.HoistCommon, control.MergeReturns, tidy,
		control.IfConvert, tidy,
		scalar.FoldRanges, control.ThreadJumps, scalar.Reassociate, tidy,
		scalar.PRE, tidy,
	)

	// loopCleanup makes loops canonical, and removes those that are not needed.
	loopCleanup = pass.Repeat("loop-cleanup", 3,
		loop.Rotate, loop.LICM, loop.Promote, loop.Induction, loop.Collapse, loop.Idiom, loop.SkipDigits, loop.FullUnroll, cleanup,
	)
)
