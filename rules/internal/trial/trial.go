// Package trial runs one compiled case and gives its verdict. It knows nothing
// of Bazel's test protocol, so that a test and a build action can both use it.
package trial

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/rules-sysy/rules_sysy/rules/internal/output"
	"github.com/rules-sysy/rules_sysy/rules/internal/process"
)

const (
	// A program may print this much more than twice what is expected of it.
	outputAllowance = 16 << 20
	// What a program may print when nothing says how much to expect.
	unknownOutputLimit = 256 << 20

	lfsAddress = "https://git-lfs.github.com/spec/"
	lfsAdvice  = "is a Git LFS pointer, not the file itself: run `git lfs pull`"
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

// Case is a program with its input and expected output, as case_spec in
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

func (c Case) readExpected() ([]byte, error) {
	if c.Expected == "" {
		return nil, nil
	}
	if err := rejectPointer(c.Expected); err != nil {
		return nil, err
	}
	return os.ReadFile(c.Expected)
}

// rejectPointer fails if path is what a checkout without Git LFS has in place of a large file.
func rejectPointer(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const pointer = "version " + lfsAddress
	start, err := io.ReadAll(io.LimitReader(file, int64(len(pointer))))
	if string(start) == pointer {
		return fmt.Errorf("%s %s", path, lfsAdvice)
	}
	return err
}

// execute runs the program. The verdict is Passed if it exited by itself.
func (c Case) execute(ctx context.Context, folder string, outputLimit int) (result Result, exitCode int) {
	if c.Stdin != "" {
		if err := rejectPointer(c.Stdin); err != nil {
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

// compare returns lines that say what is wrong with a transcript, or "" if nothing is.
func (c Case) compare(ctx context.Context, expected, actual []byte, exitCode int) (string, error) {
	switch {
	case c.Expected == "" && exitCode == 0:
		return "", nil
	case c.Expected == "":
		printed := actual[:bytes.LastIndexByte(actual[:len(actual)-1], '\n')+1]
		return output.Excerpt(printed) + "with no expected output, the exit code must be 0\n", nil
	case c.Comparator != "":
		return c.askComparator(ctx, actual)
	}
	return output.Difference(expected, actual), nil
}

func (c Case) askComparator(ctx context.Context, actual []byte) (string, error) {
	file, err := os.CreateTemp("", "actual")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(actual)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	run, err := process.Run(ctx, process.Command{
		Args:        []string{explicit(c.Comparator), explicit(c.Expected), file.Name()},
		OutputLimit: outputAllowance,
	})
	said := output.Excerpt(run.Stdout) + output.Excerpt(run.Stderr)
	switch {
	case err != nil || run.Stopped != nil:
		return "", fmt.Errorf("the comparator gave no answer: %w", errors.Join(err, run.Stopped))
	case run.Signal != 0:
		return "", fmt.Errorf("%sthe comparator was killed by %s", said, process.SignalName(run.Signal))
	case run.ExitCode != 0:
		return said + "the comparator rejected the output\n", nil
	}
	return "", nil
}

// explicit keeps a relative path from being looked up in PATH, or taken for an option.
func explicit(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return "./" + path
}
