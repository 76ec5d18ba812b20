package asm

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

const expansionDirectives = ".include .macro .purgem .exitm .rept .irp .irpc .if .ifdef .ifndef .else .elseif .endif"

// expansionDirective reads a directive that produces text, and reports whether name is one.
func (p *parser) expansionDirective(name string) bool {
	switch name {
	case ".include":
		p.includeFile()
	case ".macro":
		p.defineMacro()
	case ".purgem":
		delete(p.macros, strings.ToLower(p.name()))
	case ".exitm":
		p.exitingMacro = p.input.depth > 0
	case ".rept":
		p.repeat()
	case ".irp", ".irpc":
		p.iterate(name == ".irpc")
	case ".endm", ".endr":
		p.failAt(p.start, "%s has nothing to end", name)
	default:
		return false
	}
	return true
}

// charge counts bytes of text that the source did not spell out, and reports whether they are allowed.
func (p *parser) charge(bytes int64) bool {
	if bytes > int64(maxExpandedBytes-p.expanded.bytes) {
		p.refuse("macros, repeats and includes make more than %d MiB of text", maxExpandedBytes>>20)
	} else {
		p.expanded.bytes += int(bytes)
	}
	return p.failure == "" && !p.stopped
}

// nest parses in as part of the present statement.
func (p *parser) nest(in *input) {
	const overhead = 16 // so that empty text is not free
	if in.depth = p.input.depth + 1; in.depth > maxInputDepth {
		p.refuse("macros, repeats and includes are nested more than %d deep", maxInputDepth)
	}
	if !p.atEnd() {
		p.expected("the end of the line")
	}
	if p.charge(int64(len(in.text)-in.next) + overhead) {
		p.run(in)
	}
}

// nestText parses text that the present statement made, and blames it for any error there.
func (p *parser) nestText(text, description string) {
	blame := p.input.blame
	if blame == nil {
		line, column := p.input.file.Locate(p.start)
		blame = &source.Diagnostic{File: p.input.file.Name, Line: line, Column: column}
	}
	p.nest(&input{file: source.NewFile("<expansion>", text), text: text, blame: blame, invoked: description})
}

func (p *parser) includeFile() {
	start := p.mark()
	name := p.string()
	if p.include == nil {
		p.failAt(start, ".include cannot be used here")
	}
	const lookupCost = 1 << 10
	if !p.charge(lookupCost) {
		return
	}
	path, text, err := p.include(name, p.origin)
	if err != nil {
		p.failAt(start, "cannot include '%s': %v", name, err)
		return
	}
	p.nest(fileInput(path, text))
}

// body steps over the statements up to the directive end, and returns them as an input.
func (p *parser) body(end string) *input {
	in, opener := p.input, p.cursor
	body := *in
	for depth := 1; in.next < len(in.text); {
		p.advance()
		start, word := p.mark(), p.word()
		for word != "" && p.accept(':') {
			start, word = p.mark(), p.word()
		}
		switch word = strings.ToLower(word); {
		case word == end:
			depth--
		case end == ".endm" && word == ".macro", end == ".endr" && (word == ".rept" || word == ".irp" || word == ".irpc"):
			depth++
		}
		if depth == 0 {
			p.cursor, body.text = opener, in.text[:start]
			return &body
		}
	}
	p.cursor = opener
	p.failAt(p.start, "this has no %s", end)
	body.text, body.next = "", 0
	return &body
}

func (p *parser) repeat() {
	count := p.anyConstant()
	body := p.body(".endr")
	errors := len(p.errors)
	if 1 < count && count <= maxZeroed && !p.inCode {
		count = p.repeatData(*body, count)
	}
	for ; count > 0 && p.failure == "" && !p.stopped && !p.exitingMacro && len(p.errors) == errors; count-- {
		again := *body
		p.nest(&again)
	}
}

func (p *parser) iterate(byCharacter bool) {
	name := p.name()
	p.accept(',')
	items := p.arguments()
	if byCharacter {
		items = strings.Split(strings.Join(items, ""), "")
	}
	body := p.body(".endr")
	text := body.text[body.next:]
	for _, item := range items {
		made := p.substitute(text, map[string]string{name: item})
		if !p.charge(int64(max(len(text)-len(made), 0))) { // what was read and dropped; nest charges for the rest
			return
		}
		p.nestText(made, "this repetition")
	}
}

type macro struct {
	parameters []parameter
	body       string
}

type parameter struct {
	name, fallback     string
	required, variadic bool
}

func (p *parser) defineMacro() {
	name := strings.ToLower(p.name())
	m := &macro{}
	for p.accept(','); !p.atEnd(); p.accept(',') {
		next := parameter{name: p.name()}
		if p.accept(':') {
			qualifier := p.word()
			next.required, next.variadic = qualifier == "req", qualifier == "vararg"
		}
		if p.accept('=') {
			next.fallback = p.argument()
		}
		m.parameters = append(m.parameters, next)
	}
	body := p.body(".endm")
	if p.macros[name] != nil {
		p.failAt(p.start, "macro '%s' is already defined", name)
	}
	if m.body = body.text[body.next:]; p.failure == "" {
		p.macros[name] = m
	}
}

// argument reads a macro's argument. A blank ends it, except in parentheses or beside an operator.
func (p *parser) argument() string {
	const operatorBytes = "+-*/%&|^<>="
	start := p.mark()
	if p.peek() == '"' {
		p.position = skipToken(p.text, start)
		return strings.TrimSuffix(p.text[start+1:p.position], `"`)
	}
	end, depth := start, 0
	for next := p.peek(); !p.atEnd(); next = p.peek() {
		joined := p.position == end || strings.IndexByte(operatorBytes, next) >= 0 || strings.IndexByte(operatorBytes, p.text[end-1]) >= 0
		if depth <= 0 && (next == ',' || !joined) {
			break
		}
		switch next {
		case '(':
			depth++
		case ')':
			depth--
		}
		p.position = skipToken(p.text, p.position)
		end = p.position
	}
	return p.text[start:end]
}

func (p *parser) arguments() (list []string) {
	for ; !p.atEnd(); p.accept(',') {
		list = append(list, p.argument())
	}
	return list
}

func (p *parser) expandMacro(name string) {
	m := p.macros[name]
	if !p.charge(int64(len(m.parameters) + len(m.body))) {
		return
	}
	values := map[string]string{}
	for _, parameter := range m.parameters {
		values[parameter.name] = ""
	}
	for next := 0; !p.atEnd(); p.accept(',') {
		start := p.position
		keyword := p.word()
		if _, known := values[keyword]; known && p.accept('=') {
			values[keyword] = p.argument()
			continue
		}
		p.position = start
		switch {
		case next == len(m.parameters):
			p.failAt(start, "too many arguments for macro '%s'", name)
		case m.parameters[next].variadic:
			values[m.parameters[next].name] = p.rest()
		default:
			values[m.parameters[next].name] = p.argument()
			next++
		}
	}
	for _, parameter := range m.parameters {
		values[parameter.name] = cmp.Or(values[parameter.name], parameter.fallback)
		if parameter.required && values[parameter.name] == "" {
			p.failAt(p.start, "macro '%s' needs a value for '%s'", name, parameter.name)
		}
	}
	text := p.substitute(m.body, values)
	p.macroCalls++
	p.nestText(text, "macro '"+name+"'")
	p.exitingMacro = false
}

// substitute replaces \name with its value and \@ with the count of macro calls, and drops \().
func (p *parser) substitute(text string, values map[string]string) string {
	var out strings.Builder
	for !p.stopped && out.Len() <= maxExpandedBytes {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			break
		}
		name := (&cursor{text: after}).word()
		value, known := values[name]
		switch {
		case known && strings.HasPrefix(after, name):
			text = after[len(name):]
		case strings.HasPrefix(after, "@"):
			value, text = strconv.Itoa(p.macroCalls), after[1:]
		case strings.HasPrefix(after, "()"):
			value, text = "", after[2:]
		default:
			value, text = `\`, after
		}
		out.WriteString(value)
	}
	return out.String()
}

// A condition is an open .if.
type condition struct {
	active  bool // the present arm is being assembled
	settled bool // no later arm may be
}

// conditional handles .if and its relatives, and skips statements in an arm that is
// not taken. It reports whether the statement that starts with word is dealt with.
func (p *parser) conditional(word string) bool {
	var open *condition
	if len(p.conditions) > 0 {
		open = &p.conditions[len(p.conditions)-1]
	}
	skipping := open != nil && !open.active
	switch {
	case p.peek() == ':' && !skipping:
		return false
	case strings.HasPrefix(word, ".if"):
		holds := !skipping && p.test(word)
		p.conditions = append(p.conditions, condition{holds, holds || skipping})
	case word != ".else" && word != ".elseif" && word != ".endif":
		if !skipping {
			return false
		}
	case open == nil:
		p.failAt(p.start, "%s without .if", word)
	case word == ".endif":
		p.conditions = p.conditions[:len(p.conditions)-1]
	default:
		skipping = open.settled
		open.active = !open.settled && (word == ".else" || p.test(".if"))
		open.settled = open.settled || open.active
	}
	if skipping {
		p.skipOperands()
	}
	return true
}

func (p *parser) test(directive string) bool {
	switch directive {
	case ".ifdef", ".ifndef", ".ifnotdef":
		_, defined := p.labels[p.name()]
		return defined == (directive == ".ifdef")
	case ".ifb", ".ifnb":
		return (p.rest() == "") == (directive == ".ifb")
	case ".ifc", ".ifnc", ".ifeqs", ".ifnes":
		left, right, _ := strings.Cut(p.rest(), ",")
		return (strings.TrimSpace(left) == strings.TrimSpace(right)) == (directive == ".ifc" || directive == ".ifeqs")
	case ".if", ".ifne":
		return p.anyConstant() != 0
	case ".ifeq":
		return p.anyConstant() == 0
	case ".ifgt":
		return p.anyConstant() > 0
	case ".ifge":
		return p.anyConstant() >= 0
	case ".iflt":
		return p.anyConstant() < 0
	case ".ifle":
		return p.anyConstant() <= 0
	}
	p.unknown("directive", directive, strings.Fields(expansionDirectives))
	return false
}
