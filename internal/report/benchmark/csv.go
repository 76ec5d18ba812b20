package benchmark

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
)

// csv returns the scoreboard: a row for each compiler, with a verdict for each case.
func (r Report) csv() ([]byte, error) {
	rows := [][]string{{"compiler", "points", "possible points", "passed", "geometric mean"}}
	for _, c := range r.Cases {
		rows[0] = append(rows[0], asText(c.Name))
	}
	// They come last, since a spreadsheet finds the cases by their columns.
	rows[0] = append(rows[0], "bounded mean", "score")
	number := func(ratio float64) string { return strings.TrimPrefix(ratioText(ratio), "-") }
	for i, compiler := range r.Compilers {
		row := []string{asText(compiler.Name), strconv.Itoa(compiler.Points), strconv.Itoa(r.Points), strconv.Itoa(compiler.Passed), number(compiler.GeometricMean)}
		for _, c := range r.Cases {
			row = append(row, string(c.Runs[i].Verdict))
		}
		rows = append(rows, append(row, number(compiler.BoundedMean), scoreText(compiler.Score)))
	}
	// Without a byte-order mark, Excel reads Chinese names in the local code page.
	text := bytes.NewBufferString("\ufeff")
	err := csv.NewWriter(text).WriteAll(rows)
	return text.Bytes(), err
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
