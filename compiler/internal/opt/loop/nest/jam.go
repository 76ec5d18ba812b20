package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/depend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Jam is unroll-and-jam. Several iterations of an outer loop, its lanes, go through
// one inner loop together, so that what they have in common is loaded once. Each lane
// keeps its own order of operations, so floats round as before.
var Jam = &pass.Pass{
	Name:      "unroll-and-jam",
	Doc:       "run several outer iterations through one inner loop",
	NeedsLoop: true,
	Requires:  []*pass.Pass{form.Simplify, form.LCSSA},
	OnFunc: func(f *pass.Func) bool {
		budget := form.GrowthBudget(f)
		return form.Each(f, 1, func(l *form.Loop) bool {
			j := planJam(l)
			if j == nil || j.lanes*l.Size() > budget {
				return false
			}
			budget -= j.lanes * l.Size()
			j.build()
			return true
		})
	},
}

const (
	maxLanes       = 8
	maxJammedNest  = 120 // instructions in the outer loop
	maxJammedBody  = 96  // in the inner loop, for all lanes
	jamRegisters   = 16  // for the values that the lanes keep to themselves
	leastJamProfit = 12  // jamming must save one part in this many
)

// jam is a plan. An outer iteration is a straight lead, which only reads and may
// branch off, then the inner loop, then a tail.
type jam struct {
	outer, inner counted
	lead, tail   []*ir.Block
	varies       map[*ir.Value]bool // what may differ between lanes
	lanes        int
	oracle       *oracle

	shared []*ir.Value // the loads of the inner loop that the first lane does for all
	// ragged says that the lanes have different inner bounds. Those with more to do finish on their own.
	ragged bool
	// skips is the block of the lead whose branch may skip all the work. The lanes are then the next iterations that do not.
	skips *ir.Block
}

func planJam(l *form.Loop) *jam {
	outer, inner, ok := asPair(l)
	if !ok || !inner.IsInnermost() || inner.isShort(minInnerTrips) || l.IsFallback() || !l.CanCopy(maxJammedNest) {
		return nil
	}
	j := &jam{outer: outer, inner: inner, varies: l.ForwardSlice(l.Phis()...), oracle: newOracle(l, true)}
	j.ragged = j.varies[inner.Bound]
	if j.varies[inner.First(inner.phi)] || j.ragged && !inner.Guarded || !j.findParts() {
		return nil
	}
	before, plainLead := accesses(l, j.lead)
	within, plainInner := accesses(l, inner.Blocks)
	after, plainTail := accesses(l, j.tail)
	if !plainLead || !plainInner || !plainTail || slices.ContainsFunc(before, isStore) {
		return nil
	}
	if j.lanes = j.chooseLanes(within); j.lanes < 2 {
		return nil
	}
	j.findShared(within)
	if !j.pays(within) || !j.isLegal(before, within, after) {
		return nil
	}
	return j
}

func isStore(v *ir.Value) bool { return v.Op == ir.OpStore }

// findParts divides the outer loop, and checks that a lane can start before the one before it has ended.
func (j *jam) findParts() bool {
	outer, inner := j.outer, j.inner
	for b := inner.Preheader(); ; b = b.Preds[0] {
		if j.lead = append(j.lead, b); b == outer.Header {
			break
		}
		if len(b.Preds) != 1 {
			return false
		}
	}
	slices.Reverse(j.lead)
	j.tail = []*ir.Block{inner.Exit}
	for i := 0; i < len(j.tail); i++ {
		for _, succ := range j.tail[i].Succs {
			if j.tail[i] != outer.Latch() && !slices.Contains(j.tail, succ) {
				j.tail = append(j.tail, succ)
			}
		}
	}
	late := outer.ForwardSlice(slices.DeleteFunc(outer.Phis(), func(phi *ir.Value) bool { return j.stepOf(phi) != 0 })...)
	for v := range outer.Values() {
		if late[v] && (v.Op != ir.OpPhi || v.Block != outer.Header) && (inner.Defines(v) || slices.Contains(j.lead, v.Block)) {
			return false
		}
	}
	for _, b := range j.lead {
		if len(b.Succs) == 2 && len(outer.Phis()) == 1 && !j.ragged && j.skipsAll(b) {
			j.skips = b
		}
	}
	return true
}

// stepOf returns the constant step of a phi of the outer loop, or 0.
func (j *jam) stepOf(phi *ir.Value) int64 {
	if step, constant := j.outer.Scev.Of(phi, j.outer.Loop.Loop).Step(); constant && phi.Type == ir.I32 {
		return step
	}
	return 0
}

// skipsAll reports whether b branches, on loaded data, to a latch that does nothing.
func (j *jam) skipsAll(b *ir.Block) bool {
	latch := j.outer.Latch()
	if !slices.Contains(b.Succs, latch) {
		return false
	}
	for v := range latch.Values() {
		if j.outer.HasEffect(v) {
			return false
		}
	}
	for v := range j.outer.BackwardSlice(b.Last()) {
		if v.Op == ir.OpLoad && j.varies[v] {
			return true
		}
	}
	return false
}

func (j *jam) chooseLanes(within []*ir.Value) int {
	outer, inner := j.outer, j.inner
	own := map[*ir.Value]bool{}
	for v := range inner.Values() {
		if v.Op == ir.OpPhi && v.Block == inner.Header && !j.isCommon(v) {
			own[v] = true
		} else if v.Op != ir.OpPhi && v.Op != ir.OpIndex && v.Op != ir.OpICmp {
			for _, arg := range v.Args {
				if j.varies[arg] && !inner.Defines(arg) {
					own[arg] = true
				}
			}
		}
	}
	for _, access := range within {
		if stride := strideBy(outer.Loop, access, outer.phi, j.varies); stride != 0 && (!isNear(stride) || j.skips != nil) {
			own[access.Args[0]] = true
		}
	}
	lanes := maxLanes
	if j.ragged {
		lanes /= 2
	}
	for lanes > 1 && (lanes*len(own) > jamRegisters || lanes*inner.Size() > maxJammedBody || outer.isShort(int64(lanes))) {
		lanes /= 2
	}
	return lanes
}

// isCommon reports whether a phi of the inner loop is the same in all lanes.
func (j *jam) isCommon(phi *ir.Value) bool {
	return !j.varies[phi] && j.inner.Scev.Of(phi, j.inner.Loop.Loop) != nil
}

// apart is the gap between two lanes.
func (j *jam) apart() depend.Gap {
	if j.skips != nil {
		return j.outer.later()
	}
	return j.outer.ahead(1, int64(j.lanes-1))
}

func (j *jam) findShared(within []*ir.Value) {
	inner := j.inner
	safety := inner.Safety()
	for _, load := range within {
		if load.Op != ir.OpLoad || j.varies[load] || !j.isCommonValue(load.Args[0]) || j.oracle.conflict(within, []*ir.Value{load}) {
			continue
		}
		if inner.Dom.Dominates(load.Block, inner.Latch()) || safety.CanLoad(load) {
			j.shared = append(j.shared, load)
		}
	}
}

// isCommonValue reports whether v can be computed for all lanes at the top of the inner loop.
func (j *jam) isCommonValue(v *ir.Value) bool {
	for part := range j.inner.BackwardSlice(v) {
		if part.Op == ir.OpPhi && (part.Block != j.inner.Header || !j.isCommon(part)) || part.Op != ir.OpPhi && !part.CanSpeculate() {
			return false
		}
	}
	return true
}

// pays weighs what each further lane saves against the cost of an inner iteration.
func (j *jam) pays(within []*ir.Value) bool {
	saved, total := 0, 0
	for v := range j.inner.Values() {
		if v.Op != ir.OpPhi && v.Op != ir.OpIndex && v.Op != ir.OpICmp {
			total += j.inner.Cost(v)
		}
	}
	for _, access := range within {
		inColumn := !isNear(strideBy(j.inner.Loop, access, j.inner.phi, j.inner.ForwardSlice(j.inner.phi)))
		switch stride := strideBy(j.outer.Loop, access, j.outer.phi, j.varies); {
		case slices.Contains(j.shared, access):
			saved += j.inner.Cost(access)
		case stride == 0 && isStore(access):
			saved += 3 // and the load that it feeds
		case stride != 0 && isNear(stride) && inColumn:
			saved += 2 // a step of its pointer, and cache misses
		}
	}
	return saved*leastJamProfit >= total
}

// isLegal checks each pair of accesses whose order changes.
func (j *jam) isLegal(before, within, after []*ir.Value) bool {
	o, apart, inner := j.oracle, j.apart(), j.inner
	jammed := []depend.Gap{apart}
	if j.ragged {
		// Only the iterations that an earlier lane has too overtake its tail.
		inside := depend.Gap{From: inner.Bound, To: inner.phi, Least: -depend.Unbounded, Most: inner.Slack() - 1}
		if !inner.Rises() {
			inside.Least, inside.Most = inner.Slack()+1, depend.Unbounded
		}
		jammed = append(jammed, inside)
	}
	return !o.conflict(slices.Concat(within, after), before, apart) &&
		!o.conflict(within, within, apart, inner.earlier()) &&
		!o.conflict(after, within, jammed...)
}
