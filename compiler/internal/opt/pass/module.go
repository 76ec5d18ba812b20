package pass

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/cache"
	"github.com/rules-sysy/rules_sysy/compiler/internal/fault"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// CacheKind is the kind under which optimized functions are cached.
const CacheKind cache.Kind = "optimized function"

// parallelValues is the amount of IR below which goroutines cost more than they save.
const parallelValues = 200

// moduleRun takes one module through the pipeline. After an error it does nothing more.
type moduleRun struct {
	*engine
	module  *ir.Module
	program *analysis.Program // nil when stale
	err     error

	mu      sync.Mutex
	settled map[cache.Key]bool // functions that a batch is known to leave as they are
}

func (r *moduleRun) summaries() *analysis.Program {
	if r.program == nil {
		r.program = analysis.Summarize(r.module)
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
	round := 0
	for round < g.Rounds && r.steps(g.Steps) {
		round++
	}
	return round > 0
}

func (r *moduleRun) pass(p *Pass) bool {
	if !r.allows(p, "") {
		return false
	}
	changed, err := r.apply(Event{Pass: p, Module: r.module}, func() bool {
		if !p.OnModule(&Module{Module: r.module, Target: r.Target, run: r, pass: p}) {
			return false
		}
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

func (r *moduleRun) optimizeFuncs(steps []Step, funcs []*ir.Func) bool {
	if r.err != nil {
		return false
	}
	funcs = slices.DeleteFunc(slices.Clone(funcs), func(f *ir.Func) bool { return !f.HasBody() })
	values := 0
	for _, f := range funcs {
		values += f.NumValues()
	}
	b := batch{r, steps, r.summaries(), sha256.Sum256(fmt.Append(nil, describe(steps), r.Target, r.Skip, r.Positions))}
	changed := make([]bool, len(funcs))
	parallel := values >= parallelValues && !r.watched()
	r.err = fault.ForEach(r.ctx, "the optimizer", len(funcs), parallel, func(i int) (err error) {
		changed[i], err = b.optimize(funcs[i])
		return err
	})
	return slices.Contains(changed, true)
}

// batch is a run of function steps under one set of summaries.
type batch struct {
	run     *moduleRun
	steps   []Step
	program *analysis.Program
	digest  cache.Key // of the steps and the options
}

// optimize takes f through the batch. The passes start from the canonical form
// and f ends in it, so the result depends on the key alone, and a cached one is
// the same in every way. The cache holds fingerprints, which are small and cost
// the garbage collector nothing; an empty one says that nothing changed.
func (b *batch) optimize(f *ir.Func) (bool, error) {
	r := b.run
	f.RemoveUnreachable()
	before := f.AppendFingerprint(make([]byte, 0, 8*f.NumValues()+512), r.Positions)
	key := cache.Key(sha256.Sum256(append(b.program.AppendFingerprint(before, f), b.digest[:]...)))
	settled := r.isSettled(key)
	var after []byte
	if !settled {
		after, settled = cache.Get[[]byte](r.Cache, CacheKind, key)
	}
	if after != nil {
		f.Restore(after)
		return true, nil
	}
	f.Renumber()
	if settled {
		return false, nil
	}
	run := newFuncRun(r.engine, f, b.program)
	run.steps(b.steps, false)
	if run.err != nil {
		return false, run.err
	}
	f.Compact()
	if run.clock > 0 {
		after = f.AppendFingerprint(make([]byte, 0, len(before)), r.Positions)
	}
	// Passes may undo each other, as when one adds preheaders and the next removes them.
	if run.clock == 0 || bytes.Equal(before, after) {
		r.settle(key)
		after = nil
	}
	r.Cache.Put(CacheKind, key, after, int64(cap(after)))
	return after != nil, nil
}

func (r *moduleRun) isSettled(key cache.Key) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.settled[key]
}

func (r *moduleRun) settle(key cache.Key) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.settled[key] = true
}
