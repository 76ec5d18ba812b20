package benchmark

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// version changes when a field of a report or of checked-in costs goes, or changes its meaning.
const version = 1

// Heading says what a report is of.
type Heading struct {
	Name     string `json:"name"`
	Label    string `json:"label,omitempty"` // Such as a commit.
	Unit     Unit   `json:"unit"`            // Of each compiler that names no other.
	Core     string `json:"core,omitempty"`  // Whose cycles they are.
	Baseline string `json:"baseline"`        // The compiler that ratios are to, likewise.
}

// Report is every case under every compiler.
type Report struct {
	Version int `json:"version"`
	Heading
	Points      int        `json:"points"`                 // Of all the cases that are not broken.
	SpeedPoints int        `json:"speed_points,omitempty"` // Likewise.
	Compilers   []Compiler `json:"compilers"`
	Cases       []Case     `json:"cases"`
}

// Compiler sums up one compiler's runs.
type Compiler struct {
	Name   string `json:"name"`
	Target string `json:"target"`
	// Unit and Baseline are set only where they differ from the report's.
	Unit     Unit   `json:"unit,omitempty"`
	Baseline string `json:"baseline,omitempty"`
	// NotGraded, if set, says which target to set. The sums are then 0.
	NotGraded string `json:"not_graded,omitempty"`
	Passed    int    `json:"passed"`
	Points    int    `json:"points"` // Of the cases that passed.
	// SpeedPoints is nil if the report awards none, or if they await a time.
	SpeedPoints *float64 `json:"speed_points,omitempty"`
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
	Name        string `json:"name"`
	Points      int    `json:"points"`
	SpeedPoints int    `json:"speed_points,omitempty"` // What the best figure of a track earns.
	MustFail    bool   `json:"must_fail,omitempty"`
	Runs        []Run  `json:"runs"`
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
