package benchmark

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/rules-sysy/rules_sysy/internal/report/profile"
)

// Markdown returns the verdict, and tables that also read well in a terminal: of
// what changed since the previous report, or of all figures if none can be compared.
func (p Presentation) Markdown() []byte {
	comparison := p.comparison()
	verdict := p.verdict(comparison)
	parts := []string{fmt.Sprintf("**%s**%s\n", verdict.Word, markdownText(verdict.Rest))}
	for _, warning := range p.Warnings() {
		parts = append(parts, markdownText(warning)+"\n")
	}
	if comparison != nil {
		parts = append(parts, p.changesMarkdown(comparison)...)
	}
	if comparison == nil || len(comparison.Means) == 0 {
		parts = append(parts, markdownTable(p.figureRows()))
	}
	parts = append(parts, markdownTable(p.summaryRows(comparison)))
	if len(p.Compilers) > 1 || comparison != nil {
		parts = append(parts, meansNote+"\n")
	}
	return []byte(strings.Join(parts, "\n"))
}

func (p Presentation) changesMarkdown(comparison *Comparison) (parts []string) {
	rows := [][]string{{"Case", "Compiler", "Before", "Now", "Change", "Mostly"}}
	for _, change := range comparison.Listed() {
		rows = append(rows, []string{change.Case, change.Compiler, change.BeforeText(), change.Now.Outcome(), change.Text(), change.MainCause()})
	}
	if len(rows) > 1 {
		if p.Unit != Cycles {
			for i, row := range rows {
				rows[i] = row[:len(row)-1]
			}
		}
		parts = append(parts, markdownTable(rows))
	}
	for _, note := range comparison.Notes() {
		parts = append(parts, markdownText(note)+"\n")
	}
	return parts
}

func (r Report) figureRows() [][]string {
	rows := [][]string{{fmt.Sprintf("Case (%s)", r.Measure())}}
	for _, compiler := range r.Compilers {
		rows[0] = append(rows[0], compiler.Name)
		if compiler.Name != r.Baseline {
			rows[0] = append(rows[0], "ratio")
		}
	}
	for _, c := range r.Cases {
		row := []string{c.Name}
		for i, run := range c.Runs {
			row = append(row, run.Outcome())
			if r.Compilers[i].Name != r.Baseline {
				row = append(row, marked(ratioText(run.Ratio), run.Outlier))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (r Report) summaryRows(comparison *Comparison) [][]string {
	rows := [][]string{{"Compiler", "Mean to " + r.Baseline, "Score", "Cases compared", "Passed", "Points"}}
	if comparison != nil {
		rows[0] = append(rows[0], "Mean change")
	}
	for _, compiler := range r.Compilers {
		row := []string{
			compiler.Name, marked(ratioText(compiler.BoundedMean), compiler.Outliers > 0), scoreText(compiler.Score), strconv.Itoa(compiler.Compared),
			fmt.Sprintf("%d of %d", compiler.Passed, len(r.Cases)), fmt.Sprintf("%d of %d", compiler.Points, r.Points),
		}
		if comparison != nil {
			row = append(row, changeText(comparison.Means[compiler.Name]))
		}
		rows = append(rows, row)
	}
	return rows
}

var (
	markdownEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "`", "\\`", "[", `\[`, "$", `\$`, "~", `\~`, "<", "&lt;", "&", "&amp;")
	// An underscore within a word means nothing, and case names are full of them.
	openingUnderscores = regexp.MustCompile(`(^|[^\pL\pN_])_+`)
)

// markdownText keeps text from being read as markup, and on one line.
func markdownText(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, markdownEscapes.Replace(text))
	return openingUnderscores.ReplaceAllStringFunc(text, func(found string) string { return strings.ReplaceAll(found, "_", `\_`) })
}

// markdownTable aligns the first column left and the others right.
func markdownTable(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = markdownText(row[i])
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
