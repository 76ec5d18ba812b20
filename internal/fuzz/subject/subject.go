// Package subject builds and runs programs with a team's compiler, on every core, and judges them as a test does.
package subject

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/emulator"
	"github.com/rules-sysy/rules_sysy/internal/harness/foreign"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// Compiler is a team's compiler with its target. rules/private/fuzz.bzl writes its JSON form.
type Compiler struct {
	// Steps lead from a source to a program. The first is the compiler itself.
	Steps    []Step            `json:"steps"`
	Emulator emulator.Emulator `json:"emulator"`
	// Target is the name of a ready-made target, or a label.
	Target string `json:"target"`
	// Root is the folder that {root} stands for.
	Root string `json:"root"`
	// HasFlags says that flags describe it, and no sysy_compiler.
	HasFlags bool `json:"has_flags"`
}

// A Step reads the product of the one before.
type Step struct {
	foreign.Tool
	Extension string `json:"extension"`
	// IsBuiltin says that the tool is sysy.
	IsBuiltin bool `json:"builtin"`
	// BUAACommand, if set, takes the place of the command for programs in that dialect.
	BUAACommand []string `json:"buaa_command"`
}

// SetDialect tells the steps of the programs' dialect, which also selects the runtime's getint.
func (c *Compiler) SetDialect(dialect lang.Dialect) {
	for i := range c.Steps {
		if step := &c.Steps[i]; step.IsBuiltin && dialect.Name() != "" {
			step.Command = append(slices.Clip(step.Command), "-std="+dialect.Name())
		} else if dialect == lang.BUAA && len(step.BUAACommand) > 0 {
			step.Command = step.BUAACommand
		}
	}
}

// A Stage is how far a program is taken.
type Stage int

// The stages, in order.
const (
	Compile Stage = iota
	Link
	Run
)

// Job is a case to judge.
type Job struct {
	Source, Input, Expected []byte
	Until                   Stage
	MustFail, StdoutOnly    bool
	// Comparator, if set, is asked only about an output that differs, so a program that is right never fails.
	Comparator string
	// These limits are in seconds, and zero is none.
	CompileLimit, RunLimit int
}

// Outcome is the verdict of a job.
type Outcome struct {
	Verdict              trial.Verdict
	Detail               string
	CompileTime, RunTime time.Duration
}

// SourceName is the name that a compiler sees. A shell takes it as it is, within any quotes.
const SourceName = "case.sy"

// judge must not overlap with itself, for it starts processes.
func (c Compiler) judge(ctx context.Context, job Job) (outcome Outcome) {
	result, err := c.try(ctx, job, &outcome)
	if err != nil {
		result = trial.Result{Verdict: trial.MachineFault, Detail: foreign.Cause(err)}
	}
	outcome.Verdict, outcome.Detail = result.Verdict, result.Detail
	if c.HasFlags {
		outcome.Detail = inTermsOfFlags(result)
	}
	return outcome
}

func (c Compiler) try(ctx context.Context, job Job, times *Outcome) (trial.Result, error) {
	folder, err := os.MkdirTemp("", "sysy-case-")
	if err != nil {
		return trial.Result{}, err
	}
	defer os.RemoveAll(folder)
	in := func(name string) string { return filepath.Join(folder, name) }
	test := trial.Case{Program: in("case.elf"), Emulator: c.Emulator, Stdin: in("case.in"), Expected: in("case.out"), TimeLimitSeconds: job.RunLimit, MustFail: job.MustFail, StdoutOnly: job.StdoutOnly}

	source := foreign.Source{Path: SourceName, Text: job.Source}
	for i, step := range c.Steps {
		if i == 0 {
			step.TimeLimitSeconds = job.CompileLimit
		}
		started := time.Now()
		product, ended, err := step.Run(ctx, source, step.Extension)
		if i == 0 {
			times.CompileTime = time.Since(started)
		}
		test.Statuses = append(test.Statuses, in(strconv.Itoa(i)+".status"))
		if err = errors.Join(err, ended.Write(test.Statuses[i])); err != nil {
			return trial.Result{}, err
		}
		if source = (foreign.Source{Path: "case" + step.Extension, Text: product}); ended.Outcome != status.OK || job.Until == Compile {
			break
		}
	}
	if job.Until != Run && !job.MustFail {
		return test.Check(), nil
	}
	err = errors.Join(os.WriteFile(test.Program, source.Text, 0o777), os.WriteFile(test.Stdin, job.Input, 0o666),
		os.WriteFile(test.Expected, job.Expected, 0o666), os.Mkdir(in("run"), 0o777))
	if err != nil {
		return trial.Result{}, err
	}
	started := time.Now()
	result := test.Judge(ctx, in("run"))
	times.RunTime = time.Since(started)
	if test.Comparator = job.Comparator; test.Comparator != "" && result.Verdict == trial.WrongOutput {
		difference := result.Detail
		if result = test.Judge(ctx, in("run")); result.Verdict == trial.WrongOutput {
			result.Detail = difference + result.Detail
		}
	}
	result.Detail = strings.ReplaceAll(result.Detail, folder+"/", "")
	return result, nil
}

// inTermsOfFlags returns a result's detail, with advice on flags in the place of that on attributes.
func inTermsOfFlags(result trial.Result) string {
	if fact, _, ok := strings.Cut(result.Detail, ": "); ok && result.Verdict == trial.WrongMachine {
		return fact + ": --target takes " + targetNames + ", and any other machine needs a sysy_target under Bazel\n"
	}
	return strings.NewReplacer(`set link = "gcc" on its sysy_compiler`, "pass --link=gcc", "list them in link_srcs", "name them with --link-src",
		trial.MarchFlag, "--march", ", or if it is your own file, list it in data", ", or give its path").Replace(result.Detail)
}
