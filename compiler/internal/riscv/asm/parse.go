package asm

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// Limits on what a source may ask for.
const (
	maxSourceBytes   = 256 << 20
	maxStatements    = 4 << 20
	maxExpandedBytes = 16 << 20 // read through .include, .macro, .rept and .irp together
	maxExpansions    = 1 << 20  // statements that those produce
	maxInputDepth    = 100
)

// Options configures Parse.
type Options struct {
	Arch isa.Arch // in force until .attribute arch or .option changes it; zero means isa.RV64GC
	// Include finds the file that .include names in the file from. If it is nil, .include is refused.
	Include func(name, from string) (path, text string, err error)
}

// An input is text being parsed: a file, part of one, or what a macro made.
type input struct {
	file    *source.File
	text    string             // the file's text without comments, up to the end of the part
	next    int                // where the next statement starts
	blame   *source.Diagnostic // where to report errors, if file is not one the user has
	invoked string             // what to call the text in that case; empty for inline assembly
	depth   int
}

// expansion counts what macros, repeats and includes have made.
type expansion struct{ bytes, stmts int }

type parser struct {
	cursor
	options
	include  func(name, from string) (path, text string, err error)
	input    *input
	start    int // of the present statement
	stmts    []Stmt
	origin   string // the file that the last statement came from
	errors   source.Diagnostics
	stopped  bool
	expanded expansion

	constants     map[string]int64
	labels        map[string]spot // every symbol defined so far
	numericLabels map[string]int  // how many times each has been defined
	distances
	sections     sectionState
	locals       map[string]bool
	savedOptions []options
	macros       map[string]*macro
	macroCalls   int
	exitingMacro bool
	conditions   []condition
	debug        debugState
}

func newParser(name string, start options) *parser {
	text := Section(".text")
	return &parser{
		options: start, origin: name, sections: sectionState{current: text, previous: text},
		constants: map[string]int64{}, labels: map[string]spot{}, numericLabels: map[string]int{},
		locals: map[string]bool{}, macros: map[string]*macro{}, debug: debugState{files: map[int64]string{}},
	}
}

// Parse reads assembly in the syntax of GNU as.
func Parse(name, text string, settings Options) (*Unit, error) {
	return parseSharing(name, text, settings, &expansion{})
}

// parseSharing is Parse for a text that shares the limits on expansion with others. It adds its share to expanded.
func parseSharing(name, text string, settings Options, expanded *expansion) (*Unit, error) {
	if len(text) > maxSourceBytes {
		return nil, source.Diagnostics{source.Errorf(name, "assembly source is larger than %d MiB", maxSourceBytes>>20)}
	}
	unit := &Unit{Name: name, Arch: cmp.Or(settings.Arch, isa.RV64GC)}
	pass := func(earlier *parser) *parser {
		p := newParser(name, unit.options())
		p.include, p.distances, p.expanded = settings.Include, startOfFile(earlier), *expanded
		p.stmts = make([]Stmt, 0, min(strings.Count(text, "\n")+1, len(text)/4, maxStatements))
		p.run(fileInput(name, text))
		return p
	}
	p := pass(nil)
	if p.postponed {
		p.stmts = nil
		p = pass(p)
	}
	*expanded = p.expanded
	if len(p.errors) > 0 {
		return nil, p.errors
	}
	if p.debug.inFrame {
		return nil, source.Diagnostics{source.Errorf(name, "expected .cfi_endproc before the end of the text")}
	}
	unit.Stmts = p.stmts
	if p.debug.unknownRule { // frame information with a rule missing would mislead
		unit.Stmts = slices.DeleteFunc(unit.Stmts, func(s Stmt) bool { return s.Kind == KindFrame })
	}
	return unit, nil
}

func fileInput(name, text string) *input {
	return &input{file: source.NewFile(name, text), text: blankComments(text)}
}

// ExpandInline returns the unit with the text of each Inline statement parsed.
func ExpandInline(unit *Unit) (*Unit, error) {
	if !slices.ContainsFunc(unit.Stmts, func(s Stmt) bool { return s.Kind == KindInline }) {
		return unit, nil
	}
	p := newParser(unit.Name, unit.options())
	for i := range unit.Stmts {
		switch stmt := &unit.Stmts[i]; stmt.Kind {
		case KindInline:
			p.inline(stmt)
		case KindSection:
			p.sections.current, p.sections.previous = *stmt, p.sections.current
			fallthrough
		default:
			p.stmts = append(p.stmts, *stmt)
		}
	}
	if len(p.errors) > 0 {
		return nil, p.errors
	}
	return &Unit{Name: unit.Name, Arch: unit.Arch, Stmts: p.stmts}, nil
}

func (p *parser) inline(stmt *Stmt) {
	in := fileInput("<inline asm>", stmt.Sym)
	in.blame = &source.Diagnostic{File: stmt.Name, Line: int(stmt.Line), Column: int(stmt.Column)}
	p.forgetSpots()
	p.run(in)
}

// run parses all of in, and returns to the input that was being read.
func (p *parser) run(in *input) {
	outer, outerCursor, outerStart, conditions := p.input, p.cursor, p.start, len(p.conditions)
	p.input = in
	for in.next < len(in.text) && !p.stopped && !p.exitingMacro {
		p.advance()
		p.statement()
		if !p.atEnd() {
			p.expected("the end of the line")
		}
		p.report()
	}
	if len(p.conditions) > conditions && !p.stopped && !p.exitingMacro {
		p.failAt(len(in.text), "expected .endif before the end of the text")
		p.report()
	}
	p.conditions = p.conditions[:min(conditions, len(p.conditions))]
	p.input, p.cursor, p.start = outer, outerCursor, outerStart
}

// advance points the cursor at the next statement.
func (p *parser) advance() {
	in := p.input
	end := statementEnd(in.text, in.next)
	p.cursor = cursor{text: in.text[:end], position: in.next}
	in.next = end + 1
}

// report records the cursor's failure, if it has one.
func (p *parser) report() {
	if p.failure == "" {
		return
	}
	problem := p.input.file.Errorf(p.failedAt, "%s", p.failure)
	if p.input.blame != nil {
		note := problem
		note.Severity, note.Message = source.Note, "in "+p.input.invoked
		problem = *p.input.blame
		problem.Message, problem.Notes = p.failure, []source.Diagnostic{note}
		if p.input.invoked == "" { // inline assembly, whose text is in no file
			problem.Message, problem.Notes = p.failure+" (in '"+strings.TrimSpace(note.Excerpt)+"')", nil
		}
	}
	p.errors = append(p.errors, problem)
	p.failure = ""
	p.stopped = p.stopped || len(p.errors) >= maxErrors
}

// refuse fails, and gives up on the rest of the source.
func (p *parser) refuse(format string, args ...any) {
	if !p.stopped {
		p.failAt(p.start, format, args...)
	}
	p.stopped = true
}

func (p *parser) statement() {
	for !p.atEnd() {
		p.start = p.position
		word := p.word()
		keyword := strings.ToLower(word)
		if p.conditional(keyword) {
			return
		}
		if word == "" && p.peek() == '"' {
			word = p.name()
			keyword = strings.ToLower(word)
		}
		switch {
		case word == "":
			p.position = p.start
			p.expected("an instruction, a directive or a label")
		case p.accept(':'):
			p.label(word)
			continue
		case p.accept('='):
			p.accept('=')
			p.assign(word)
		case p.macros[keyword] != nil:
			p.expandMacro(keyword)
		case word[0] == '.':
			p.directive(keyword)
		default:
			p.instruction(word)
		}
		return
	}
}

func (p *parser) label(name string) {
	if isDigit(p.text[p.start]) {
		name = strings.TrimLeft(name, "0")
		p.numericLabels[name]++
		name = numericLabel(name, p.numericLabels[name])
	}
	if earlier, defined := p.labels[name]; defined {
		if _, isConstant := p.constants[name]; earlier == p.spot && !isConstant { // GNU as allows it at the same address
			return
		}
		p.failAt(p.start, "symbol '%s' is already defined", name)
	}
	p.labels[name] = p.spot
	p.add(Label(name))
}

// add appends a statement that comes from the present one, unless that has failed.
func (p *parser) add(stmt Stmt) {
	if p.failure != "" {
		return
	}
	if p.input.depth > 0 {
		p.expanded.stmts++
	}
	if p.expanded.stmts > maxExpansions {
		p.refuse("macros, repeats and includes make more than %d statements", maxExpansions)
		return
	}
	if len(p.stmts) >= maxStatements {
		p.refuse("more than %d statements", maxStatements)
		return
	}
	file, line, column := p.input.file.Name, 0, 0
	if blame := p.input.blame; blame != nil {
		file, line, column = blame.File, blame.Line, blame.Column
	} else {
		line, column = p.input.file.Locate(p.start)
	}
	if file != p.origin {
		p.origin = file
		p.stmts = append(p.stmts, Stmt{Kind: KindOrigin, Name: file})
	}
	if stmt.Kind != KindLocation {
		stmt.Line, stmt.Column = int32(line), int32(column)
	}
	p.stmts = append(p.stmts, stmt)
	p.track(&stmt)
}

func (p *parser) unknown(what, name string, known ...[]string) {
	candidates := slices.AppendSeq(slices.Concat(known...), maps.Keys(p.macros))
	if nearest := source.Nearest(name, slices.Values(candidates)); nearest != "" {
		p.failAt(p.start, "unknown %s '%s'; did you mean '%s'?", what, name, nearest)
	}
	p.failAt(p.start, "unknown %s '%s'", what, name)
}
