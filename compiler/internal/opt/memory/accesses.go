package memory

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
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
	all     []access
	blocks  [][]access          // by block id, if there are any accesses
	located []analysis.Location // the latest room for those of the accesses
	subject analysis.Location

	budget, searchBudget int
}

// memoryOps is the allocas, accesses, calls and inline assembly of a function, in the order of its blocks.
type memoryOps []*ir.Value

// findMemoryOps lets the passes share one walk over a function, as long as none of them changes it.
func findMemoryOps(facts *analysis.Cache) memoryOps {
	return analysis.Fact(facts, func(facts *analysis.Cache, old memoryOps) memoryOps {
		ops := old[:0]
		for v := range facts.Func.Values() {
			if ir.OpAlloca <= v.Op && v.Op <= ir.OpAsm {
				ops = append(ops, v)
			}
		}
		return ops
	})
}

// newAccessIndex invalidates the function's earlier index.
func newAccessIndex(facts *analysis.Cache) *accessIndex {
	index, ops := analysis.Spare[accessIndex](facts), findMemoryOps(facts)
	*index = accessIndex{memory: facts.Memory(), all: index.all[:0], blocks: index.blocks, located: index.located[:0]}
	for _, v := range ops {
		if !index.memory.Reads(v) && !index.memory.Writes(v) {
			continue
		}
		if len(index.all) == 0 {
			index.all, index.blocks = scratch.Zeroed(index.all, len(ops))[:0], scratch.Zeroed(index.blocks, facts.Func.NumBlocks())
		}
		a := access{Value: v}
		if v.Op == ir.OpLoad || isWrite(v) {
			a.root = index.memory.Root(v.Args[0])
		}
		index.all = append(index.all, a)
		start := len(index.all) - 1 - len(index.blocks[v.Block.ID])
		index.blocks[v.Block.ID] = slices.Clip(index.all[start:])
	}
	index.budget = stepsPerFunction + stepsPerAccess*len(index.all)
	return index
}

// locate returns where a load, store or block operation goes.
func (index *accessIndex) locate(a *access) *analysis.Location {
	if a.location == nil {
		if count := len(index.located); count == cap(index.located) {
			index.located = make([]analysis.Location, 0, min(2*count+4, 256))
		}
		index.located = append(index.located, index.memory.Location(a.Value))
		a.location = &index.located[len(index.located)-1]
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
