// Package difftest looks for miscompiles. It runs a program in every way there
// is, compares the results, shrinks a program that fails, and names the guilty pass.
//
// The reference is the interpreter on unoptimized IR. gcc checks the reference,
// and the reference checks the optimizer and the back end.
package difftest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/rules-sysy/rules_sysy/compiler/internal/difftest/generate"
	"github.com/rules-sysy/rules_sysy/compiler/internal/fault"
	"github.com/rules-sysy/rules_sysy/compiler/internal/frontend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/isa"
)

// Program is what is checked.
type Program = generate.Program

// Checker runs programs. It is safe for concurrent use.
type Checker struct {
	Pipeline pass.Step
	// Scratch is a folder for executables. If it is empty, only the interpreter runs.
	Scratch string
	// Observe, if set, hears of each pass that runs.
	Observe func(pass.Event)
}

// Stage says which part of the compiler a failure shows in.
type Stage string

// The stages.
const (
	FrontEnd  Stage = "front end" // or the program is not valid
	GCC       Stage = "gcc"       // disagrees with the reference
	Optimizer Stage = "optimizer"
	BackEnd   Stage = "back end" // on IR that the interpreter runs correctly
)

// Build is one way to compile.
type Build struct {
	Optimize bool
	Arch     isa.Arch
}

func (b Build) String() string {
	if b.Optimize {
		return "-O1 -march=" + b.Arch.String()
	}
	return "-O0 -march=" + b.Arch.String()
}

var builds = [...]Build{{false, isa.RV64GC}, {true, isa.RV64GC}, {true, isa.RV64GC | isa.ExtZba | isa.ExtZbb}}

// Failure is a wrong result, a crash or a hang.
type Failure struct {
	Stage Stage
	Build Build // for Optimizer and BackEnd
	Cause error
}

func (f *Failure) Error() string {
	if f.Stage == FrontEnd || f.Stage == GCC {
		return fmt.Sprintf("%s: %v", f.Stage, f.Cause)
	}
	return fmt.Sprintf("%s, %v: %v", f.Stage, f.Build, f.Cause)
}

// isCrash reports whether the compiler failed, as opposed to its output.
func (f *Failure) isCrash() bool { return errors.As(f.Cause, new(*fault.Error)) }

const (
	maxSteps  = 200_000_000
	timeLimit = time.Minute
)

var errHang = errors.New("it hangs")

// outcome is what a run printed, then its exit code.
type outcome string

func newOutcome(stdout []byte, exitCode int) outcome {
	return outcome(fmt.Sprintf("%s\nexit %d", strings.ReplaceAll(string(stdout), "-nan", "nan"), exitCode))
}

func (want outcome) compare(got outcome) error {
	if got == want {
		return nil
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	from := max(at-20, 0)
	return fmt.Errorf("the output differs at byte %d: got %.60q, want %.60q", at, got[from:], want[from:])
}

// subject is a program with its reference result.
type subject struct {
	Program
	module *ir.Module
	want   outcome
	steps  int64
}

func newSubject(ctx context.Context, program Program, steps int64) (*subject, error) {
	s := &subject{Program: program}
	err := fault.Guard("the front end", "", func() error {
		read := func(string) ([]byte, error) { return []byte(program.Source), nil }
		unit, diagnostics := frontend.Compile(ctx, frontend.Request{Sources: []string{"program.sy"}, ReadFile: read})
		if unit == nil {
			return diagnostics
		}
		s.module = unit.Module
		return s.module.Verify()
	})
	if err != nil {
		return nil, err
	}
	result, err := interp.Run(s.module, []byte(program.Input), interp.Limits{Steps: steps})
	s.want, s.steps = newOutcome(result.Stdout, result.ExitCode), result.Steps
	return s, err
}

// Check returns the first failure of each program, or nil. gcc takes all of them
// at once, so a few dozen make a good batch. An error means that a tool cannot run.
func (c *Checker) Check(ctx context.Context, programs []Program) ([]*Failure, error) {
	failures := make([]*Failure, len(programs))
	var valid []Program
	subjects := make([]*subject, len(programs))
	for i, program := range programs {
		if s, err := newSubject(ctx, program, maxSteps); err != nil {
			failures[i] = &Failure{Stage: FrontEnd, Cause: err}
		} else {
			subjects[i], valid = s, append(valid, program)
		}
	}
	byGCC, err := c.runGCC(ctx, valid)
	if err != nil {
		return nil, err
	}
	for i, s := range subjects {
		if s == nil {
			continue
		}
		if len(byGCC) > 0 {
			if err := s.want.compare(byGCC[0]); err != nil {
				failures[i] = &Failure{Stage: GCC, Cause: err}
			}
			byGCC = byGCC[1:]
		}
		for _, build := range builds {
			if failures[i] == nil {
				failures[i] = c.checkBuild(ctx, s, build, BackEnd)
			}
		}
	}
	return failures, ctx.Err()
}

// checkBuild compiles and runs s as far as the stage last.
func (c *Checker) checkBuild(ctx context.Context, s *subject, build Build, last Stage) *Failure {
	m := s.module.Clone()
	if build.Optimize {
		if err := watch(func() error { return c.checkOptimizer(ctx, s, m, build, nil) }); err != nil {
			return &Failure{Optimizer, build, err}
		}
	}
	if last == BackEnd && c.Scratch != "" {
		if err := watch(func() error { return c.checkBackEnd(ctx, s, m, build) }); err != nil {
			return &Failure{BackEnd, build, err}
		}
	}
	return nil
}

// watch gives up on work that hangs, which then runs on until the process ends.
func watch(work func() error) error {
	done := make(chan error, 1)
	go func() { done <- fault.Guard("the compiler", "", work) }()
	select {
	case err := <-done:
		return err
	case <-time.After(timeLimit):
		return errHang
	}
}

// checkOptimizer optimizes m, with the passes that allow lets through, and interprets it.
func (c *Checker) checkOptimizer(ctx context.Context, s *subject, m *ir.Module, build Build, allow func(*pass.Pass, string) bool) error {
	target := pass.Target{Zba: build.Arch.Zba(), Zbb: build.Arch.Zbb()}
	if err := pass.Run(ctx, m, c.Pipeline, pass.Options{Target: target, Verify: true, Allow: allow, Observe: c.Observe}); err != nil {
		return err
	}
	result, err := interp.Run(m, []byte(s.Input), interp.Limits{Steps: 20*s.steps + 1_000_000})
	if err != nil {
		return err
	}
	return s.want.compare(newOutcome(result.Stdout, result.ExitCode))
}
