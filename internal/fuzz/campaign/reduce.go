package campaign

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/reduce"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/subject"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/check"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// Case is a user's case.
type Case struct {
	reduce.Case
	Path string
	// Expected is the content of its .out file, or nil. It counts only where the checker cannot give the output.
	Expected []byte
	Dialect  lang.Dialect
	MustFail bool
	// Budget bounds the steps of the checker.
	Budget int64
}

// A Refusal says why a case shows no fault of the compiler.
type Refusal string

func (r Refusal) Error() string { return strings.TrimSpace(string(r)) }

func refuse(format string, arguments ...any) error { return Refusal(fmt.Sprintf(format, arguments...)) }

// Reduce shrinks a failing case, and writes the result.
func (c *Campaign) Reduce(ctx context.Context, given Case) error {
	c.Progress.show("checking %s", given.Path)
	original, err := reduce.Examine(ctx, given.Case, given.Dialect, given.Budget)
	if err != nil {
		return fmt.Errorf("%s: %w", given.Path, err)
	}
	name := filepath.Base(given.Path)
	f := finding{title: given.Path, stem: strings.TrimSuffix(name, filepath.Ext(name)) + "_small", original: original, job: c.patient(original.Program)}
	switch {
	case original.Errors != nil && !given.MustFail && strings.Contains(original.Errors[0].Message, "-I adds"):
		return refuse("%s includes a file, and a case must be one text; shrink what `sysy -E` makes of it", given.Path)
	case original.Errors != nil && !given.MustFail:
		return refuse("%s is no valid program; if the compiler should reject it, pass --must-fail\n%s", given.Path, given.describe(original.Errors...))
	case original.Errors == nil && given.MustFail:
		return refuse("%s is a valid program, so a compiler need not reject it", given.Path)
	case given.MustFail:
		f.job.Until, f.job.MustFail = subject.Compile, true
	case original.Finding != nil && original.Finding.Kind == check.Unchecked && given.Expected != nil:
		f.job.Until, f.job.Expected = subject.Run, given.Expected
	}
	if _, _, err := c.tryCompiler(ctx); err != nil {
		return err
	}
	c.Progress.show("running %s", given.Path)
	for try := 0; try == 0 || f.outcome.Verdict == trial.Passed && try <= repetitions; try++ {
		if f.outcome, err = c.judge(ctx, f.job); err != nil {
			return err
		}
		f.isFlaky = try > 0
	}
	if f.outcome.Verdict == trial.Passed {
		return given.whyNot(f)
	}
	if f.job.Until == subject.Run && !original.IsChecked && f.outcome.Verdict != trial.WrongOutput && f.outcome.Verdict != trial.Signal && f.outcome.Verdict != trial.Timeout {
		f.job.Until, f.job.Expected = subject.Link, nil
	}
	if problem := original.Finding; problem != nil {
		f.notes = append(f.notes, "the checker did not reach the end of the original:\n"+given.describe(problem.Diagnostic))
	} else if problem := original.Unportable; problem != nil {
		f.notes = append(f.notes, "the original does something that correct compilers may differ on, and so may the small case:\n"+given.describe(problem.Diagnostic))
	}
	if err := c.prepareFolder(); err != nil {
		return err
	}
	_, err = c.shrinkAndWrite(ctx, f)
	return err
}

// whyNot explains a case that has passed as far as it can be judged.
func (given Case) whyNot(f finding) error {
	problem, truth := f.original.Finding, output.Transcript(f.original.Output, f.original.ExitCode)
	switch {
	case problem != nil && problem.Kind != check.Unchecked:
		return refuse("%s is undefined, so no compiler can be blamed for what it does\n%s", given.Path, given.describe(problem.Diagnostic))
	case problem != nil && given.Expected == nil:
		return refuse("%s compiles, and what it should print is not known; give --expected, or a larger --budget\n%s", given.Path, given.describe(problem.Diagnostic))
	case f.original.IsChecked && given.Expected != nil:
		expected := text.Decode(given.Expected)
		if difference := output.Difference(expected, truth); difference != "" && output.StdoutDifference(expected, f.original.Output) != "" {
			return refuse("%s does not fail: the compiler agrees with the checker, and the file of expected output with neither\n%s", given.Path, difference)
		}
	}
	return refuse("%s does not fail: it passed %d times in a row", given.Path, repetitions+1)
}

// describe renders the checker's diagnostics with the case's own path.
func (given Case) describe(diagnostics ...source.Diagnostic) string {
	lines := "\n" + strings.TrimSpace(source.Diagnostics(diagnostics).Text(false))
	return strings.ReplaceAll(lines, "\n"+check.TextName+":", "\n"+given.Path+":")[1:]
}
