package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

// explainCharacter names a character that starts no token, and the one that was probably meant.
func explainCharacter(text string) string {
	const lookAlikes, meanings = "“”‘’【】《》、。–—−×÷≤≥≠", `" " ' ' [ ] < > , . - - - * / <= >= !=`
	r, _ := decodeCharacter(text)
	switch i := slices.Index([]rune(lookAlikes), r); {
	case r == '\u3000':
		return "full-width space (U+3000); write an ordinary space ' '"
	case '！' <= r && r <= '～':
		return fmt.Sprintf("full-width '%c' (%[1]U); did you mean '%c'?", r, r-'！'+'!')
	case i >= 0:
		return fmt.Sprintf("unexpected '%c' (%[1]U); did you mean '%s'?", r, strings.Fields(meanings)[i])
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
