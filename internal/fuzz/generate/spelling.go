package generate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// respell writes a strict program as people might, to try a compiler's front end. Its meaning stays.
func (g *generator) respell(text tokens) string {
	text = g.dropParentheses(text, oneOf(g, 100, 100, 100, 70))
	g.rename(text)
	if g.has(Literals) && g.chance(35) {
		g.changeBases(text)
	}
	if g.chance(10) {
		text.squeeze()
	}
	text.separateSigns()
	if g.has(Comments) && g.chance(30) {
		g.addComments(text)
	}
	source := text.String()
	if g.chance(8) {
		source = strings.ReplaceAll(source, "  ", "\t")
	}
	if g.chance(4) {
		source = strings.ReplaceAll(source, "\n", "\r\n")
	}
	return source
}

// dropParentheses removes a share of those that precedence makes needless.
func (g *generator) dropParentheses(text tokens, share int) tokens {
	for open := len(text) - 1; open > 0; open-- {
		before := text[open-1]
		if !text[open].is("(") || before.isWord() && !before.is("return") || !g.chance(share) {
			continue
		}
		end, inner := text.partner(open), unary+1
		for i := open + 1; i < end; i++ {
			if text[i].is("(", "[") {
				i = text.partner(i)
			} else if level := text.precedence(i); level == additive || level == multiplicative {
				inner = min(inner, level)
			}
		}
		if inner > text.precedence(open-1) && inner >= text.precedence(end+1) {
			text[open+1].space = text[open].space
			text = slices.Delete(slices.Delete(text, end, end+1), open, open+1)
		}
	}
	return text
}

func (g *generator) changeBases(text tokens) {
	for i, t := range text {
		if value, err := strconv.Atoi(t.text); err == nil && g.chance(25) {
			text[i].text = fmt.Sprintf(oneOf(g, "0%o", "0%o", "00%o", "0x%x", "0x%X", "0X%x", "0x%08X"), value)
		}
	}
}

// squeeze removes the spaces within lines, but for those between words.
func (all tokens) squeeze() {
	for i := 1; i < len(all); i++ {
		if all[i].space == " " && (!all[i-1].isWord() || !all[i].isWord()) {
			all[i].space = ""
		}
	}
}

// separateSigns keeps C from reading ++ or --, or the sign of an exponent after a number such as 0xE.
func (all tokens) separateSigns() {
	for i := 1; i < len(all); i++ {
		before, t := all[i-1], all[i]
		endsLikeExponent := before.isNumber() && strings.HasSuffix(strings.ToLower(before.text), "e")
		if t.space == "" && t.is("+", "-") && (before.is(t.text) || endsLikeExponent) {
			all[i].space = " "
		}
	}
}

func (g *generator) addComments(text tokens) {
	for range g.between(1, 5) {
		t := &text[g.random.IntN(len(text))]
		if strings.HasPrefix(t.space, "\n") || g.chance(15) {
			t.space = oneOf(g, " //", " // return 0;", " // /* opens nothing", " //* one line */ + 1", " /// */", " // 注释", " // it's \"so\"") + "\n" + strings.TrimPrefix(t.space, "\n")
		} else {
			t.space = oneOf(g, " /**/", " /***/", " /* a */", " /** b **/", " /*/ c */", " /* // */", " /* /* */", " /* * / */", " /* d\n * e\n */", " /* 注释 */") + t.space
		}
	}
	if last := &text[len(text)-1]; g.chance(20) {
		last.space += oneOf(g, "// no newline follows", "/* nor here */")
	}
}
