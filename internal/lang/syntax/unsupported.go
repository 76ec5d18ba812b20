package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// This file has the errors for constructs of C and other languages that
// SysY lacks. Each check fires only where the text cannot be SysY.

const (
	noPointers = "SysY has no pointers; pass an array, as in 'int a[]'"
	noCasts    = "SysY has no casts; int and float convert when assigned, passed or returned"
)

// explain returns what is wrong with a token that is never SysY, or "".
func explain(t token) string {
	switch t.kind {
	case stray:
		return explainCharacter(t.text())
	case unclosed:
		if strings.HasPrefix(t.text(), "/*") {
			return "this comment has no closing '*/'"
		}
		return fmt.Sprintf("this %c has no closing %[1]c on its line", t.text()[0])
	case charLiteral:
		if value, err := unquote(t.text()); err == nil && len(value) == 1 {
			return fmt.Sprintf("SysY has no character literals; write %d for %s", value[0], t.text()) + lang.InBUAA
		}
		return "SysY has no character literals"
	case compoundAssign:
		op := strings.TrimSuffix(t.text(), "=")
		if !strings.Contains("+-*/%", op) {
			return fmt.Sprintf("SysY has no '%s=', and no bit operators", op)
		}
		return fmt.Sprintf("SysY has no '%s='; write 'x = x %[1]s y'", op)
	case question:
		return "SysY has no '?:'; use an if statement"
	case bitAnd, bitOr:
		return fmt.Sprintf("SysY has no bit operator '%s'; did you mean '%[1]s%[1]s'?", t.text())
	case bitXor, bitNot, shiftLeft, shiftRight:
		return fmt.Sprintf("SysY has no bit operator '%s'", t.text())
	case hash:
		return "a '#' directive must start its line"
	}
	return ""
}

// isForeign reports whether a token has no place in the dialect.
func (p *parser) isForeign(t token) bool {
	return explain(t) != "" && (t.kind != charLiteral || !p.dialect.Has(lang.Chars))
}

// abbreviate shortens source text for a message.
func abbreviate(text string) string {
	if len(text) > 40 {
		return strings.ToValidUTF8(text[:37], "") + "..."
	}
	return text
}

// explainKeyword returns the message for a C keyword that SysY lacks, or "".
func explainKeyword(word string) string {
	switch word {
	case "for":
		return "SysY has no 'for' loop; use 'while'" + lang.InBUAA
	case "do":
		return "SysY has no 'do' loop; use 'while'"
	case "char":
		return "SysY has no type 'char'; its types are 'int' and 'float'" + lang.InBUAA
	case "extern":
		return "SysY has no 'extern'; a prototype needs none, and a variable comes from a library"
	case "switch", "case":
		return "SysY has no 'switch'; use 'if' and 'else'"
	case "goto", "struct", "union", "enum", "typedef", "inline", "volatile", "register", "using", "class", "auto", "sizeof":
		return fmt.Sprintf("SysY has no '%s'", word)
	case "short", "long", "unsigned", "signed", "double", "bool", "string":
		return fmt.Sprintf("SysY has no type '%s'; its types are 'int' and 'float'", word)
	}
	return ""
}

// explainOperator returns the message for two tokens that spell another language's operator, or "".
func explainOperator(first, second token) string {
	if !first.touches(second) || first.length+second.length > 3 {
		return ""
	}
	meant := ""
	switch first.text() + second.text() {
	case "=<":
		meant = "<="
	case "=>":
		meant = ">="
	case "<>", "!==":
		meant = "!="
	case "===":
		meant = "=="
	case ":=":
		meant = "="
	case "**":
		return "SysY has no '**'; multiply in a loop"
	case "->":
		return "SysY has no '->', as it has no structs and no pointers"
	case "*/":
		return "this '*/' closes no comment; comments do not nest"
	default:
		return ""
	}
	return fmt.Sprintf("SysY has no '%s%s'; did you mean '%s'?", first.text(), second.text(), meant)
}

// refuseUnsupportedOperator reports another language's operator at the present token, which must be a syntax error.
func (p *parser) refuseUnsupportedOperator() {
	previous := p.previous()
	for _, pair := range [][2]token{{previous, p.token}, {p.token, p.peek(1)}} {
		if why := explainOperator(pair[0], pair[1]); why != "" {
			p.fail(pair[0].pos(), "%s", why)
		}
	}
	switch t := p.token; {
	case t.is("and"):
		p.fail(t.pos(), "SysY has no 'and'; did you mean '&&'?")
	case t.is("or"):
		p.fail(t.pos(), "SysY has no 'or'; did you mean '||'?")
	case previous.is("not"):
		p.fail(previous.pos(), "SysY has no 'not'; did you mean '!'?")
	}
}

// refuseUnsupportedStatement reports, and returns true, if the statement that starts here is C but not SysY.
func (p *parser) refuseUnsupportedStatement() bool {
	t, next := p.token, p.peek(1)
	switch {
	case p.atDeclaration():
		p.fail(t.pos(), "a declaration cannot be the body of an 'if' or a loop; put it in braces")
	case t.kind == kwElse:
		p.fail(t.pos(), "this 'else' follows no 'if'")
	case t.kind != identifier:
	case next.kind == leftParen && (t.is("for") || t.is("switch")):
		// A function may have the name; then no ';' comes before the ')', and no '{' after it.
		if end, semicolons := p.afterParentheses(); semicolons || p.peek(end).kind == leftBrace {
			p.fail(t.pos(), "%s", explainKeyword(t.text()))
			p.index += end - 1
			p.take()
		}
	case next.kind == shiftLeft && t.is("cout") || next.kind == shiftRight && t.is("cin"):
		p.fail(t.pos(), "SysY has no '%s'; it reads with getint and getch, and prints with putint, putch and putf", t.text())
	case next.kind == leftBrace && t.is("do"):
		p.fail(t.pos(), "%s", explainKeyword("do"))
	case !next.startsLine && (next.kind.isWord() || next.kind == number):
		if word := t.text(); explainKeyword(word) != "" || next.kind == identifier || source.Nearest(word, slices.Values([]string{"return"})) != "" {
			p.notAType()
		}
	}
	return p.recovering
}

// afterParentheses returns how far ahead the token after name(...) is, and
// whether a ';' comes first. It stops at a brace, so it passes one statement at most.
func (p *parser) afterParentheses() (ahead int, semicolons bool) {
	for depth := 0; ; {
		switch ahead++; p.peek(ahead).kind {
		case leftParen:
			depth++
		case rightParen:
			if depth--; depth == 0 {
				return ahead + 1, semicolons
			}
		case semicolon:
			semicolons = true
		case leftBrace, rightBrace, endOfInput:
			return ahead, semicolons
		}
	}
}

func (p *parser) refuseCast(open token) {
	t := p.token
	startsOperand := p.peek(2).kind == identifier || p.peek(2).kind == number || p.peek(2).kind == leftParen
	if t.kind.isType() || t.kind == identifier && explainKeyword(t.text()) != "" && p.peek(1).kind == rightParen && startsOperand {
		p.fail(open.pos(), noCasts)
	}
}

// refusePostfixIncrement catches "x++" once the first '+' is taken, unless an operand follows.
func (p *parser) refusePostfixIncrement(op token) {
	if (op.kind != Add && op.kind != Sub) || p.token.kind != op.kind || !op.touches(p.token) {
		return
	}
	switch p.peek(1).kind {
	case identifier, number, charLiteral, leftParen, Add, Sub, Not:
	default:
		p.fail(op.pos(), "SysY has no '%s%[1]s'; write 'x = x %[1]s 1'", op.text())
	}
}
