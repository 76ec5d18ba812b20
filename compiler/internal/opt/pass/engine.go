package pass

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/fault"
)

// Options configure a Run. The zero value runs everything, quietly.
type Options struct {
	Target Target
	Cache  *cache.Cache
	// Positions says that the result's source positions matter, and so belong in cache keys.
	Positions bool

	// Skip names passes that never run, except as a form that another requires.
	Skip []string
	// Verify checks the IR, and what the pass declares, after each pass.
	Verify bool
	// Log gets each pass that changed something as Info, and the passes' Remarks as Debug.
	Log *slog.Logger
	// Allow, if set, is asked before each pass but a required form; function is empty for a module pass.
	Allow func(p *Pass, function string) bool
	// Observe, if set, hears of each pass that ran.
	Observe func(Event)
}

// Event is one run of a pass.
type Event struct {
	Pass    *Pass
	Module  *ir.Module // of a module pass
	Func    *ir.Func   // of a function pass
	Changed bool
	Elapsed time.Duration // without the passes nested in it
}

// isObserved reports whether the caller follows each pass. Then functions are optimized one at a time, and nothing is cached.
func (o *Options) isObserved() bool { return o.Log != nil || o.Allow != nil || o.Observe != nil }

// Run applies the steps to m. A bug in a pass is a *fault.Error.
func Run(ctx context.Context, m *ir.Module, pipeline Step, options Options) error {
	if options.isObserved() || options.Verify {
		options.Cache = nil
	}
	run := &moduleRun{engine: &engine{ctx: ctx, Options: options}, module: m, unchanged: map[cache.Key]bool{}}
	if options.Log != nil && options.Log.Enabled(ctx, slog.LevelDebug) {
		run.remarkLog = &remarkLog{options.Log, map[remark]bool{}}
	}
	for _, f := range m.Funcs {
		if f.HasBody() {
			f.RemoveUnreachable()
		}
	}
	run.steps([]Step{pipeline})
	return run.err
}

// engine is what all the functions of one Run share.
type engine struct {
	Options
	ctx       context.Context
	measured  time.Duration // the Elapsed of all events so far
	remarkLog *remarkLog    // nil unless Log takes Debug
}

func (e *engine) allows(p *Pass, function string) bool {
	return !p.IsAmong(e.Skip) && (e.Allow == nil || e.Allow(p, function))
}

func (e *engine) report(event Event, function string) {
	if e.Observe != nil {
		e.Observe(event)
	}
	if event.Changed && e.Log != nil {
		e.Log.Info("changed", "pass", event.Pass.Name, "function", function)
	}
}

// apply runs the body of the event's pass, reports it and checks the result.
func (e *engine) apply(event Event, body func() bool, verify func(changed bool) error) (bool, error) {
	if err := e.ctx.Err(); err != nil {
		return false, err
	}
	function := ""
	if event.Func != nil {
		function = event.Func.Name
	}
	err := fault.Guard("", function, func() error {
		if e.Observe == nil {
			event.Changed = body()
		} else {
			start, before := time.Now(), e.measured
			event.Changed = body()
			event.Elapsed = time.Since(start) - (e.measured - before)
			e.measured += event.Elapsed
		}
		e.report(event, function)
		if e.Verify {
			if err := verify(event.Changed); err != nil {
				return &fault.Error{Func: function, Cause: err}
			}
		}
		return nil
	})
	// The stage is named only here, which spares each run of a pass a new string.
	if bug, ok := errors.AsType[*fault.Error](err); ok {
		bug.Stage = "pass " + event.Pass.Name
	}
	return event.Changed, err
}
