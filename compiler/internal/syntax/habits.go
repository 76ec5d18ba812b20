package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rules-sysy/rules_sysy/compiler/internal/source"
)

// This file explains what people write out of habit, from C or from an input
// method, that SysY lacks. Each check fires only where the text cannot be SysY.

const (
	noPointers   = "SysY has no pointers; pass an array, as in 'int a[]'"
	noPrototypes = "SysY has no prototypes; define a function before its first use"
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
			return fmt.Sprintf("SysY has no character literals; write %d for %s", value[0], t.text())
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

// decodeCharacter returns the first character of text. Besides UTF-8, it knows GBK's full-width ASCII.
func decodeCharacter(text string) (rune, int) {
	r, length := utf8.DecodeRuneInString(text)
	switch {
	case length > 1 || len(text) < 2:
	case text[0] == 0xA3 && 0xA1 <= text[1] && text[1] <= 0xFE:
		return '！' + rune(text[1]-0xA1), 2
	case text[:2] == "\xA1\xA1":
		return '\u3000', 2
	}
	return r, length
}

func explainCharacter(text string) string {
	const lookAlikes, meant = "“”‘’【】《》、。–—−×÷", `""''[]<>,.---*/`
	r, _ := decodeCharacter(text)
	switch i := slices.Index([]rune(lookAlikes), r); {
	case r == '\u3000':
		return "full-width space (U+3000); write an ordinary space ' '"
	case '！' <= r && r <= '～':
		return fmt.Sprintf("full-width '%c' (%[1]U); did you mean '%c'?", r, r-'！'+'!')
	case i >= 0:
		return fmt.Sprintf("unexpected '%c' (%[1]U); did you mean '%c'?", r, meant[i])
	case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
		return fmt.Sprintf("invisible character %U; delete it, or write an ordinary space ' '", r)
	case r == utf8.RuneError || !unicode.IsPrint(r):
		return fmt.Sprintf("unexpected byte 0x%02X outside a comment", text[0])
	case r == '.':
		return "unexpected '.'; SysY has no structs"
	case r >= utf8.RuneSelf:
		return fmt.Sprintf("unexpected '%c' (%[1]U); outside comments and strings, SysY is ASCII", r)
	}
	return fmt.Sprintf("unexpected '%c'", r)
}

// abbreviate shortens source text for a message.
func abbreviate(text string) string {
	if len(text) > 40 {
		return strings.ToValidUTF8(text[:37], "") + "..."
	}
	return text
}

// foreignWord returns what to say of a C keyword, or "".
func foreignWord(word string) string {
	switch word {
	case "for", "do":
		return fmt.Sprintf("SysY has no '%s' loop; use 'while'", word)
	case "switch", "case":
		return "SysY has no 'switch'; use 'if' and 'else'"
	case "goto", "struct", "union", "enum", "typedef", "extern", "inline", "volatile", "register", "using":
		return fmt.Sprintf("SysY has no '%s'", word)
	case "char", "short", "long", "unsigned", "signed", "double", "bool":
		return fmt.Sprintf("SysY has no type '%s'; its types are 'int' and 'float'", word)
	}
	return ""
}

// notAType reports the present token, where a type is needed.
func (p *parser) notAType() {
	t := p.token
	if t.kind != identifier {
		p.expected("'int', 'float' or 'void'")
		return
	}
	keywords := []string{"int", "float", "void", "const", "static", "return", "else"}
	switch nearest := source.Nearest(t.text(), slices.Values(keywords)); {
	case foreignWord(t.text()) != "":
		p.fail(t.pos(), "%s", foreignWord(t.text()))
	case p.atAsm():
		p.fail(t.pos(), "inline assembly must be inside a function; put the rest in a .s file")
	case nearest != "":
		p.fail(t.pos(), "unknown word '%s'; did you mean '%s'?", t.text(), nearest)
	default:
		p.expected("'int', 'float' or 'void'")
	}
}

// foreignStatement reports, and returns true, if what starts here is a statement only in C.
func (p *parser) foreignStatement() bool {
	t, next := p.token, p.peek(1)
	switch {
	case p.atDeclaration():
		p.fail(t.pos(), "a declaration cannot be the body of an 'if' or 'while'; put it in braces")
	case t.kind == kwElse:
		p.fail(t.pos(), "this 'else' follows no 'if'")
	case t.kind != identifier:
	case next.kind == leftParen && (t.is("for") || t.is("switch")):
		// A function may have the name; then no ';' comes before the ')', and no '{' after it.
		if end, semicolons := p.afterParentheses(); semicolons || p.peek(end).kind == leftBrace {
			p.fail(t.pos(), "%s", foreignWord(t.text()))
			p.index += end - 1
			p.take()
		}
	case next.kind == leftBrace && t.is("do"):
		p.fail(t.pos(), "%s", foreignWord("do"))
	case !next.startsLine && (next.kind.isWord() || next.kind == number):
		if word := t.text(); foreignWord(word) != "" || next.kind == identifier || source.Nearest(word, slices.Values([]string{"return"})) != "" {
			p.notAType()
		}
	}
	return p.lost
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
	if t.kind.isType() || t.kind == identifier && foreignWord(t.text()) != "" && p.peek(1).kind == rightParen && p.peek(2).kind == identifier {
		p.fail(open.pos(), "SysY has no casts; int and float convert when assigned, passed or returned")
	}
}

func noIncrement(op token) string {
	return fmt.Sprintf("SysY has no '%s%[1]s'; write 'x = x %[1]s 1'", op.text())
}

// refusePostfixIncrement catches "x++" once the first '+' is taken, unless an operand follows.
func (p *parser) refusePostfixIncrement(op token) {
	if (op.kind != Add && op.kind != Sub) || p.token.kind != op.kind || !op.touches(p.token) {
		return
	}
	switch p.peek(1).kind {
	case identifier, number, leftParen, Add, Sub, Not:
	default:
		p.fail(op.pos(), "%s", noIncrement(op))
	}
}
