package sim

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// deepestLoop bounds the work on a function. Deeper loops count as part of the one at this depth.
const deepestLoop = 32

// A loopFinder splits the instructions of a function that ran into loops. A loop is a strongly
// connected part of their graph, and the loops inside it are those that remain without its header.
type loopFinder struct {
	code         []executed
	successors   [][]int32
	predecessors [][]int32
	loops        []listedLoop

	// These are for Tarjan's algorithm. An instruction takes part while its region is the current one.
	region, order, lowest []int32
	regions, visited      int32
	stack                 []int32
	components            [][]int32
}

// findLoops returns the loops of a function, and the code outside them as a loop of depth 0.
func findLoops(code []executed) []listedLoop {
	f := &loopFinder{code: code, successors: make([][]int32, len(code)), predecessors: make([][]int32, len(code))}
	f.region, f.order, f.lowest = make([]int32, len(code)), make([]int32, len(code)), make([]int32, len(code))
	all := make([]int32, len(code))
	for i := range code {
		in := &code[i]
		if all[i] = int32(i); in.Op.Class() != isa.ClassJump || in.IsCall() {
			f.connect(in.address, in.address+in.Size())
		}
		if in.HasTarget() && !in.IsCall() {
			f.connect(in.address, in.target())
		}
		for _, target := range in.targets {
			f.connect(in.address, target)
		}
	}
	f.split(all, 0, 0)
	return f.loops
}

// connect adds an edge, if both its ends ran in this function.
func (f *loopFinder) connect(from, to uint64) {
	byAddress := func(in executed, address uint64) int { return cmp.Compare(in.address, address) }
	if i, ok := slices.BinarySearchFunc(f.code, from, byAddress); ok {
		if j, ok := slices.BinarySearchFunc(f.code, to, byAddress); ok {
			f.successors[i], f.predecessors[j] = append(f.successors[i], int32(j)), append(f.predecessors[j], int32(i))
		}
	}
}

// split records the loop that has these members, in order, and then those inside it.
func (f *loopFinder) split(members []int32, header int32, depth int) {
	loop := listedLoop{Loop: cycles.Loop{Address: f.code[header].address, Depth: depth, Place: f.code[header].place}}
	loop.Iterations = f.code[header].spent.Whole.Instructions
	f.regions++
	region := f.regions
	for _, i := range members {
		f.region[i], f.order[i] = region, 0
	}
	if depth > 0 {
		// The line of the jump back is that of the loop's own statement more often than the header's is.
		for _, i := range f.predecessors[header] {
			if f.region[i] == region && f.code[i].HasTarget() && f.code[i].place.Line > 0 {
				loop.Place = f.code[i].place
			}
		}
		f.region[header] = 0
	}
	f.components = nil
	for _, i := range members {
		if f.region[i] == region && f.order[i] == 0 && depth < deepestLoop {
			f.visit(i, region)
		}
	}
	inner := f.components
	for _, i := range members {
		if f.region[i] <= region {
			loop.code = append(loop.code, &f.code[i])
		}
	}
	if len(loop.code) > 0 {
		f.loops = append(f.loops, loop)
	}
	for _, component := range inner {
		f.split(component, f.headerOf(component), depth+1)
	}
}

// visit is Tarjan's algorithm. It keeps its own path, since that may be as long as the function.
func (f *loopFinder) visit(root, region int32) {
	type step struct{ at, successor, bottom int32 }
	for path := []step{{at: root}}; len(path) > 0; {
		top := &path[len(path)-1]
		i := top.at
		if f.order[i] == 0 {
			f.visited++
			f.order[i], f.lowest[i] = f.visited, f.visited
			top.bottom, f.stack = int32(len(f.stack)), append(f.stack, i)
		}
		if int(top.successor) == len(f.successors[i]) {
			if path = path[:len(path)-1]; f.lowest[i] == f.order[i] {
				f.takeComponent(i, top.bottom)
			}
		} else if j := f.successors[i][top.successor]; f.region[j] == region && f.order[j] == 0 {
			path = append(path, step{at: j})
		} else if top.successor++; f.region[j] == region {
			f.lowest[i] = min(f.lowest[i], f.lowest[j])
		}
	}
}

// takeComponent pops the component whose root is i. A loop gets a new region, and a lone instruction leaves its own.
func (f *loopFinder) takeComponent(i, bottom int32) {
	component := f.stack[bottom:]
	if f.stack, f.region[i] = f.stack[:bottom], 0; len(component) > 1 {
		f.regions++
		for _, j := range component {
			f.region[j] = f.regions
		}
		f.components = append(f.components, slices.Sorted(slices.Values(component)))
	}
}

// headerOf returns the entry of a loop that ran most often.
func (f *loopFinder) headerOf(component []int32) int32 {
	header, most := component[0], uint64(0)
	for _, i := range component {
		isEntry := i == 0 || slices.ContainsFunc(f.predecessors[i], func(j int32) bool { return f.region[j] != f.region[i] })
		if count := f.code[i].spent.Whole.Instructions; isEntry && count > most {
			header, most = i, count
		}
	}
	return header
}
