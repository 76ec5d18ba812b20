package opt

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/lower"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/nest"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/memory"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

var (
	// loopCleanup makes loops canonical, and removes those that need not exist.
	loopCleanup = pass.Repeat("loop-cleanup", 3,
		loop.Rotate, loop.LICM, loop.Promote, loop.Induction, loop.Collapse, loop.Idiom, loop.FullUnroll, cleanup,
	)
	// loopNests restructures whole nests, once inlining is over.
	loopNests = pass.Once("loop-nests",
		loop.Unswitch, loop.Split, loop.Peel, loop.IdleExit, cleanup, loopCleanup, memoryCleanup,
		nest.Fuse, pass.Repeat("reorder", 2, nest.Interchange, loop.LICM, cleanup), memoryCleanup,
		nest.Reuse, loop.FastForward, loop.GuardedIdiom, nest.Block, nest.Jam, loop.Interior,
	)
	// lowerLoops shapes loops for the machine.
	lowerLoops = pass.Once("lower-loops",
		loop.LICM, loop.Reload, loop.Loads, memory.LoadPRE, lower.Common,
		lower.Reduce, cleanup, lower.Unroll, loop.LICM,
	)
)
