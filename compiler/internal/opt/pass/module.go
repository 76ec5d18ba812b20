package pass

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/parallel"
)

// CacheKind is the kind under which optimized functions are cached.
const CacheKind cache.Kind = "optimized function"

// parallelValues is the amount of IR below which goroutines cost more than they save.
// A second thread has to start, and takes fresh pages for every size of object.
const parallelValues = 2000

// moduleRun takes one module through the pipeline. After an error it does nothing more.
type moduleRun struct {
	*engine
	module  *ir.Module
	program *analysis.Program   // nil when stale
	graph   *analysis.CallGraph // nil when stale
	inPass  bool                // a module pass is running
	repeats int                 // how many of the steps under way may repeat their batches
	err     error

	// fingerprints holds the one that each function had after the last batch, until a module pass changes anything.
	fingerprints map[*ir.Func][]byte

	mu        sync.Mutex
	unchanged map[cache.Key]bool // functions that a batch is known to leave as they are
	ended     []*funcRun         // kept only for their memory
}

func (r *moduleRun) callGraph() *analysis.CallGraph {
	if r.graph == nil {
		r.graph = analysis.NewCallGraph(r.module)
	}
	return r.graph
}

func (r *moduleRun) summaries() *analysis.Program {
	switch {
	case r.program != nil:
	case r.inPass && r.graph != nil: // the pass may have outdated the graph
		r.program = analysis.Summarize(r.module)
	default:
		r.program = r.callGraph().Summarize(r.module)
	}
	return r.program
}

// steps runs a sequence. Neighbouring function steps form one batch, which each function goes through on its own.
func (r *moduleRun) steps(steps []Step) (changed bool) {
	for len(steps) > 0 && r.err == nil {
		batch := slices.IndexFunc(steps, func(s Step) bool { return !s.onFuncsOnly() })
		if batch < 0 {
			batch = len(steps)
		}
		var stepChanged bool
		if batch > 0 {
			stepChanged = r.optimizeFuncs(steps[:batch], r.module.Funcs)
		} else if p, ok := steps[0].(*Pass); ok {
			stepChanged = r.pass(p)
		} else {
			stepChanged = r.group(steps[0].(*Group))
		}
		if stepChanged {
			changed, r.program = true, nil
		}
		steps = steps[max(batch, 1):]
	}
	return changed
}

func (r *moduleRun) group(g *Group) bool {
	if g.Rounds > 1 {
		r.repeats++
		defer func() { r.repeats-- }()
	}
	round := 0
	for round < g.Rounds && r.steps(g.Steps) {
		if round++; r.isTooLargeToRepeat() {
			break
		}
	}
	return round > 0
}

func (r *moduleRun) pass(p *Pass) bool {
	if !r.allows(p, "") {
		return false
	}
	r.inPass = true
	defer func() { r.inPass = false }()
	changed, err := r.apply(Event{Pass: p, Module: r.module}, func() bool {
		if !p.OnModule(&Module{Module: r.module, Remarks: r.remarks(p), Target: r.Target, run: r, pass: p}) {
			return false
		}
		r.graph, r.fingerprints = nil, nil
		for _, f := range r.module.Funcs {
			if f.HasBody() {
				f.RemoveUnreachable()
			}
		}
		return true
	}, func(bool) error { return analysis.Verify(r.module) })
	r.err = cmp.Or(r.err, err)
	return changed
}

// digest tells a batch from all others. The options matter only to a cache, which outlives the run.
func (r *moduleRun) digest(steps []Step) cache.Key {
	var space [4096]byte
	text := appendStep(space[:0], Once("", steps...))
	if r.Cache != nil {
		text = fmt.Append(text, r.Target, r.Skip, r.Positions)
	}
	return sha256.Sum256(text)
}

func (r *moduleRun) optimizeFuncs(steps []Step, funcs []*ir.Func) (anyChanged bool) {
	if r.err != nil {
		return false
	}
	funcs = slices.DeleteFunc(slices.Clone(funcs), func(f *ir.Func) bool { return !f.HasBody() })
	b := batch{r, steps, r.summaries(), r.digest(steps)}
	r.graph = nil // instructions may move even if no function changes
	fingerprints := make(map[*ir.Func][]byte, len(funcs))
	r.withinBudget(steps, funcs, func(chunk []*ir.Func) {
		if r.err != nil {
			return
		}
		changed, results := make([]bool, len(chunk)), make([][]byte, len(chunk))
		concurrent := countValues(chunk) >= parallelValues && !r.isObserved()
		r.err = parallel.ForEach(r.ctx, "the optimizer", len(chunk), concurrent, func(i int) (err error) {
			results[i], changed[i], err = b.optimize(chunk[i])
			return err
		})
		for i, f := range chunk {
			fingerprints[f] = results[i]
		}
		anyChanged = anyChanged || slices.Contains(changed, true)
	})
	r.fingerprints = fingerprints
	return anyChanged
}
