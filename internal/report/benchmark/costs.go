package benchmark

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/rules-sysy/rules_sysy/internal/report/profile"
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
	text, err := indented(file)
	return text, errors.Join(append(failures, err)...)
}

func noFigure(compiler Compiler, c Case, run Run) string {
	return fmt.Sprintf("%s under %s: %s\n%s", c.Name, compiler.Name, run.Verdict, run.Detail)
}

// Compare holds the report to a file from Costs, which may be empty. A regression
// is a run that has no figure there or here, or is costlier by more than the margin;
// an improvement is one that is cheaper by more than it.
func (r Report) Compare(text []byte, marginPercent int) (regressions, improvements []string, err error) {
	file := costs{Version: version}
	if len(bytes.TrimSpace(text)) > 0 {
		if err := json.Unmarshal(text, &file); err != nil {
			return nil, nil, err
		}
	}
	if err := checkVersion(file.Version); err != nil {
		return nil, nil, err
	}
	for i, compiler := range r.Compilers {
		for _, c := range r.Cases {
			before, now := file.Costs[compiler.Name][c.Name], c.Runs[i].Figure
			change := 100 * (float64(now) - float64(before)) / float64(before)
			line := fmt.Sprintf("%s under %s: %s, was %s (%+.2f%%)", c.Name, compiler.Name, profile.Grouped(now), profile.Grouped(before), change)
			switch {
			case now == 0:
				regressions = append(regressions, noFigure(compiler, c, c.Runs[i]))
			case before == 0:
				regressions = append(regressions, fmt.Sprintf("%s under %s: not in the baseline", c.Name, compiler.Name))
			case change > float64(marginPercent):
				regressions = append(regressions, line)
			case change < -float64(marginPercent):
				improvements = append(improvements, line)
			}
		}
	}
	return regressions, improvements, nil
}
