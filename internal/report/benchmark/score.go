package benchmark

import (
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// NewReport fills in the ratios of the cases' runs, and sums them up. Of each compiler it takes the name, the target, the
// unit and the baseline. One whose baseline is in another track gets the first of its own.
func NewReport(heading Heading, compilers []Compiler, cases []Case) Report {
	r := Report{Version: version, Heading: heading, Cases: cases}
	for i, given := range compilers {
		compiler := Compiler{Name: given.Name, Target: heading.MeasureOf(given).Target, Baseline: given.Baseline}
		if given.Unit != heading.Unit {
			compiler.Unit = given.Unit
		}
		r.Compilers = append(r.Compilers, compiler)
		r.withholdGrade(i)
	}
	for _, c := range cases {
		c.spreadBreakage()
		if !c.IsBroken() {
			r.Points += c.Points
			r.SpeedPoints += c.SpeedPoints
		}
	}
	for _, track := range r.Tracks() {
		for _, i := range track.Members {
			r.sumUp(i, r.settleBaseline(i, track))
			r.score(i, track)
		}
	}
	return r
}

// withholdGrade takes the figures from a compiler that wrote for another machine. Its other programs
// are for that machine too, though they do not show it, so what they did says nothing.
func (r Report) withholdGrade(compiler int) {
	at := slices.IndexFunc(r.Cases, func(c Case) bool { return c.Runs[compiler].Verdict == trial.WrongMachine })
	if at < 0 {
		return
	}
	r.Compilers[compiler].NotGraded = r.Cases[at].Runs[compiler].Detail
	for _, c := range r.Cases {
		if run := &c.Runs[compiler]; run.Figure > 0 {
			*run = Run{Verdict: run.Verdict}
		}
	}
}

// spreadBreakage makes a case that is broken for one compiler broken for all, for one that stops early never meets
// the fault. A case that any passes is sound, so that one team's output cannot void it by crashing the comparator.
func (c Case) spreadBreakage() {
	at := slices.IndexFunc(c.Runs, func(run Run) bool { return run.Verdict == trial.BrokenCase })
	if at >= 0 && !slices.ContainsFunc(c.Runs, func(run Run) bool { return !run.Failed() }) {
		for i := range c.Runs {
			c.Runs[i] = c.Runs[at]
		}
	}
}

// IsBroken reports whether the case's own files are at fault. It then counts in no sum.
func (c Case) IsBroken() bool {
	return !slices.ContainsFunc(c.Runs, func(run Run) bool { return run.Verdict != trial.BrokenCase })
}

// Graded returns how many cases count.
func (r Report) Graded() int {
	return len(slices.DeleteFunc(slices.Clone(r.Cases), Case.IsBroken))
}

// settleBaseline records a compiler's baseline, and returns its place.
func (r Report) settleBaseline(compiler int, track Track) int {
	own := &r.Compilers[compiler]
	at := slices.IndexFunc(track.Members, func(i int) bool { return r.Compilers[i].Name == r.BaselineOf(*own) })
	baseline := track.Members[max(at, 0)]
	if own.Baseline = r.Compilers[baseline].Name; own.Baseline == r.Baseline {
		own.Baseline = ""
	}
	return baseline
}

// sumUp gives a compiler its points, its ratios and their means.
func (r Report) sumUp(place, baseline int) {
	compiler := &r.Compilers[place]
	if compiler.NotGraded != "" {
		return
	}
	var plain, bounded geometricMean
	for _, c := range r.Cases {
		run, reference := &c.Runs[place], c.Runs[baseline].Figure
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
}

// score applies the contest's formula, the best figure of the track over a compiler's own. The
// score is the geometric mean of those shares, and each also earns its part of a case's speed points.
func (r Report) score(place int, track Track) {
	compiler := &r.Compilers[place]
	awaitsTime := func(c Case) bool { return track.IsUntimed && c.SpeedPoints > 0 && !c.Runs[place].Failed() }
	if compiler.NotGraded != "" || slices.ContainsFunc(r.Cases, awaitsTime) {
		return
	}
	var mean geometricMean
	var points float64
	for _, c := range r.Cases {
		if run := &c.Runs[place]; run.Figure > 0 {
			share := float64(c.best(track)) / float64(run.Figure)
			mean.add(share)
			run.SpeedPoints = hundredths(share * float64(c.SpeedPoints))
			points += share * float64(c.SpeedPoints)
		}
	}
	if !r.failsToRun(place) { // Otherwise a case scores 0, and so does the product.
		compiler.Score = rounded(100 * mean.value())
	}
	if r.SpeedPoints > 0 {
		compiler.SpeedPoints = new(hundredths(points))
	}
}

// failsToRun reports whether a compiler fails a case that could have had a figure.
func (r Report) failsToRun(compiler int) bool {
	return slices.ContainsFunc(r.Cases, func(c Case) bool { return c.Runs[compiler].Failed() && !c.MustFail && !c.IsBroken() })
}

func (c Case) best(track Track) uint64 {
	best := uint64(math.MaxUint64)
	for _, i := range track.Members {
		if figure := c.Runs[i].Figure; figure > 0 {
			best = min(best, figure)
		}
	}
	return best
}

// hundredths first drops the last bits, where processors differ.
func hundredths(points float64) float64 { return math.Round(math.Round(points*1e8)/1e6) / 100 }
