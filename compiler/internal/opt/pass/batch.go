package pass

import (
	"bytes"
	"crypto/sha256"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/fault"
)

// fingerprintBytes is enough room for the fingerprint of most values.
const fingerprintBytes = 10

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
// It returns the fingerprint that f ends with, if the run needs any.
func (b *batch) optimize(f *ir.Func) (fingerprint []byte, changed bool, err error) {
	r := b.run
	if !r.needsFingerprints() {
		f.Renumber()
		changed, err = b.apply(f)
		return nil, changed, err
	}
	before, err := r.fingerprint(f)
	if err != nil {
		return nil, false, err
	}
	hash := sha256.New()
	hash.Write(before)
	hash.Write(append(b.program.AppendFingerprint(make([]byte, 0, 512), f), b.digest[:]...))
	key := cache.Key(hash.Sum(nil))
	unchanged := r.isUnchanged(key)
	var after []byte
	if !unchanged {
		after, unchanged = cache.Get[[]byte](r.Cache, CacheKind, key)
	}
	if after != nil {
		f.Restore(after)
		return after, true, nil
	}
	f.Renumber()
	if unchanged {
		return before, false, nil
	}
	if changed, err = b.apply(f); err != nil {
		return nil, false, err
	}
	if changed {
		after = f.AppendFingerprint(make([]byte, 0, fingerprintBytes*f.NumValues()), r.Positions)
	}
	// Passes may undo each other, as when one adds preheaders and the next removes them.
	if !changed || bytes.Equal(before, after) {
		r.markUnchanged(key)
		r.Cache.Put(CacheKind, key, []byte(nil), 0)
		return before, false, nil
	}
	r.Cache.Put(CacheKind, key, after, int64(cap(after)))
	return after, true, nil
}

// apply runs the passes on f, which is in the canonical form and ends in it. It reports whether any made a change.
func (b *batch) apply(f *ir.Func) (changed bool, err error) {
	run := b.run.startFunc(f, b.program)
	defer b.run.endFunc(run)
	if run.steps(b.steps, false); run.err != nil {
		return false, run.err
	}
	f.Compact()
	return run.clock > 0, nil
}

// fingerprint returns the fingerprint of f, reusing the one from the last batch if there is one.
func (r *moduleRun) fingerprint(f *ir.Func) ([]byte, error) {
	known := r.fingerprints[f]
	if known != nil && !r.Verify {
		return known, nil
	}
	f.RemoveUnreachable()
	fresh := f.AppendFingerprint(make([]byte, 0, fingerprintBytes*f.NumValues()), r.Positions)
	if known != nil && !bytes.Equal(known, fresh) {
		return nil, &fault.Error{Stage: "the optimizer", Func: f.Name, Cause: "a module pass changed it but reported no change"}
	}
	return fresh, nil
}

// needsFingerprints reports whether a batch's result may serve again, or whether it matters that passes undid each other.
func (r *moduleRun) needsFingerprints() bool { return r.Cache != nil || r.Verify || r.repeats > 0 }

func (r *moduleRun) isUnchanged(key cache.Key) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.unchanged[key]
}

func (r *moduleRun) markUnchanged(key cache.Key) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unchanged[key] = true
}
