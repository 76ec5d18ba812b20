// Package sim runs a static RISC-V executable, and estimates its cycles on one of the contest's cores.
package sim

import (
	"context"
	"fmt"
	"io"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/sim/image"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
	"github.com/rules-sysy/rules_sysy/internal/sim/timing"
)

// DefaultBudget is several times the instructions of the contest's longest benchmarks under gcc.
const DefaultBudget = 200_000_000_000

// Options describe a run.
type Options struct {
	Core *core.Core
	// Budget is the most instructions that the program may execute.
	Budget         uint64
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Interactive says that Stdin is a terminal.
	Interactive bool
}

// Run runs an executable to its end, whatever that is. It fails if content is no static RV64 executable, or if ctx ends.
func Run(ctx context.Context, content []byte, options Options) (*cycles.Profile, error) {
	exe, err := image.Read(content)
	if err != nil {
		return nil, err
	}
	var model *timing.Model
	hertz := uint64(options.Core.Hertz)
	m, err := machine.New(exe.File, content, machine.World{
		Stdin: options.Stdin, Stdout: options.Stdout, Stderr: options.Stderr, Interactive: options.Interactive,
		Clock: func() (uint64, uint64) {
			now := model.Clock()
			return now, now/hertz*1e9 + now%hertz*1e9/hertz
		},
	})
	if err != nil {
		return nil, err
	}
	model = timing.New(options.Core, m)
	timers, trace := newTimers(exe, m), new(machine.Trace)
	for m.End == nil && m.Instructions <= options.Budget {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		m.Run(trace)
		model.Add(trace)
		timers.follow(m, model)
	}

	profile := &cycles.Profile{Version: cycles.Version, Core: options.Core.Name, Board: options.Core.Board, Hertz: options.Core.Hertz}
	end := m.End
	if m.Instructions > options.Budget {
		end = &machine.End{Outcome: cycles.OverBudget, ExitCode: 1, PC: m.PC(), Cause: fmt.Sprintf("it ran more than its budget of %d instructions", options.Budget)}
	}
	profile.Outcome, profile.ExitCode = end.Outcome, end.ExitCode
	functions := image.FindFunctions(exe, m)
	if end.Outcome != cycles.Exited {
		profile.Detail = end.Cause + ", " + exe.Describe(end.PC, functions)
		return profile, nil
	}
	model.Finish()
	attribute(profile, gather(m, model, exe), functions)
	profile.Lacks = lacking(options.Core, m)
	return profile, nil
}

// lacking names the extensions that ran and that c does not have.
func lacking(c *core.Core, m *machine.Machine) []string {
	var used isa.Arch
	for _, b := range m.Blocks {
		for _, in := range b.Code {
			used |= in.Op.Extension()
		}
	}
	return (used &^ c.Arch).Names()
}

// timers follows the calls of starttime and stoptime, which it knows by their symbols.
// The timed part runs from the return of the one to the call of the other.
type timers struct {
	starts   map[uint64]bool // by the address of each of the functions, whether it starts the timer
	returnTo uint64          // the caller of a starttime that is under way, or 0
}

func newTimers(exe *image.Executable, m *machine.Machine) *timers {
	t := &timers{starts: map[uint64]bool{}}
	for _, s := range exe.Symbols {
		for _, f := range lang.Runtime {
			if f.LineMacro != "" && (s.Name == f.Symbol || s.Name == f.LineMacro) {
				t.starts[s.Address] = f.LineMacro == "starttime"
				m.Watch(s.Address)
			}
		}
	}
	return t
}

func (t *timers) follow(m *machine.Machine, model *timing.Model) {
	switch starts, isTimer := t.starts[m.PC()]; {
	case isTimer && !starts:
		model.StopTimer()
	case isTimer && t.returnTo == 0:
		t.returnTo = m.Register(isa.RA)
		m.Watch(t.returnTo)
	case m.PC() == t.returnTo:
		t.returnTo = 0
		model.StartTimer()
	}
}
