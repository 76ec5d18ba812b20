package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// FullUnroll replaces an innermost loop by all its iterations. It finds their
// number, and how much of them folds away, by running the loop on its constants.
var FullUnroll = &pass.Pass{
	Name:      "full-unroll",
	Doc:       "replace a short loop by all its iterations",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc: func(f *pass.Func) bool {
		budget := form.GrowthBudget(f)
		return form.Each(f, 1, func(l *form.Loop) bool { return unrollFully(l, &budget) })
	},
}

// Limits on full unrolling, in instructions.
const (
	maxUnrolledOnce   = 64  // for a loop that is in no other, in a function that runs once
	maxUnrolled       = 320 // for any other
	maxUnrolledFolded = 640 // if that is under half of what the loop runs
	maxUnrollCopies   = 3000
	maxFullTrips      = 128
	maxSweepTrips     = 8   // a longer loop over arrays gains more from being fused, tiled and run in lanes
	maxSmallArray     = 512 // bytes of an array that unrolling may turn into values
	callSize          = 24  // unrolling gains little beside a call, and may get in the way of inlining it
)

func unrollFully(l *form.Loop, budget *int) bool {
	if !l.IsInnermost() || l.Forest.Irreducible {
		return l.Refuse("it holds another loop, or its function has irreducible control flow")
	}
	if !l.CanCopy(maxUnrolledFolded) {
		return false
	}
	maxTrips, bounded := l.Scev.MaxTrips(l.Loop)
	exact := false
	if c := l.Scev.LatchCounter(l.Loop); c != nil {
		trips, constant := c.Trips()
		if exact = constant && trips == maxTrips; exact && trips > maxFullTrips {
			return l.Refuse("it runs %d times, over the limit of %d", int(trips), maxFullTrips)
		}
	}
	if !bounded || !exact && maxTrips > 4 {
		if l.SoleCounter() != nil {
			return l.Refuse("its trip count is not a constant")
		}
		maxTrips = maxFullTrips + 1
	}
	if exact && maxTrips > maxSweepTrips && isSweepInNest(l) {
		return l.Refuse("it walks through arrays inside another loop, which is for the loop planner")
	}
	run := dryRun{Loop: l, known: map[*ir.Value]int64{}, reached: map[*ir.Block][]*ir.Block{}}
	trips := run.all(int(maxTrips))
	limit := maxUnrolled
	if l.IsEnteredOnce() {
		limit = maxUnrolledOnce
	} else if 2*run.kept <= run.executed {
		limit = maxUnrolledFolded
	}
	if trips == 0 {
		return l.Refuse("its constants do not end it within the size limits")
	}
	if limit = min(limit, *budget); trips > 1 && run.kept > limit {
		return l.Refuse("its %d iterations would take %d instructions, over the limit of %d", trips, run.kept, limit)
	}
	l.Accept("replace it by its %d iterations", trips)
	*budget -= run.kept
	l.Close()
	chain := l.NewChain()
	for trip := 1; trip <= trips; trip++ {
		chain.Append(exact && trip < trips)
	}
	ir.AtEnd(chain.Tail).Emit(ir.OpUnreachable, ir.Void)
	// The last copy cannot go round again.
	if latch := chain.Tail.Preds; len(latch) == 1 && len(l.Latch().Succs) == 2 {
		latch[0].FoldBranch(1 - slices.Index(latch[0].Succs, chain.Tail))
	}
	return true
}

// isSweepInNest reports whether l is an inner loop in which only addresses would fold, and that the loop planner could take.
func isSweepInNest(l *form.Loop) bool {
	if l.Parent == nil || l.Has(form.IsOpaque) || !l.Has(form.IsPlainAccess) {
		return false
	}
	return !l.Has(func(v *ir.Value) bool {
		if !form.IsPlainAccess(v) {
			return v.Op == ir.OpBranch && v.Block != l.Latch()
		}
		root := l.Memory.Root(v.Args[0])
		if root == nil {
			return false
		}
		size := l.Memory.ObjectSize(root)
		return 0 < size && size <= maxSmallArray && (root.Op == ir.OpAlloca || !l.Memory.Writable(root))
	})
}

// dryRun executes a loop as far as its constants decide.
type dryRun struct {
	*form.Loop
	known          map[*ir.Value]int64       // in this iteration
	reached        map[*ir.Block][]*ir.Block // the predecessors that may have been taken
	executed, kept int                       // instructions so far, and those that do not fold
	testsFolded    bool                      // some exit test of this iteration was decided
}

// all returns how many iterations can run, given that at most maxTrips do, or 0 if that is too many.
func (r *dryRun) all(maxTrips int) int {
	phis, size := r.Phis(), r.Size()
	from := r.Preheader()
	state, isKnown := make([]int64, len(phis)), make([]bool, len(phis))
	for trips := 1; trips <= maxFullTrips && trips*size <= maxUnrollCopies && r.kept <= maxUnrolledFolded; trips++ {
		for i, phi := range phis {
			state[i], isKnown[i] = r.value(phi.PhiArg(from))
		}
		clear(r.known)
		for i, phi := range phis {
			if isKnown[i] {
				r.known[phi] = state[i]
			}
		}
		if !r.iterate() || trips == maxTrips {
			return trips
		}
		if !r.testsFolded && maxTrips > maxFullTrips {
			break
		}
		from = r.Latch()
	}
	return 0
}

func (r *dryRun) value(v *ir.Value) (int64, bool) {
	if v.IsConst() {
		return v.Aux, true
	}
	x, ok := r.known[v]
	return x, ok
}

// iterate runs one iteration, and reports whether another may follow.
func (r *dryRun) iterate() bool {
	clear(r.reached)
	r.testsFolded = false
	for _, b := range r.Blocks {
		if b != r.Header && r.reached[b] == nil {
			continue
		}
		for v := range b.Values() {
			r.execute(v)
		}
		targets := b.Succs
		if len(targets) == 2 {
			if condition, ok := r.value(b.Last().Args[0]); ok {
				r.testsFolded = r.testsFolded || !r.Contains(targets[0]) || !r.Contains(targets[1])
				targets = targets[1-condition:][:1]
			}
		}
		for _, target := range targets {
			r.reached[target] = append(r.reached[target], b)
		}
	}
	return r.reached[r.Header] != nil
}

func (r *dryRun) execute(v *ir.Value) {
	switch v.Op {
	case ir.OpJump:
	case ir.OpPhi:
		if preds := r.reached[v.Block]; len(preds) == 1 && v.Block != r.Header {
			if x, ok := r.value(v.PhiArg(preds[0])); ok {
				r.known[v] = x
			}
		}
	case ir.OpCall:
		r.executed, r.kept = r.executed+callSize, r.kept+callSize
	default:
		if r.executed++; !r.folds(v) {
			r.kept++
		}
	}
}

func (r *dryRun) folds(v *ir.Value) bool {
	if len(v.Args) == 0 {
		return false
	}
	x, knowsX := r.value(v.Args[0])
	y, knowsY := r.value(v.Args[len(v.Args)-1])
	switch {
	case v.Op == ir.OpBranch:
		return knowsX
	case v.Op == ir.OpIndex:
		return knowsY
	case v.Op == ir.OpSelect:
		if knowsX {
			if chosen, ok := r.value(v.Args[2-x]); ok {
				r.known[v] = chosen
			}
		}
		return knowsX
	case v.Op.IsPure() && knowsX && knowsY:
		result, ok := v.Eval(x, y)
		if ok {
			r.known[v] = result
		}
		return ok
	}
	return false
}
