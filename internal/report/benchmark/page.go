package benchmark

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
)

//go:embed page.html
var pageTemplate string

// A bar of the chart is at its longest at 2 to this power, or its inverse.
const chartDoublings = 2

// html returns the report as a page that needs no other file.
func (r Report) html() ([]byte, error) {
	page, err := template.New("page").Funcs(template.FuncMap{
		"grouped":   profile.Grouped,
		"bytes":     func(size int) string { return profile.Grouped(uint64(size)) },
		"failures":  r.failures,
		"pathParts": func(name string) []string { return strings.SplitAfter(name, "/") },
		"ratio":     ratioText,
		"passed":    func(run Run) bool { return run.Verdict == trial.Passed },
		"share":     func(part, whole uint64) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole)) },
		// The chart is logarithmic, so that half and double are equally long. The result is in percent of its width.
		"barLength": func(ratio float64) string {
			return fmt.Sprintf("%.1f", 50*min(math.Abs(math.Log2(ratio))/chartDoublings, 1))
		},
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = page.Execute(&text, r)
	return text.Bytes(), err
}

// failures says how often a compiler failed in each way, as in "signal 2, timeout 1".
func (r Report) failures(compiler int) string {
	counts := map[trial.Verdict]int{}
	for _, c := range r.Cases {
		counts[c.Runs[compiler].Verdict]++
	}
	delete(counts, trial.Passed)
	var parts []string
	for _, verdict := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", verdict, counts[verdict]))
	}
	return strings.Join(parts, ", ")
}
