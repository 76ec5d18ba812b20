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
	case r.Failed():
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
