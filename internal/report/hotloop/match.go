package hotloop

import (
	"cmp"
	"slices"
)

// What speaks for two loops being one. The first three count in part where the loops are only alike.
const (
	sameWork     = 500
	sameMix      = 500 // of operations, though one loop may do less of all
	sameShare    = 300 // of its build's cycles
	sameFunction = 200
	sameLine     = 400
	leastMatch   = 400
)

// Match groups the loops of several builds of one program. Each group has an
// entry for each build, which is nil if none of its loops fits.
func Match(builds [][]Loop) [][]*Loop {
	var groups [][]*Loop
	known := map[*Loop]traits{}
	for build, loops := range builds {
		var total uint64
		for _, loop := range loops {
			total += loop.Cycles
		}
		type pair struct{ group, loop, likeness int }
		var pairs []pair
		for i := range loops {
			known[&loops[i]] = newTraits(&loops[i], total)
			for g, group := range groups {
				best := 0
				for _, other := range group {
					if other != nil {
						best = max(best, likeness(known[&loops[i]], known[other]))
					}
				}
				pairs = append(pairs, pair{g, i, best})
			}
		}
		slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
		placed := make([]bool, len(loops))
		for _, p := range pairs {
			if p.likeness >= leastMatch && !placed[p.loop] && groups[p.group][build] == nil {
				groups[p.group][build], placed[p.loop] = &loops[p.loop], true
			}
		}
		for i := range loops {
			if !placed[i] {
				group := make([]*Loop, len(builds))
				group[build] = &loops[i]
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// traits are what a loop is recognized by. Its mix and its share are in millionths.
type traits struct {
	*Loop
	work, mix map[string]uint64
	share     uint64
}

func newTraits(loop *Loop, buildCycles uint64) traits {
	millionths := func(part, whole uint64) uint64 { return uint64(float64(part) / float64(max(whole, 1)) * 1e6) }
	t := traits{loop, loop.work(), map[string]uint64{}, millionths(loop.Cycles, buildCycles)}
	total := sum(t.work)
	for name, count := range t.work {
		t.mix[name] = millionths(count, total)
	}
	return t
}

// work counts the executions of each operation. Inlining changes a loop's function, unrolling its length and
// its iterations, and few compilers give lines; but it still loads, stores and multiplies about as often.
func (l *Loop) work() map[string]uint64 {
	counts := map[string]uint64{}
	for _, instruction := range l.Code {
		name := operation(instruction.Text)
		counts[name] += instruction.Executions * telling(name)
	}
	return counts
}

// telling weighs the operations that the source asks for above those that count and form addresses.
func telling(operation string) uint64 {
	switch operation {
	case "add", "addi", "branch", "j", "li", "lui", "mv", "slli", "sext.", "sh1add", "sh2add", "sh3add":
		return 1
	}
	return 4
}

func likeness(a, b traits) int {
	if len(a.Code) == 0 || len(b.Code) == 0 { // They are the runtime's, or too cold to be listed.
		if a.Runtime == b.Runtime && a.Function == b.Function && a.Depth == b.Depth && a.Line == b.Line {
			return leastMatch
		}
		return 0
	}
	score := overlap(a.work, b.work, sameWork) + overlap(a.mix, b.mix, sameMix) + int(sameShare*min(a.share, b.share)/max(a.share, b.share, 1))
	if a.Function == b.Function {
		score += sameFunction
	}
	if a.Line > 0 && a.Line == b.Line && a.File == b.File {
		score += sameLine
	}
	return score
}

// overlap is full for equal counts, and 0 for counts that have nothing in common.
func overlap(a, b map[string]uint64, full uint64) int {
	var shared uint64
	for name, count := range a {
		shared += min(count, b[name])
	}
	return int(full * shared / max(sum(a)+sum(b)-shared, 1))
}

func sum(counts map[string]uint64) (total uint64) {
	for _, count := range counts {
		total += count
	}
	return total
}
