package syntax

import (
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// expansions holds the tokens that come before the scanner's next one.
type expansions struct {
	pending []expansion
	active  map[*macro]bool // the macros of pending, which do not expand again
}

type expansion struct {
	tokens []token
	macro  *macro
	closed bool // an argument or a condition: reading stops at its end
}

// unexpanded returns the next token without expanding it.
func (p *preprocessor) unexpanded() token {
	for len(p.pending) > 0 && !p.stopped {
		top := &p.pending[len(p.pending)-1]
		if len(top.tokens) > 0 {
			t := top.tokens[0]
			top.tokens = top.tokens[1:]
			p.spend(t, int(t.length)/bytesPerToken)
			t.noExpand = t.noExpand || t.kind.isWord() && p.active[p.macros[t.text()]]
			return t
		}
		if top.closed {
			return token{}
		}
		p.pop()
	}
	return p.scan()
}

func (p *preprocessor) pop() {
	delete(p.active, p.pending[len(p.pending)-1].macro)
	p.pending = p.pending[:len(p.pending)-1]
}

func (p *preprocessor) push(at token, e expansion) {
	p.spend(at, len(e.tokens)+1)
	if len(p.pending) >= maxMacroDepth {
		p.fail(at.pos(), "macros nest more than %d deep", maxMacroDepth)
	}
	p.pending = append(p.pending, e)
	if e.macro != nil {
		p.active[e.macro] = true
	}
}

// next returns the next token after expanding macros.
func (p *preprocessor) next() token {
	var startsLine, afterSpace bool // of the macro names that the token replaces
	for {
		t := p.unexpanded()
		t.startsLine, t.afterSpace = t.startsLine || startsLine, t.afterSpace || afterSpace
		if !t.kind.isWord() || t.noExpand {
			return t
		}
		m := p.lookup(t.text())
		if m == nil {
			if t.text() == LineMacro && p.Dialect.Has(lang.Preprocessor) && (p.printing || len(p.pending) > 0) {
				_, line, _ := t.pos().Locate()
				return p.synthesize(t, strconv.Itoa(line))
			}
			return t
		}
		if !p.expand(t, m) {
			return t
		}
		startsLine, afterSpace = t.startsLine, t.afterSpace
	}
}

// expand replaces a use of m, unless m is function-like and no '(' follows.
func (p *preprocessor) expand(name token, m *macro) bool {
	var arguments [][]token
	if m.functionLike {
		if t := p.unexpanded(); t.kind != leftParen {
			if t.kind != endOfInput {
				p.push(name, expansion{tokens: []token{t}})
			}
			return false
		}
		arguments = p.arguments(name, m)
	}
	if !p.stopped {
		p.push(name, expansion{tokens: p.substitute(name, m, arguments), macro: m})
	}
	return true
}

// arguments reads a macro's arguments, after the '('.
func (p *preprocessor) arguments(name token, m *macro) [][]token {
	arguments := make([][]token, 1, max(m.parameters, 1))
	for depth := 0; depth >= 0; {
		t := p.unexpanded()
		switch t.kind {
		case endOfInput:
			p.fail(name.pos(), "the arguments of macro '%s' have no closing ')'", m.name)
			return nil
		case leftParen:
			depth++
		case rightParen:
			if depth--; depth < 0 {
				continue
			}
		case comma:
			if depth == 0 && (!m.variadic || len(arguments) < m.parameters) {
				arguments = append(arguments, nil)
				continue
			}
		}
		t.startsLine = false
		arguments[len(arguments)-1] = append(arguments[len(arguments)-1], t)
	}
	switch {
	case m.parameters == 0 && len(arguments) == 1 && len(arguments[0]) == 0:
	case m.variadic && len(arguments) == m.parameters-1:
		arguments = append(arguments, nil)
	case len(arguments) != m.parameters:
		p.fail(name.pos(), "macro '%s' takes %d argument(s), but is given %d", m.name, m.parameters, len(arguments))
	}
	return arguments
}

// substitute returns m's body with its parameters replaced, and # and ## carried out.
func (p *preprocessor) substitute(name token, m *macro, arguments [][]token) []token {
	origin := source.Expanded(m.file, m.name, name.pos())
	expanded := make([][]token, len(arguments))
	out := make([]token, 0, len(m.body))
	p.spend(name, len(m.body))
	operandStart := 0 // where the left operand of a ## starts in out; it may be empty
	for i := 0; i < len(m.body) && !p.stopped; i++ {
		t := m.body[i]
		t.origin = origin
		pasting := i > 0 && m.body[i-1].kind == paste
		piece := []token{t.token}
		switch {
		case t.kind == paste:
			continue
		case t.kind == hash && m.functionLike:
			i++
			piece[0] = p.synthesize(t.token, stringify(arguments[m.body[i].parameter]))
		case t.parameter < 0:
		case m.isPasteOperand(i):
			piece = arguments[t.parameter]
		default:
			if expanded[t.parameter] == nil {
				expanded[t.parameter] = p.expandAll(name, arguments[t.parameter], p.next)
			}
			piece = expanded[t.parameter]
		}
		switch {
		case !pasting:
			operandStart = len(out)
		case m.variadic && t.parameter == m.parameters-1 && len(out) > operandStart && out[len(out)-1].kind == comma:
			// As in gcc, ", ## __VA_ARGS__" drops the comma if there are no arguments.
			if len(piece) == 0 {
				out = out[:len(out)-1]
			}
		case len(piece) > 0 && len(out) > operandStart:
			out[len(out)-1] = p.paste(name, out[len(out)-1], piece[0])
			out = append(out, piece[1:]...)
			piece = nil
		}
		if len(piece) > 0 {
			out = append(out, piece...)
			out[len(out)-len(piece)].afterSpace = t.afterSpace
		}
		if p.work+len(out) > maxTokens {
			p.tooManyTokens(name)
		}
	}
	return out
}

// expandAll returns the tokens that next yields when it reads only the given ones.
func (p *preprocessor) expandAll(at token, tokens []token, next func() token) []token {
	depth := len(p.pending)
	p.push(at, expansion{tokens: tokens, closed: true})
	out := []token{}
	for t := next(); t.kind != endOfInput; t = next() {
		out = append(out, t)
	}
	for len(p.pending) > depth {
		p.pop()
	}
	return out
}

func stringify(tokens []token) string {
	text := []byte{'"'}
	for i, t := range tokens {
		if i > 0 && t.afterSpace {
			text = append(text, ' ')
		}
		quoted := t.kind == stringLiteral || t.kind == charLiteral
		for _, c := range []byte(t.text()) {
			if quoted && (c == '"' || c == '\\') {
				text = append(text, '\\')
			}
			text = append(text, c)
		}
		if len(text) > maxFileBytes {
			break // the limit on tokens will refuse it
		}
	}
	return string(append(text, '"'))
}

func (p *preprocessor) paste(name, left, right token) token {
	text := left.text() + right.text()
	if text == "++" || text == "--" {
		p.fail(name.pos(), "SysY has no '%s'", text)
	}
	t := p.synthesize(left, text)
	if int(t.length) != len(text) || strings.HasPrefix(text, "/*") {
		p.fail(name.pos(), "pasting '%s' and '%s' does not make one token", left.text(), right.text())
	}
	return t
}

// synthesize returns the first token of a generated text, with the position and spacing of at.
func (p *preprocessor) synthesize(at token, text string) token {
	p.spend(at, len(text))
	s := newScanner(source.Expanded(source.NewFile("", text), "##", at.pos()))
	t := s.next(true)
	t.startsLine, t.afterSpace = at.startsLine, at.afterSpace
	return t
}
