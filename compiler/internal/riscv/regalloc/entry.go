package regalloc

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// share says how often a value is in a register, and dirty there, on the way into a block.
type share struct {
	held  float64
	dirty bool
	worth float64 // only if there are too many values
}

// tallyExits adds up the exits of those predecessors of b that lie in the given direction, and returns their frequency.
func (s *spiller) tallyExits(b *mir.Block, backEdges bool) (total float64) {
	for _, r := range s.live.in.at(b.Index) {
		s.tally[r] = share{}
	}
	for _, pred := range b.Preds {
		if pred.Index >= b.Index != backEdges {
			continue
		}
		total += pred.Freq
		for _, value := range s.exits[pred.Index] {
			s.tally[value.reg].held += pred.Freq
			s.tally[value.reg].dirty = s.tally[value.reg].dirty || value.dirty
		}
	}
	return total
}

// chooseEntry appends the values that are in registers when b starts.
func (s *spiller) chooseEntry(b *mir.Block, entry []resident) []resident {
	total := s.tallyExits(b, false)
	distances := s.distances.at(b)
	for i, r := range s.live.in.at(b.Index) {
		missing := 1 - s.tally[r].held/total
		switch {
		case b.IsHeader():
			if (missing == 0 || anyInLoop(s.live.readers.at(int(r)), b.Loop)) && !slices.Contains(s.unfit[b.Index], r) {
				changes := s.constants.of(r) == nil && anyInLoop(s.live.writers.at(int(r)), b.Loop)
				entry = append(entry, resident{r, changes || s.tally[r].dirty})
			}
		// Reloading on the edges that lack a value must be cheaper than waiting for its use.
		case missing <= min(0.5, 2*float64(urgencyOf(distances[i]))):
			entry = append(entry, resident{r, s.tally[r].dirty})
		}
	}
	if len(entry) <= min(s.f.Usable(mir.Int).Len(), s.f.Usable(mir.Float).Len()) {
		return entry
	}
	for _, value := range entry {
		s.tally[value.reg].worth = s.worth(value.reg, value.dirty, s.state[value.reg].next)
	}
	slices.SortStableFunc(entry, func(x, y resident) int { return cmp.Compare(s.tally[y.reg].worth, s.tally[x.reg].worth) })
	var count [mir.NumClasses]int
	return slices.DeleteFunc(entry, func(value resident) bool {
		class := s.f.ClassOf(value.reg)
		count[class]++
		return count[class] > s.f.Usable(class).Len()
	})
}

// findUnfit notes the values that enter a loop in a register but seldom come round in one, and reports whether any do.
func (s *spiller) findUnfit() bool {
	found := false
	for _, b := range s.f.Blocks {
		if !b.IsHeader() {
			continue
		}
		total := s.tallyExits(b, true)
		for _, value := range s.entries[b.Index] {
			if s.tally[value.reg].held < total/2 {
				s.unfit[b.Index], found = append(s.unfit[b.Index], value.reg), true
			}
		}
	}
	return found
}

// reconcile adds, at the end of pred, what turns its exit into the entry of its only successor.
func (s *spiller) reconcile(pred, succ *mir.Block) {
	end := int32(len(pred.Insts) - 1)
	s.hold(s.entries[succ.Index])
	for _, value := range s.exits[pred.Index] {
		r := value.reg
		if staysDirty := s.held.has(r) && s.state[r].dirty; value.dirty && !staysDirty && s.live.isLiveIn(r, succ) {
			s.note(edit{storeBefore, pred, end, r})
		}
	}
	s.hold(s.exits[pred.Index])
	for _, value := range s.entries[succ.Index] {
		if !s.held.has(value.reg) {
			s.note(edit{reloadBefore, pred, end, value.reg})
		}
	}
}
