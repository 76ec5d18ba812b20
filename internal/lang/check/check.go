// Package check runs a program with every undefined act caught. It works on the checked
// tree, so it shares nothing with the optimizer and the back end.
//
// The tree is first turned into closures. A finding unwinds them by a panic, which Run recovers.
package check

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/console"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// Options says how to run a program.
type Options struct {
	// Portable also catches what compilers may differ on.
	Portable bool
	// Budget bounds the steps, which are calls, turns of loops, operations on elements of tensors, and runs of 16 elements that are cleared. Zero is no bound.
	Budget int64
	// ReadInput is called when the program first reads. With none, the input is empty.
	ReadInput func() ([]byte, error)
	// Observe, if set, is told of each number that an expression takes. A call whose result is not used has the type void.
	Observe func(syntax.Expr, Observation)
}

// An Observation is a value that an expression took.
type Observation struct {
	Basic sema.Basic
	Bits  uint32
	Read  int // the bytes of the decoded input that had been read by then
}

// Result is what a program did, up to its end or a finding.
type Result struct {
	Output   []byte
	ExitCode int
	Steps    int64
}

// Kind is a kind of finding.
type Kind string

// Undefined acts.
const (
	Subscript      Kind = "subscript"
	Unset          Kind = "unset"
	DivisionByZero Kind = "division by zero"
	FloatRange     Kind = "float out of range"
	MissingResult  Kind = "missing result"
	ConstantWrite  Kind = "write to a constant"
	EndOfInput     Kind = "end of input"
	Format         Kind = "format"
)

// What compilers may differ on.
const (
	Overflow   Kind = "signed overflow"
	Order      Kind = "order of evaluation"
	RowOverrun Kind = "end of a row"
	NaNSign    Kind = "sign of a NaN"
)

// Unchecked says that the checker could not follow the program to its end, which is no fault of the program.
const Unchecked Kind = "unchecked"

// A Finding is the error that ended a run. Its notes are the calls that led there.
type Finding struct {
	Kind Kind
	source.Diagnostic
}

func (f *Finding) Error() string { return source.Diagnostics{f.Diagnostic}.Error() }

const (
	// maxNesting bounds the closures that are running, of which a call takes about ten, well within Go's stack.
	maxNesting     = 2_000_000
	maxStackCells  = 1 << 30 / sema.WordSize // the runtime's stack
	maxOutputBytes = 256 << 20
	stepsPerPoll   = 1 << 16
	// A long chain of calls shows this many at each end.
	innerCalls, outerCalls = 10, 3
)

// machine is the state of one run.
type machine struct {
	Options
	ctx        context.Context
	dialect    lang.Dialect
	console    console.Console
	inputBytes int

	steps, nextPoll int64
	nesting         int
	stackCells      int64
	calls           []*callSite
	order           order
	tensors         []tensor // those that have been computed and not yet used, the latest last
}

// stop carries an error that is no finding to Run.
type stop struct{ error }

// Run runs a program's main function. An error is a *Finding, or else that of the context or of the input.
func Run(ctx context.Context, program *sema.Program, options Options) (result Result, err error) {
	if !program.HasMain() {
		return result, errors.New("the program has no 'int main()'")
	}
	if options.Budget == 0 {
		options.Budget = math.MaxInt64
	}
	m := &machine{Options: options, ctx: ctx, dialect: program.Dialect}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Finding:
			err = cause
		case stop:
			err = cause.error
		default:
			panic(cause)
		}
		result.Output, result.Steps = m.console.Output, m.steps
	}()
	main := translate(m, program)
	frame := main.enter()
	main.body(frame)
	result.ExitCode = int(uint8(frame.result)) // Running off the end of main gives 0.
	return result, nil
}

// fail ends the run with a finding.
func (m *machine) fail(kind Kind, at source.Pos, format string, args ...any) {
	m.raise(&Finding{kind, at.Diagnose(source.Error, fmt.Sprintf(format, args...))})
}

// raise ends the run with a finding, to which it adds the calls in progress, the innermost first.
func (m *machine) raise(finding *Finding) {
	for i := len(m.calls) - 1; i >= 0; i-- {
		if omitted := i + 1 - outerCalls; len(m.calls)-i > innerCalls && omitted > 1 {
			finding.Notes = append(finding.Notes, source.Diagnostic{Severity: source.Note, File: finding.File, Message: fmt.Sprintf("%d more calls", omitted)})
			i = outerCalls - 1
		}
		finding.Notes = append(finding.Notes, m.calls[i].at.Diagnose(source.Note, "in this call of '"+m.calls[i].callee.name+"'"))
	}
	panic(finding)
}

func (m *machine) spend(steps int64, at source.Pos) {
	if m.steps += steps; m.steps >= m.nextPoll {
		m.poll(at)
	}
}

func (m *machine) poll(at source.Pos) {
	if m.steps > m.Budget {
		m.fail(Unchecked, at, "the program is not checked beyond this point, where it has used its budget of %d steps", m.Budget)
	}
	if err := m.ctx.Err(); err != nil {
		panic(stop{err})
	}
	m.nextPoll = m.steps + min(stepsPerPoll, m.Budget-m.steps)
}
