package benchmark

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
)

// version changes when a field of a report or of checked-in costs goes, or changes its meaning.
const version = 1

// Unit says what a report's figures are.
type Unit string

// The units.
const (
	Cost         Unit = "cost"
	Cycles       Unit = "cycles"
	Microseconds Unit = "microseconds"
)

// Heading says what a report is of.
type Heading struct {
	Name     string `json:"name"`
	Label    string `json:"label,omitempty"` // Such as a commit.
	Unit     Unit   `json:"unit"`
	Core     string `json:"core,omitempty"` // Whose cycles they are.
	Baseline string `json:"baseline"`       // The compiler that ratios are to.
}

// Measure names the unit with its core. Only figures of one measure have a ratio.
func (h Heading) Measure() string {
	if h.Core == "" {
		return string(h.Unit)
	}
	return string(h.Unit) + " on " + h.Core
}

// Report is every case under every compiler.
type Report struct {
	Version int `json:"version"`
	Heading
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
	// BoundedMean is the same with its Outliers at the bound, and its failures too.
	BoundedMean float64 `json:"bounded_mean,omitempty"`
	Outliers    int     `json:"outliers,omitempty"`
	// Score is the contest's, out of 100: the geometric mean of the best figure over its own, or 0 if a run failed.
	Score float64 `json:"score"`
}

// Case is a program's runs, in the order of the report's compilers.
type Case struct {
	Name   string `json:"name"`
	Points int    `json:"points"`
	Runs   []Run  `json:"runs"`
}

// NewReport fills in the ratios of the cases' runs to those of the baseline, which is one of the compilers, and sums them up.
func NewReport(heading Heading, compilers []string, cases []Case) Report {
	report := Report{Version: version, Heading: heading, Cases: cases}
	for _, c := range cases {
		report.Points += c.Points
	}
	baseline := slices.Index(compilers, heading.Baseline)
	for i, name := range compilers {
		compiler := Compiler{Name: name, Score: score(cases, i)}
		var plain, bounded geometricMean
		for _, c := range cases {
			run, reference := &c.Runs[i], c.Runs[baseline].Figure
			if !run.Failed() {
				compiler.Passed++
				compiler.Points += c.Points
			}
			bounded.addBounded(*run, reference)
			if run.Figure > 0 && reference > 0 {
				ratio := float64(run.Figure) / float64(reference)
				plain.add(ratio)
				if run.Ratio, run.Outlier = rounded(ratio), isOutlier(ratio); run.Outlier {
					compiler.Outliers++
				}
			}
		}
		if compiler.Compared = plain.count; compiler.Compared > 0 {
			compiler.GeometricMean, compiler.BoundedMean = rounded(plain.value()), rounded(bounded.value())
		}
		report.Compilers = append(report.Compilers, compiler)
	}
	return report
}

// Presentation is a report among the stored ones. They never show in its JSON form, which is the next to be stored.
type Presentation struct {
	Report
	Previous *Report  // What it is compared with, or nil.
	History  []Report // The oldest first.
}

func (p Presentation) comparison() *Comparison {
	if p.Previous == nil {
		return nil
	}
	return p.Compare(*p.Previous)
}

// Formats returns what writes each form of the report, by its file's extension.
func (p Presentation) Formats() map[string]func() ([]byte, error) {
	return map[string]func() ([]byte, error){
		".csv":  p.csv,
		".html": p.html,
		".json": func() ([]byte, error) { return indented(p.Report) },
		".md":   func() ([]byte, error) { return p.Markdown(), nil },
	}
}

// indented keeps each instruction of a loop on one line, which halves a stored report.
func indented(value any) ([]byte, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	text = regexp.MustCompile(`\{\n +"text": ".*\n( +".*\n)* +\}`).ReplaceAllFunc(text, func(object []byte) []byte {
		var line bytes.Buffer
		_ = json.Compact(&line, object) // It is a whole object.
		return line.Bytes()
	})
	return append(text, '\n'), err
}
