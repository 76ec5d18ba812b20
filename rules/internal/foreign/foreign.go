// Package foreign runs a tool that is not ours, a team's compiler or the host's
// linker, in a private folder, and turns however it ends into a status.
package foreign

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/rules-sysy/rules_sysy/rules/internal/output"
	"github.com/rules-sysy/rules_sysy/rules/internal/process"
	"github.com/rules-sysy/rules_sysy/rules/internal/status"
)

const (
	outputLimit = 256 << 20
	// How often a tool is started before its being killed fails the action.
	attempts = 2
	// Where {out} points, within the private folder. No source has this name.
	outputStem = "rules_sysy_output"
	// A shell reports a command's death by signal N as exit code 128+N.
	shellSignalBase, lastSignal = 128, 64
)

// Runtimes that report a crash with an ordinary exit code say one of these.
const crashReport = `Exception in thread "|Traceback \(most recent call last\)|' (\(\d+\) )?panicked at |` +
	`goroutine \d+ \[running\]|internal compiler error|ERROR: \w+Sanitizer|Fatal error: exception `

// Job is one run of a tool, as rules/private/foreign.bzl writes it.
type Job struct {
	// Command and Env may hold {src}, {name}, {out}, and {root} for the folder that the job's paths are relative to.
	Command []string          `json:"command"`
	Env     map[string]string `json:"env"`
	// Sources are joined into one file in the private folder, which is also the tool's stdin.
	Sources []string `json:"sources"`
	// Writes is the file in the private folder that the tool writes, or "" for stdout.
	Writes           string `json:"writes"`
	TimeLimitSeconds int    `json:"time_limit"`
	MemoryLimitMiB   int    `json:"memory_limit"`
	// Problem, if set, says why there is no tool.
	Problem string `json:"problem"`

	Output string `json:"output"`
	Status string `json:"status"`
}

// errKilled says that the machine, not the tool, decided the outcome.
var errKilled = errors.New("the compiler was killed by SIGKILL, most likely for want of memory. " +
	"That says nothing about the case, so the action fails and no cache keeps it; " +
	"--keep_going lets the other cases run")

// Run writes the job's output, empty on failure, and its status. An error means
// that there is no outcome that a cache may keep.
func (j Job) Run(ctx context.Context) error {
	product, outcome, err := j.attempt(ctx)
	for tried := 1; errors.Is(err, errKilled) && tried < attempts; tried++ {
		product, outcome, err = j.attempt(ctx)
	}
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(j.Output, product, 0o777), outcome.Write(j.Status))
}

func (j Job) attempt(ctx context.Context) ([]byte, status.Status, error) {
	if j.Problem != "" {
		return nil, crash("", j.Problem), nil
	}
	root, err := os.Getwd()
	if err != nil {
		return nil, status.Status{}, err
	}
	folder, err := os.MkdirTemp("", "sysy")
	if err != nil {
		return nil, status.Status{}, err
	}
	defer os.RemoveAll(folder)
	source, err := j.copySources(folder)
	if err != nil {
		return nil, status.Status{}, err
	}

	fill := strings.NewReplacer(
		"{root}", root,
		"{src}", source,
		"{name}", strings.TrimSuffix(source, filepath.Ext(source)),
		"{out}", outputStem+filepath.Ext(j.Output),
	).Replace
	run, err := process.Run(ctx, j.command(folder, source, fill))
	// These paths differ from one machine to the next, and a status must not.
	portable := strings.NewReplacer(folder+"/", "", root+"/", "").Replace
	if err != nil {
		return nil, crash("", "cannot start the compiler: "+portable(err.Error())), nil
	}
	said := output.Excerpt([]byte(portable(string(run.Stderr))))
	if j.Writes != "" || run.ExitCode != 0 {
		said = output.Excerpt([]byte(portable(string(run.Stdout)))) + said
	}
	outcome, err := j.classify(run, said)
	if err != nil || outcome.Outcome != status.OK {
		return nil, outcome, err
	}

	product := run.Stdout
	if j.Writes != "" {
		if product, err = os.ReadFile(filepath.Join(folder, fill(j.Writes))); err != nil {
			return nil, crash(said, "the compiler exited with code 0 but did not write "+j.Writes), nil
		}
	}
	return product, outcome, nil
}

// copySources returns the name of the copy. A copy keeps the checkout's path out
// of the output, and the expected output out of the tool's reach.
func (j Job) copySources(folder string) (string, error) {
	if len(j.Sources) == 0 {
		return "", nil
	}
	texts := make([][]byte, len(j.Sources))
	for i, path := range j.Sources {
		var err error
		if texts[i], err = os.ReadFile(path); err != nil {
			return "", err
		}
	}
	name := filepath.Base(j.Sources[len(j.Sources)-1])
	if name[0] == '-' || name[0] == '@' {
		name = "./" + name
	}
	return name, os.WriteFile(filepath.Join(folder, name), bytes.Join(texts, []byte("\n")), 0o666)
}

func (j Job) command(folder, source string, fill func(string) string) process.Command {
	command := process.Command{
		Dir:         folder,
		Env:         []string{"TMPDIR=" + folder},
		TimeLimit:   time.Duration(j.TimeLimitSeconds) * time.Second,
		MemoryLimit: j.MemoryLimitMiB << 20,
		OutputLimit: outputLimit,
	}
	if source != "" {
		command.Stdin = filepath.Join(folder, source)
	}
	for _, word := range j.Command {
		command.Args = append(command.Args, fill(word))
	}
	for _, name := range slices.Sorted(maps.Keys(j.Env)) {
		command.Env = append(command.Env, name+"="+fill(j.Env[name]))
	}
	return command
}

// classify tells a success from a rejection from a crash.
func (j Job) classify(run process.Result, said string) (status.Status, error) {
	signal := run.Signal
	if run.ExitCode > shellSignalBase && run.ExitCode <= shellSignalBase+lastSignal {
		signal = syscall.Signal(run.ExitCode - shellSignalBase)
	}
	switch {
	case errors.Is(run.Stopped, process.ErrTimeLimit):
		return crash(said, fmt.Sprintf("the compiler was stopped at its time limit of %d s", j.TimeLimitSeconds)), nil
	case errors.Is(run.Stopped, process.ErrMemoryLimit):
		return crash(said, fmt.Sprintf("the compiler was stopped at its memory limit of %d MiB", j.MemoryLimitMiB)), nil
	case errors.Is(run.Stopped, process.ErrOutputLimit):
		return crash(said, fmt.Sprintf("the compiler was stopped after printing %d MiB", outputLimit>>20)), nil
	case run.Stopped != nil:
		return status.Status{}, run.Stopped
	case signal == syscall.SIGKILL:
		return status.Status{}, fmt.Errorf("%s%w", said, errKilled)
	case signal != 0:
		return crash(said, "the compiler was killed by "+process.SignalName(signal)), nil
	case run.ExitCode == 0:
		return status.Status{Outcome: status.OK}, nil
	}
	outcome := crash(said, fmt.Sprintf("the compiler exited with code %d", run.ExitCode))
	couldNotRun := run.ExitCode == 126 || run.ExitCode == 127
	if !couldNotRun && !regexp.MustCompile(crashReport).Match(run.Stderr) {
		outcome.Outcome = status.Error
	}
	return outcome, nil
}

func crash(said, reason string) status.Status {
	return status.Status{Outcome: status.Crash, Diagnostics: said + reason + "\n"}
}
