package opt

import "github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"

var (
	// loopCleanup makes loops canonical, and removes those that need not exist.
	loopCleanup = pass.Once("loop-cleanup")
	// loopNests restructures whole nests, once inlining is over.
	loopNests = pass.Once("loop-nests")
	// lowerLoops shapes loops for the machine.
	lowerLoops = pass.Once("lower-loops")
)
