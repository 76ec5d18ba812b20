package tooltest

import (
	"fmt"
	"strings"
)

// Numbered repeats a pattern, with '@' counting from 1 and '~' one behind.
func Numbered(n int, pattern string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(pattern, "@", fmt.Sprint(i+1)), "~", fmt.Sprint(i)))
	}
	return b.String()
}

// Nested puts middle inside n pairs of open and end.
func Nested(n int, open, middle, end string) string {
	return strings.Repeat(open, n) + middle + strings.Repeat(end, n)
}
