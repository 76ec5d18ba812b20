package benchmark

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
)

//go:embed page/*
var pageFiles embed.FS

// page is what page/page.html shows.
type page struct {
	Report
	Verdict    verdict
	Comparison *Comparison
	History    *history
	Views      []caseView
	Entrants   []entrant       // By the place of the compiler.
	IsMixed    bool            // Whether there are several tracks.
	Units      map[string]bool // Those that any compiler has.
	// Indices has the place of each case, by its name.
	Indices map[string]int
	Causes  []cycles.Cause // Those that any run has.
}

// An entrant is a compiler with its track and its grade.
type entrant struct {
	Compiler
	Track Track
	Grade Grade
	// RatiosTo names its baseline.
	RatiosTo string
}

// HasRatios reports whether the table of cases has a column for them.
func (e entrant) HasRatios() bool { return e.Name != e.RatiosTo && !e.Track.IsUntimed }

// A bar shows a ratio beside its text.
type bar struct {
	Ratio float64
	Text  string
}

// Size is logarithmic, so that half and double are equally long.
func (b bar) Size() float64 { return rounded(math.Abs(math.Log(b.Ratio))) }

// IsOutlier reports whether the bar is cut short, and so has no say in the scale of the others.
func (b bar) IsOutlier() bool { return isOutlier(b.Ratio) }

// html returns the report as a page that needs no other file.
func (p Presentation) html() ([]byte, error) {
	templates, err := template.New("page.html").Funcs(p.pageFunctions()).ParseFS(pageFiles, "page/*")
	if err != nil {
		return nil, err
	}
	shown := page{Report: p.Report, Comparison: p.comparison(), History: p.history(), Indices: map[string]int{}}
	shown.Verdict = p.verdict(shown.Comparison)
	tracks := p.Tracks()
	shown.Entrants, shown.IsMixed, shown.Units = make([]entrant, len(p.Compilers)), len(tracks) > 1, map[string]bool{}
	for _, track := range tracks {
		shown.Units[string(track.Unit)] = true
		for _, i := range track.Members {
			shown.Entrants[i] = entrant{p.Compilers[i], track, p.Grade(i), p.BaselineOf(p.Compilers[i])}
		}
	}
	changes := map[runName]Change{}
	if shown.Comparison != nil {
		for _, change := range shown.Comparison.Changes {
			changes[change.runName] = change
		}
	}
	var all cycles.Cost
	for i, c := range p.Cases {
		shown.Views, shown.Indices[c.Name] = append(shown.Views, p.caseView(i, tracks, changes)), i
		for _, column := range shown.Views[i].Columns {
			all.Add(cycles.Cost{Causes: column.Causes})
		}
	}
	for cause := range cycles.NumCauses {
		if all.Causes[cause] > 0 {
			shown.Causes = append(shown.Causes, cause)
		}
	}
	var text bytes.Buffer
	err = templates.Execute(&text, shown)
	return text.Bytes(), err
}

func (r Report) pageFunctions() template.FuncMap {
	return template.FuncMap{
		"grouped":    profile.Grouped,
		"bytes":      func(size int) string { return profile.Grouped(uint64(size)) },
		"failures":   r.failures,
		"meanCauses": r.meanCauses,
		"meansNote":  func() string { return meansNote },
		"pathParts":  func(name string) []string { return strings.SplitAfter(name, "/") },
		"bar":        func(ratio float64, text string) bar { return bar{ratio, text} },
		"ratio":      func(ratio float64, outlier bool) bar { return bar{ratio, marked(ratioText(ratio), outlier)} },
		"change":     func(ratio float64) bar { return bar{ratio, changeText(ratio)} },
		"share":      func(part, whole uint64) string { return fmt.Sprintf("%.1f%%", 100*fraction(part, whole)) },
		"slices":     causeSlices,
		"causeWords": causeWords,
		"hue":        func(compiler int) int { return 35 + (175+107*compiler)%280 }, // Never red, which is for failures.
	}
}

// A slice is one cause's part of a stacked bar.
type slice struct {
	Cause   cycles.Cause
	Percent float64
}

func causeSlices(causes cycles.Causes) (parts []slice) {
	var total uint64
	for _, count := range causes {
		total += count
	}
	for cause := range cycles.NumCauses {
		if percent := math.Round(1000*fraction(causes[cause], total)) / 10; percent > 0 {
			parts = append(parts, slice{cause, percent})
		}
	}
	return parts
}

func causeWords(key string) string {
	for cause := range cycles.NumCauses {
		if cause.Key() == key {
			return cause.String()
		}
	}
	return key
}

// meanCauses adds up a compiler's causes so that each case weighs the same.
func (r Report) meanCauses(compiler int) (sum cycles.Causes) {
	for _, c := range r.Cases {
		for cause, count := range c.Runs[compiler].Causes {
			sum[cause] += uint64(1e6 * fraction(count, c.Runs[compiler].Figure))
		}
	}
	return sum
}

// failures says how often a compiler failed in each way, as in "signal 2, timeout 1".
func (r Report) failures(compiler int) string {
	counts := map[trial.Verdict]int{}
	for _, c := range r.Cases {
		if !c.IsBroken() {
			counts[c.Runs[compiler].Verdict]++
		}
	}
	delete(counts, trial.Passed)
	var parts []string
	for _, verdict := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", verdict, counts[verdict]))
	}
	return strings.Join(parts, ", ")
}
