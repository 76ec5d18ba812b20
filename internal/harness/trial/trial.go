// Package trial runs one compiled case and gives its verdict. It knows nothing
// of Bazel's test protocol, so that a test and a build action can both use it.
package trial

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/harness/lfs"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
)

const (
	// A program may print this much more than twice what is expected of it.
	outputAllowance = 16 << 20
	// What a program may print when nothing says how much to expect.
	unknownOutputLimit = 256 << 20
)

// Emulator runs RISC-V programs.
type Emulator struct {
	Tool string   `json:"tool"`
	Args []string `json:"args"`
	// Problem, if set, says why there is no emulator.
	Problem string `json:"problem"`
}

// Command returns the command line that runs program, from any folder.
func (e Emulator) Command(program string) ([]string, error) {
	if e.Problem != "" {
		return nil, errors.New(e.Problem)
	}
	tool, err := filepath.Abs(e.Tool)
	if err != nil {
		return nil, err
	}
	program, err = filepath.Abs(program)
	return slices.Concat([]string{tool}, e.Args, []string{program}), err
}

// Case is a program with its input and expected output, as runnable_case in
// rules/private/case.bzl writes it. An empty path means no such file.
type Case struct {
	Build
	Program  string   `json:"program"`
	Emulator Emulator `json:"emulator"`
	Stdin    string   `json:"stdin"`
	// Expected is the .out file. Without one, any output will do, with exit code 0.
	Expected         string `json:"expected"`
	Comparator       string `json:"comparator"`
	TimeLimitSeconds int    `json:"time_limit"`
}

// Run runs the case in folder, which must be empty, and judges it. What the
// program writes there stays for the caller.
func (c Case) Run(ctx context.Context, folder string) Result {
	if result := c.Check(); result.Verdict != Passed {
		return result
	}
	expected, err := c.ReadExpected()
	if err != nil {
		return broken("%v", err)
	}
	limit := unknownOutputLimit
	if c.Expected != "" {
		limit = 2*len(expected) + outputAllowance
	}
	result, exitCode := c.execute(ctx, folder, limit)
	if result.Verdict != Passed {
		return result
	}
	difference, err := c.compare(ctx, expected, result.Actual, exitCode)
	if err != nil {
		result.Verdict, result.Detail = BrokenCase, err.Error()+"\n"
	} else if difference != "" {
		result.Verdict, result.Detail = WrongOutput, fmt.Sprintf("%sthe program exited with code %d\n", difference, exitCode)
		result.Detail += formNotes(c.Stdin, c.Expected)
	}
	return result
}

// Record runs the case like Run, for what it prints. The verdict is Passed if
// the program exited, and current says whether the .out file already accepts that.
func (c Case) Record(ctx context.Context, folder string) (result Result, current bool) {
	if result = c.Check(); result.Verdict != Passed {
		return result, false
	}
	result, exitCode := c.execute(ctx, folder, unknownOutputLimit)
	if result.Verdict != Passed || c.Expected == "" {
		return result, false
	}
	expected, err := c.ReadExpected()
	if err != nil {
		return broken("%v", err), false
	}
	difference, err := c.compare(ctx, expected, result.Actual, exitCode)
	if err != nil {
		return broken("%v", err), false
	}
	return result, difference == ""
}

// execute runs the program. The verdict is Passed if it exited by itself.
func (c Case) execute(ctx context.Context, folder string, outputLimit int) (result Result, exitCode int) {
	if c.Stdin != "" {
		if err := lfs.Check(c.Stdin); err != nil {
			return broken("%v", err), 0
		}
	}
	command, err := c.Emulator.Command(c.Program)
	if err != nil {
		return broken("%v", err), 0
	}
	run, err := process.Run(ctx, process.Command{
		Args:        command,
		Dir:         folder,
		Stdin:       c.Stdin,
		TimeLimit:   time.Duration(c.TimeLimitSeconds) * time.Second,
		OutputLimit: outputLimit,
	})
	if err != nil {
		return broken("cannot start the emulator: %v", err), 0
	}
	result = Result{Actual: run.Stdout, Stderr: run.Stderr, Unsettled: run.Signal == syscall.SIGKILL || ctx.Err() != nil}
	switch {
	case errors.Is(run.Stopped, process.ErrOutputLimit):
		result.Verdict, result.Detail = WrongOutput, fmt.Sprintf("the program was stopped after printing %d MiB\n", outputLimit>>20)
	case errors.Is(run.Stopped, process.ErrTimeLimit):
		result.Verdict, result.Detail = Timeout, fmt.Sprintf("the program was stopped at its time limit of %d s\n", c.TimeLimitSeconds)
	case run.Stopped != nil:
		result.Verdict, result.Detail = Timeout, fmt.Sprintf("the program was stopped: %v\n", run.Stopped)
	case run.Signal != 0:
		result.Verdict, result.Detail = Signal, fmt.Sprintf("the program was killed by %s\n", process.SignalName(run.Signal))
	default:
		result.Verdict, result.Actual = Passed, output.Transcript(run.Stdout, run.ExitCode)
	}
	return result, run.ExitCode
}
