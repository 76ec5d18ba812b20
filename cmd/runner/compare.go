package main

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/atomicfile"
	"github.com/rules-sysy/rules_sysy/internal/harness/junit"
	"github.com/rules-sysy/rules_sysy/internal/report/benchmark"
)

// A comparison holds a report to a stored one, as rules/private/benchmark_test.bzl writes it.
type comparison struct {
	benchmark.Gate
	Label  string `json:"label"`
	Report string `json:"report"`
	// Baseline is the stored file. It is "" for a benchmark whose history is still empty.
	Baseline    string `json:"baseline"`
	Destination string `json:"destination"`
}

// read returns a report of no runs in place of a stored one that does not exist yet.
func (c comparison) read() (report, stored benchmark.Report, err error) {
	stored.Label = "any stored report"
	load := func(path string, into *benchmark.Report) {
		var loaded *benchmark.Report
		if err == nil && path != "" {
			loaded, err = benchmark.Load(path)
		}
		if loaded != nil {
			*into = *loaded
		}
	}
	load(c.Report, &report)
	load(c.Baseline, &stored)
	if c.Exact {
		stored.Label = c.Baseline
	}
	return report, stored, err
}

func (c comparison) check() error {
	report, stored, err := c.read()
	if err != nil {
		return err
	}
	findings := c.Check(report, stored)
	printFindings(findings)
	if err := writeXML(c.Label, testCases(findings)...); err != nil {
		return err
	}
	worst := benchmark.Holds
	for _, finding := range findings {
		worst = max(worst, finding.Outcome)
	}
	switch {
	case worst == benchmark.Outdated && c.Exact:
		return fmt.Errorf("to accept today's costs: bazel run %s.update", c.Label)
	case worst >= benchmark.Outdated:
		return errReported
	}
	return nil
}

// printFindings prints a section for each heading, but not what simply holds.
func printFindings(findings []benchmark.Finding) {
	var headings []string
	lines := map[string]string{}
	for _, finding := range findings {
		if finding.Outcome != benchmark.Holds {
			if lines[finding.Heading] == "" {
				headings = append(headings, finding.Heading)
			}
			lines[finding.Heading] += finding.Line + "\n"
		}
	}
	for _, heading := range headings {
		fmt.Printf("%s:\n%s", heading, lines[heading])
	}
}

// testCases makes a case of each program, and one of the means. The worst finding comes last, and decides.
func testCases(findings []benchmark.Finding) []junit.Case {
	byName := map[string]junit.Case{}
	for _, finding := range findings {
		result := junit.Case{Name: finding.Case, Log: byName[finding.Case].Log + finding.Line + "\n"}
		if finding.Case == "" {
			result.Name = "(mean)"
		}
		if finding.Outcome >= benchmark.Outdated {
			result.Failure = finding.Heading
		} else if finding.Outcome == benchmark.Excused {
			result.Skipped = finding.Heading
		}
		byName[finding.Case] = result
	}
	var cases []junit.Case
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		cases = append(cases, byName[name])
	}
	return cases
}

// accept makes the report's figures the baseline. A baseline that is a whole report stays one.
func (c comparison) accept() error {
	report, err := benchmark.Load(c.Report)
	if err != nil {
		return err
	}
	path, err := inWorkspace(c.Destination)
	if err != nil {
		return err
	}
	content, err := report.Costs()
	if err != nil {
		return err
	}
	if old, _ := benchmark.Load(path); old != nil && old.Name != "" { // A damaged one is replaced too.
		if content, err = os.ReadFile(c.Report); err != nil {
			return err
		}
	}
	if err := atomicfile.Write(path, content, 0o666); err != nil {
		return err
	}
	fmt.Println("updated", c.Destination)
	return nil
}
