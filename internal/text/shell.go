package text

import (
	"strings"
	"unicode"
)

// ShellWord returns text as one word of a shell, in quotes only if it needs them.
func ShellWord(text string) string {
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+@/:.", r)
	}
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
