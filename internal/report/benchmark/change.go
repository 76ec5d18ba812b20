package benchmark

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// Kind says how a run changed.
type Kind int

// The kinds, the worst first.
const (
	Broken Kind = iota // It fails and did not, or it has lost its figure.
	Slower
	Faster
	Fixed
	Added
	Removed
	StillFailing
	Unchanged // Or it passes on both days, without two figures to compare.
)

// Change is a run on two days.
type Change struct {
	runName
	Kind        Kind
	Before, Now *Run    // nil on a day that lacks the run.
	Ratio       float64 // Of Now to Before, or 0 if they have none.
	// mismatch, if set, says that the two days have different measures.
	mismatch string
	// isVerdictOnly says that today's run has no figure to compare: its case must fail, or its time is emulated.
	isVerdictOnly bool
}

// Comparison is a report against a stored one.
type Comparison struct {
	Label string // The stored report's.
	// Mismatches say where the two have different measures. Only verdicts are compared there.
	Mismatches []string
	Changes    []Change // Of all runs, the worst first.
	// Means has, by compiler, the bounded mean of its ratios. A compiler without any is absent.
	Means map[string]float64
}

// Compare compares each run with that of the same case and compiler in a stored report.
func (r Report) Compare(stored Report) *Comparison {
	found := &Comparison{Label: stored.Label, Means: map[string]float64{}}
	before := stored.runs()
	for i, compiler := range r.Compilers {
		var mean geometricMean
		mismatch := r.mismatch(stored, compiler)
		if mismatch != "" && !slices.Contains(found.Mismatches, mismatch) {
			found.Mismatches = append(found.Mismatches, mismatch)
		}
		for _, c := range r.Cases {
			name := runName{c.Name, compiler.Name}
			change := Change{runName: name, Before: before[name], Now: &c.Runs[i], mismatch: mismatch, isVerdictOnly: r.isVerdictOnly(c, compiler)}
			delete(before, name)
			change.classify()
			found.Changes = append(found.Changes, change)
			if change.Before != nil && change.comparesFigures() && !c.IsBroken() {
				now := *change.Now
				if change.Kind == Broken {
					now.Verdict = trial.Unsupported // To lose a figure is to fail.
				}
				mean.addBounded(now, change.Before.Figure)
			}
		}
		if mean.count > 0 {
			found.Means[compiler.Name] = mean.value()
		}
	}
	for name, run := range before {
		found.Changes = append(found.Changes, Change{runName: name, Kind: Removed, Before: run})
	}
	slices.SortFunc(found.Changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(b.Ratio, a.Ratio), cmp.Compare(a.Case, b.Case), cmp.Compare(a.Compiler, b.Compiler))
	})
	return found
}

// mismatch says how a compiler's measure differs in a stored report, or is "".
func (r Report) mismatch(stored Report, compiler Compiler) string {
	before, now := r.storedMeasure(stored, compiler), r.MeasureOf(compiler)
	switch {
	case before == now:
		return ""
	case compiler.Unit == "" && before == stored.MeasureOf(compiler):
		return fmt.Sprintf("%s is in %s and this report in %s, so their figures are not compared", stored.Label, before, now)
	}
	return fmt.Sprintf("%s has %s in %s and this report in %s, so its figures are not compared", stored.Label, compiler.Name, before, now)
}

func (r Report) isVerdictOnly(c Case, compiler Compiler) bool {
	return c.MustFail || r.MeasureOf(compiler).Unit == EmulatedTime
}

func (c Change) comparesFigures() bool { return c.mismatch == "" && !c.isVerdictOnly }

func (c *Change) classify() {
	before, now := c.Before, c.Now
	switch {
	case before != nil && before.Failed() && now.Failed():
		c.Kind = StillFailing
	case now.Failed():
		c.Kind = Broken
	case before == nil:
		c.Kind = Added
	case before.Failed():
		c.Kind = Fixed
	case !c.comparesFigures() || before.Figure == 0:
		c.Kind = Unchanged
	case now.Figure == 0:
		c.Kind = Broken
	default:
		c.Kind = []Kind{Faster, Unchanged, Slower}[1+cmp.Compare(now.Figure, before.Figure)]
		c.Ratio = float64(now.Figure) / float64(before.Figure)
	}
}

// percent is exact where a margin is: 1,001 after 1,000 is 0.1.
func (c Change) percent() float64 {
	return 100 * (float64(c.Now.Figure) - float64(c.Before.Figure)) / float64(c.Before.Figure)
}

// IsBroken reports whether the run newly fails.
func (c Change) IsBroken() bool { return c.Kind == Broken }

// IsListed reports whether the run has a row in a table of changes.
func (c Change) IsListed() bool {
	return c.Kind <= Fixed || c.Kind == StillFailing && c.Before.Verdict != c.Now.Verdict
}

// Text returns the change in percent, or in words.
func (c Change) Text() string {
	switch c.Kind {
	case Broken:
		return "newly fails"
	case Fixed:
		return "fixed"
	case StillFailing:
		return "still fails"
	case Added:
		return "new"
	}
	return marked(changeText(c.Ratio), c.Ratio > 0 && isOutlier(c.Ratio))
}

// BeforeText returns the outcome on the earlier day, but never a figure of another measure.
func (c Change) BeforeText() string {
	switch {
	case c.Before == nil:
		return "-"
	case !c.comparesFigures():
		return string(c.Before.Verdict)
	}
	return c.Before.Outcome()
}

// MainCause names the cause that moved most in the direction of the change, with its part in percent of the earlier figure.
func (c Change) MainCause() string {
	if c.Kind != Slower && c.Kind != Faster || c.Before.Causes == (cycles.Causes{}) {
		return ""
	}
	moved := func(cause cycles.Cause) float64 {
		return float64(c.Now.Causes[cause]) - float64(c.Before.Causes[cause])
	}
	var most cycles.Cause
	for cause := range cycles.NumCauses {
		if c.Kind == Slower && moved(cause) > moved(most) || c.Kind == Faster && moved(cause) < moved(most) {
			most = cause
		}
	}
	return fmt.Sprint(most, " ", percentText(100*moved(most)/float64(c.Before.Figure)))
}

// Listed returns the changes that have a row, the worst first.
func (c *Comparison) Listed() []Change {
	return slices.DeleteFunc(slices.Clone(c.Changes), func(change Change) bool { return !change.IsListed() })
}

func (c *Comparison) ofKind(kind Kind) []Change {
	return slices.DeleteFunc(slices.Clone(c.Changes), func(change Change) bool { return change.Kind != kind })
}
