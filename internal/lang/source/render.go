package source

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

const (
	styleBold  = "\x1b[1m"
	styleCaret = "\x1b[1;32m"
	styleReset = "\x1b[0m"
)

func (s Severity) style() string {
	return [...]string{Error: "\x1b[1;31m", Warning: "\x1b[1;35m", Note: "\x1b[1;36m"}[s]
}

// Text renders each diagnostic as "file:line:column: error: text", the source
// line and a caret, with ANSI colours if colour is set.
func (list Diagnostics) Text(colour bool) string {
	w := textWriter{colour: colour}
	w.list(list)
	return w.String()
}

type textWriter struct {
	strings.Builder
	colour bool
}

func (w *textWriter) styled(style, text string) {
	if w.colour {
		text = style + text + styleReset
	}
	w.WriteString(text)
}

func (w *textWriter) list(list []Diagnostic) {
	for _, d := range list {
		if location := d.location(); location != "" {
			w.styled(styleBold, printable(location)+": ")
		}
		w.styled(d.Severity.style(), d.Severity.String()+": ")
		w.styled(styleBold, printable(d.Message))
		w.WriteByte('\n')
		if d.Excerpt != "" {
			w.WriteString(printable(d.Excerpt) + "\n")
			w.WriteString(blanksUnder(printable(d.Excerpt[:min(d.Caret, len(d.Excerpt))])))
			w.styled(styleCaret, "^")
			w.WriteByte('\n')
		}
		w.list(d.Notes)
	}
}

// printable replaces bytes that are not UTF-8, and controls that would drive the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\f' || r == '\v':
			return ' '
		case unicode.IsControl(r) && r != '\t' && r != '\n':
			return utf8.RuneError
		}
		return r
	}, text)
}

// blanksUnder returns white space as wide as text. It repeats tabs, so it fits any tab width.
func blanksUnder(text string) string {
	// The package's default follows the locale, which must not change an output.
	widths := runewidth.Condition{StrictEmojiNeutral: true}
	cells := strings.Split(text, "\t")
	for i, cell := range cells {
		cells[i] = strings.Repeat(" ", widths.StringWidth(cell))
	}
	return strings.Join(cells, "\t")
}

type jsonDiagnostic struct {
	Severity string           `json:"severity"`
	File     string           `json:"file,omitempty"`
	Line     int              `json:"line,omitempty"`
	Column   int              `json:"column,omitempty"`
	Message  string           `json:"message"`
	Notes    []jsonDiagnostic `json:"notes,omitempty"`
}

// JSON renders the list as one line holding an array of objects with the keys
// severity, file, line, column, message and notes.
func (list Diagnostics) JSON() string {
	// Strings and integers always marshal.
	text, _ := json.Marshal(toJSON(list))
	return string(text) + "\n"
}

func toJSON(list []Diagnostic) []jsonDiagnostic {
	out := make([]jsonDiagnostic, len(list))
	for i, d := range list {
		out[i] = jsonDiagnostic{d.Severity.String(), d.File, d.Line, d.Column, d.Message, toJSON(d.Notes)}
	}
	return out
}
