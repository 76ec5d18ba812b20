package main

import (
	"os"
	"path/filepath"

	"github.com/rules-sysy/rules_sysy/internal/format/coverage"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// writeCoverage turns the counters that the program left in folder into LCOV, for Bazel's merger.
func (t test) writeCoverage(result trial.Result, folder string) error {
	destination := os.Getenv("COVERAGE_DIR")
	if destination == "" || t.CoverageMap == "" || t.MustFail || result.Verdict != trial.Passed {
		return nil
	}
	text, err := os.ReadFile(t.CoverageMap)
	if err != nil {
		return err
	}
	coverageMap, err := coverage.ReadMap(text)
	if err != nil {
		return err
	}
	counters, err := trial.ReadCounters(folder)
	if err != nil {
		return err
	}
	lcov, err := coverageMap.LCOV(counters)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(destination, "sysy.dat"), lcov, 0o666)
}
