// Package driver takes one command line through the compiler's stages, and
// turns whatever happens into outputs, messages and an exit code.
package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/cli"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/fault"
	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/lang/check"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/version"
)

// Files is compiler.Files.
type Files interface {
	ReadFile(path string) ([]byte, error)
	WriteFile(path string, data []byte, perm fs.FileMode) error
}

// Outcome is the result of a run, apart from its files.
type Outcome struct {
	ExitCode       int
	Stdout, Stderr string
}

// The exit codes.
const (
	exitOK = iota
	exitBadInput
	exitUsageOrBug // a wrong command line, or an internal error
	exitUnchecked  = 125
	exitUndefined  = 134 // as after abort, which is how C's sanitizers end a program
)

// outcomes are what a -status file says, by exit code.
var outcomes = [...]status.Outcome{
	exitOK: status.OK, exitBadInput: status.Error, exitUsageOrBug: status.Crash, exitUnchecked: status.Unchecked, exitUndefined: status.Undefined,
}

const howToReport = "This is a bug in sysy, not in your program. Please report it, with the input and the command line, at\n" +
	"https://github.com/rules-sysy/rules_sysy/issues (-O0 or -skip-passes may get you past it).\n"

// job is one run. Its outputs wait in memory until all of them are made.
type job struct {
	*cli.Options
	ctx   context.Context
	files *recordingFiles
	cache *cache.Cache

	diagnostics    source.Diagnostics
	outputs        []output
	stdout, stderr strings.Builder
	times          timings
	programExit    int // the exit code of a program that was checked
}

type output struct {
	path string
	data []byte
	perm fs.FileMode
}

// Run does what args asks.
func Run(ctx context.Context, args []string, files Files, c *cache.Cache) Outcome {
	inputs := newRecordingFiles(files)
	options, err := cli.Parse(args, inputs.ReadFile)
	if err == nil {
		err = checkPassNames(options)
	}
	if err != nil {
		return usageError(err)
	}
	if options.Batch != nil {
		return batch{options.Batch, ctx, files, c}.run()
	}
	j := &job{Options: options, ctx: ctx, files: inputs, cache: c}
	exitCode := j.report(fault.Guard("the compiler", "", j.build))
	if ctx.Err() != nil {
		return Outcome{ExitCode: exitUsageOrBug, Stderr: "sysy: interrupted\n"}
	}
	if err := j.checkOverwrites(); err != nil {
		return usageError(err)
	}
	if exitCode != exitOK {
		j.outputs = nil
	}
	if j.Status != "" {
		j.recordStatus(exitCode)
		exitCode = exitOK
	}
	if err := j.writeOutputs(); err != nil {
		exitCode = j.report(err)
	}
	return Outcome{cmp.Or(exitCode, j.programExit), j.stdout.String(), j.stderr.String()}
}

func usageError(err error) Outcome {
	return Outcome{ExitCode: exitUsageOrBug, Stderr: fmt.Sprintf("sysy: error: %v\nRun sysy --help for the usage.\n", err)}
}

func (j *job) build() error {
	switch j.Mode {
	case cli.Help:
		j.stdout.WriteString(cli.HelpText(j.Command))
	case cli.Version:
		fmt.Fprintf(&j.stdout, "sysy %s\n", version.String())
	case cli.PassList:
		j.stdout.WriteString(listPasses())
	case cli.Disassembly:
		return j.disassemble()
	case cli.Preprocessed:
		return j.preprocess()
	case cli.Check:
		return j.check()
	case cli.Module:
		return j.buildLibrary()
	default:
		defer j.times.print(&j.stderr)
		return j.buildProgram()
	}
	return nil
}

// report prints the diagnostics so far and err, and returns the exit code for them.
func (j *job) report(err error) int {
	list := j.diagnostics
	j.diagnostics = nil
	bug, isBug := errors.AsType[*fault.Error](err)
	finding, isFinding := errors.AsType[*check.Finding](err)
	if isFinding {
		list = append(list, finding.Diagnostic)
	} else if more, ok := errors.AsType[source.Diagnostics](err); ok {
		list = append(list, more...)
	} else if cause, ok := errors.AsType[*fs.PathError](err); ok {
		list = append(list, source.Errorf(cause.Path, "cannot %s the file: %v", cause.Op, cause.Err))
	} else if err != nil {
		list = append(list, source.Errorf("sysy", "%v", err))
	}
	if isBug {
		list[len(list)-1].Notes = []source.Diagnostic{{Severity: source.Note, Message: howToReport + "sysy " + version.String() + "\n" + string(bug.Stack)}}
	}
	j.files.addExcerpts(list)
	if j.NoWarnings {
		list = slices.DeleteFunc(list, func(d source.Diagnostic) bool { return d.Severity == source.Warning })
	}
	if j.JSON {
		j.stderr.WriteString(list.JSON())
	} else {
		j.stderr.WriteString(list.Text(j.Colour && j.Status == ""))
	}
	switch {
	case isBug:
		return exitUsageOrBug
	case isFinding && finding.Kind == check.Unchecked:
		return exitUnchecked
	case isFinding:
		return exitUndefined
	case err != nil:
		return exitBadInput
	}
	return exitOK
}

// recordStatus moves the messages into the status file.
func (j *job) recordStatus(exitCode int) {
	if exitCode != exitOK {
		for _, path := range j.Outputs() {
			if path != j.Status {
				j.emit(path, nil)
			}
		}
	}
	j.emit(j.Status, status.Status{Outcome: outcomes[exitCode], Diagnostics: j.stderr.String()}.Bytes())
	j.stderr.Reset()
}

// emit queues a file, unless it was not asked for.
func (j *job) emit(path string, data []byte) {
	perm := fs.FileMode(0o666)
	if j.Mode == cli.Executable && path == j.Output {
		perm = 0o777
	}
	if path != "" {
		j.outputs = append(j.outputs, output{path, data, perm})
	}
}

func (j *job) writeOutputs() error {
	for _, out := range j.outputs {
		if out.path == cli.Stdout {
			j.stdout.Write(out.data)
		} else if err := j.files.WriteFile(out.path, out.data, out.perm); err != nil {
			return err
		}
	}
	return nil
}
