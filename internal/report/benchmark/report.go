package benchmark

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// version changes when a field of a report or of checked-in costs goes, or changes its meaning.
const version = 1

// Unit says what a report's figures are.
type Unit string

// The units.
const (
	Cost         Unit = "cost"
	Microseconds Unit = "microseconds"
)

// Report is every case under every compiler.
type Report struct {
	Version   int        `json:"version"`
	Name      string     `json:"name"`
	Unit      Unit       `json:"unit"`
	Baseline  string     `json:"baseline"`
	Points    int        `json:"points"` // Of all the cases.
	Compilers []Compiler `json:"compilers"`
	Cases     []Case     `json:"cases"`
}

// Compiler sums up one compiler's runs.
type Compiler struct {
	Name   string `json:"name"`
	Passed int    `json:"passed"`
	Points int    `json:"points"` // Of the cases that passed.
	// GeometricMean is that of the Compared runs that have a ratio, or 0 if none has.
	GeometricMean float64 `json:"geometric_mean,omitempty"`
	Compared      int     `json:"compared"`
}

// Case is a program's runs, in the order of the report's compilers.
type Case struct {
	Name   string `json:"name"`
	Points int    `json:"points"`
	Runs   []Run  `json:"runs"`
}

// NewReport fills in the ratios of the cases' runs to those of baseline, which is one of the compilers, and sums them up.
func NewReport(name string, unit Unit, compilers []string, baseline string, cases []Case) Report {
	report := Report{Version: version, Name: name, Unit: unit, Baseline: baseline, Cases: cases}
	for _, c := range cases {
		report.Points += c.Points
	}
	reference := slices.Index(compilers, baseline)
	for i, name := range compilers {
		compiler, logarithms := Compiler{Name: name}, 0.0
		for _, c := range cases {
			run := &c.Runs[i]
			if run.Verdict == trial.Passed {
				compiler.Passed++
				compiler.Points += c.Points
			}
			if run.Figure > 0 && c.Runs[reference].Figure > 0 {
				ratio := float64(run.Figure) / float64(c.Runs[reference].Figure)
				run.Ratio = rounded(ratio)
				logarithms += math.Log(ratio)
				compiler.Compared++
			}
		}
		if compiler.Compared > 0 {
			compiler.GeometricMean = rounded(math.Exp(logarithms / float64(compiler.Compared)))
		}
		report.Compilers = append(report.Compilers, compiler)
	}
	return report
}

// rounded keeps five digits, which hides the last bits, where processors differ.
func rounded(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 5, 64), 64) // It reads what it wrote.
	return value
}

// Formats returns what writes each form of the report, by its file's extension.
func (r Report) Formats() map[string]func() ([]byte, error) {
	return map[string]func() ([]byte, error){
		".csv":  r.csv,
		".html": r.html,
		".json": func() ([]byte, error) { return indented(r) },
		".md":   func() ([]byte, error) { return r.Markdown(), nil },
	}
}

// ReadReport reads the JSON form.
func ReadReport(text []byte) (Report, error) {
	var report Report
	if err := json.Unmarshal(text, &report); err != nil {
		return Report{}, err
	}
	if err := checkVersion(report.Version); err != nil {
		return Report{}, err
	}
	for _, c := range report.Cases {
		if len(c.Runs) != len(report.Compilers) {
			return Report{}, fmt.Errorf("the case %s has %d runs for %d compilers", c.Name, len(c.Runs), len(report.Compilers))
		}
	}
	return report, nil
}

func indented(value any) ([]byte, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return append(text, '\n'), err
}

func checkVersion(found int) error {
	if found != version {
		return fmt.Errorf("it is of version %d, and these rules read version %d", found, version)
	}
	return nil
}
