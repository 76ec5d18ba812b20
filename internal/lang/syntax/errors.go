package syntax

import (
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// This file chooses the message for a syntax error from the tokens around it.
// Only the first error of a statement is reported, so the likeliest cause comes first.

// notAnExpression reports the present token, where an operand is needed.
func (p *parser) notAnExpression() {
	p.refuseUnsupportedOperator()
	switch t, previous := p.token, p.previous(); {
	case t.kind == bitAnd && previous.kind == comma && p.behind(2).kind == stringLiteral:
		p.fail(t.pos(), "SysY has no pointers, and no scanf; read with 'x = getint()'")
	case t.kind == Mul || t.kind == bitAnd:
		p.fail(t.pos(), noPointers)
	case t.kind.isType() && p.peek(1).kind == leftParen:
		p.fail(t.pos(), noCasts)
	case t.kind.isType() && previous.kind == leftParen && p.behind(2).is("sizeof"):
		p.fail(p.behind(2).pos(), "%s", explainKeyword("sizeof"))
	case t.kind == leftBrace && previous.kind == assign:
		p.fail(t.pos(), "a list in braces can only initialize an array where it is declared; assign to each element")
	case t.kind == rightBracket && previous.kind == leftBracket && p.behind(2).kind == rightBracket:
		p.fail(t.pos(), "only the first brackets of an array parameter may be empty")
	default:
		p.expected("an expression")
	}
}

// notAName reports the present token, where a declaration needs its name.
func (p *parser) notAName() {
	switch t := p.token; {
	case t.kind == Mul || t.kind == bitAnd:
		p.fail(t.pos(), noPointers)
	case t.kind == leftBracket:
		p.fail(t.pos(), "an array's brackets come after its name, as in 'int a[3]'")
	case t.kind == kwConst:
		p.fail(t.pos(), "'const' comes before the type, as in 'const int n = 1'")
	case t.kind.isType() && p.previous().kind == comma:
		p.fail(p.previous().pos(), "a declaration has one type; end it with ';' before the next")
	case t.kind.isWord() && !t.startsLine:
		p.fail(t.pos(), "%v is a keyword, and cannot be a name", t.kind)
	case t.kind == number && strings.Trim(t.text(), "0123456789.") != "":
		p.fail(t.pos(), "a name cannot start with a digit")
	default:
		p.expected(identifier.String())
	}
}

// refuseOutsideFunction reports top-level text that cannot start a declaration.
func (p *parser) refuseOutsideFunction() {
	t := p.token
	isStatement := kwIf <= t.kind && t.kind <= kwReturn || t.kind == leftBrace
	switch {
	case t.kind == rightBrace:
		p.fail(t.pos(), "this '}' has no matching '{'")
	case t.kind == semicolon:
		p.fail(t.pos(), "this ';' ends nothing; remove it")
	case t.is("for") && p.peek(1).kind == leftParen:
		isStatement = true
	case t.kind != identifier || p.atAsm() || explainKeyword(t.text()) != "":
	case p.peek(1).kind == leftParen:
		end, _ := p.afterParentheses()
		if isStatement = p.peek(end).kind != leftBrace; !isStatement {
			p.fail(t.pos(), "the function '%s' needs a result type: 'int', 'float' or 'void'", abbreviate(t.text()))
		}
	default:
		isStatement = p.peek(1).kind == assign || p.peek(1).kind == leftBracket
	}
	if isStatement {
		p.fail(t.pos(), "a statement must be inside a function")
	}
}

// refuseStatementEnd explains why the simple statement that began at start goes on past its expression.
func (p *parser) refuseStatementEnd(start int) {
	first, t := p.tokens[start], p.token
	isHeading := (t.kind == leftBrace || t.kind.isWord() && !t.startsLine) && (p.index == start+1 || p.previous().kind == rightParen)
	switch {
	case t.kind == comma:
		p.fail(t.pos(), "SysY has no comma operator; end each statement with ';'")
	case !isHeading:
	case first.kind == leftParen && p.tokens[start-1].kind == kwElse:
		p.fail(first.pos(), "'else' takes no condition; did you mean 'else if'?")
	case first.is("elif") || first.is("elsif") || first.is("elseif"):
		p.fail(first.pos(), "SysY has no '%s'; write 'else if'", first.text())
	case first.kind == identifier:
		p.refuseMisspelling(first, "if", "else", "while")
	}
}

func (p *parser) refuseMisspelling(word token, keywords ...string) {
	if nearest := source.Nearest(word.text(), slices.Values(keywords)); nearest != "" {
		p.fail(word.pos(), "unknown word '%s'; did you mean '%s'?", word.text(), nearest)
	}
}

// notAType reports the present token, where a type is needed.
func (p *parser) notAType() {
	switch t := p.token; {
	case t.kind != identifier:
	case t.is("for") && p.dialect.Has(lang.ForLoops):
		p.fail(t.pos(), "'for' needs its clauses in parentheses")
	case t.is("static") && p.peek(1).is("char") && !p.dialect.Has(lang.Chars):
		p.fail(p.peek(1).pos(), "%s", explainKeyword("char"))
	case t.is("tensor") && p.peek(1).kind.isWord():
		p.fail(t.pos(), "'tensor' needs 'int' or 'float' right after it")
	case explainKeyword(t.text()) != "":
		p.fail(t.pos(), "%s", explainKeyword(t.text()))
	case p.atAsm():
		p.fail(t.pos(), "inline assembly must be inside a function; put the rest in a .s file")
	case slices.Contains([]Kind{comma, rightParen, assign, leftBracket}, p.peek(1).kind):
		p.fail(t.pos(), "'%s' needs a type before it: 'int' or 'float'", abbreviate(t.text()))
	default:
		p.refuseMisspelling(t, "int", "float", "void", "const", "static", "return", "else")
	}
	p.expected("'int', 'float' or 'void'")
}
