package profile

import (
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// What a table for a terminal leaves out.
const (
	mostRows      = 20
	leastShare    = 0.05 // percent
	longestSource = 60   // columns
)

// Width measures text in a terminal's columns. It ignores the locale, so that a report is the same on every machine.
var Width = &runewidth.Condition{StrictEmojiNeutral: true}

// A row is a function or a line, with what it spent.
type row struct {
	name  string
	spent Cost
}

// Text returns the totals and the costliest functions and lines, for a terminal.
// It quotes the lines of those source files that it can read.
func (r *Report) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "whole run: cost %s in %s instructions\n", Grouped(r.Whole.Cost), Grouped(r.Whole.Instructions))
	if r.Timed.Instructions > 0 {
		fmt.Fprintf(&out, "timed:     cost %s in %s instructions\n", Grouped(r.Timed.Cost), Grouped(r.Timed.Instructions))
	}
	if !r.Comparable {
		out.WriteString("not comparable: the program started a thread or a process\n")
	}
	var functions []row
	for _, function := range r.Functions {
		if function.Runtime {
			function.Name += " (runtime)"
		}
		functions = append(functions, row{function.Name, function.Whole})
	}
	r.writeTable(&out, "function, with what was inlined into it", functions)
	r.writeTable(&out, "line", r.lineRows())
	return out.String()
}

// lineRows names each line by its place, and those that can be shown by their text too.
func (r *Report) lineRows() []row {
	rows := make([]row, len(r.Lines))
	for i, line := range r.Lines {
		rows[i] = row{fmt.Sprintf("%s:%d", line.File, line.Line), line.Whole}
	}
	shown, width := r.worthShowing(rows), 0
	for _, row := range shown {
		width = max(width, Width.StringWidth(row.name))
	}
	sources := map[string][]string{}
	for i, line := range r.Lines[:len(shown)] {
		if sources[line.File] == nil {
			sources[line.File] = readLines(line.File)
		}
		if lines := sources[line.File]; line.Line <= len(lines) {
			rows[i].name = strings.TrimSpace(Width.FillRight(rows[i].name, width) + "  " + Width.Truncate(printable(lines[line.Line-1]), longestSource, ""))
		}
	}
	return rows
}

func readLines(path string) []string {
	content, _ := os.ReadFile(path) // without the file, its lines go unquoted
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text.Decode(content))), "\n")
}

// printable squeezes the blanks of a source line, and drops what a terminal would act on.
func printable(line string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, strings.Join(strings.Fields(line), " "))
}

func (r *Report) share(cost Cost) float64 {
	return 100 * float64(cost.Cost) / float64(max(r.Whole.Cost, 1))
}

// worthShowing returns the start of rows, which has the costliest first.
func (r *Report) worthShowing(rows []row) []row {
	count := 0
	for count < min(len(rows), mostRows) && r.share(rows[count].spent) >= leastShare {
		count++
	}
	return rows[:count]
}

func (r *Report) writeTable(out *strings.Builder, heading string, rows []row) {
	if len(rows) == 0 {
		return
	}
	write := func(row row) {
		fmt.Fprintf(out, "%15s %5.1f%% %15s  %s\n", Grouped(row.spent.Cost), r.share(row.spent), Grouped(row.spent.Instructions), row.name)
	}
	fmt.Fprintf(out, "\n%15s %6s %15s  %s\n", "cost", "share", "instructions", heading)
	shown := r.worthShowing(rows)
	for _, row := range shown {
		write(row)
	}
	if rest := rows[len(shown):]; len(rest) > 0 {
		others := row{name: fmt.Sprintf("(%d more)", len(rest))}
		for _, row := range rest {
			others.spent.Instructions += row.spent.Instructions
			others.spent.Cost += row.spent.Cost
		}
		write(others)
	}
}

// Grouped writes a number with commas.
func Grouped(number uint64) string {
	grouped := fmt.Sprint(number)
	for at := len(grouped) - 3; at > 0; at -= 3 {
		grouped = grouped[:at] + "," + grouped[at:]
	}
	return grouped
}
