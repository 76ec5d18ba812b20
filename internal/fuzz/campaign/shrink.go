package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sort"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/reduce"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/subject"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// A finding is a case that has failed.
type finding struct {
	title, stem string
	original    reduce.Original
	job         subject.Job
	outcome     subject.Outcome
	isFlaky     bool
	notes       []string
}

const (
	// A failure that comes this many times more is taken to be steady.
	repetitions = 3
	// How often a program is run before a flaky failure is taken to be gone: while shrinking, and at the end.
	flakyTries, finalTries = 4, 12
)

// shrinker holds programs to the symptom of a finding.
type shrinker struct {
	*Campaign
	finding
	symptom    string
	small      reduce.Program   // the smallest that is certain to fail, with the finding's outcome
	history    []reduce.Program // those that have taken its place since, each smaller than the one before
	runsBefore int64
}

// shrinkAndWrite returns the path of the source that it wrote. After an error too it writes what it has.
func (c *Campaign) shrinkAndWrite(ctx context.Context, f finding) (string, error) {
	s := &shrinker{Campaign: c, finding: f, symptom: symptomOf(f.outcome, f.original.Source, f.original.Source), small: f.original.Program, runsBefore: c.runs.Load()}
	err := s.shrink(ctx)
	if err != nil {
		s.notes = append(s.notes, "the shrinking was cut short")
		if len(s.history) > 0 && !isTimeout(s.outcome.Verdict) { // Hasty limits do not prove a hang.
			s.small, s.outcome.Detail = s.history[len(s.history)-1], ""
		}
	}
	path, failure := c.write(s.finding, s.small, s.outcome)
	return path, cmp.Or(failure, err)
}

func (s *shrinker) show(p reduce.Program) {
	s.Progress.show("%s: %s; shrunk to %s in %d runs", s.title, s.outcome.Verdict, counted(lineCount(p.Source), "line"), s.runs.Load()-s.runsBefore)
}

func (s *shrinker) shrink(ctx context.Context) error {
	s.show(s.small)
	for i := 0; i < repetitions && !s.isFlaky && !isTimeout(s.outcome.Verdict); i++ {
		_, failed, err := s.try(ctx, s.job, 1)
		if err != nil {
			return err
		}
		s.isFlaky = !failed
	}
	if s.isFlaky {
		s.notes = append(s.notes, "the failure is flaky: the same case does not always fail in this way")
	}
	like := s.outcome
	if like.Verdict == trial.CompileTimeout {
		like.CompileTime = 0
	}
	if like.Verdict == trial.Timeout {
		like.RunTime = 0
	}
	limited := ctx
	if s.ShrinkTime > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, s.ShrinkTime)
		defer cancel()
	}
	held, err := s.shrinkAndConfirm(ctx, limited, func(p reduce.Program) subject.Job { return s.hasty(s.jobFor(p), p.Steps, like) })
	if err == nil && !held && isTimeout(s.outcome.Verdict) { // The hasty limits took what was slow for a hang.
		_, err = s.shrinkAndConfirm(ctx, limited, s.jobFor)
	}
	if err == nil && limited.Err() != nil {
		s.notes = append(s.notes, fmt.Sprintf("the shrinking was stopped after %v (--shrink-time); sysy reduce can go on from here", s.ShrinkTime))
	}
	return err
}

// shrinkAndConfirm shrinks the small program until limited ends, and reports whether the result held under patient limits.
func (s *shrinker) shrinkAndConfirm(ctx, limited context.Context, job func(reduce.Program) subject.Job) (held bool, err error) {
	start, tries := s.original, 1
	if start.Program = s.small; s.isFlaky {
		tries = flakyTries
	}
	_, err = reduce.Shrink(limited, start, reduce.Options{
		Concurrent:     true,
		MayBeUndefined: s.job.Until != subject.Run,
		Fails: func(ctx context.Context, p reduce.Program) (bool, error) {
			_, failed, err := s.try(ctx, job(p), tries)
			return failed, err
		},
		Accepted: func(p reduce.Program) {
			s.history = append(s.history, p)
			s.show(p)
		},
	})
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return false, err
	}
	return s.confirm(ctx)
}

// jobFor returns a job that goes just as far as the failure needs.
func (s *shrinker) jobFor(p reduce.Program) subject.Job {
	job := s.patient(p)
	switch s.outcome.Verdict {
	case trial.Timeout, trial.Signal, trial.WrongOutput:
		if !p.IsChecked { // It is the original, printed.
			job.Until, job.Expected, job.RunLimit = subject.Run, s.job.Expected, s.job.RunLimit
		}
	case trial.LinkError:
		job.Until = subject.Link
	default:
		job.Until, job.Expected, job.MustFail = subject.Compile, nil, s.job.MustFail
	}
	return job
}

// try reports whether a job fails in the finding's way, in any of some runs.
func (s *shrinker) try(ctx context.Context, job subject.Job, tries int) (outcome subject.Outcome, failed bool, err error) {
	for ; tries > 0 && !failed && err == nil; tries-- {
		outcome, err = s.judge(ctx, job)
		failed = err == nil && symptomOf(outcome, string(job.Source), s.original.Source) == s.symptom
	}
	return outcome, failed, err
}

// confirm takes the smallest program of the history that fails under patient limits, and reports whether that is the last.
func (s *shrinker) confirm(ctx context.Context) (held bool, err error) {
	tries := finalTries
	if isTimeout(s.outcome.Verdict) {
		tries = 1
		s.Progress.show("%s: making sure that the small case hangs too", s.title)
	}
	passes := func(i int) bool {
		again, failed, failure := s.try(ctx, s.jobFor(s.history[i]), tries)
		if err = cmp.Or(err, failure); failed {
			s.small, s.outcome = s.history[i], again
		}
		return !failed
	}
	last := len(s.history) - 1
	if held = last < 0 || !passes(last); !held {
		sort.Search(last, passes)
	}
	if err == nil {
		s.history = nil
	}
	return held, err
}

func lineCount(text string) int { return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1 }
