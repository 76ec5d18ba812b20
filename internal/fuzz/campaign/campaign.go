// Package campaign finds the programs that a team's compiler fails on, shrinks them, and writes them as cases.
package campaign

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/reduce"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/subject"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/probe"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// Campaign is a compiler under test.
type Campaign struct {
	// Judge is that of a subject.Pool. Calls overlap, one for each core.
	Judge func(context.Context, subject.Job) (subject.Outcome, error)
	// Out is the folder for the cases.
	Out string
	// CompileLimit and RunLimit are the seconds after which a hang is certain enough to report.
	// With no RunLimit, it follows from the program's steps.
	CompileLimit, RunLimit int
	// ShrinkTime, if set, bounds the shrinking of each case.
	ShrinkTime time.Duration
	// StdoutOnly leaves the exit code out of the verdicts, and out of the files of expected output.
	StdoutOnly bool
	// Comparator, if set, is the absolute path of a program that may accept an output which differs.
	Comparator string
	// Report gets the findings.
	Report   io.Writer
	Progress *Progress

	baseline subject.Outcome // of the smallest program
	runs     atomic.Int64    // of the compiler
}

// How long a run may take, however slow the code is. A step is a call or the turn of a loop.
const (
	patientSeconds, stepsPerSecond = 10, 2_000_000
	// The first steps get ten times as long, for the sake of slow simulators.
	slowSteps, slowFactor = 10_000_000, 10
	// A hasty limit is this many times what is usual, and grows by as much with each hundred lines to compile.
	hastyFactor = 3
)

// patient returns a program's job, with limits that no correct compiler reaches.
func (c *Campaign) patient(p reduce.Program) subject.Job {
	job := subject.Job{Source: []byte(p.Source), Input: []byte(p.Input), Until: subject.Link, CompileLimit: c.CompileLimit, RunLimit: c.RunLimit}
	job.StdoutOnly, job.Comparator = c.StdoutOnly, c.Comparator
	if p.IsChecked {
		job.Until, job.Expected = subject.Run, c.expected(p)
	}
	if job.RunLimit == 0 {
		job.RunLimit = patientSeconds + int((p.Steps+slowFactor*min(p.Steps, slowSteps))/stepsPerSecond)
	}
	return job
}

func (c *Campaign) expected(p reduce.Program) []byte {
	if c.StdoutOnly {
		return append([]byte{}, p.Output...)
	}
	return output.Transcript(p.Output, p.ExitCode)
}

// hasty returns a job with limits that waste little time on a hang, given how long a like job took.
// A timeout under them is no more than a suspicion.
func (c *Campaign) hasty(job subject.Job, steps int64, like subject.Outcome) subject.Job {
	hundreds := float64(strings.Count(string(job.Source), "\n")) / 100
	lower := func(limit int, seconds float64) int {
		if hasty := int(math.Ceil(seconds + 0.5)); limit == 0 || hasty < limit {
			return hasty
		}
		return limit
	}
	job.CompileLimit = lower(job.CompileLimit, hastyFactor*max(c.baseline.CompileTime.Seconds()*(1+hundreds), like.CompileTime.Seconds()))
	job.RunLimit = lower(job.RunLimit, hastyFactor*max(c.baseline.RunTime, like.RunTime).Seconds()+float64(steps)/stepsPerSecond)
	return job
}

func (c *Campaign) judge(ctx context.Context, job subject.Job) (subject.Outcome, error) {
	c.runs.Add(1)
	return c.Judge(ctx, job)
}

func isTimeout(v trial.Verdict) bool { return v == trial.Timeout || v == trial.CompileTimeout }

// tryCompiler makes sure that the compiler works at all, and writes for its target. It returns the smallest program, and its outcome.
func (c *Campaign) tryCompiler(ctx context.Context) (reduce.Original, subject.Outcome, error) {
	first, err := reduce.Examine(ctx, reduce.Case{Source: probe.FirstProgram}, lang.SysY2022, 0)
	if err != nil {
		return first, subject.Outcome{}, err
	}
	outcome, err := c.judge(ctx, c.patient(first.Program))
	switch v := outcome.Verdict; {
	case err != nil:
	case v == trial.CompileError || v == trial.LinkError || v == trial.CompilerCrash && !strings.Contains(outcome.Detail, "was killed by"):
		err = fmt.Errorf("the compiler cannot build even `%s`; is its command right?\n%s", strings.Join(strings.Fields(first.Source), " "), strings.TrimSpace(outcome.Detail))
	case !isTimeout(v):
		c.baseline = outcome
		// Only the error counts, which is for output that shows itself to be another machine's.
		_, err = c.judge(ctx, c.hasty(subject.Job{Source: []byte(probe.CallingProgram), CompileLimit: c.CompileLimit}, 0, outcome))
	}
	return first, outcome, err
}
