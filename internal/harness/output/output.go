// Package output forms, compares and excerpts the contents of .out files.
package output

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	contextLines = 3
	shownWidth   = 100     // Bytes of a line that a difference shows.
	excerptSize  = 8 << 10 // Bytes of each end of a text that Excerpt keeps.
)

// Transcript returns a run as the contest writes it down: stdout, a newline if
// that lacks its last one, then the exit code.
func Transcript(stdout []byte, exitCode int) []byte {
	text := bytes.Clone(stdout)
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	return append(strconv.AppendInt(text, int64(exitCode), 10), '\n')
}

// lines splits text, dropping all that a comparison ignores: the CR of a CRLF,
// blanks at the ends of lines, and newlines at the end.
func lines(text []byte) []string {
	split := strings.Split(string(text), "\n")
	for i, line := range split {
		if i < len(split)-1 {
			line = strings.TrimSuffix(line, "\r")
		}
		split[i] = strings.TrimRight(line, " \t")
	}
	for len(split) > 0 && split[len(split)-1] == "" {
		split = split[:len(split)-1]
	}
	return split
}

// EndsInExitCode reports whether some Transcript can equal the text.
func EndsInExitCode(text []byte) bool {
	all := lines(text)
	if len(all) == 0 {
		return false
	}
	code, err := strconv.ParseUint(all[len(all)-1], 10, 8)
	return err == nil && strconv.FormatUint(code, 10) == all[len(all)-1]
}

// Difference shows the first line at which two transcripts differ, after the
// lines before it. It returns "" if they are equal.
func Difference(expected, actual []byte) string {
	return difference(expected, actual, true)
}

// StdoutDifference is Difference for texts that hold no exit code.
func StdoutDifference(expected, actual []byte) string {
	return difference(expected, actual, false)
}

func difference(expected, actual []byte, hasExitCode bool) string {
	want, got := lines(expected), lines(actual)
	at := commonPrefix(want, got)
	if at == len(want) && at == len(got) {
		return ""
	}
	var report strings.Builder
	column := 0
	if at < len(want) && at < len(got) {
		column = commonPrefix([]byte(want[at]), []byte(got[at]))
	}
	if hasExitCode && at == len(want)-1 && at == len(got)-1 {
		report.WriteString("only the last line differs, which holds the exit code:\n")
	} else if hasExitCode && at == len(want) && at == len(got)-1 {
		report.WriteString("the expected output ends before the last line, which holds the exit code (if it is stdout alone, set exit_code = False):\n")
	} else {
		fmt.Fprintf(&report, "first difference at line %d, column %d:\n", at+1, column+1)
	}
	for i := max(at-contextLines, 0); i < at; i++ {
		fmt.Fprintf(&report, "  %8d  %s\n", i+1, showLine(want, i, 0))
	}
	fmt.Fprintf(&report, "  expected  %s\n    actual  %s\n", showLine(want, at, column), showLine(got, at, column))
	return report.String()
}

// FirstWrongByte returns the offset at which actual parts from expected. That is its length if it only stops short, or does not differ.
func FirstWrongByte(expected, actual []byte) int {
	want, got := lines(expected), lines(actual)
	at := commonPrefix(want, got)
	if at == len(got) {
		return len(actual)
	}
	rest := actual
	for range at {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	ignored := " \t\r\n"
	if at < len(want) {
		column := commonPrefix([]byte(want[at]), rest)
		if rest, ignored = rest[column:], " \t"; column < len(want[at]) {
			ignored = ""
		}
	}
	return len(actual) - len(bytes.TrimLeft(rest, ignored))
}

func commonPrefix[T comparable](a, b []T) int {
	length := 0
	for length < len(a) && length < len(b) && a[length] == b[length] {
		length++
	}
	return length
}

// showLine quotes the part of a line around a column, so that invisible characters show.
func showLine(text []string, index, column int) string {
	if index >= len(text) {
		return "(end of output)"
	}
	line := text[index]
	start := max(min(column-shownWidth/2, len(line)-shownWidth), 0)
	for start > 0 && !utf8.RuneStart(line[start]) {
		start--
	}
	end := min(start+shownWidth, len(line))
	shown := strconv.Quote(line[start:end])
	if start > 0 {
		shown = "..." + shown
	}
	if end < len(line) {
		shown += "..."
	}
	return shown
}

// Excerpt returns text fit for a log: the two ends of a long one, ending in a newline unless empty.
func Excerpt(text []byte) string {
	if omitted := len(text) - 2*excerptSize; omitted > 0 {
		text = fmt.Appendf(nil, "%s\n[%d bytes omitted]\n%s", text[:excerptSize], omitted, text[len(text)-excerptSize:])
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		return string(text) + "\n"
	}
	return string(text)
}
