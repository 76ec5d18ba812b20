package benchmark

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/report/profile"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// costs is the checked-in file that a report is held to.
type costs struct {
	Version int                          `json:"version"`
	Costs   map[string]map[string]uint64 `json:"costs"` // By compiler and case.
}

// Costs returns the file that Compare reads. Every run must have a figure.
func (r Report) Costs() ([]byte, error) {
	file := costs{Version: version, Costs: map[string]map[string]uint64{}}
	var failures []error
	for i, compiler := range r.Compilers {
		file.Costs[compiler.Name] = map[string]uint64{}
		for _, c := range r.Cases {
			file.Costs[compiler.Name][c.Name] = c.Runs[i].Figure
			if c.Runs[i].Figure == 0 {
				failures = append(failures, errors.New(noFigure(compiler, c, c.Runs[i])))
			}
		}
	}
	content, err := indented(file)
	return content, errors.Join(append(failures, err)...)
}

func noFigure(compiler Compiler, c Case, run Run) string {
	return fmt.Sprintf("%s under %s: %s\n%s", c.Name, compiler.Name, run.Verdict, run.Detail)
}

// A Comparison has a line for each run that does not match its baseline.
type Comparison struct {
	Failed            []string // Runs with no figure.
	Added, Vanished   []string // Runs that only the report has, or only the baseline.
	Costlier, Cheaper []string // By more than the margin.
}

// Compare holds the report to a file from Costs, which may be empty.
func (r Report) Compare(content []byte, marginPercent int) (Comparison, error) {
	file := costs{Version: version}
	if content = text.Decode(content); len(bytes.TrimSpace(content)) > 0 {
		if err := json.Unmarshal(content, &file); err != nil {
			return Comparison{}, err
		}
	}
	if err := checkVersion(file.Version); err != nil {
		return Comparison{}, err
	}
	var found Comparison
	for i, compiler := range r.Compilers {
		for _, c := range r.Cases {
			before, now := file.Costs[compiler.Name][c.Name], c.Runs[i].Figure
			delete(file.Costs[compiler.Name], c.Name)
			change := 100 * (float64(now) - float64(before)) / float64(before)
			line := fmt.Sprintf("%s under %s: %s, was %s (%+.2f%%)", c.Name, compiler.Name, profile.Grouped(now), profile.Grouped(before), change)
			switch {
			case now == 0:
				found.Failed = append(found.Failed, noFigure(compiler, c, c.Runs[i]))
			case before == 0:
				found.Added = append(found.Added, c.Name+" under "+compiler.Name)
			case change > float64(marginPercent):
				found.Costlier = append(found.Costlier, line)
			case change < -float64(marginPercent):
				found.Cheaper = append(found.Cheaper, line)
			}
		}
	}
	for compiler, cases := range file.Costs {
		for name := range cases {
			found.Vanished = append(found.Vanished, name+" under "+compiler)
		}
	}
	slices.Sort(found.Vanished)
	return found, nil
}
