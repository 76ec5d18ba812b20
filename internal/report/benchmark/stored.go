package benchmark

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/harness/lfs"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// costs is the short file of figures that a report is held to.
type costs struct {
	Version int                          `json:"version"`
	Unit    Unit                         `json:"unit,omitempty"` // Cost, if it has none.
	Core    string                       `json:"core,omitempty"`
	Costs   map[string]map[string]uint64 `json:"costs"`             // By compiler and case.
	Targets map[string]string            `json:"targets,omitempty"` // By compiler, where that is not the default.
}

// Costs returns the report's figures, as a file that Load reads. Every run must pass, and have one if it can have an exact one.
func (r Report) Costs() ([]byte, error) {
	file := costs{Version: version, Core: r.Core, Costs: map[string]map[string]uint64{}, Targets: map[string]string{}}
	if r.Unit != Cost {
		file.Unit = r.Unit
	}
	var failures []error
	for i, compiler := range r.Compilers {
		figures := map[string]uint64{}
		for _, c := range r.Cases {
			switch run := c.Runs[i]; {
			case !run.Failed() && r.isVerdictOnly(c, compiler):
			case run.Figure == 0:
				failures = append(failures, errors.New(noFigure(c.Name, compiler.Name, run)))
			default:
				figures[c.Name] = run.Figure
			}
		}
		if len(figures) > 0 {
			file.Costs[compiler.Name] = figures
			if target := r.MeasureOf(compiler).Target; target != defaultTarget {
				file.Targets[compiler.Name] = target
			}
		}
	}
	content, err := indented(file)
	return content, errors.Join(append(failures, err)...)
}

func noFigure(name, compiler string, run Run) string {
	return fmt.Sprintf("%s under %s: %s\n%s", name, compiler, run.Verdict, run.Detail)
}

// Load reads a JSON report, or a file from Costs. It returns nil for a file that holds
// nothing yet. A report that has no label takes the file's name.
func Load(path string) (*Report, error) {
	if err := lfs.Check(path); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content = text.Decode(content)
	report, err := decode(content)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		path += fmt.Sprint(":", 1+bytes.Count(content[:max(syntax.Offset-1, 0)], []byte("\n")))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: this is no report of a benchmark: %w", path, err)
	}
	if report != nil && report.Label == "" {
		report.Label = filepath.Base(path)
	}
	return report, nil
}

func decode(content []byte) (*Report, error) {
	if len(bytes.TrimSpace(content)) == 0 {
		return nil, nil
	}
	var file struct {
		Report
		Costs   map[string]map[string]uint64 `json:"costs"`
		Targets map[string]string            `json:"targets"`
	}
	file.Version = version
	err := json.Unmarshal(content, &file)
	if file.Version != version { // Another version's fields need not fit.
		return nil, fmt.Errorf("it is of version %d, and these rules read version %d", file.Version, version)
	} else if err != nil {
		return nil, err
	}
	report := &file.Report
	report.Unit = cmp.Or(report.Unit, Cost)
	if len(file.Costs) > 0 {
		report.setFigures(file.Costs)
	} else if len(report.Compilers) == 0 {
		return nil, checkEmpty(content)
	}
	for i, compiler := range report.Compilers {
		report.Compilers[i].Target = cmp.Or(compiler.Target, file.Targets[compiler.Name], defaultTarget)
	}
	for _, c := range report.Cases {
		if len(c.Runs) != len(report.Compilers) {
			return nil, fmt.Errorf("the case %s has %d runs for %d compilers", c.Name, len(c.Runs), len(report.Compilers))
		}
	}
	return report, nil
}

// checkEmpty tells a file of no costs from JSON of another kind.
func checkEmpty(content []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	if decoder.Decode(new(costs)) != nil {
		return errors.New("it has neither compilers nor costs")
	}
	return nil
}

// setFigures gives the report its runs. One that the figures lack has no verdict.
func (r *Report) setFigures(figures map[string]map[string]uint64) {
	r.Compilers, r.Cases = nil, nil
	var names []string
	for _, compiler := range slices.Sorted(maps.Keys(figures)) {
		r.Compilers = append(r.Compilers, Compiler{Name: compiler})
		names = slices.AppendSeq(names, maps.Keys(figures[compiler]))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		runs := make([]Run, len(r.Compilers))
		for i, compiler := range r.Compilers {
			if figure := figures[compiler.Name][name]; figure > 0 {
				runs[i] = Run{Verdict: trial.Passed, Figure: figure}
			}
		}
		r.Cases = append(r.Cases, Case{Name: name, Runs: runs})
	}
}

// LoadHistory reads stored reports for their figures and verdicts alone, since there may be hundreds.
func LoadHistory(paths []string) ([]Report, error) {
	var history []Report
	for _, path := range paths {
		report, err := Load(path)
		if err != nil {
			return nil, err
		}
		if report == nil { // As the last one, it would leave a gate nothing to check.
			return nil, fmt.Errorf("%s: this report is empty; remove it from the history", path)
		}
		for _, run := range report.runs() {
			*run = Run{Verdict: run.Verdict, Figure: run.Figure}
		}
		history = append(history, *report)
	}
	return history, nil
}

// A runName finds a run in any report.
type runName struct{ Case, Compiler string }

func (r Report) runs() map[runName]*Run {
	runs := map[runName]*Run{}
	for _, c := range r.Cases {
		for i, compiler := range r.Compilers {
			if c.Runs[i].Verdict != "" {
				runs[runName{c.Name, compiler.Name}] = &c.Runs[i]
			}
		}
	}
	return runs
}
