// Package fault turns the compiler's own bugs into errors. A panic in any
// goroutine would end a worker and every request in it, so all parallel work
// goes through ForEach.
package fault

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Error is a bug in the compiler, as opposed to a mistake in its input.
type Error struct {
	Stage string // a pass, or a larger step
	Func  string // the function being compiled, if any
	Cause any
	Stack []byte // of a panic
}

func (e *Error) Error() string {
	if e.Func == "" {
		return fmt.Sprintf("internal error in %s: %v", e.Stage, e.Cause)
	}
	return fmt.Sprintf("internal error in %s on function %s: %v", e.Stage, e.Func, e.Cause)
}

// Guard calls work, and returns a panic in it as an *Error.
func Guard(stage, function string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &Error{stage, function, cause, debug.Stack()}
		}
	}()
	return work()
}

// ForEach calls work for 0 to count-1, on every core if parallel is set. It
// returns the error of the lowest index that failed, so that timing never shows.
func ForEach(ctx context.Context, stage string, count int, parallel bool, work func(i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var failed atomic.Bool
	drain := func() {
		for !failed.Load() && ctx.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= count {
				return
			}
			if errs[i] = Guard(stage, "", func() error { return work(i) }); errs[i] != nil {
				failed.Store(true)
			}
		}
	}
	var helpers sync.WaitGroup
	if parallel {
		for range min(count, runtime.GOMAXPROCS(0)) - 1 {
			helpers.Go(drain)
		}
	}
	drain()
	helpers.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}
