package regalloc

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// quota says, for each class, how many of the function's preserved registers may carry values across calls.
type quota [mir.NumClasses]int

// survivors returns how many registers of a class may carry values across in.
func (q quota) survivors(f *mir.Func, in *mir.Inst, class mir.Class) int {
	untouched := f.Usable(class) &^ in.Effects.Clobbers
	if in.Op != isa.CALL {
		return untouched.Len()
	}
	return (untouched &^ f.Preserved).Len() + min((untouched&f.Preserved).Len(), q[class])
}

// lowerPressure spills until the live registers fit everywhere, and reports whether it had to.
func lowerPressure(f *mir.Func, live *liveness, callRegion []mir.RegSet) bool {
	allowed, fits := measurePressure(f, live)
	// A preserved register costs a save and a restore on each run, so a function
	// that mostly calls itself may do better to spill.
	choose := f.Recursive && allowed != quota{}
	if fits && !choose {
		return false
	}
	s := newSpiller(f, live, callRegion)
	best := s.plan(allowed)
	for class := range mir.NumClasses {
		for fewer := allowed; choose && fewer[class] > 0; {
			fewer[class]--
			if plan := s.plan(fewer); plan.cost < best.cost {
				best, allowed = plan, fewer
			} else if allowed[class]-fewer[class] >= maxFruitlessTries {
				break
			}
		}
	}
	s.apply(best)
	return len(best.edits) > 0
}

const maxFruitlessTries = 2

// measurePressure returns the largest quota that f has a use for, and whether it needs no spill at all.
func measurePressure(f *mir.Func, live *liveness) (wanted quota, fits bool) {
	fits = true
	alive := newClassSet(f)
	for _, b := range f.Blocks {
		alive.resetToLiveOut(b, live)
		var physical mir.RegSet
		for i := len(b.Insts) - 1; i >= 0; i-- {
			in := &b.Insts[i]
			for def := range in.Defs() {
				alive.delete(*def)
			}
			for class := mir.Int; in.Effects != nil && class < mir.NumClasses; class++ {
				across, untouched := len(alive.parts[class]), f.Usable(class)&^in.Effects.Clobbers
				fits = fits && across <= untouched.Len() && in.Op != mir.InlineAsm
				if in.Op == isa.CALL {
					wanted[class] = max(wanted[class], min(across, untouched.Len())-(untouched&^f.Preserved).Len())
				}
			}
			for _, r := range in.Uses() {
				if r.IsVirtual() {
					alive.insert(r)
				}
			}
			physical = in.LiveBefore(physical)
			for class := range mir.NumClasses {
				fits = fits && len(alive.parts[class]) <= (f.Usable(class)&^physical).Len()
			}
		}
	}
	return wanted, fits
}
