package llvm

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

type tokenKind uint8

const (
	endOfFile   tokenKind = iota
	word                  // define, i32, ...
	number                // -1, 1.0e+20, 0x7FF8000000000000
	quoted                // "text"
	label                 // name:
	localName             // %name
	globalName            // @name
	metaName              // !name, !0
	groupName             // #0, #dbg_value
	comdatName            // $name
	punctuation           // any other character
)

type token struct {
	kind       tokenKind
	startsLine bool
	text       string // without sigil, colon, quotes or escapes
	offset     int
}

// scanner holds the current token. It reports an error by panicking with a source.Diagnostic.
type scanner struct {
	file *source.File
	token
	end             int // of the current token
	line, lineStart int
	nameRunEnd      int    // of the latest run of name bytes
	commentLabel    string // from a "; <label>:N" comment just before the token
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '.' || c == '$' || c == '-'
}

func nameEnd(text string, i int) int {
	for i < len(text) && isNameByte(text[i]) {
		i++
	}
	return i
}

func (s *scanner) failAt(offset int, format string, args ...any) {
	panic(s.file.Errorf(offset, format, args...))
}

func (s *scanner) expected(what string) {
	if s.kind == endOfFile {
		s.failAt(s.offset, "expected %s, found the end of the file", what)
	}
	s.failAt(s.offset, "expected %s, found %.40q", what, s.file.Text[s.offset:s.end])
}

// refuse rejects the construct that the current token names.
func (s *scanner) refuse(what string) { s.failAt(s.offset, "unsupported %s '%.40s'", what, s.text) }

// next moves on, and returns the token that was current.
func (s *scanner) next() token {
	previous := s.token
	s.skipSpace()
	text, start := s.file.Text, s.end
	s.offset = start
	if start == len(text) {
		s.kind, s.text = endOfFile, ""
		return previous
	}
	switch c := text[start]; {
	case c == '%':
		s.scanName(localName)
	case c == '@':
		s.scanName(globalName)
	case c == '!' && nameEnd(text, start+1) > start+1:
		s.scanName(metaName)
	case c == '#':
		s.scanName(groupName)
	case c == '"':
		s.kind = quoted
		if s.scanQuoted(); s.acceptColon() {
			s.text = quotedName(s.text)
		}
	case isNameByte(c) || c == '+':
		s.scanBare()
	default:
		_, length := utf8.DecodeRuneInString(text[start:])
		s.end += length
		s.kind, s.text = punctuation, text[start:s.end]
	}
	return previous
}

// scanBare reads a token without a sigil. As in LLVM, only a label takes every byte of
// a name: a number or a type ends where it can, so 4x and i32-1 are two tokens each.
func (s *scanner) scanBare() {
	text, start := s.file.Text, s.offset
	if s.nameRunEnd <= start { // each run of name bytes is searched once, however many tokens it holds
		s.nameRunEnd = nameEnd(text, start)
	}
	if s.end = s.nameRunEnd; s.end > start && s.acceptColon() {
		s.text = plainName(text[start:s.nameRunEnd])
		return
	}
	s.kind = word
	literalEnd := start
	if c := text[start]; c <= '9' || strings.HasPrefix(text[start+1:], "0x") {
		literalEnd = numberEnd(text, start)
	}
	switch rest := text[start:]; {
	case rest[0] == '$':
		s.end = start
		s.scanName(comdatName)
		return
	case literalEnd > start:
		s.kind, s.end = number, literalEnd
	case rest[0] == 'i' && skipAny(text, start+1, digits) > start+1:
		s.end = skipAny(text, start+1, digits)
	case strings.HasPrefix(rest, "..."):
		s.end = start + len("...")
	default:
		// A keyword ends at ".", "$" or "-", the name bytes below "0".
		for s.end = start + 1; s.end < s.nameRunEnd && text[s.end] >= '0'; {
			s.end++
		}
	}
	s.text = text[start:s.end]
}

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdefABCDEF"
)

func skipAny(text string, i int, set string) int {
	for i < len(text) && strings.IndexByte(set, text[i]) >= 0 {
		i++
	}
	return i
}

// numberEnd returns the end of the number at start, or start if there is none.
func numberEnd(text string, start int) int {
	skipOne := func(i int, set string) int { return skipAny(text[:min(i+1, len(text))], i, set) }
	if i := skipOne(start, "us"); strings.HasPrefix(text[i:], "0x") {
		if first := skipOne(i+2, "KLMHR"); skipAny(text, first, hexDigits) > first {
			return skipAny(text, first, hexDigits)
		}
	}
	first := skipOne(start, "+-")
	end := skipAny(text, first, digits)
	if end == first {
		return start
	}
	if skipOne(end, ".") > end {
		end = skipAny(text, end+1, digits)
	}
	if skipOne(end, "eE") > end {
		if first := skipOne(end+1, "+-"); skipAny(text, first, digits) > first {
			return skipAny(text, first, digits)
		}
	}
	return end
}

func isNumeral(name string) bool { return name != "" && skipAny(name, 0, digits) == len(name) }

// plainName and quotedName return the text of a local name: %07 is %7, and %"7" is another value.
func plainName(name string) string {
	if len(name) > 1 && name[0] == '0' && isNumeral(name) {
		return strings.TrimLeft(name[:len(name)-1], "0") + name[len(name)-1:]
	}
	return name
}

func quotedName(name string) string {
	if isNumeral(name) {
		return `"` + name + `"`
	}
	return name
}

func (s *scanner) skipSpace() {
	text := s.file.Text
	s.startsLine, s.commentLabel = false, ""
	for s.end < len(text) {
		switch text[s.end] {
		case '\n':
			s.end++
			s.line++
			s.startsLine, s.lineStart = true, s.end
		case ' ', '\t', '\f', 0:
			s.end++
		case '/':
			if !strings.HasPrefix(text[s.end:], "/*") {
				return
			}
			comment, _, closed := strings.Cut(text[s.end+2:], "*/")
			if !closed {
				s.failAt(s.end, "the comment is never closed")
			}
			s.end += len(comment) + len("/**/")
			s.line += strings.Count(comment, "\n")
		case ';':
			comment, _, _ := strings.Cut(text[s.end:], "\n")
			s.end += len(comment)
			if name, ok := strings.CutPrefix(strings.TrimLeft(comment, "; \t"), "<label>:"); ok {
				name = strings.TrimLeft(name, " %")
				s.commentLabel = name[:nameEnd(name, 0)]
			}
		default:
			return
		}
	}
}

func (s *scanner) scanName(kind tokenKind) {
	text := s.file.Text
	s.kind = kind
	s.end++
	if strings.HasPrefix(text[s.end:], `"`) {
		if s.scanQuoted(); kind == localName {
			s.text = quotedName(s.text)
		}
	} else {
		s.end = nameEnd(text, s.end)
		s.text = plainName(text[s.offset+1 : s.end])
		if kind == globalName && s.text != "" && isDigit(s.text[0]) { // a number is no name for a symbol
			s.text = "unnamed." + s.text
		}
	}
	if s.text == "" {
		s.failAt(s.offset, "expected a name after '%c'", text[s.offset])
	}
}

// acceptColon makes the token a label if a colon follows it.
func (s *scanner) acceptColon() bool {
	if !strings.HasPrefix(s.file.Text[s.end:], ":") {
		return false
	}
	s.kind = label
	s.end++
	return true
}

func (s *scanner) scanQuoted() {
	body, _, closed := strings.Cut(s.file.Text[s.end+1:], `"`)
	if !closed {
		s.failAt(s.end, "the string has no closing quote")
	}
	s.end += len(body) + 2
	s.line += strings.Count(body, "\n")
	s.text = unescape(body)
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if strings.HasPrefix(text[i:], `\\`) {
			i++
		} else if c == '\\' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c = byte(code)
				i += 2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// at reports whether the current token is the given word or punctuation.
func (s *scanner) at(text string) bool {
	return s.text == text && (s.kind == word || s.kind == punctuation)
}

func (s *scanner) accept(text string) bool {
	if !s.at(text) {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.expected("'" + text + "'")
	}
}

func (s *scanner) take(kind tokenKind, what string) token {
	if s.kind != kind {
		s.expected(what)
	}
	return s.next()
}

// acceptComma takes a comma, unless it leads to the metadata that ends an instruction.
func (s *scanner) acceptComma() bool {
	if !s.at(",") {
		return false
	}
	before := *s
	if s.next(); s.kind == metaName {
		*s = before
		return false
	}
	return true
}

// list reads items separated by commas, and the bracket that closes them.
func (s *scanner) list(closer string, item func()) {
	for more := !s.at(closer); more; more = s.accept(",") {
		item()
	}
	s.expect(closer)
}

// count reads a number that is not negative.
func (s *scanner) count() int64 {
	value, err := strconv.ParseInt(s.text, 10, 64)
	if s.kind != number || err != nil || value < 0 {
		s.expected("a count")
	}
	s.next()
	return value
}

// skipGroup skips a pair of brackets and all between them.
func (s *scanner) skipGroup() {
	start := s.offset
	if !s.at("(") && !s.at("{") {
		s.expected("'(' or '{'")
	}
	for depth := 0; ; {
		switch {
		case s.kind == endOfFile:
			s.failAt(start, "this bracket is never closed")
		case s.at("(") || s.at("{"):
			depth++
		case s.at(")") || s.at("}"):
			depth--
		}
		if s.next(); depth == 0 {
			return
		}
	}
}
