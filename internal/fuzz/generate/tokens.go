package generate

import (
	"slices"
	"strings"
)

// A token is a word or an operator of generated text, with the space before it.
type token struct {
	space, text string
	flipped     bool // by a repair
}

// tokens is a program without comments.
type tokens []token

func isWordByte(b byte) bool {
	return b == '_' || b == '.' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func (t token) isWord() bool   { return t.text != "" && isWordByte(t.text[0]) }
func (t token) isNumber() bool { return t.isWord() && t.text[0] <= '9' }

func (t token) is(texts ...string) bool { return slices.Contains(texts, t.text) }

// split cuts text into tokens. The last is empty, and holds the final space.
func split(text string) (all tokens) {
	for {
		rest := strings.TrimLeft(text, " \n")
		t := token{space: text[:len(text)-len(rest)]}
		if rest == "" {
			return append(all, t)
		}
		end := 1
		if t.text = rest[:1]; t.isWord() {
			exponent := "eE"
			if strings.HasPrefix(rest, "0x") || strings.HasPrefix(rest, "0X") {
				exponent = "pP"
			}
			isSign := func() bool {
				return t.isNumber() && strings.ContainsAny(rest[end:end+1], "+-") && strings.ContainsAny(rest[end-1:end], exponent)
			}
			for end < len(rest) && (isWordByte(rest[end]) || isSign()) {
				end++
			}
		} else if len(rest) > 1 && slices.Contains([]string{"<=", ">=", "==", "!=", "&&", "||"}, rest[:2]) {
			end = 2
		}
		t.text, text = rest[:end], rest[end:]
		all = append(all, t)
	}
}

func (all tokens) String() string {
	var text strings.Builder
	for _, t := range all {
		text.WriteString(t.space)
		text.WriteString(t.text)
	}
	return text.String()
}

// at returns the index of the token at a line and column, or -1.
func (all tokens) at(line, column int) int {
	l, c := 1, 1
	for i, t := range all {
		if c += len(t.space); strings.Contains(t.space, "\n") {
			l, c = l+strings.Count(t.space, "\n"), len(t.space)-strings.LastIndexByte(t.space, '\n')
		}
		if l == line && c == column {
			return i
		}
		c += len(t.text)
	}
	return -1
}

// partner returns the index of the bracket that pairs with the one at i.
func (all tokens) partner(i int) int {
	step := 1
	if all[i].is(")", "]", "}") {
		step = -1
	}
	for depth := 0; ; i += step {
		switch all[i].text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth == 0 {
			return i
		}
	}
}

// The precedences of operators. Any other token has none.
const (
	none = iota
	additive
	multiplicative
	unary
)

// precedence is that of the arithmetic operator at i.
func (all tokens) precedence(i int) int {
	switch before := all[max(i-1, 0)]; {
	case all[i].is("*", "/", "%"):
		return multiplicative
	case !all[i].is("+", "-", "!"):
		return none
	case before.is(")", "]") || before.isWord() && !before.is("return", "else"):
		return additive
	}
	return unary
}

// operandEnd returns the index after the right operand of the operator at i.
func (all tokens) operandEnd(i int) int {
	level := min(all.precedence(i), multiplicative)
	for i++; ; i++ {
		if all[i].is("(", "[") {
			i = all.partner(i)
		} else if !all[i].isWord() && all.precedence(i) <= level {
			return i
		}
	}
}

// operandStart returns the index of the left operand of the operator at i.
func (all tokens) operandStart(i int) int {
	level := all.precedence(i)
	for i--; ; i-- {
		if all[i].is(")", "]") {
			i = all.partner(i)
		} else if all[i].is("return") || !all[i].isWord() && all.precedence(i) < level {
			return i + 1
		}
	}
}
