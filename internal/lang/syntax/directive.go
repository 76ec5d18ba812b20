package syntax

import (
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// condition is an open #if, one of whose groups is being read.
type condition struct {
	offset  int32
	sawElse bool
}

var directiveNames = []string{
	"define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "pragma", "error", "warning",
}

// directive carries out the line that starts with mark, a '#'.
func (p *preprocessor) directive(mark token) {
	name := p.scanner.next(true)
	if !p.Dialect.Has(lang.Preprocessor) {
		p.fail(mark.pos(), "#%s: %s", name.text(), p.Dialect.Forbids("the preprocessor"))
		return
	}
	switch name.text() {
	case "":
	case "define":
		p.define(mark)
	case "undef":
		if t, ok := p.macroName(); ok && p.lookup(t.text()) != nil {
			p.setMacro(t.text(), nil)
		}
	case "include":
		p.current.include = p.parseInclusion(name)
	case "if", "ifdef", "ifndef":
		p.conditions = append(p.conditions, condition{offset: mark.offset})
		if !p.holds(name) {
			p.skipGroups(false)
		}
	case "elif", "else":
		if p.enterGroup(name) {
			p.skipGroups(true)
		}
	case "endif":
		if p.enterGroup(name) {
			p.conditions = p.conditions[:len(p.conditions)-1]
		}
	case "pragma":
		if p.scanner.next(true).is("once") {
			p.current.once = true
		}
	case "error":
		p.log.Errorf(mark.pos(), "#error %s", p.messageText())
	case "warning":
		p.log.Warnf(mark.pos(), "#warning %s", p.messageText())
	default:
		hint := ""
		if nearest := source.Nearest(name.text(), slices.Values(directiveNames)); nearest != "" {
			hint = "; did you mean #" + nearest + "?"
		}
		p.log.Errorf(name.pos(), "unknown directive #%s%s", name.text(), hint)
	}
	p.scanner.skipLine()
}

func (p *preprocessor) messageText() string {
	start := p.scanner.offset
	p.scanner.skipLine()
	return strings.TrimSpace(p.scanner.text[start:p.scanner.offset])
}

func (p *preprocessor) macroName() (token, bool) {
	t := p.scanner.next(true)
	ok := t.kind.isWord() && !t.is("defined")
	if !ok {
		p.log.Errorf(t.pos(), "expected the name of a macro")
	}
	return t, ok
}

// holds evaluates the condition of the directive called name.
func (p *preprocessor) holds(name token) bool {
	if name.is("ifdef") || name.is("ifndef") {
		t, ok := p.macroName()
		return ok && p.isDefined(t.text()) == name.is("ifdef")
	}
	return p.evaluate(name, p.scanner.restOfLine())
}

// enterGroup checks that an #elif, #else or #endif may come here.
func (p *preprocessor) enterGroup(name token) bool {
	if len(p.conditions) == 0 {
		p.log.Errorf(name.pos(), "#%s without #if", name.text())
		return false
	}
	open := &p.conditions[len(p.conditions)-1]
	if open.sawElse && !name.is("endif") {
		p.log.Errorf(name.pos(), "#%s after #else", name.text())
	}
	open.sawElse = open.sawElse || name.kind == kwElse
	return true
}

// skipGroups passes inactive text up to the next group that holds, or, if one
// was taken already, up to the #endif.
func (p *preprocessor) skipGroups(taken bool) {
	for depth := 0; !p.stopped; {
		p.scanner.skipLine()
		first := p.scanner.next(false)
		if first.kind == endOfInput {
			return
		}
		if first.kind != hash {
			continue
		}
		switch name := p.scanner.next(true); name.text() {
		case "if", "ifdef", "ifndef":
			depth++
		case "endif":
			if depth--; depth < 0 {
				p.conditions = p.conditions[:len(p.conditions)-1]
				return
			}
		case "elif", "else":
			if depth == 0 && p.enterGroup(name) && !taken && (name.kind == kwElse || p.holds(name)) {
				return
			}
		}
	}
}
