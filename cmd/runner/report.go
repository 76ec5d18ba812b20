package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/atomicfile"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/report/benchmark"
)

// A reportJob gathers a benchmark's runs, as rules/private/benchmark.bzl writes it.
type reportJob struct {
	benchmark.Heading
	Compilers []benchmark.Compiler `json:"compilers"`
	Cases     []struct {
		benchmark.Case
		// Problem, if set, says why the case's files are not in order. It then has no sources.
		Problem string      `json:"problem"`
		Sources []runSource `json:"sources"` // For each compiler.
	} `json:"cases"`
	// The paths of stored reports: the one to compare with, or "", and those to draw, the oldest first.
	Previous string   `json:"previous"`
	History  []string `json:"history"`
	// Stem is the reports' path without an extension.
	Stem string `json:"stem"`
	// IsLive says that this is `bazel run`, where no cache and no other action comes between the timed runs.
	IsLive bool `json:"live"`
}

// A runSource has the output of a measurement, the case to time now, or both.
type runSource struct {
	Measured string      `json:"measured"`
	ToTime   *trial.Case `json:"to_time"`
}

// main writes the reports. A live job prints the Markdown, and args may name a folder for its reports.
// Without one it writes them only if it has run on a board, since no action then does.
func (r reportJob) main(ctx context.Context, args []string) error {
	report, err := r.present(ctx)
	if err != nil {
		return err
	}
	if !r.IsLive {
		return writeReports(report, r.Stem)
	}
	fmt.Printf("%s", report.Markdown())
	if len(args) == 0 && !slices.ContainsFunc(report.Tracks(), func(t benchmark.Track) bool { return t.Unit == benchmark.Microseconds }) {
		return nil
	}
	stem := filepath.Join(append(slices.Clone(args), r.Stem)...)
	if !filepath.IsAbs(stem) {
		stem = filepath.Join(os.Getenv("BUILD_WORKING_DIRECTORY"), stem)
	}
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return err
	}
	fmt.Printf("\nThe reports are %s.{html,json,csv,md}\n", stem)
	return writeReports(report, stem)
}

func writeReports(report benchmark.Presentation, stem string) error {
	for extension, format := range report.Formats() {
		text, err := format()
		if err == nil {
			err = atomicfile.Write(stem+extension, text, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// present reads the stored reports first, so that a damaged one wastes no time on a board.
func (r reportJob) present(ctx context.Context) (p benchmark.Presentation, err error) {
	if r.Previous != "" {
		if p.Previous, err = benchmark.Load(r.Previous); err != nil {
			return p, err
		}
	}
	if p.History, err = benchmark.LoadHistory(r.History); err != nil {
		return p, err
	}
	cases, err := r.gather(ctx)
	p.Report = benchmark.NewReport(r.Heading, r.Compilers, cases)
	return p, err
}

func (r reportJob) gather(ctx context.Context) ([]benchmark.Case, error) {
	var cases []benchmark.Case
	for _, c := range r.Cases {
		if c.Problem != "" {
			c.Runs = slices.Repeat([]benchmark.Run{{Verdict: trial.BrokenCase, Detail: c.Problem}}, len(r.Compilers))
		}
		for i, source := range c.Sources {
			run, err := source.run(ctx, c.Name+" under "+r.Compilers[i].Name)
			if err != nil {
				return nil, err
			}
			c.Runs = append(c.Runs, run)
		}
		cases = append(cases, c.Case)
	}
	return cases, nil
}

// run times no program that is known to fail, which may take its whole time limit.
func (s runSource) run(ctx context.Context, title string) (run benchmark.Run, err error) {
	if s.Measured != "" {
		text, err := os.ReadFile(s.Measured)
		if err == nil {
			err = json.Unmarshal(text, &run)
		}
		if err != nil || run.Failed() || s.ToTime == nil {
			return run, err
		}
	}
	if s.ToTime.MustFail {
		return benchmark.Judged(s.ToTime.Judge(ctx, "")), nil
	}
	fmt.Fprintln(os.Stderr, "Timing", title)
	err = inEmptyFolder(func(folder string) error {
		run = benchmark.Timed(s.ToTime.BlameExpected(s.ToTime.Judge(ctx, folder)))
		return context.Cause(ctx)
	})
	return run, err
}
