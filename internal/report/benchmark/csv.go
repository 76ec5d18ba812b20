package benchmark

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
)

// csv returns the scoreboard: a row for each compiler, with a verdict and a figure for each case.
// Scripts find the verdicts from the sixth column on, and the mean and the score last, so any new column goes between.
func (r Report) csv() ([]byte, error) {
	rows := [][]string{{"compiler", "points", "possible points", "passed", "geometric mean"}}
	for _, c := range r.Cases {
		rows[0] = append(rows[0], asText(c.Name))
	}
	rows[0] = append(rows[0], "compiler's target", "figures' unit")
	for _, c := range r.Cases {
		rows[0] = append(rows[0], "figure: "+c.Name) // No case's name has a colon.
	}
	if r.SpeedPoints > 0 {
		rows[0] = append(rows[0], "speed points", "possible speed points", "total points")
	}
	rows[0] = append(rows[0], "bounded mean", "score")
	for i := range r.Compilers {
		rows = append(rows, r.csvRow(i))
	}
	// Without a byte-order mark, Excel reads Chinese names in the local code page.
	text := bytes.NewBufferString("\ufeff")
	err := csv.NewWriter(text).WriteAll(rows)
	return text.Bytes(), err
}

func (r Report) csvRow(place int) []string {
	compiler, grade := r.Compilers[place], r.Grade(place)
	number := func(ratio float64) string { return strings.TrimPrefix(ratioText(ratio), "-") }
	row := []string{asText(compiler.Name), grade.Points, strconv.Itoa(r.Points), grade.Passed, number(compiler.GeometricMean)}
	for _, c := range r.Cases {
		row = append(row, string(c.Runs[place].Verdict))
	}
	row = append(row, asText(compiler.Target), string(r.MeasureOf(compiler).Unit))
	for _, c := range r.Cases {
		figure := ""
		if run := c.Runs[place]; run.Figure > 0 {
			figure = strconv.FormatUint(run.Figure, 10)
		}
		row = append(row, figure)
	}
	if r.SpeedPoints > 0 {
		row = append(row, grade.Speed, strconv.Itoa(r.SpeedPoints), grade.Total)
	}
	if compiler.NotGraded == "" {
		grade.Score = scoreText(compiler.Score) // Scripts expect a number, even of a compiler that has no figures.
	}
	return append(row, number(compiler.BoundedMean), grade.Score)
}

// asText keeps a spreadsheet from reading a name as a formula, a number or a date.
func asText(name string) string {
	const notText = `(?i)^\s*([=+@-]|[\d\s.,:/e%$()-]*$|(true|false)$|` +
		`[\d\s/-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\d\s/-]*$)`
	if matched, _ := regexp.MatchString(notText, name); matched { // The pattern is well formed.
		return "'" + name
	}
	return name
}
