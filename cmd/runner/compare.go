package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/atomicfile"
	"github.com/rules-sysy/rules_sysy/internal/report/benchmark"
)

// A comparison holds a report to checked-in costs, as rules/private/benchmark_test.bzl writes it.
type comparison struct {
	Label         string `json:"label"`
	Report        string `json:"report"`
	Baseline      string `json:"baseline"`
	Destination   string `json:"destination"`
	MarginPercent int    `json:"margin_percent"`
}

func (c comparison) readReport() (benchmark.Report, error) {
	text, err := os.ReadFile(c.Report)
	if err != nil {
		return benchmark.Report{}, err
	}
	return benchmark.ReadReport(text)
}

func (c comparison) check() error {
	report, err := c.readReport()
	if err != nil {
		return err
	}
	baseline, err := os.ReadFile(c.Baseline)
	if err != nil {
		return err
	}
	found, err := report.Compare(baseline, c.MarginPercent)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Baseline, err)
	}
	section := func(heading string, lines []string) {
		if len(lines) > 0 {
			fmt.Printf("%s:\n%s\n", heading, strings.Join(lines, "\n"))
		}
	}
	section("cheaper than "+c.Baseline, found.Cheaper)
	section("failed, or has no cost", found.Failed)
	section("not in "+c.Baseline, found.Added)
	section("in "+c.Baseline+" but no longer measured", found.Vanished)
	section(fmt.Sprintf("not within %d%% of %s", c.MarginPercent, c.Baseline), found.Costlier)
	switch {
	case len(found.Failed) > 0:
		return errReported
	case len(found.Added)+len(found.Vanished)+len(found.Costlier) > 0:
		return fmt.Errorf("to accept today's costs: bazel run %s.update", c.Label)
	}
	return nil
}

// accept makes the report's costs the baseline.
func (c comparison) accept() error {
	report, err := c.readReport()
	if err != nil {
		return err
	}
	path, err := inWorkspace(c.Destination)
	if err != nil {
		return err
	}
	costs, err := report.Costs()
	if err != nil {
		return err
	}
	if err := atomicfile.Write(path, costs, 0o666); err != nil {
		return err
	}
	fmt.Println("updated", c.Destination)
	return nil
}
