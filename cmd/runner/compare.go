package main

import (
	"fmt"
	"os"
	"slices"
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

func (c comparison) main(args []string) error {
	text, err := os.ReadFile(c.Report)
	if err != nil {
		return err
	}
	report, err := benchmark.ReadReport(text)
	if err != nil {
		return err
	}
	if slices.Contains(args, "-update") {
		return c.update(report)
	}
	if text, err = os.ReadFile(c.Baseline); err != nil {
		return err
	}
	regressions, improvements, err := report.Compare(text, c.MarginPercent)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Baseline, err)
	}
	if len(improvements) > 0 {
		fmt.Printf("Cheaper than %s:\n%s\n", c.Baseline, strings.Join(improvements, "\n"))
	}
	if len(regressions) > 0 {
		return fmt.Errorf("not within %d%% of %s:\n%s\nTo accept today's costs: bazel run %s.update",
			c.MarginPercent, c.Baseline, strings.Join(regressions, "\n"), c.Label)
	}
	return nil
}

func (c comparison) update(report benchmark.Report) error {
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
