package benchmark

import (
	"fmt"
	"slices"
)

// Gate holds a report to a stored one.
type Gate struct {
	MarginPercent float64 `json:"margin_percent"`
	// MeanMarginPercent, if set, guards each compiler's mean too.
	MeanMarginPercent *float64 `json:"mean_margin_percent"`
	// Exact is for a file that is checked in with the cases, and so can follow them: it must
	// have just the report's runs, in the same measure, and every run needs a figure, if it can have an exact one.
	Exact bool `json:"exact"`
}

// Outcome says what a finding means for the test.
type Outcome int

// The outcomes, the worst last.
const (
	Holds    Outcome = iota
	Improves         // by more than the margin
	Excused          // There is nothing to hold it to.
	Outdated         // It fails, until today's figures are accepted.
	Fails
)

// Finding is what a gate says of one run, or of one compiler's mean.
type Finding struct {
	Case    string // "" for a mean.
	Outcome Outcome
	Heading string // Common to the findings of one kind.
	Line    string
}

// Check returns a finding for each run of either report, and for each guarded mean; the worst last.
func (g Gate) Check(report, stored Report) []Finding {
	comparison := report.Compare(stored)
	var findings []Finding
	for _, change := range comparison.Changes {
		findings = append(findings, g.checkRun(change, comparison))
	}
	for _, compiler := range report.Compilers {
		if mean := comparison.Means[compiler.Name]; mean != 0 && g.MeanMarginPercent != nil {
			finding := Finding{Line: fmt.Sprintf("the mean under %s: %s", compiler.Name, changeText(mean))}
			finding.Outcome, finding.Heading = withinMargin(rounded(100*(mean-1)), *g.MeanMarginPercent, stored.Label)
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return int(a.Outcome - b.Outcome) })
	return findings
}

func (g Gate) checkRun(change Change, comparison *Comparison) Finding {
	finding := Finding{Case: change.Case, Outcome: Excused, Line: change.Case + " under " + change.Compiler}
	if g.Exact {
		finding.Outcome = Outdated
	}
	switch {
	case change.Kind == Removed:
		finding.Heading = "in " + comparison.Label + " but no longer measured"
	case change.Kind == Broken || g.Exact && (change.Now.Failed() || change.Now.Figure == 0 && !change.isVerdictOnly):
		finding.Outcome, finding.Heading, finding.Line = Fails, "failed, or has no cost", noFigure(change.Case, change.Compiler, *change.Now)
	case change.Kind == StillFailing:
		finding.Heading = "failed in " + comparison.Label + " too"
	case change.mismatch != "":
		finding.Heading = change.mismatch
	case change.isVerdictOnly:
		finding.Outcome, finding.Heading = Holds, "passed"
	case change.Kind == Added:
		finding.Heading = "not in " + comparison.Label
	case change.Ratio == 0:
		finding.Heading = "has no figure in " + comparison.Label
	default:
		finding.Outcome, finding.Heading = withinMargin(change.percent(), g.MarginPercent, comparison.Label)
		finding.Line += fmt.Sprintf(": %s, was %s (%s)", change.Now.Outcome(), change.Before.Outcome(), percentText(change.percent()))
		if cause := change.MainCause(); cause != "" {
			finding.Line += ", mostly " + cause
		}
	}
	return finding
}

func withinMargin(percent, margin float64, label string) (Outcome, string) {
	switch {
	case percent > margin:
		return Outdated, fmt.Sprintf("not within %g%% of %s", margin, label)
	case percent < -margin:
		return Improves, "cheaper than " + label
	}
	return Holds, fmt.Sprintf("within %g%% of %s", margin, label)
}
