package benchmark

import (
	"fmt"
	"math"

	"github.com/rules-sysy/rules_sysy/internal/report/profile"
)

// The room around a chart's lines, and for each label beneath them, in pixels.
const (
	chartLeft, chartRight, chartTop, chartBottom = 62, 8, 18, 22
	failureHeight                                = 6
	labelWidth, labelColumns                     = 105, 14
)

// A chart is lines of ratios over days, laid out for SVG.
type chart struct {
	Title                      string
	Width, Height, Left, Right int
	Lines                      []line
	Levels, Days               []tick
}

// A line has a point for each day.
type line []point

type point struct {
	ratio  float64 // 0 on a day without a figure.
	Failed bool
	Title  string
	X, Y   int
}

type tick struct {
	At           int
	Text, Anchor string
}

// newChart scales to the data, logarithmically. A point beyond the bound of the means lies at the edge, and a failure without a ratio above it.
func newChart(title string, width, height int, labels []string, lines []line) chart {
	c := chart{Title: title, Width: width, Height: height, Left: chartLeft, Right: width - chartRight, Lines: lines}
	least, most := 1.0, 1.0
	for _, points := range lines {
		for _, p := range points {
			if p.ratio > 0 {
				least, most = min(least, max(p.ratio, 1/bound)), max(most, min(p.ratio, bound))
			}
		}
	}
	if most-least < 0.005 {
		least, most = least-0.0025, most+0.0025
	}
	x := func(day int) int { return c.Left + (c.Right-c.Left)*day/max(len(labels)-1, 1) }
	y := func(ratio float64) int {
		down := math.Log(most/min(max(ratio, least), most)) / math.Log(most/least)
		return chartTop + int(math.Round(rounded(down*float64(height-chartTop-chartBottom))))
	}
	for _, points := range lines {
		for day := range points {
			if points[day].X, points[day].Y = x(day), failureHeight; points[day].ratio > 0 {
				points[day].Y = y(points[day].ratio)
			}
		}
	}
	for i, level := range []float64{1, least, most} {
		if i == 0 || math.Abs(float64(y(level)-y(1))) > 11 {
			c.Levels = append(c.Levels, tick{At: y(level), Text: changeText(level)})
		}
	}
	c.Days = dayTicks(labels, (c.Right-c.Left)/labelWidth, x)
	return c
}

// dayTicks labels the first day, the last, and as many between as have room.
func dayTicks(labels []string, room int, x func(day int) int) (ticks []tick) {
	last := len(labels) - 1
	for day, label := range labels {
		t := tick{x(day), profile.Width.Truncate(label, labelColumns, "…"), "middle"}
		switch {
		case day == 0:
			t.Anchor = "start"
		case day == last:
			t.Anchor = "end"
		case room < 3 || t.At-ticks[len(ticks)-1].At < labelWidth*3/2 || x(last)-t.At < labelWidth*3/2:
			continue
		}
		ticks = append(ticks, t)
	}
	return ticks
}

// IsDrawn reports whether there is anything to show on that day.
func (p point) IsDrawn() bool { return p.ratio > 0 || p.Failed }

// Path returns the line as SVG, broken on the days without a figure.
func (l line) Path() string {
	var path []byte
	command := "M"
	for _, p := range l {
		if p.ratio == 0 {
			command = "M"
			continue
		}
		path, command = fmt.Appendf(path, "%s%d %d", command, p.X, p.Y), "L"
	}
	return string(path)
}
