// Package parallel spreads work over the cores. A panic in any goroutine would end a
// worker and every request in it, so the compiler starts goroutines only here.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/rules-sysy/rules_sysy/internal/fault"
)

// ForEach calls work for 0 to count-1, on every core if concurrent is set. It
// returns the error of the lowest index that failed, so that timing never shows.
func ForEach(ctx context.Context, stage string, count int, concurrent bool, work func(i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var failed atomic.Bool
	drain := func() {
		for !failed.Load() && ctx.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= count {
				return
			}
			if errs[i] = fault.Guard(stage, "", func() error { return work(i) }); errs[i] != nil {
				failed.Store(true)
			}
		}
	}
	var helpers sync.WaitGroup
	if concurrent {
		for range min(count, runtime.GOMAXPROCS(0)) - 1 {
			helpers.Go(drain)
		}
	}
	drain()
	helpers.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}
