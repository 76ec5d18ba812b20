package benchmark

import (
	"fmt"
	"slices"
	"strings"
)

// history is what the page draws of the stored reports and today's.
type history struct {
	Mean    chart
	Cases   []chart // By the place of the case. One that must fail has no lines.
	LeftOut string  // Names the stored reports of another measure.
	Days    int
}

// history draws each figure against the latest that its run has had, and the bounded mean of those ratios.
func (p Presentation) history() *history {
	var labels, leftOut []string
	var days []map[runName]*Run
	for _, report := range p.History {
		runs, others := p.comparableRuns(report)
		if len(runs) > 0 {
			labels, days = append(labels, report.Label), append(days, runs)
		}
		if len(others) > 0 {
			leftOut = append(leftOut, fmt.Sprintf("%s (%s)", report.Label, strings.Join(others, ", ")))
		}
	}
	if len(days) == 0 && len(leftOut) == 0 {
		return nil
	}
	today, _ := p.comparableRuns(p.Report)
	labels, days = append(labels, p.today()), append(days, today)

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
		if c.MustFail {
			caseLines[j] = nil
		}
		drawn.Cases = append(drawn.Cases, newChart(c.Name, 290, 110, labels, caseLines[j]))
	}
	return drawn
}

// comparableRuns returns the runs of a stored report whose figures compare with today's, and names the measures that differ.
func (r Report) comparableRuns(stored Report) (runs map[runName]*Run, others []string) {
	stored.Cases = slices.DeleteFunc(slices.Clone(stored.Cases), Case.IsBroken)
	all := stored.runs()
	runs = map[runName]*Run{}
	for _, compiler := range r.Compilers {
		if measure := r.storedMeasure(stored, compiler); measure != r.MeasureOf(compiler) {
			others = append(others, compiler.Name+" in "+measure.String())
			continue
		}
		for _, c := range r.Cases {
			if name := (runName{c.Name, compiler.Name}); all[name] != nil && !r.isVerdictOnly(c, compiler) {
				runs[name] = all[name]
			}
		}
	}
	return runs, others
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
