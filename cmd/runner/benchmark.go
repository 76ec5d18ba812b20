package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/atomicfile"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/report/benchmark"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
)

// A measurement is one case under one compiler, as rules/private/benchmark.bzl writes it.
type measurement struct {
	trial.Case
	CountMap string          `json:"count_map"`
	Weights  json.RawMessage `json:"weights"`
	Output   string          `json:"output"`
}

// main writes the run, whatever its verdict, unless the machine had a say in it.
func (m measurement) main(ctx context.Context) error {
	weights, err := profile.ReadWeights(m.Weights)
	if err != nil {
		return fmt.Errorf("instruction_weights: %w", err)
	}
	if m.Emulator.Problem != "" {
		return errors.New(m.Emulator.Problem)
	}
	return inEmptyFolder(func(folder string) error {
		result := m.Run(ctx, folder)
		if !result.Verdict.IsCacheable() {
			return fmt.Errorf("%sthat says nothing about the case, so the action fails and no cache keeps it", result.Detail)
		}
		var run benchmark.Run
		if m.Simulator != nil {
			run = benchmark.Simulated(result)
		} else {
			run = benchmark.Counted(result, folder, m.CountMap, weights)
		}
		text, err := json.Marshal(run)
		if err != nil {
			return err
		}
		return os.WriteFile(m.Output, text, 0o666)
	})
}

// A reportJob gathers a benchmark's runs.
type reportJob struct {
	benchmark.Heading
	Compilers []string `json:"compilers"`
	Cases     []struct {
		Name   string `json:"name"`
		Points int    `json:"points"`
		// For each compiler, the output of its measurement; or on a board, the case to run now.
		Measured []string     `json:"measured"`
		ToTime   []trial.Case `json:"to_time"`
	} `json:"cases"`
	// The paths of stored reports: the one to compare with, or "", and those to draw, the oldest first.
	Previous string   `json:"previous"`
	History  []string `json:"history"`
	// Stem is the reports' path without an extension.
	Stem string `json:"stem"`
}

// main writes the reports. On a board it is under `bazel run`, where no cache
// and no other action comes between the runs; args may then name a folder.
func (r reportJob) main(ctx context.Context, args []string) error {
	report, err := r.present(ctx)
	if err != nil {
		return err
	}
	stem := r.Stem
	if r.Unit == benchmark.Microseconds {
		stem = filepath.Join(append(slices.Clone(args), stem)...)
		if !filepath.IsAbs(stem) {
			stem = filepath.Join(os.Getenv("BUILD_WORKING_DIRECTORY"), stem)
		}
		if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
			return err
		}
		fmt.Printf("%s\nThe reports are %s.{html,json,csv,md}\n", report.Markdown(), stem)
	}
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
	cases := make([]benchmark.Case, len(r.Cases))
	for i, c := range r.Cases {
		runs := make([]benchmark.Run, len(r.Compilers))
		for j, path := range c.Measured {
			text, err := os.ReadFile(path)
			if err == nil {
				err = json.Unmarshal(text, &runs[j])
			}
			if err != nil {
				return nil, err
			}
		}
		for j, timed := range c.ToTime {
			fmt.Fprintf(os.Stderr, "Timing %s under %s\n", c.Name, r.Compilers[j])
			err := inEmptyFolder(func(folder string) error {
				runs[j] = benchmark.Timed(timed.Run(ctx, folder))
				return context.Cause(ctx)
			})
			if err != nil {
				return nil, err
			}
		}
		cases[i] = benchmark.Case{Name: c.Name, Points: c.Points, Runs: runs}
	}
	return cases, nil
}
