package opt

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/control"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/scalar"
)

var (
	// cleanup is cheap, and follows every larger change.
	cleanup = pass.Once("cleanup",
		scalar.SCCP,
		pass.Repeat("tidy", 4, scalar.Simplify, control.DCE, control.SimplifyCFG, scalar.GVN),
	)
	// deepScalar reasons about ranges, conditions and partial redundancy.
	deepScalar = pass.Once("deep-scalar")
	// lowerScalar trades canonical forms for cheap ones, before loops are unrolled.
	lowerScalar = pass.Once("lower-scalar")
	// finalScalar tidies up for the back end, undoing no lowering.
	finalScalar = pass.Once("final-scalar", cleanup)
)
