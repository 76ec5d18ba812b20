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
		if in.hasTarget() && !in.IsCall() {
			f.connect(in.address, in.target())
		}
		f.connect(in.jumpedFrom, in.address)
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
			if f.region[i] == region && f.code[i].hasTarget() && f.code[i].place.Line > 0 {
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

// visit is Tarjan's algorithm. It gives each loop that it finds a new region, and takes other instructions out of theirs.
func (f *loopFinder) visit(i, region int32) {
	f.visited++
	f.order[i], f.lowest[i] = f.visited, f.visited
	bottom := len(f.stack)
	f.stack = append(f.stack, i)
	for _, j := range f.successors[i] {
		if f.region[j] == region && f.order[j] == 0 {
			f.visit(j, region)
		}
		if f.region[j] == region {
			f.lowest[i] = min(f.lowest[i], f.lowest[j])
		}
	}
	if f.lowest[i] < f.order[i] {
		return
	}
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
