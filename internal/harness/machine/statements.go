package machine

import (
	"bytes"
	"iter"
)

// statements yields each statement in lower case, without labels and comments, and with one space after
// its mnemonic and none elsewhere. It takes the comment marks of all machines.
func statements(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var line []byte
		for at := 0; at < len(text); {
			line, at = readStatement(line[:0], text, at)
			if line = bytes.TrimSuffix(line, []byte(" ")); len(line) > 0 && !yield(line) {
				return
			}
		}
	}
}

// readStatement appends the statement that starts at a place, and returns where the next one starts.
func readStatement(line, text []byte, at int) ([]byte, int) {
	hasOperands := false
	for ; at < len(text) && text[at] != '\n' && text[at] != ';'; at++ {
		switch c, rest := text[at], text[at:]; {
		case bytes.HasPrefix(rest, []byte("/*")):
			at += 2 + lengthBefore(rest[2:], "*/") + 1
		case c == '@' || bytes.HasPrefix(rest, []byte("//")) || c == '#' && !startsImmediate(line):
			at += lengthBefore(rest, "\n") - 1
		case c == '\'' && len(rest) > 1 && rest[1] == '"':
			at++
		case c == '"':
			length := stringLength(rest)
			line = append(line, rest[:length]...)
			at += length - 1
		case c == ':' && !hasOperands:
			line = line[:0]
		case c == ' ' || c == '\t' || c == '\r':
			if len(line) > 0 && !hasOperands {
				line, hasOperands = append(line, ' '), true
			}
		case 'A' <= c && c <= 'Z':
			line = append(line, c-'A'+'a')
		default:
			line = append(line, c)
		}
	}
	return line, at + 1
}

// startsImmediate reports whether a # after this much of a statement is ARM's mark of a constant.
func startsImmediate(line []byte) bool { return bytes.HasSuffix(line, []byte(",")) }

func lengthBefore(text []byte, end string) int {
	before, _, _ := bytes.Cut(text, []byte(end))
	return len(before)
}

// stringLength measures a string with its quotes. GNU as lets one run over lines.
func stringLength(text []byte) int {
	for at := 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(text)
}
