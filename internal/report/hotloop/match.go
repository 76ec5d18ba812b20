package hotloop

import (
	"cmp"
	"slices"
)

// What speaks for two loops being one, in thousandths. Work that is just the same counts as 1,000.
const (
	sameFunction = 200
	sameLine     = 400
	leastMatch   = 400
)

// Match groups the loops of several builds of one program. Each group has an
// entry for each build, which is nil if none of its loops fits.
func Match(builds [][]Loop) [][]*Loop {
	var groups [][]*Loop
	work := map[*Loop]map[string]uint64{}
	for build, loops := range builds {
		type pair struct{ group, loop, likeness int }
		var pairs []pair
		for i := range loops {
			work[&loops[i]] = loops[i].work()
			for g, group := range groups {
				best := 0
				for _, other := range group {
					if other != nil {
						best = max(best, likeness(&loops[i], other, work))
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

func likeness(a, b *Loop, work map[*Loop]map[string]uint64) int {
	if len(a.Code) == 0 || len(b.Code) == 0 { // They are the runtime's, or too cold to be listed.
		if a.Runtime == b.Runtime && a.Function == b.Function && a.Depth == b.Depth && a.Line == b.Line {
			return leastMatch
		}
		return 0
	}
	var shared, all uint64
	for name, count := range work[a] {
		shared += min(count, work[b][name])
		all += count
	}
	for _, count := range work[b] {
		all += count
	}
	score := int(1000 * shared / max(all-shared, 1))
	if a.Function == b.Function {
		score += sameFunction
	}
	if a.Line > 0 && a.Line == b.Line && a.File == b.File {
		score += sameLine
	}
	return score
}
