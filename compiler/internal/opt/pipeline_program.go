package opt

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/call"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/memory"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

var (
	// toSSA turns the front end's variables into values.
	toSSA = pass.Once("to-ssa", memory.Mem2Reg)
	// memoryCleanup removes loads and stores, and calls that need not be made.
	memoryCleanup = pass.Once("memory-cleanup",
		memory.SROA, memory.RedundantLoads, memory.RedundantCalls, memory.DeadStores, memory.SinkInitializers, call.TailRecursion,
	)
	// lateProgram holds the module passes that run once.
	lateProgram = pass.Once("late-program",
		call.DeadGlobals, call.UnusedSymbols, call.Memoize, call.InlineRecursion, call.LinearRecursion, call.PassGlobals,
		call.EarlyExits, call.ProgramRanges,
	)
)

// wholeProgram holds the module passes that feed each other. Inlining runs simplify on each function, callees first.
func wholeProgram(simplify pass.Step) pass.Step {
	return pass.Once("whole-program",
		call.UnusedSymbols, memory.ConstantLocals, memory.ConstantGlobals, call.Evaluate, call.Signatures,
		call.Inline.With(pass.Once("before-inlining", simplify, memory.CachedCalls)), call.Specialize,
	)
}
