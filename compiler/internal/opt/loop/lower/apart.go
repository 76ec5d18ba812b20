package lower

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/cost"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// hazard says that a load through one pointer of a loop reads what a recent iteration stored
// through another, if the stored pointer is from lo to hi bytes beyond the loaded one.
type hazard struct {
	stored, loaded *ir.Value // phis
	lo, hi         int64
}

const (
	// Each hazard costs up to two branches whenever its loop is entered.
	maxHazards = 2
	// minHiddenWait is the time to compute a stored value from which overlapping pays for the test.
	minHiddenWait = 4
	// maxCompared bounds the accesses that are compared in pairs.
	maxCompared = 24
)

// findHazards returns what keeps the scheduler from overlapping copies of l's body, if
// that would hide waits and a test before the loop can rule it out.
func findHazards(l *form.Loop, copies int64) (hazards []hazard) {
	if !l.Func.Target.Tuning.MostOrdered().InOrder() {
		return nil
	}
	var accesses []*ir.Value
	for v := range l.Values() {
		if form.IsPlainAccess(v) {
			accesses = append(accesses, v)
		}
	}
	if len(accesses) > maxCompared {
		return nil
	}
	overlaps := analysis.NewOverlaps(l.Func.Func, l.Func.Facts.Program)
	for _, store := range accesses {
		for _, load := range accesses {
			if store.Op != ir.OpStore || load.Op != ir.OpLoad || !isSlow(l, store.Args[1], minHiddenWait) {
				continue
			}
			found, ok := hazardBetween(l, overlaps, store, load, copies)
			if !ok {
				continue
			}
			if i := slices.IndexFunc(hazards, func(h hazard) bool { return h.stored == found.stored && h.loaded == found.loaded }); i >= 0 {
				hazards[i].lo, hazards[i].hi = min(hazards[i].lo, found.lo), max(hazards[i].hi, found.hi)
			} else if hazards = append(hazards, found); len(hazards) > maxHazards {
				return nil
			}
		}
	}
	return hazards
}

// isSlow reports whether some chain that computes v in l takes at least so many cycles.
func isSlow(l *form.Loop, v *ir.Value, cycles int) bool {
	if !l.Defines(v) || v.Op == ir.OpPhi && v.Block == l.Header {
		return false
	}
	cycles -= cost.Of(l.Func.Target.Tuning.MostOrdered().Tuning(), v)
	return cycles <= 0 || v.Op != ir.OpLoad && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return isSlow(l, arg, cycles) })
}

func hazardBetween(l *form.Loop, overlaps *analysis.Overlaps, store, load *ir.Value, copies int64) (hazard, bool) {
	stored, storeOffset, step := steppedAddress(l, store)
	loaded, loadOffset, loadStep := steppedAddress(l, load)
	if step == 0 || step != loadStep {
		return hazard{}, false
	}
	a, b := overlaps.Footprint(store), overlaps.Footprint(load)
	if _, constant := a.Distance(&b); constant || !overlaps.MayOverlapLater(&a, &b, l.Header, 1) {
		return hazard{}, false
	}
	gap := loadOffset - storeOffset
	return hazard{stored, loaded,
		gap + min(step, copies*step) + 1 - analysis.AccessType(store).Size(),
		gap + max(step, copies*step) - 1 + load.Type.Size()}, true
}

// steppedAddress returns the address of an access as an offset from a phi of l, with the phi's step. The step is 0 if there is no such phi.
func steppedAddress(l *form.Loop, access *ir.Value) (phi *ir.Value, offset, step int64) {
	phi, offset = analysis.SplitOffset(access.Args[0])
	if phi.Op != ir.OpPhi || phi.Block != l.Header || analysis.Magnitude(offset) > analysis.SmallOffset {
		return nil, 0, 0
	}
	base, step := analysis.SplitOffset(l.Next(phi))
	if base != phi || analysis.Magnitude(step) > maxReach {
		return nil, 0, 0
	}
	return phi, offset, step
}

// isAbsent emits, before l, the test that rules h out. The back end's alias analysis finds it there.
func (h hazard) isAbsent(l *form.Loop) *ir.Value {
	e, stored, loaded := l.Entry(), l.First(h.stored), l.First(h.loaded)
	return e.Binary(ir.OpOr, e.ICmp(ir.SGT, stored, e.Offset(loaded, h.hi)), e.ICmp(ir.SLT, stored, e.Offset(loaded, h.lo)))
}
