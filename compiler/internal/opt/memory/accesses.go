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
	location *analysis.Location // computed on demand
	// replacement stands for a load that is gone.
	replacement *ir.Value
}

// accessIndex lists the accesses of each block, so that searches skip everything else.
type accessIndex struct {
	memory *analysis.Memory
	blocks [][]access // by block id
	spare  []analysis.Location

	budget, searchBudget int
}

func newAccessIndex(facts *analysis.Cache) *accessIndex {
	index := &accessIndex{memory: facts.Memory(), blocks: make([][]access, facts.Func.NumBlocks())}
	var all []access
	for _, b := range facts.Func.Blocks {
		start := len(all)
		for v := range b.Values() {
			if v.Op >= ir.OpLoad && (index.memory.Reads(v) || index.memory.Writes(v)) {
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
			index.spare = make([]analysis.Location, 8)
		}
		a.location, index.spare = &index.spare[0], index.spare[1:]
		*a.location = index.memory.Location(a.Value)
	}
	return a.location
}

// relocate is locate for the subject of a search, whose operands may have been replaced.
func (index *accessIndex) relocate(a *access) *analysis.Location {
	if a.location != nil {
		*a.location = index.memory.Location(a.Value)
	}
	return index.locate(a)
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
