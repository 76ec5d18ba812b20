package benchmark

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rules-sysy/rules_sysy/internal/report/profile"
)

// Markdown returns the verdict, and tables that also read well in a terminal: of
// what changed since the previous report, or of all a track's figures if none can be compared.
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
	for _, track := range p.Tracks() {
		isCompared := func(i int) bool { return comparison.Means[p.Compilers[i].Name] != 0 }
		if comparison == nil || !slices.ContainsFunc(track.Members, isCompared) {
			parts = append(parts, markdownTable(p.figureRows(track)))
		}
		parts = append(parts, markdownTable(p.summaryRows(track, comparison)))
	}
	if len(p.Compilers) > 1 || comparison != nil {
		parts = append(parts, meansNote+"\n")
	}
	if notes := p.Explanations(); len(notes) > 0 {
		parts = append(parts, strings.Join(notes, " ")+"\n")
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

func (r Report) figureRows(track Track) [][]string {
	hasRatios := func(i int) bool { return !track.IsUntimed && r.Compilers[i].Name != r.BaselineOf(r.Compilers[i]) }
	rows := [][]string{{fmt.Sprintf("Case (%s)", track.Title())}}
	for _, i := range track.Members {
		rows[0] = append(rows[0], r.Compilers[i].Name)
		if hasRatios(i) {
			rows[0] = append(rows[0], "ratio")
		}
	}
	for _, c := range r.Cases {
		row := []string{c.Name}
		for _, i := range track.Members {
			row = append(row, c.Runs[i].Outcome())
			if hasRatios(i) {
				row = append(row, marked(ratioText(c.Runs[i].Ratio), c.Runs[i].Outlier))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (r Report) summaryRows(track Track, comparison *Comparison) [][]string {
	outOf := func(part string, whole int) string {
		if part == "" {
			return "-"
		}
		return fmt.Sprintf("%s of %d", part, whole)
	}
	rows := [][]string{nil}
	for _, i := range track.Members {
		compiler, grade := r.Compilers[i], r.Grade(i)
		var headings, row []string
		add := func(heading, cell string) { headings, row = append(headings, heading), append(row, cell) }
		add("Compiler", compiler.Name)
		if !track.IsUntimed {
			add("Mean to "+r.BaselineOf(compiler), marked(ratioText(compiler.BoundedMean), compiler.Outliers > 0))
			add("Score", cmp.Or(grade.Score, "-"))
			add("Cases compared", strconv.Itoa(compiler.Compared))
		}
		add("Passed", outOf(grade.Passed, r.Graded()))
		add("Points", outOf(grade.Points, r.Points))
		if r.SpeedPoints > 0 {
			add("Speed points", outOf(grade.Speed, r.SpeedPoints))
			add("Total", outOf(grade.Total, r.Points+r.SpeedPoints))
		}
		if comparison != nil && track.Unit != EmulatedTime {
			add("Mean change", changeText(comparison.Means[compiler.Name]))
		}
		add("Target", compiler.Target)
		rows = append(rows, row)
		rows[0] = headings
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
