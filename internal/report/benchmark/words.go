package benchmark

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/report/profile"
)

// Outcome returns the figure, or in words why there is none.
func (r Run) Outcome() string {
	switch {
	case r.Figure > 0:
		return profile.Grouped(r.Figure)
	case r.Failed() || r.Detail == "":
		return string(r.Verdict)
	}
	reason, _, _ := strings.Cut(r.Detail, ":")
	return reason
}

// ratioText has three decimals, or as many as it takes to show two digits.
func ratioText(ratio float64) string {
	if ratio == 0 {
		return "-"
	}
	return strconv.FormatFloat(ratio, 'f', max(3, 1-int(math.Floor(math.Log10(ratio)))), 64)
}

func scoreText(score float64) string { return strconv.FormatFloat(score, 'f', 1, 64) }

// A Grade is a compiler's sums as text. Those that are not known are "".
type Grade struct{ Passed, Points, Score, Speed, Total string }

// Grade returns the sums of the compiler at a place.
func (r Report) Grade(place int) (grade Grade) {
	compiler := r.Compilers[place]
	if compiler.NotGraded != "" {
		return grade
	}
	grade.Passed, grade.Points = strconv.Itoa(compiler.Passed), strconv.Itoa(compiler.Points)
	if compiler.Score > 0 || r.failsToRun(place) {
		grade.Score = scoreText(compiler.Score)
	}
	if speed := compiler.SpeedPoints; speed != nil {
		grade.Speed, grade.Total = fmt.Sprintf("%.2f", *speed), fmt.Sprintf("%.2f", *speed+float64(compiler.Points))
	}
	return grade
}

// changeText writes a ratio of today to an earlier day in percent.
func changeText(ratio float64) string {
	if ratio == 0 {
		return "-"
	}
	return percentText(100 * (ratio - 1))
}

// percentText has a sign and two decimals, or as many as it takes to show a digit.
func percentText(percent float64) string {
	if percent == 0 {
		return "0%"
	}
	return fmt.Sprintf("%+.*f%%", max(2, -int(math.Floor(math.Log10(math.Abs(percent))))), percent)
}

func marked(text string, outlier bool) string {
	if outlier {
		return text + " †"
	}
	return text
}

// counted writes "1 run fails" or "2 runs fail".
func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprint(count, " ", many)
}
