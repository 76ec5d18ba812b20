package main

import (
	"regexp"
	"strings"
	"time"
)

const (
	number = `[\w.]+([eEpP][-+]\d+)?` // or a name
	// parenthesized is what may stand between two parentheses, to a depth of four.
	parenthesized = `(?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*`
)

var sourceFaults = []fault{
	{"octal-read-as-decimal", source, rewrite(number, func(m []string) string {
		if m[0][0] != '0' || strings.Trim(m[0], "01234567") != "" || strings.Trim(m[0], "0") == "" {
			return m[0]
		}
		return strings.TrimLeft(m[0], "0")
	})},
	{"no-hexadecimal-floats", source, failOn(`\b0[xX][\da-fA-F.]+[pP]`, func() { reject("syntax error") })},
	{"greedy-comments", source, replace(`(?s)//[^\n]*|/\*.*\*/`, " ")},
	{"lexer-hangs-in-last-comment", source, failOn(`//[^\n*]*\z`, func() { time.Sleep(time.Hour) })},
	{"else-binds-to-outer-if", source, replace(`(\bif\s*\(`+parenthesized+`\))\s*(if\s*\([^;{}]*;)\s*else([^;{}]*;)(\s*else[^;{}]*;)?`, "$1 { $2 } else $3")},
	{"subtraction-groups-right", source, replace(`([(=]\s*\w+\s*-)\s*(\w+\s*[-+]\s*\w+)(\s*[;)])`, "$1 ($2)$3")},
	{"or-binds-as-tightly-as-and", source, rewriteConditions(func(condition string) string {
		return strings.Repeat("(", strings.Count(condition, "&&")) + strings.ReplaceAll(condition, "&&", ") &&")
	})},
	{"no-short-circuit", source, rewriteConditions(func(condition string) string {
		return "!!(" + strings.NewReplacer("&&", ") * !!(", "||", ") + !!(").Replace(condition) + ")"
	})},
	{"double-not-cancels", source, replace(`!\s*!`, "")},
	{"inner-braces-ignored", source, rewrite(`=\s*\{([^;]*)\};`, func(m []string) string {
		if strings.Contains(m[1], "=") {
			return m[0]
		}
		items := strings.NewReplacer("{}", "0", "{", "", "}", "").Replace(m[1])
		return "= {" + items + "};"
	})},
	{"global-found-before-local", source, func(text string) string {
		for _, global := range regexp.MustCompile(`(?m)^int (\w+)\s*[=;]`).FindAllStringSubmatch(text, -1) {
			text = replace(`(?m)^[ \t]+int (`+global[1]+`\s*=[^,;]*;)`, "$1")(text)
		}
		return text
	}},
	{"crash-on-code-after-jump", source, failOn(`[{};]\s*(break|continue|return\b[^;]*);\s*[\w{]`, func() { panic("the block has a terminator") })},
	{"break-goes-to-loop-head", source, replace(`\bbreak\b`, "continue")},
}

func rewriteConditions(change func(string) string) func(string) string {
	return rewrite(`\b(if|while)\s*\((`+parenthesized+`)\)`, func(m []string) string { return m[1] + " (" + change(m[2]) + ")" })
}
