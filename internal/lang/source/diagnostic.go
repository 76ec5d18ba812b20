package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Severity says whether a diagnostic stops the compilation.
type Severity uint8

// The severities. A note only occurs inside another diagnostic.
const (
	Error Severity = iota
	Warning
	Note
)

func (s Severity) String() string {
	return [...]string{Error: "error", Warning: "warning", Note: "note"}[s]
}

// Diagnostic is one message about the input. It holds a copy of its excerpt, not the file.
type Diagnostic struct {
	Severity Severity
	File     string // empty if it is about no file
	Line     int    // from 1; 0 if it is about the whole file
	Column   int    // from 1, in characters; 0 if unknown
	Message  string
	Excerpt  string // the source line, or a window on it
	Caret    int    // byte offset in Excerpt
	Notes    []Diagnostic
}

// Errorf returns an error about the named file as a whole.
func Errorf(file, format string, args ...any) Diagnostic {
	return Diagnostic{File: file, Message: fmt.Sprintf(format, args...)}
}

// Errorf returns an error at a byte offset. For a line and column, see Offset.
func (f *File) Errorf(offset int, format string, args ...any) Diagnostic {
	return f.Diagnose(Error, offset, fmt.Sprintf(format, args...))
}

// Diagnose returns a diagnostic at a byte offset.
func (f *File) Diagnose(severity Severity, offset int, message string) Diagnostic {
	line, _ := f.Locate(offset)
	start, end := f.lineBounds(line)
	offset = min(max(offset, start), end)
	d := Diagnostic{Severity: severity, File: f.Name, Line: line, Message: message}
	d.Column = utf8.RuneCountInString(f.Text[start:offset]) + 1
	d.Excerpt, d.Caret = excerpt(f.Text, start, end, offset)
	return d
}

// location returns "file:line:column", or as much of it as is known.
func (d Diagnostic) location() string {
	switch {
	case d.Line == 0:
		return d.File
	case d.Column == 0:
		return fmt.Sprintf("%s:%d", d.File, d.Line)
	}
	return fmt.Sprintf("%s:%d:%d", d.File, d.Line, d.Column)
}

// Diagnostics is a list of diagnostics in the order they were found.
type Diagnostics []Diagnostic

// Error returns the list as plain text.
func (list Diagnostics) Error() string {
	return strings.TrimSuffix(list.Text(false), "\n")
}

// HasErrors reports whether the list holds more than warnings.
func (list Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(list, func(d Diagnostic) bool { return d.Severity == Error })
}

// Err returns the list if it has errors, and otherwise nil.
func (list Diagnostics) Err() error {
	if list.HasErrors() {
		return list
	}
	return nil
}
