// Package trial runs one compiled case and gives its verdict. It knows nothing
// of Bazel's test protocol, so that a test and a build action can both use it.
package trial

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/harness/emulator"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
)

const (
	// A program may print this much more than twice what is expected of it.
	outputAllowance = 16 << 20
	// What a program may print when nothing says how much to expect.
	unknownOutputLimit = 256 << 20
)

// MarchFlag is how a user of the rules chooses the instruction set.
const MarchFlag = "--@rules_sysy//toolchains:march"

// Case is a program with its input and expected output, as runnable_case in
// rules/private/case.bzl writes it. An empty path means no such file.
type Case struct {
	Build
	Program  string            `json:"program"`
	Emulator emulator.Emulator `json:"emulator"`
	// Simulator, if set, takes the place of the emulator.
	Simulator *Simulator `json:"simulator"`
	Stdin     string     `json:"stdin"`
	// Expected is the .out file. Without one, any output will do, with exit code 0.
	Expected string `json:"expected"`
	// StdoutOnly says that the .out file has no exit code, so that any will do.
	StdoutOnly       bool   `json:"stdout_only"`
	Comparator       string `json:"comparator"`
	TimeLimitSeconds int    `json:"time_limit"`
	// MustFail says that the compiler must reject the program. Its diagnostics
	// must then hold ExpectedError, and each line of the Expected file.
	MustFail      bool   `json:"must_fail"`
	ExpectedError string `json:"expected_error"`
	// Problem, if set, says why the case's files are not in order.
	Problem string `json:"problem"`
}

// Judge gives the verdict of a case of any kind. If its program is to run, it runs as in Run.
func (c Case) Judge(ctx context.Context, folder string) Result {
	switch {
	case c.Problem != "":
		return broken("%s", c.Problem)
	case c.MustFail:
		return c.judgeRejection()
	}
	return c.Run(ctx, folder)
}

// Run runs the case in folder, which must be empty, and judges it. What the
// program writes there stays for the caller.
func (c Case) Run(ctx context.Context, folder string) Result {
	if result := c.Check(); result.Verdict != Passed {
		return result
	}
	expected, err := c.readExpected()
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
		result.Detail += lineEndNotes(c.Stdin, c.Expected)
	}
	return result
}

// Record runs the case like Run, for what it prints. The verdict is Passed if
// the program exited, and accepted says whether the .out file accepts that.
func (c Case) Record(ctx context.Context, folder string) (result Result, accepted bool) {
	if result = c.Check(); result.Verdict != Passed {
		return result, false
	}
	result, exitCode := c.execute(ctx, folder, unknownOutputLimit)
	if result.Verdict != Passed || c.Expected == "" {
		return result, false
	}
	expected, err := c.readExpected()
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
	stdin, err := c.OpenInput()
	if err != nil {
		return broken("%v", err), 0
	}
	defer stdin.Close()
	command := process.Command{Dir: folder, Stdin: stdin, TimeLimit: time.Duration(c.TimeLimitSeconds) * time.Second, OutputLimit: outputLimit}
	if c.Simulator != nil {
		return c.simulate(ctx, command)
	}
	return c.emulate(ctx, command)
}

func (c Case) emulate(ctx context.Context, command process.Command) (result Result, exitCode int) {
	var err error
	if command.Args, command.Env, err = c.Emulator.Command(c.Program); err != nil {
		return machineFault(err), 0
	}
	run, result := launch(ctx, "emulator", command)
	if result.Verdict != Passed {
		return result, 0
	}
	switch failure := emulatorFailure(run); {
	case failure != "":
		result.Verdict, result.Detail = MachineFault, failure+"\n"
	case run.Signal != 0:
		result.Verdict, result.Detail = Signal, fmt.Sprintf("the program was killed by %s\n", process.SignalName(run.Signal))
		if run.Signal == syscall.SIGILL {
			result.Detail += c.Emulator.ExplainIllegalInstruction(c.Program, MarchFlag)
		}
	default:
		result.Actual = c.transcript(run.Stdout, run.ExitCode)
	}
	return result, run.ExitCode
}

// launch runs the tool that runs the program. The verdict is Passed if it started, and nothing here stopped it.
func launch(ctx context.Context, tool string, command process.Command) (process.Result, Result) {
	run, err := process.Run(ctx, command)
	if err != nil {
		return run, machineFault(fmt.Errorf("cannot start the %s: %w", tool, err))
	}
	result := Result{Verdict: Passed, Actual: run.Stdout, Stderr: run.Stderr}
	switch {
	case errors.Is(run.Stopped, process.ErrOutputLimit):
		result.Verdict, result.Detail = WrongOutput, fmt.Sprintf("the program was stopped after printing %d MiB\n", command.OutputLimit>>20)
	case errors.Is(run.Stopped, process.ErrTimeLimit):
		result.Verdict, result.Detail = Timeout, fmt.Sprintf("the program was stopped at its time limit of %.0f s\n", command.TimeLimit.Seconds())
	case ctx.Err() != nil:
		result.Verdict, result.Detail = Interrupted, fmt.Sprintf("the program was stopped, by Bazel's timeout or by the user: %v\n", context.Cause(ctx))
	}
	return run, result
}
