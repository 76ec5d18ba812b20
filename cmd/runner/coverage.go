package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rules-sysy/rules_sysy/internal/format/coverage"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// writeCoverage turns the counters that the program left in folder into LCOV, for Bazel's merger.
func (d declaration) writeCoverage(result trial.Result, folder string) error {
	destination := os.Getenv("COVERAGE_DIR")
	if destination == "" || d.CoverageMap == "" || d.MustFail || result.Verdict != trial.Passed {
		return nil
	}
	text, err := os.ReadFile(d.CoverageMap)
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
	return os.WriteFile(filepath.Join(destination, fmt.Sprintf("sysy%d.dat", d.place)), lcov, 0o666)
}
