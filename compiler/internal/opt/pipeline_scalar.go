package opt

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/control"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/memory"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/scalar"
)

var (
	// tidy brings code to its canonical form.
	tidy = pass.Repeat("tidy", 4, scalar.Simplify, scalar.FollowDecided, control.SimplifyCFG, scalar.GVN)
	// cleanup is cheap, and follows every larger change.
	cleanup = pass.Once("cleanup", control.DCE, tidy)
	// deepScalar reasons about ranges, conditions and partial redundancy.
	deepScalar = pass.Once("deep-scalar",
		scalar.SCCP, scalar.HoistCommon, control.MergeReturns, control.MergeBitTests, tidy,
		control.IfConvert, tidy,
		scalar.FoldRanges, control.ThreadJumps, scalar.Reassociate, tidy,
		control.AggressiveDCE, scalar.PRE, tidy,
	)
	// lowerScalar trades canonical forms for cheap ones, before loops are unrolled.
	lowerScalar = pass.Once("lower-scalar",
		scalar.GCM, scalar.LowerDivision, control.MergeRangeChecks, tidy, scalar.GCM,
	)
	// finalScalar tidies up for the back end, undoing no lowering.
	finalScalar = pass.Once("final-scalar",
		cleanup, scalar.Reassociate, scalar.SplitAddresses, scalar.LowerFloatCompares, tidy, scalar.GCM,
		control.ExpandSelects, control.BypassExits, control.ThreadLatches, tidy, scalar.GCM,
		control.DuplicateTails, tidy, memory.RedundantLoads, cleanup, control.LocalCompares,
	)
)
