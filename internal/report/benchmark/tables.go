package benchmark

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
)

// Outcome returns the figure, or in words why there is none.
func (r Run) Outcome() string {
	switch {
	case r.Figure > 0:
		return profile.Grouped(r.Figure)
	case r.Verdict == trial.Passed:
		reason, _, _ := strings.Cut(r.Detail, ":")
		return reason
	}
	return string(r.Verdict)
}

// ratioText has three decimals, or as many as it takes to show two digits.
func ratioText(ratio float64) string {
	if ratio == 0 {
		return "-"
	}
	return strconv.FormatFloat(ratio, 'f', max(3, 1-int(math.Floor(math.Log10(ratio)))), 64)
}

// Markdown returns the report as tables that also read well in a terminal.
func (r Report) Markdown() []byte {
	figures := [][]string{{fmt.Sprintf("Case (%s)", r.Unit)}}
	summary := [][]string{{"Compiler", "Geometric mean to " + r.Baseline, "Cases compared", "Passed", "Points"}}
	for _, compiler := range r.Compilers {
		figures[0] = append(figures[0], compiler.Name)
		if compiler.Name != r.Baseline {
			figures[0] = append(figures[0], "ratio")
		}
		summary = append(summary, []string{
			compiler.Name, ratioText(compiler.GeometricMean), strconv.Itoa(compiler.Compared),
			fmt.Sprintf("%d of %d", compiler.Passed, len(r.Cases)), fmt.Sprintf("%d of %d", compiler.Points, r.Points),
		})
	}
	for _, c := range r.Cases {
		row := []string{c.Name}
		for i, run := range c.Runs {
			row = append(row, run.Outcome())
			if r.Compilers[i].Name != r.Baseline {
				row = append(row, ratioText(run.Ratio))
			}
		}
		figures = append(figures, row)
	}
	return []byte(markdownTable(figures) + "\n" + markdownTable(summary))
}

// markdownTable aligns the first column left and the others right.
func markdownTable(rows [][]string) string {
	// An underscore within a word means nothing, and case names are full of them.
	escape := strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "`", "\\`", "[", `\[`, "$", `\$`, "~", `\~`, "<", "&lt;", "&", "&amp;")
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = escape.Replace(row[i])
			widths[i] = max(widths[i], profile.Width.StringWidth(row[i]))
		}
	}
	var table strings.Builder
	for line, row := range rows {
		fmt.Fprintf(&table, "| %s |", profile.Width.FillRight(row[0], widths[0]))
		for i := 1; i < len(row); i++ {
			fmt.Fprintf(&table, " %s |", profile.Width.FillLeft(row[i], widths[i]))
		}
		table.WriteByte('\n')
		if line == 0 {
			table.WriteString("|" + strings.Repeat("-", widths[0]+2) + "|")
			for _, width := range widths[1:] {
				table.WriteString(strings.Repeat("-", width+1) + ":|")
			}
			table.WriteByte('\n')
		}
	}
	return table.String()
}

// csv returns the scoreboard: a row for each compiler, with a verdict for each case.
func (r Report) csv() ([]byte, error) {
	rows := [][]string{{"compiler", "points", "possible points", "passed", "geometric mean"}}
	for _, c := range r.Cases {
		rows[0] = append(rows[0], asText(c.Name))
	}
	for i, compiler := range r.Compilers {
		mean := strings.TrimPrefix(ratioText(compiler.GeometricMean), "-")
		row := []string{asText(compiler.Name), strconv.Itoa(compiler.Points), strconv.Itoa(r.Points), strconv.Itoa(compiler.Passed), mean}
		for _, c := range r.Cases {
			row = append(row, string(c.Runs[i].Verdict))
		}
		rows = append(rows, row)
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
