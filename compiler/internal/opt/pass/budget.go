package pass

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Budgets for the whole module, in instructions. Each pass bounds its work on one
// function; these bound the sum over all functions. Only a very large program meets them.
const (
	// A module pass or a batch may grow the module to maxGrownSize, or in any case by minGrowth.
	maxGrownSize = 200_000
	minGrowth    = 10_000
	// maxBatchWork bounds the size of the functions that enter a batch, times its number of passes.
	maxBatchWork = 16_000_000
	// chunkSize is how much of a batch runs between two checks of its growth.
	chunkSize = 10_000
)

func totalSize(funcs []*ir.Func) (size int) {
	for _, f := range funcs {
		size += f.Size()
	}
	return size
}

func (r *moduleRun) allowedGrowth() int {
	return max(maxGrownSize-totalSize(r.module.Funcs), minGrowth)
}

// isTooLargeToRepeat reports whether the module must do without further rounds of module passes.
func (r *moduleRun) isTooLargeToRepeat() bool {
	return countValues(r.module.Funcs) > maxGrownSize && totalSize(r.module.Funcs) > maxGrownSize
}

// Grow reports whether the pass may copy so many more instructions for the subject of a remark, and counts them if so.
func (m *Module) Grow(subject any, instructions int) bool {
	if m.allowedGrowth == 0 {
		m.allowedGrowth = m.run.allowedGrowth()
	}
	if m.growth+instructions > m.allowedGrowth {
		return m.Refuse(subject, "the pass has used up its budget of %d new instructions", m.allowedGrowth)
	}
	m.growth += instructions
	return true
}

// withinBudget calls optimize for as many of funcs as the budgets allow, a chunk at a time.
// Those that loop or recurse come first, and among them the smallest.
func (r *moduleRun) withinBudget(steps []Step, funcs []*ir.Func, optimize func(chunk []*ir.Func)) {
	if countValues(funcs) <= chunkSize {
		optimize(funcs)
		return
	}
	type candidate struct {
		f          *ir.Func
		rank, size int
	}
	work, growth := maxBatchWork/max(countPasses(steps), 1), r.allowedGrowth()
	candidates := make([]candidate, len(funcs))
	for i, f := range funcs {
		candidates[i] = candidate{f, 1, f.Size()}
		if analysis.HasCycle(f) || callsItself(f) {
			candidates[i].rank = 0
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(a.rank-b.rank, a.size-b.size) })
	var chunk []*ir.Func
	size := 0
	for i, c := range candidates {
		if c.size <= work && growth > 0 {
			chunk, size, work = append(chunk, c.f), size+c.size, work-c.size
		} else {
			r.remarks(budget).Refuse(c.f, "the program is too large for all its functions to go through %d more passes", countPasses(steps))
		}
		if size >= chunkSize || i == len(candidates)-1 {
			optimize(chunk)
			growth -= totalSize(chunk) - size
			chunk, size = chunk[:0], 0
		}
	}
}

// budget is the name under which the engine explains its own refusals.
var budget = &Pass{Name: "budget"}

// countValues returns an upper bound on totalSize without a walk over the instructions.
func countValues(funcs []*ir.Func) (count int) {
	for _, f := range funcs {
		count += f.NumValues()
	}
	return count
}

func countPasses(steps []Step) (count int) {
	for _, step := range steps {
		if group, ok := step.(*Group); ok {
			count += countPasses(group.Steps)
		} else {
			count++
		}
	}
	return count
}

func callsItself(f *ir.Func) bool {
	for name := range f.Symbols() {
		if name == f.Name {
			return true
		}
	}
	return false
}
