package memory

import (
	"slices"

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

// memoryOps is the allocas, accesses, calls and inline assembly of a function, in the order of its blocks.
type memoryOps []*ir.Value

// findMemoryOps lets the passes share one walk over a function, as long as none of them changes it.
func findMemoryOps(facts *analysis.Cache) memoryOps {
	return analysis.Fact(facts, func(facts *analysis.Cache) (ops memoryOps) {
		for v := range facts.Func.Values() {
			if ir.OpAlloca <= v.Op && v.Op <= ir.OpAsm {
				ops = append(ops, v)
			}
		}
		return ops
	})
}

func newAccessIndex(facts *analysis.Cache) *accessIndex {
	index, ops := &accessIndex{memory: facts.Memory()}, findMemoryOps(facts)
	var all []access
	for _, v := range ops {
		if !index.memory.Reads(v) && !index.memory.Writes(v) {
			continue
		}
		if all == nil {
			all, index.blocks = make([]access, 0, len(ops)), make([][]access, facts.Func.NumBlocks())
		}
		a := access{Value: v}
		if v.Op == ir.OpLoad || isWrite(v) {
			a.root = index.memory.Root(v.Args[0])
		}
		all = append(all, a)
		start := len(all) - 1 - len(index.blocks[v.Block.ID])
		index.blocks[v.Block.ID] = slices.Clip(all[start:])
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

func isWrite(v *ir.Value) bool { return ir.OpStore <= v.Op && v.Op <= ir.OpMemmove }
