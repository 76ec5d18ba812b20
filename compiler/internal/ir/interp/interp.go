// Package interp executes verified IR: whole programs, as a reference for what
// passes must preserve, and single calls, for evaluation at compile time.
//
// It is strict. A division by zero, an access outside its object, a broken
// Extent or ValueBound or a misaligned access ends the run with an error.
package interp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/console"
)

// Limits bound one run or call. A zero field stands for a generous default.
type Limits struct {
	Steps  int64 // about one per instruction executed
	Memory int64 // bytes of globals touched, live frames and blocks, and output
}

// The causes of a failure, for errors.Is.
var (
	ErrSteps       = errors.New("out of steps")
	ErrMemory      = errors.New("out of memory")
	ErrUndefined   = errors.New("undefined behaviour")
	ErrUnsupported = errors.New("cannot be interpreted")
)

// Result is what a program did, up to its end or its failure.
type Result struct {
	Stdout   []byte
	ExitCode int
	Steps    int64
	Unfreed  int // blocks from malloc
}

// Run executes m's main with the SysY library.
func Run(m *ir.Module, stdin []byte, limits Limits) (Result, error) {
	machine := newMachine(m)
	machine.console = &console.Console{Input: stdin}
	code, err := machine.call("main", nil, limits)
	return Result{Stdout: machine.console.Output, ExitCode: int(uint8(code)), Steps: machine.stepsTaken, Unfreed: machine.unfreed}, err
}

// Evaluator calls functions that depend on nothing but their arguments and
// read-only globals. It translates each function once, so it must not outlive a
// change to what one of them means. It is not safe for concurrent use.
type Evaluator struct{ machine *machine }

// NewEvaluator returns an evaluator for the functions of m, in constant time.
func NewEvaluator(m *ir.Module) *Evaluator { return &Evaluator{newMachine(m)} }

// Call returns a function's result for the given arguments, all as the bits of
// constants. It fails at anything that another part of the program could observe
// or change, and for a function that takes or returns a pointer.
func (e *Evaluator) Call(name string, args []int64, limits Limits) (int64, error) {
	f := e.machine.module.Func(name)
	if f != nil && (f.Result == ir.Ptr || slices.ContainsFunc(f.Params, func(p *ir.Value) bool { return p.Type == ir.Ptr })) {
		return 0, fmt.Errorf("%w: %s takes or returns a pointer", ErrUnsupported, name)
	}
	return e.machine.call(name, args, limits)
}

// Steps returns the steps that all calls so far have taken.
func (e *Evaluator) Steps() int64 { return e.machine.stepsTaken }

// machine is the state of an interpreter. Inside it a failure is a panic with a trap.
type machine struct {
	module    *ir.Module
	console   *console.Console // nil in an Evaluator
	functions map[string]*function
	memory

	registers []int64 // of all frames
	frames    []frame

	stepsLeft, stepsTaken int64
}

type trap struct{ error }

func fail(cause error, format string, args ...any) {
	panic(trap{fmt.Errorf("%w: %s", cause, fmt.Sprintf(format, args...))})
}

func newMachine(m *ir.Module) *machine {
	return &machine{module: m, functions: map[string]*function{}, memory: memory{globalIDs: map[string]int64{}}}
}

func (m *machine) call(name string, args []int64, limits Limits) (result int64, err error) {
	f := m.module.Func(name)
	if f == nil || !f.HasBody() || len(f.Params) != len(args) {
		return 0, fmt.Errorf("%w: no function %s of %d parameters is defined", ErrUnsupported, name, len(args))
	}
	budget := cmp.Or(limits.Steps, 1<<30)
	m.stepsLeft, m.frames = budget, m.frames[:0]
	m.reset(cmp.Or(limits.Memory, 1<<30))
	defer func() {
		m.stepsTaken += budget - max(m.stepsLeft, 0)
		switch failure := recover().(type) {
		case nil:
		case trap:
			if len(m.frames) > 0 {
				name = m.frames[len(m.frames)-1].function.source.Name
			}
			err = fmt.Errorf("in %s: %w", name, failure.error)
		default:
			panic(failure)
		}
	}()
	registers := m.push(m.function(name))
	for i, arg := range args {
		registers[i] = f.Params[i].Type.Wrap(arg)
	}
	return m.execute(), nil
}

// spend charges extra steps for an instruction that does much work.
func (m *machine) spend(steps int64) {
	if m.stepsLeft -= steps; m.stepsLeft < 0 {
		panic(trap{ErrSteps})
	}
}
