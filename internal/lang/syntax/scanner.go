package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// scanner splits one file into tokens. It reports no errors. Invalid text
// becomes a token, which is an error only if it reaches the parser.
type scanner struct {
	origin    *source.Origin
	text      string
	offset    int
	midLine   bool // a token has been read on this line
	noSplices bool // a backslash does not join lines
}

func newScanner(origin *source.Origin) scanner {
	// DOS editors end a file with Ctrl-Z.
	return scanner{origin: origin, text: strings.TrimSuffix(origin.File.Text, "\x1a")}
}

func (s *scanner) byteAt(offset int) byte {
	if offset < len(s.text) {
		return s.text[offset]
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || isDigit(c) }

// skipBlanks passes white space and closed comments, stopping at a line's end if withinLine.
func (s *scanner) skipBlanks(withinLine bool) {
	for s.offset < len(s.text) {
		switch s.text[s.offset] {
		case ' ', '\t', '\f', '\v':
			s.offset++
		case '\n':
			if withinLine {
				return
			}
			s.offset++
			s.midLine = false
		case '\\':
			rest := strings.TrimLeft(s.text[s.offset+1:], " \t")
			if s.noSplices || !strings.HasPrefix(rest, "\n") {
				return
			}
			s.offset = len(s.text) - len(rest) + 1
		case '/':
			length := commentLength(s.text[s.offset:])
			if length == 0 {
				return
			}
			s.offset += length
		default:
			return
		}
	}
}

// commentLength measures the closed comment that text starts with, if any.
func commentLength(text string) int {
	switch {
	case strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	case strings.HasPrefix(text, "/*"):
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			return end + 4
		}
	}
	return 0
}

// next returns the next token. If withinLine, the line's end is the end of the input.
func (s *scanner) next(withinLine bool) token {
	before := s.offset
	s.skipBlanks(withinLine)
	start := s.offset
	t := token{origin: s.origin, offset: int32(start), tokenFlags: tokenFlags{startsLine: !s.midLine, afterSpace: start > before}}
	if start == len(s.text) || s.text[start] == '\n' {
		return t
	}
	s.midLine = true
	switch c := s.text[start]; {
	case isDigit(c) || c == '.' && isDigit(s.byteAt(start+1)):
		t.kind = number
		s.skipNumber()
	case isWordByte(c):
		text, end := s.text, start+1
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		t.kind, s.offset = wordKind(text[start:end]), end
	case c == '"':
		t.kind = s.skipQuoted(stringLiteral)
	case c == '\'':
		t.kind = s.skipQuoted(charLiteral)
	default:
		var length int
		t.kind, length = punctuator(s.text[start:])
		s.offset += length
	}
	t.length = int32(s.offset - start)
	return t
}

// skipNumber takes in any suffix, so that a bad number is one token. Unlike in C, 0x1e+2 is a sum.
func (s *scanner) skipNumber() {
	exponent := byte('e')
	if s.text[s.offset] == '0' && s.byteAt(s.offset+1)|0x20 == 'x' {
		exponent = 'p'
	}
	for c := s.byteAt(s.offset); isWordByte(c) || c == '.'; c = s.byteAt(s.offset) {
		s.offset++
		if sign := s.byteAt(s.offset); c|0x20 == exponent && (sign == '+' || sign == '-') {
			s.offset++
		}
	}
}

func (s *scanner) skipQuoted(kind Kind) Kind {
	quote := s.text[s.offset]
	for s.offset++; s.offset < len(s.text) && s.text[s.offset] != '\n'; s.offset++ {
		switch s.text[s.offset] {
		case quote:
			s.offset++
			return kind
		case '\\':
			s.offset = min(s.offset+1, len(s.text)-1)
		}
	}
	return unclosed
}

// punctuators gives the kind of a character alone, doubled, and followed by '='.
var punctuators = [utf8.RuneSelf]struct{ alone, doubled, withEquals Kind }{
	'+': {Add, 0, compoundAssign}, '-': {Sub, 0, compoundAssign}, '*': {Mul, 0, compoundAssign},
	'/': {Div, 0, compoundAssign}, '%': {Rem, 0, compoundAssign}, '^': {bitXor, 0, compoundAssign},
	'&': {bitAnd, And, compoundAssign}, '|': {bitOr, Or, compoundAssign},
	'<': {Less, shiftLeft, LessEqual}, '>': {Greater, shiftRight, GreaterEqual},
	'=': {assign, Equal, 0}, '!': {Not, 0, NotEqual}, '#': {hash, paste, 0},
	'(': {alone: leftParen}, ')': {alone: rightParen}, '[': {alone: leftBracket}, ']': {alone: rightBracket},
	'{': {alone: leftBrace}, '}': {alone: rightBrace}, ',': {alone: comma}, ';': {alone: semicolon},
	':': {alone: colon}, '?': {alone: question}, '~': {alone: bitNot}, '@': {alone: Product},
}

func punctuator(text string) (Kind, int) {
	c := text[0]
	if c >= utf8.RuneSelf {
		_, length := decodeCharacter(text)
		return stray, length
	}
	row := punctuators[c]
	switch {
	case c == '/' && strings.HasPrefix(text, "/*"):
		return unclosed, len(text)
	case c == '.' && strings.HasPrefix(text, "..."):
		return ellipsis, 3
	case row.alone == 0:
		return stray, 1
	case len(text) == 1:
	case text[1] == '=' && row.withEquals != 0:
		return row.withEquals, 2
	case text[1] == c && row.doubled != 0:
		if (c == '<' || c == '>') && strings.HasPrefix(text[2:], "=") {
			return compoundAssign, 3
		}
		return row.doubled, 2
	}
	return row.alone, 1
}

// restOfLine returns the tokens up to the end of the line.
func (s *scanner) restOfLine() []token {
	var tokens []token
	for t := s.next(true); t.kind != endOfInput && len(tokens) <= maxTokens; t = s.next(true) {
		tokens = append(tokens, t)
	}
	return tokens
}

// skipLine moves to the end of the line, treating only comments and quotes as tokens.
func (s *scanner) skipLine() {
	for s.offset < len(s.text) {
		switch s.text[s.offset] {
		case '\n':
			return
		case '/', '\\', '"', '\'':
			s.next(true)
		default:
			s.offset++
		}
	}
}
