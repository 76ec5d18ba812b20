package profile

import (
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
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

// A row is a function, a loop or a line, with what it spent.
type row struct {
	name  string
	place cycles.Place // if the name is a source line's
	spent cycles.Cost  // A weighted cost stands in Cycles, and has no causes.
}

func functionRow(name string, isRuntime bool, spent cycles.Cost) row {
	if isRuntime {
		name += " (runtime)"
	}
	return row{name: printable(name), spent: spent}
}

func lineRow(place cycles.Place, spent cycles.Cost) row { return row{placeName(place), place, spent} }

func placeName(place cycles.Place) string {
	return fmt.Sprintf("%s:%d", printable(place.File), place.Line)
}

// A tableWriter writes tables whose rows are shares of one total.
type tableWriter struct {
	strings.Builder
	total uint64
	// The figures of a row, and their heading.
	figures func(cycles.Cost) string
	heading string
}

func percent(part, total uint64) float64 { return 100 * float64(part) / float64(max(total, 1)) }

// table writes the rows that are worth showing, and the sum of the others. rows has the costliest first.
// It quotes the lines of those source files that it can read.
func (w *tableWriter) table(subject string, rows []row) {
	if len(rows) == 0 {
		return
	}
	shown, width := 0, 0
	for ; shown < min(len(rows), mostRows) && percent(rows[shown].spent.Cycles, w.total) >= leastShare; shown++ {
		width = max(width, Width.StringWidth(rows[shown].name))
	}
	fmt.Fprintf(w, "\n%s  %s\n", w.heading, subject)
	sources := map[string][]string{}
	for _, row := range rows[:shown] {
		if file, line := row.place.File, row.place.Line; line > 0 {
			if sources[file] == nil {
				sources[file] = readLines(file)
			}
			if line <= len(sources[file]) {
				row.name = strings.TrimSpace(Width.FillRight(row.name, width) + "  " + Width.Truncate(printable(sources[file][line-1]), longestSource, ""))
			}
		}
		fmt.Fprintf(w, "%s  %s\n", w.figures(row.spent), row.name)
	}
	if rest := rows[shown:]; len(rest) > 0 {
		var others cycles.Cost
		for _, row := range rest {
			others.Add(row.spent)
		}
		fmt.Fprintf(w, "%s  (%d more)\n", w.figures(others), len(rest))
	}
}

func readLines(path string) []string {
	var content []byte // Without the file, its lines go unquoted.
	// An executable can name any path, and reading a device may never end.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		content, _ = os.ReadFile(path)
	}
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

// Grouped writes a number with commas.
func Grouped(number uint64) string {
	grouped := fmt.Sprint(number)
	for at := len(grouped) - 3; at > 0; at -= 3 {
		grouped = grouped[:at] + "," + grouped[at:]
	}
	return grouped
}
