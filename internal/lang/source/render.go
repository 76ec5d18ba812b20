package source

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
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
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteByte('\t')
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case isWide(r):
			b.WriteString("  ")
		default:
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// wideRanges are the East Asian wide and full-width blocks, and the emoji.
var wideRanges = [...][2]rune{
	{0x1100, 0x115F}, {0x2E80, 0x303E}, {0x3041, 0xA4CF}, {0xAC00, 0xD7A3},
	{0xF900, 0xFAFF}, {0xFE10, 0xFE19}, {0xFE30, 0xFE6F}, {0xFF01, 0xFF60},
	{0xFFE0, 0xFFE6}, {0x1F300, 0x1F64F}, {0x1F900, 0x1F9FF}, {0x20000, 0x3FFFD},
}

func isWide(r rune) bool {
	for _, bounds := range wideRanges {
		if bounds[0] <= r && r <= bounds[1] {
			return true
		}
	}
	return false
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
