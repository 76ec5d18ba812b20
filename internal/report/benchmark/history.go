package benchmark

import (
	"fmt"
	"slices"
	"strings"
)

// history is what the page draws of the stored reports and today's.
type history struct {
	Mean    chart
	Cases   []chart
	LeftOut string // Names the stored reports of another measure.
	Days    int
}

// history draws each figure against the latest that its run has had, and the bounded mean of those ratios.
func (p Presentation) history() *history {
	if len(p.History) == 0 {
		return nil
	}
	var labels, leftOut []string
	var days []map[runName]*Run
	for _, report := range p.History {
		if report.Measure() == p.Measure() {
			labels, days = append(labels, report.Label), append(days, report.runs())
		} else {
			leftOut = append(leftOut, fmt.Sprintf("%s (%s)", report.Label, report.Measure()))
		}
	}
	labels, days = append(labels, p.today()), append(days, p.runs())

	drawn := &history{LeftOut: strings.Join(leftOut, ", "), Days: len(days)}
	caseLines, meanLines := make([][]line, len(p.Cases)), make([]line, len(p.Compilers))
	for i, compiler := range p.Compilers {
		means, failures := make([]geometricMean, len(days)), make([]int, len(days))
		for j, c := range p.Cases {
			name := runName{c.Name, compiler.Name}
			latest, points := latestFigure(days, name), make(line, len(days))
			for day, runs := range days {
				if run := runs[name]; run != nil {
					means[day].addBounded(*run, latest)
					points[day] = point{Failed: run.Failed(), Title: fmt.Sprintf("%s, %s: %s", labels[day], compiler.Name, run.Outcome())}
					if run.Failed() {
						failures[day]++
					} else if run.Figure > 0 {
						points[day].ratio = float64(run.Figure) / float64(latest)
					}
				}
			}
			caseLines[j] = append(caseLines[j], points)
		}
		for day, mean := range means {
			title := fmt.Sprintf("%s, %s: %s", labels[day], compiler.Name, changeText(mean.value()))
			if failures[day] > 0 {
				title += ", with " + counted(failures[day], "failure", "failures")
			}
			meanLines[i] = append(meanLines[i], point{ratio: mean.value(), Failed: failures[day] > 0, Title: title})
		}
	}
	drawn.Mean = newChart("Mean", 900, 220, labels, meanLines)
	for j, c := range p.Cases {
		drawn.Cases = append(drawn.Cases, newChart(c.Name, 290, 110, labels, caseLines[j]))
	}
	return drawn
}

func latestFigure(days []map[runName]*Run, name runName) uint64 {
	for _, runs := range slices.Backward(days) {
		if run := runs[name]; run != nil && run.Figure > 0 {
			return run.Figure
		}
	}
	return 0
}

// today names the report beside the stored ones.
func (r Report) today() string {
	if r.Label == "" {
		return "today"
	}
	return r.Label
}
