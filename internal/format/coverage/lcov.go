package coverage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

type place struct {
	file string
	line int
}

// item is a function by its name, or a test by its number on its line.
type item struct {
	line, number int
	name         string
}

// fileCounts sums the units, for a header may be compiled into several.
type fileCounts struct {
	functions map[item]uint64
	branches  map[item][2]uint64
	lines     map[item]uint64
}

type report map[string]*fileCounts

func (r report) file(name string) *fileCounts {
	if r[name] == nil {
		r[name] = &fileCounts{map[item]uint64{}, map[item][2]uint64{}, map[item]uint64{}}
	}
	return r[name]
}

// LCOV returns the tracefile of one run, given the run's counter tables by key.
// Tables that are missing, as when the program crashed, count as zeros.
func (m Map) LCOV(tables map[string][]uint64) ([]byte, error) {
	r := report{}
	for _, unit := range m.Units {
		table, ok := tables[unit.Key]
		if ok && len(table) != unit.Counters {
			return nil, fmt.Errorf("the run has %d counters for %q and the coverage map %d: they are from different builds", len(table), unit.Key, unit.Counters)
		}
		r.add(unit, func(counter int) uint64 {
			if !ok {
				return 0
			}
			return table[counter]
		})
	}
	var out []byte
	for _, name := range slices.Sorted(maps.Keys(r)) {
		out = r[name].appendRecord(fmt.Appendf(out, "SF:%s\n", name))
	}
	return out, nil
}

func (r report) add(unit *Unit, count func(counter int) uint64) {
	lines, tests := map[place]uint64{}, map[place]int{}
	for _, f := range unit.Functions {
		r.file(f.Entry.File).functions[item{line: f.Entry.Line, name: f.Name}] += count(f.Entry.Counter)
		// A line ran as often as the busiest code on it.
		for _, p := range append([]Point{f.Entry}, f.Lines...) {
			at := place{p.File, p.Line}
			lines[at] = max(lines[at], count(p.Counter))
		}
		for _, b := range f.Branches {
			at, branches := place{b.File, b.Line}, r.file(b.File).branches
			test := item{line: b.Line, number: tests[at]}
			tests[at]++
			branches[test] = [2]uint64{branches[test][0] + count(b.Counter), branches[test][1] + count(b.Counter+1)}
		}
	}
	for at, executions := range lines {
		r.file(at.file).lines[item{line: at.line}] += executions
	}
}

func inOrder[T any](counts map[item]T) []item {
	return slices.SortedFunc(maps.Keys(counts), func(a, b item) int {
		return cmp.Or(a.line-b.line, a.number-b.number, cmp.Compare(a.name, b.name))
	})
}

func (f *fileCounts) appendRecord(out []byte) []byte {
	var functionsHit, branchesHit, linesHit uint64
	for _, function := range inOrder(f.functions) {
		out = fmt.Appendf(out, "FN:%d,%s\n", function.line, function.name)
	}
	for _, function := range inOrder(f.functions) {
		out = fmt.Appendf(out, "FNDA:%d,%s\n", f.functions[function], function.name)
		functionsHit += min(f.functions[function], 1)
	}
	out = fmt.Appendf(out, "FNF:%d\nFNH:%d\n", len(f.functions), functionsHit)
	for _, test := range inOrder(f.branches) {
		for outcome, count := range f.branches[test] {
			taken := fmt.Sprint(count)
			if f.branches[test] == [2]uint64{} {
				taken = "-" // the test itself never ran
			}
			out = fmt.Appendf(out, "BRDA:%d,%d,%d,%s\n", test.line, test.number, outcome, taken)
			branchesHit += min(count, 1)
		}
	}
	out = fmt.Appendf(out, "BRF:%d\nBRH:%d\n", 2*len(f.branches), branchesHit)
	for _, line := range inOrder(f.lines) {
		out = fmt.Appendf(out, "DA:%d,%d\n", line.line, f.lines[line])
		linesHit += min(f.lines[line], 1)
	}
	return fmt.Appendf(out, "LF:%d\nLH:%d\nend_of_record\n", len(f.lines), linesHit)
}
