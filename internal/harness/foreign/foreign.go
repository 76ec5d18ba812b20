// Package foreign runs a tool that is not ours, a team's compiler or the host's
// linker, in a private folder, and turns however it ends into a status.
package foreign

import (
	"bytes"
	"cmp"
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
	"github.com/rules-sysy/rules_sysy/internal/harness/machine"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
)

const (
	outputLimit = 256 << 20
	// How often a tool is started before an outcome that the machine decided fails the action.
	attempts = 2
	// An unfinished compiler may hang on the sample, and must not hold each case up for its whole limit.
	sampleSeconds = 10
	// Where {out} points, within the private folder. No source has this name.
	outputStem = "rules_sysy_output"
)

// Tool says how to run a tool, as rules/private/steps.bzl writes it.
type Tool struct {
	// Command and Env may hold {src}, {name}, {out}, and {root} for the folder that the tool's paths are relative to.
	Command []string          `json:"command"`
	Env     map[string]string `json:"env"`
	// Reads, if set, is the name that the source has in the private folder, in place of its own.
	Reads string `json:"reads"`
	// Writes is the file in the private folder that the tool writes, or "" for stdout.
	Writes           string `json:"writes"`
	TimeLimitSeconds int    `json:"time_limit"`
	MemoryLimitMiB   int    `json:"memory_limit"`
	// File, if set, is the file that Command runs or interprets.
	File string `json:"tool"`
	// Machine, if set, is the one that a compiler must write for.
	Machine machine.Machine `json:"machine"`
	// LowersFor, if set, is the machine that the tool compiles LLVM text for.
	LowersFor machine.Machine `json:"lowers_for"`
	// Role is what messages call the tool. By default, "compiler".
	Role string `json:"role"`
	// Append, with no Command, lists the files whose text follows the source's in the product.
	Append []string `json:"append"`
	// Problem, if set, says why there is no tool.
	Problem string `json:"problem"`
	// Scoreboard makes a missing interpreter or library a crash, where it would fail the action:
	// one team's compiler must not stop the others. What is installed is then among the action's inputs.
	Scoreboard bool `json:"scoreboard"`
	// Inspect, if set, is shown the private folder once the tool has exited with code 0.
	Inspect func(folder string) `json:"-"`
}

// Source is the one file that a tool is given. It is also the tool's stdin.
type Source struct {
	Path string // Only its last element counts.
	Text []byte
}

// Run returns the tool's product, which is empty on failure, and its status. The extension is that of {out}.
// An error means that there is no outcome that a cache may keep.
func (t Tool) Run(ctx context.Context, source Source, extension string) ([]byte, status.Status, error) {
	if len(t.Command) == 0 && t.Problem == "" {
		return t.join(source)
	}
	if err := checkVisible(t.File); err != nil {
		return nil, status.Status{}, err
	}
	source.Text = t.hideFromLibc(t.LowersFor.Retarget(source.Text))
	product, outcome, err := t.attempt(ctx, source, extension)
	for tried := 1; errors.Is(err, errMachine) && tried < attempts; tried++ {
		product, outcome, err = t.attempt(ctx, source, extension)
	}
	sample := func() []byte { return t.sample(ctx, source.Path, extension) }
	if mismatch := t.Machine.Mismatch(product, sample); mismatch != "" {
		return nil, status.Status{Outcome: status.WrongMachine, Diagnostics: mismatch + "\n"}, nil
	}
	return product, outcome, cmp.Or(err, context.Cause(ctx))
}

// sample returns what a compiler writes for machine.WidthProgram, which is nothing if it cannot compile a call yet.
func (t Tool) sample(ctx context.Context, path, extension string) []byte {
	t.TimeLimitSeconds, t.Inspect = min(cmp.Or(t.TimeLimitSeconds, sampleSeconds), sampleSeconds), nil
	product, _, _ := t.attempt(ctx, Source{Path: path, Text: []byte(machine.WidthProgram)}, extension)
	return product
}

// join stands in for the linker of a target whose emulator reads assembly.
func (t Tool) join(source Source) ([]byte, status.Status, error) {
	texts := [][]byte{source.Text}
	for _, path := range t.Append {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, status.Status{}, err
		}
		texts = append(texts, text)
	}
	return bytes.Join(texts, []byte("\n")), status.Status{Outcome: status.OK}, nil
}

func (t Tool) subject() string { return "the " + cmp.Or(t.Role, "compiler") }

func checkVisible(tool string) error {
	if _, err := os.Stat(tool); tool != "" && err != nil {
		return fmt.Errorf("the sandbox cannot see the compiler: %w\nIf it lies under /tmp, pass --sandbox_add_mount_pair=/tmp", err)
	}
	return nil
}

func (t Tool) attempt(ctx context.Context, given Source, extension string) ([]byte, status.Status, error) {
	if info, err := os.Stat(t.File); err == nil && info.Size() == 0 && !info.IsDir() {
		t.Problem = "the compiler is missing: " + filepath.Base(t.File) + " is an empty file"
	}
	if t.Problem != "" {
		return nil, status.Status{Outcome: status.Missing, Diagnostics: t.Problem + "\n"}, nil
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
	source, text := t.copyName(given.Path), given.Text
	if bytes.HasPrefix(text, []byte(lfs.Header)) {
		// The tool would reject it, which a case that must fail takes for a pass.
		return nil, crash(output.Excerpt(text), "the source "+lfs.Advice), nil
	}
	// A copy keeps the checkout's path out of the output, and the expected output out of the tool's reach.
	if path := filepath.Join(folder, source); source != "" {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666)); err != nil {
			return nil, status.Status{}, err
		}
	}

	fill := strings.NewReplacer(
		"{root}", root,
		"{src}", source,
		"{name}", strings.TrimSuffix(source, filepath.Ext(source)),
		"{out}", outputStem+extension,
	).Replace
	run, err := t.start(ctx, folder, source, fill)
	// These paths differ from one machine to the next, and a status must not.
	portable := strings.NewReplacer(folder+"/", "", root+"/", "").Replace
	if err != nil {
		outcome, err := t.classifyStart(err, "cannot start "+t.subject()+": "+portable(err.Error()))
		return nil, outcome, err
	}
	said := output.Excerpt([]byte(portable(string(run.Stderr))))
	if t.Writes != "" || run.ExitCode != 0 {
		said = output.Excerpt([]byte(portable(string(run.Stdout)))) + said
	}
	outcome, err := t.classify(run, said)
	if err != nil || outcome.Outcome != status.OK {
		return nil, outcome, err
	}

	if t.Inspect != nil {
		t.Inspect(folder)
	}
	product := run.Stdout
	if t.Writes != "" {
		if product, err = os.ReadFile(filepath.Join(folder, fill(t.Writes))); err != nil {
			return nil, crash(said, t.subject()+" exited with code 0 but did not write "+t.Writes), nil
		}
	}
	if len(product) == 0 {
		return nil, crash(said, t.subject()+" exited with code 0 but its output is empty"), nil
	}
	return product, outcome, nil
}

// copyName returns the name that a source has in the private folder.
func (t Tool) copyName(path string) string {
	if t.Reads != "" || path == "" {
		return t.Reads
	}
	name := filepath.Base(path)
	// A compiler may choose the language by an extension in lower case.
	extension := strings.ToLower(filepath.Ext(name))
	if extension == ".txt" {
		extension = ".sy"
	}
	name = strings.TrimSuffix(name, filepath.Ext(name)) + extension
	if name[0] == '-' || name[0] == '@' {
		name = "./" + name
	}
	return name
}

func (t Tool) start(ctx context.Context, folder, source string, fill func(string) string) (process.Result, error) {
	command := process.Command{
		Dir: folder,
		// Actions have no locale, and without one Java cannot open a file whose name is not ASCII.
		// Python would write its bytecode among the inputs, and trust it by the second.
		Env:         []string{"TMPDIR=" + folder, "LC_CTYPE=C.UTF-8", "PYTHONDONTWRITEBYTECODE=1"},
		TimeLimit:   time.Duration(t.TimeLimitSeconds) * time.Second,
		MemoryLimit: t.MemoryLimitMiB << 20,
		OutputLimit: outputLimit,
	}
	var err error
	if source != "" {
		if command.Stdin, err = os.Open(filepath.Join(folder, source)); err != nil {
			return process.Result{}, err
		}
		defer command.Stdin.Close()
	}
	for _, word := range t.Command {
		command.Args = append(command.Args, fill(word))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Env)) {
		command.Env = append(command.Env, name+"="+fill(t.Env[name]))
	}
	if command.Args, err = startable(command.Args, folder); err != nil {
		return process.Result{}, err
	}
	return process.Run(ctx, command)
}
