// Package opt is the optimizer: the pipeline that orders the passes of the
// folders below it.
package opt

import "github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"

// Pipeline is the whole optimizer.
var Pipeline = pass.Once("optimize",
	pass.Once("prepare", toSSA, cleanup),
	pass.Repeat("improve", 3,
		wholeProgram(pass.Once("simplify", cleanup, memoryCleanup, cleanup, loopCleanup)),
		cleanup, memoryCleanup, deepScalar, loopCleanup, cleanup,
	),
	pass.Once("finish",
		lateProgram,
		loopNests, cleanup, memoryCleanup, deepScalar,
		lowerScalar,
		lowerLoops,
		finalScalar,
	),
)
