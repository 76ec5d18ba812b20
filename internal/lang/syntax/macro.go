package syntax

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// LineMacro is the one predefined macro. SysY2022 lets a program use the name,
// so outside directives and macros it is left for name lookup to resolve.
const LineMacro = "__LINE__"

// macro is an immutable definition. It has a copy of its text, so caching it does not retain its file.
type macro struct {
	name         string
	file         *source.File
	functionLike bool
	variadic     bool
	parameters   int
	body         []bodyToken
	digest       cache.Key // equal for definitions that mean the same
}

type bodyToken struct {
	token
	parameter int // its index, or -1
}

// lookup returns the macro called name, or nil. Every read of the table goes through it.
func (p *preprocessor) lookup(name string) *macro {
	m := p.macros[name]
	if p.reads != nil {
		p.reads.add(name, m)
	}
	return m
}

func (p *preprocessor) isDefined(name string) bool {
	return p.lookup(name) != nil || name == LineMacro
}

func (p *preprocessor) setMacro(name string, m *macro) {
	d := definition{name, m}
	p.current.definitions = append(p.current.definitions, d)
	p.apply(d)
}

func (p *preprocessor) apply(d definition) {
	if d.macro == nil {
		delete(p.macros, d.name)
	} else {
		p.macros[d.name] = d.macro
	}
}

// Define = "#" "define" name [ "(" Parameters ")" ] { token } .
func (p *preprocessor) define(mark token) {
	name, ok := p.macroName()
	if !ok {
		return
	}
	line := p.scanner.restOfLine()
	p.spend(name, len(line))
	m := &macro{name: strings.Clone(name.text())}
	var parameters map[string]int
	if len(line) > 0 && line[0].kind == leftParen && !line[0].afterSpace {
		if parameters, line = p.macroParameters(m, line); parameters == nil {
			return
		}
	}
	m.body = make([]bodyToken, len(line))
	for i, t := range line {
		t.afterSpace = t.afterSpace && i > 0
		m.body[i] = bodyToken{t, parameters[t.text()] - 1}
	}
	if !p.checkBody(m) {
		return
	}
	m.detach(mark, p.scanner.offset)
	if old := p.lookup(m.name); old != nil && old.digest != m.digest {
		p.log.Warnf(name.pos(), "macro '%s' is redefined", m.name)
	}
	p.setMacro(m.name, m)
}

// Parameters = [ name { "," name } [ "," "..." ] | "..." ] .
//
// It returns their numbers, from 1, and the rest of the line; or nil after an error.
func (p *preprocessor) macroParameters(m *macro, line []token) (map[string]int, []token) {
	m.functionLike = true
	parameters := map[string]int{}
	if len(line) > 1 && line[1].kind == rightParen {
		return parameters, line[2:]
	}
	i := 1
	for ; i+1 < len(line) && !m.variadic; i += 2 {
		name := line[i].text()
		if line[i].kind == ellipsis {
			m.variadic, name = true, "__VA_ARGS__"
		} else if !line[i].kind.isWord() || parameters[name] != 0 {
			break
		}
		m.parameters++
		parameters[name] = m.parameters
		if line[i+1].kind == rightParen {
			return parameters, line[i+2:]
		}
		if line[i+1].kind != comma {
			break
		}
	}
	p.log.Errorf(line[min(i, len(line)-1)].pos(), "expected the macro's parameters: different names, separated by ',' and closed by ')'")
	return nil, nil
}

func (p *preprocessor) checkBody(m *macro) bool {
	for i, t := range m.body {
		last := i == len(m.body)-1
		switch {
		case t.kind == unclosed && strings.HasPrefix(t.text(), "/*"):
			p.log.Errorf(t.pos(), "%s", explain(t.token))
		case t.kind == paste && (i == 0 || last):
			p.log.Errorf(t.pos(), "'##' needs a token on each side")
		case t.kind == hash && m.functionLike && (last || m.body[i+1].parameter < 0):
			p.log.Errorf(t.pos(), "'#' must be followed by a parameter of the macro")
		default:
			continue
		}
		return false
	}
	return true
}

// detach points the body at a copy of its source lines, and computes the digest.
func (m *macro) detach(mark token, end int) {
	var base int
	m.file, base = mark.origin.File.Fragment(int(mark.offset), end)
	origin := source.Included(m.file, source.Pos{})
	meaning := append(make([]byte, 0, 128), m.name...)
	meaning = appendFlags(meaning, m.functionLike, m.variadic)
	meaning = appendNumber(meaning, m.parameters)
	for i := range m.body {
		t := &m.body[i]
		t.origin, t.offset = origin, t.offset-int32(base)
		meaning = appendNumber(appendFlags(meaning, t.afterSpace), t.parameter)
		meaning = append(appendNumber(meaning, int(t.length)), t.text()...)
	}
	m.digest = sha256.Sum256(meaning)
}

// isPasteOperand reports whether the parameter at body[i] is an operand of ##, and so is not expanded.
func (m *macro) isPasteOperand(i int) bool {
	neighbours := m.body[max(i-1, 0):min(i+2, len(m.body))]
	return slices.ContainsFunc(neighbours, func(t bodyToken) bool { return t.kind == paste })
}
