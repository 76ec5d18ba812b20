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
	"slices"
	"strings"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/lfs"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
)

const (
	outputLimit = 256 << 20
	// How often a tool is started before an outcome that the machine decided fails the action.
	attempts = 2
	// Where {out} points, within the private folder. No source has this name.
	outputStem = "rules_sysy_output"
)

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
	// Tool, if set, is the file that Command runs or interprets.
	Tool string `json:"tool"`
	// Problem, if set, says why there is no tool.
	Problem string `json:"problem"`
	// Scoreboard makes a missing interpreter or library a crash, where it would fail the action:
	// one team's compiler must not stop the others. What is installed is then among the action's inputs.
	Scoreboard bool `json:"scoreboard"`

	Output string `json:"output"`
	Status string `json:"status"`
}

// Run writes the job's output, empty on failure, and its status. An error means
// that there is no outcome that a cache may keep.
func (j Job) Run(ctx context.Context) error {
	if err := checkVisible(j.Tool); err != nil {
		return err
	}
	product, outcome, err := j.attempt(ctx)
	for tried := 1; errors.Is(err, errMachine) && tried < attempts; tried++ {
		product, outcome, err = j.attempt(ctx)
	}
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(j.Output, product, 0o777), outcome.Write(j.Status))
}

func checkVisible(tool string) error {
	if _, err := os.Stat(tool); tool != "" && err != nil {
		return fmt.Errorf("the sandbox cannot see the compiler: %w\nIf it lies under /tmp, pass --sandbox_add_mount_pair=/tmp", err)
	}
	return nil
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
	source, text, err := j.joinSources()
	if bytes.HasPrefix(text, []byte(lfs.Header)) {
		// The tool would reject it, which a case that must fail takes for a pass.
		return nil, crash(output.Excerpt(text), "the source "+lfs.Advice), nil
	}
	// A copy keeps the checkout's path out of the output, and the expected output out of the tool's reach.
	if err == nil && source != "" {
		err = os.WriteFile(filepath.Join(folder, source), text, 0o666)
	}
	if err != nil {
		return nil, status.Status{}, err
	}

	fill := strings.NewReplacer(
		"{root}", root,
		"{src}", source,
		"{name}", strings.TrimSuffix(source, filepath.Ext(source)),
		"{out}", outputStem+filepath.Ext(j.Output),
	).Replace
	run, err := j.start(ctx, folder, source, fill)
	// These paths differ from one machine to the next, and a status must not.
	portable := strings.NewReplacer(folder+"/", "", root+"/", "").Replace
	if err != nil {
		outcome, err := j.classifyStart(err, "cannot start the compiler: "+portable(err.Error()))
		return nil, outcome, err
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
	if len(product) == 0 {
		return nil, crash(said, "the compiler exited with code 0 but its output is empty"), nil
	}
	return product, outcome, nil
}

// joinSources returns the name and the text of the one file that the tool is given.
func (j Job) joinSources() (string, []byte, error) {
	if len(j.Sources) == 0 {
		return "", nil, nil
	}
	texts := make([][]byte, len(j.Sources))
	for i, path := range j.Sources {
		var err error
		if texts[i], err = os.ReadFile(path); err != nil {
			return "", nil, err
		}
	}
	name := filepath.Base(j.Sources[len(j.Sources)-1])
	// A compiler may choose the language by an extension in lower case.
	name = strings.TrimSuffix(name, filepath.Ext(name)) + strings.ToLower(filepath.Ext(name))
	if name[0] == '-' || name[0] == '@' {
		name = "./" + name
	}
	return name, bytes.Join(texts, []byte("\n")), nil
}

func (j Job) start(ctx context.Context, folder, source string, fill func(string) string) (process.Result, error) {
	command := process.Command{
		Dir: folder,
		// Actions have no locale, and without one Java cannot open a file whose name is not ASCII.
		// Python would write its bytecode among the inputs, and trust it by the second.
		Env:         []string{"TMPDIR=" + folder, "LC_CTYPE=C.UTF-8", "PYTHONDONTWRITEBYTECODE=1"},
		TimeLimit:   time.Duration(j.TimeLimitSeconds) * time.Second,
		MemoryLimit: j.MemoryLimitMiB << 20,
		OutputLimit: outputLimit,
	}
	var err error
	if source != "" {
		if command.Stdin, err = os.Open(filepath.Join(folder, source)); err != nil {
			return process.Result{}, err
		}
		defer command.Stdin.Close()
	}
	for _, word := range j.Command {
		command.Args = append(command.Args, fill(word))
	}
	for _, name := range slices.Sorted(maps.Keys(j.Env)) {
		command.Env = append(command.Env, name+"="+fill(j.Env[name]))
	}
	if command.Args, err = startable(command.Args, folder); err != nil {
		return process.Result{}, err
	}
	return process.Run(ctx, command)
}
