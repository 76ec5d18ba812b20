package memory

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// The budget of the searches through memory accesses, in accesses and blocks passed.
const (
	stepsPerSearch   = 1500
	stepsPerLastTry  = 12 // once the function's budget is spent
	stepsPerFunction = 50000
	stepsPerAccess   = 16
)

// access is an instruction that may read or write memory.
type access struct {
	*ir.Value
	root     *ir.Value          // of its address, if it is no call
	location *analysis.Location // computed on demand
	// replacement stands for a load that is gone.
	replacement *ir.Value
}

// accessIndex lists the accesses of each block, so that searches skip everything else.
type accessIndex struct {
	memory  *analysis.Memory
	blocks  [][]access // by block id; nil if there are none at all
	spare   []analysis.Location
	subject analysis.Location

	budget, searchBudget int
}

func newAccessIndex(facts *analysis.Cache) *accessIndex {
	index := &accessIndex{memory: facts.Memory()}
	isAccess := func(v *ir.Value) bool { return v.Op >= ir.OpLoad && (index.memory.Reads(v) || index.memory.Writes(v)) }
	count := 0
	for v := range facts.Func.Values() {
		if isAccess(v) {
			count++
		}
	}
	if count == 0 {
		return index
	}
	all := make([]access, 0, count)
	index.blocks = make([][]access, facts.Func.NumBlocks())
	for _, b := range facts.Func.Blocks {
		start := len(all)
		for v := range b.Values() {
			if v.Op == ir.OpLoad || isWrite(v) {
				all = append(all, access{Value: v, root: index.memory.Root(v.Args[0])})
			} else if isAccess(v) {
				all = append(all, access{Value: v})
			}
		}
		index.blocks[b.ID] = all[start:len(all):len(all)]
	}
	index.budget = stepsPerFunction + stepsPerAccess*len(all)
	return index
}

// locate returns where a load, store or block operation goes.
func (index *accessIndex) locate(a *access) *analysis.Location {
	if a.location == nil {
		if len(index.spare) == 0 {
			index.spare = make([]analysis.Location, 4)
		}
		a.location, index.spare = &index.spare[0], index.spare[1:]
		*a.location = index.memory.Location(a.Value)
	}
	return a.location
}

// subjectAt returns where the subject of a search goes, now that its operands may have been replaced.
// The result is valid until the next search.
func (index *accessIndex) subjectAt(a *access) *analysis.Location {
	index.subject = index.memory.Location(a.Value)
	if a.root = index.subject.Root; a.location != nil {
		*a.location = index.subject
	}
	return &index.subject
}

// mayOverlap is a quick test that spares locating most accesses.
func (index *accessIndex) mayOverlap(a *access, l *analysis.Location) bool {
	return index.memory.RootsOverlap(a.root, l.Root)
}

func (index *accessIndex) startSearch() {
	index.searchBudget = min(max(index.budget, stepsPerLastTry), stepsPerSearch)
}

// step reports whether the current search may go on.
func (index *accessIndex) step() bool {
	index.budget--
	index.searchBudget--
	return index.searchBudget >= 0
}

func isPlain(v *ir.Value, op ir.Op) bool { return v.Op == op && v.Flags&ir.Volatile == 0 }
