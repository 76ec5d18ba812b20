package asm

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// blankComments returns text with every comment turned into spaces, so that offsets stay as they are.
func blankComments(text string) string {
	if !strings.Contains(text, "#") && !strings.Contains(text, "/*") {
		return text
	}
	out := []byte(text)
	for i := 0; i < len(text); {
		closer := ""
		if text[i] == '#' {
			closer = "\n"
		} else if strings.HasPrefix(text[i:], "/*") {
			closer = "*/"
		} else {
			i = skipToken(text, i)
			continue
		}
		end := len(text)
		if length := strings.Index(text[i+len(closer):], closer); length >= 0 {
			end = i + length + 2*len(closer)
		}
		for ; i < end; i++ {
			if out[i] != '\n' || closer == "*/" {
				out[i] = ' '
			}
		}
	}
	return string(out)
}

// skipToken steps over a string, which may span lines, a character literal or one byte.
func skipToken(text string, i int) int {
	quote := text[i]
	within := func(i int) bool { return i < len(text) && (text[i] != '\n' || quote == '"') }
	step := func() {
		if text[i] == '\\' && within(i+1) {
			i++
		}
		i++
	}
	i++
	if quote != '"' && quote != '\'' {
		return i
	}
	for within(i) && (text[i] != '"' || quote == '\'') {
		if step(); quote == '\'' {
			break
		}
	}
	if within(i) && text[i] == quote {
		i++
	}
	return i
}

// statementEnd returns the offset of the newline, semicolon or zero byte that ends the statement at start.
func statementEnd(text string, start int) int {
	for start < len(text) && text[start] != '\n' && text[start] != ';' && text[start] != 0 {
		start = skipToken(text, start)
	}
	return start
}

// A cursor reads one statement. After a failure it is at the end, and later failures are ignored.
type cursor struct {
	text     string // ends with the statement
	position int
	failure  string
	failedAt int
}

func (c *cursor) failAt(position int, format string, args ...any) {
	if c.failure == "" {
		c.failure, c.failedAt = fmt.Sprintf(format, args...), position
	}
	c.position = len(c.text)
}

// expected fails with what should have come next.
func (c *cursor) expected(what string) {
	if c.failure != "" {
		return
	}
	start, found := c.mark(), "the end of the line"
	if word := c.word(); word != "" {
		found = "'" + word + "'"
	} else if !c.atEnd() {
		r, _ := utf8.DecodeRuneInString(c.text[start:])
		found = fmt.Sprintf("%q", r)
	}
	c.failAt(start, "expected %s, found %s", what, found)
}

// mark skips blanks and returns the position.
func (c *cursor) mark() int {
	if c.failure != "" {
		c.position = len(c.text) // even if a reader has gone back, so that every loop ends
	}
	for c.position < len(c.text) {
		if b := c.text[c.position]; b != ' ' && b != '\t' && b != '\r' && b != '\f' && b != '\v' {
			break
		}
		c.position++
	}
	return c.position
}

func (c *cursor) atEnd() bool { return c.mark() == len(c.text) }

// peek returns the next byte that is not blank, or 0.
func (c *cursor) peek() byte {
	if c.atEnd() {
		return 0
	}
	return c.text[c.position]
}

func (c *cursor) accept(b byte) bool {
	if c.peek() != b {
		return false
	}
	c.position++
	return true
}

func (c *cursor) expect(b byte) {
	if !c.accept(b) {
		c.expected("'" + string(rune(b)) + "'")
	}
}

// word reads a name or a number; it is empty if there is none.
func (c *cursor) word() string {
	start := c.mark()
	for c.position < len(c.text) && isa.IsSymbolByte(c.text[c.position]) {
		c.position++
	}
	return c.text[start:c.position]
}

// rest reads all that is left.
func (c *cursor) rest() string {
	start := c.mark()
	c.position = len(c.text)
	return strings.TrimSpace(c.text[start:])
}

// skipOperands ignores all that is left. An open string would take the lines after it along, and so is an error.
func (c *cursor) skipOperands() {
	for !c.atEnd() {
		if c.peek() == '"' {
			c.string()
		} else {
			c.position = skipToken(c.text, c.position)
		}
	}
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// name reads a symbol, which may be in quotes.
func (c *cursor) name() string {
	start, name := c.mark(), ""
	if c.peek() == '"' {
		name = c.string()
	} else if !isDigit(c.peek()) {
		name = c.word()
	}
	if name == "" || strings.ContainsAny(name, "\x00\n") {
		c.position = start
		c.expected("a symbol")
	}
	return name
}

func (c *cursor) string() string {
	start := c.mark()
	if !c.accept('"') {
		c.expected("a string")
		return ""
	}
	var out []byte
	for c.position < len(c.text) {
		if c.text[c.position] == '"' {
			c.position++
			return string(out)
		}
		out = append(out, c.character())
	}
	c.failAt(start, "this string has no closing quote")
	return ""
}

// character reads one byte of a literal, or an escape.
func (c *cursor) character() byte {
	b := c.text[c.position]
	c.position++
	if b != '\\' || c.position == len(c.text) {
		return b
	}
	b = c.text[c.position]
	if isDigit(b) {
		return c.digits(8, 3)
	}
	c.position++
	if b == 'x' || b == 'X' {
		return c.digits(16, len(c.text))
	}
	if i := strings.IndexByte("bfnrtv", b); i >= 0 {
		return "\b\f\n\r\t\v"[i]
	}
	return b
}

func (c *cursor) digits(base, most int) (value byte) {
	for ; most > 0 && c.position < len(c.text); most-- {
		digit := strings.IndexByte("0123456789abcdef"[:max(base, 10)], c.text[c.position]|0x20)
		if digit < 0 {
			break
		}
		value = value*byte(base) + byte(digit)
		c.position++
	}
	return value
}
