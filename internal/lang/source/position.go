package source

import "fmt"

// Pos is a place in a file, with the chain of includes and macro expansions
// that led there. The zero Pos means no position.
type Pos struct {
	Origin *Origin
	Offset int32
}

// Origin is one reading of a file: as a source, as a header, or as a macro's body.
type Origin struct {
	File  *File
	from  Pos // the #include or the use of the macro
	macro string
	site  Pos // the outermost use, for a macro
}

// Included returns the origin of a file included at from, or of a source if from is zero.
func Included(file *File, from Pos) *Origin {
	return &Origin{File: file, from: from}
}

// Expanded returns the origin of a macro's body, spelt in file and used at use.
func Expanded(file *File, macro string, use Pos) *Origin {
	return &Origin{File: file, from: use, macro: macro, site: use.Site()}
}

// Site returns the place outside all macros that p was expanded from, or p itself.
func (p Pos) Site() Pos {
	if p.Origin.macro != "" {
		return p.Origin.site
	}
	return p
}

// Locate returns the file, line and byte column of p's site.
func (p Pos) Locate() (file string, line, column int) {
	p = p.Site()
	line, column = p.Origin.File.Locate(int(p.Offset))
	return p.Origin.File.Name, line, column
}

// longestChain bounds the notes on macros, and those on includes, of one error.
const longestChain = 16

// Diagnose returns a diagnostic at p's site. An error also notes each macro and
// include on the way there. A warning does not, so that it can be cached with its header.
func (p Pos) Diagnose(severity Severity, message string) Diagnostic {
	site := p.Site()
	d := site.Origin.File.Diagnose(severity, int(site.Offset), message)
	if severity != Error {
		return d
	}
	for n := 0; p.Origin.macro != "" && n < longestChain; p, n = p.Origin.from, n+1 {
		if file := p.Origin.File; file.Name != "" {
			d.Notes = append(d.Notes, file.Diagnose(Note, int(p.Offset), "expanded from macro '"+p.Origin.macro+"'"))
		}
	}
	for p, n := site.Origin.from, 0; p.Origin != nil && n < longestChain; p, n = p.Origin.from, n+1 {
		d.Notes = append(d.Notes, p.Diagnose(Note, "included from here"))
	}
	return d
}

const (
	maxErrors   = 20
	maxWarnings = 50
)

// Log collects the first diagnostics of a compilation. The zero Log is empty.
type Log struct {
	List             Diagnostics
	errors, warnings int
}

// Add records d unless there are enough of its severity already.
func (l *Log) Add(d Diagnostic) {
	switch {
	case l.Full():
		return
	case d.Severity == Error:
		if l.errors++; l.Full() {
			d.Notes = append(d.Notes, Diagnostic{Severity: Note, Message: "too many errors; stopping here"})
		}
	case l.warnings == maxWarnings:
		return
	default:
		l.warnings++
	}
	l.List = append(l.List, d)
}

// Errorf records an error at pos.
func (l *Log) Errorf(pos Pos, format string, args ...any) {
	if !l.Full() {
		l.Add(pos.Diagnose(Error, fmt.Sprintf(format, args...)))
	}
}

// Warnf records a warning at pos.
func (l *Log) Warnf(pos Pos, format string, args ...any) {
	if l.warnings < maxWarnings {
		l.Add(pos.Diagnose(Warning, fmt.Sprintf(format, args...)))
	}
}

// Failed reports whether there is an error.
func (l *Log) Failed() bool { return l.errors > 0 }

// Full reports whether further errors would be dropped.
func (l *Log) Full() bool { return l.errors == maxErrors }
