package benchmark

import (
	"math"
	"strconv"
)

// bound is the most that one ratio, or its inverse, counts for in a mean. Without it, one
// program that a compiler folds away would outweigh all the others.
const bound = 4.0

const meansNote = "Means are geometric. A ratio beyond ¼ or 4 is marked † and counts as that bound; a failure counts as 4. " +
	"The score is the contest's: the geometric mean of the best figure over a compiler's own, out of 100, with no bound; a failure makes it 0."

func isOutlier(ratio float64) bool { return ratio > bound || ratio < 1/bound }

type geometricMean struct {
	logarithms float64
	count      int
}

func (m *geometricMean) add(ratio float64) {
	m.logarithms += math.Log(ratio)
	m.count++
}

// addBounded adds a run's ratio to a reference figure, if there is one. A failure
// counts as the worst of ratios, so that failing never improves the mean.
func (m *geometricMean) addBounded(run Run, reference uint64) {
	switch {
	case reference == 0:
	case run.Failed():
		m.add(bound)
	case run.Figure > 0:
		m.add(min(max(float64(run.Figure)/float64(reference), 1/bound), bound))
	}
}

// value is 0 for a mean of nothing.
func (m geometricMean) value() float64 {
	if m.count == 0 {
		return 0
	}
	// Ratios that cancel must give exactly 1.
	return math.Round(math.Exp(m.logarithms/float64(m.count))*1e12) / 1e12
}

// rounded keeps five digits, which hides the last bits, where processors differ.
func rounded(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 5, 64), 64) // It reads what it wrote.
	return value
}
