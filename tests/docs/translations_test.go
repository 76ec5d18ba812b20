package docs

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

var (
	fenced     = regexp.MustCompile("(?s)```.*?```")
	inlineCode = regexp.MustCompile("`[^`\n]+`")
	boldFigure = regexp.MustCompile(`\*\*([\d.]+)\*\*`)
)

func TestTranslationsHaveTheSameCodeAndFigures(t *testing.T) {
	parts := func(page string) [][]string {
		text := tooltest.Read(t, page)
		inline := inlineCode.FindAllString(fenced.ReplaceAllString(text, ""), -1)
		return [][]string{fenced.FindAllString(text, -1), slices.Compact(slices.Sorted(slices.Values(inline))), boldFigure.FindAllString(text, -1)}
	}
	for _, name := range []string{"README", "docs/tutorial", "docs/troubleshooting"} {
		if difference := cmp.Diff(parts(root+"/"+name+".md"), parts(root+"/"+name+".zh.md")); difference != "" {
			t.Errorf("%s.zh.md differs from the English page:\n%s", name, difference)
		}
	}
}

// tests/bazel runs the tutorial, and keeps its outputs current.
func TestReadmeShowsWhatOtherPagesDo(t *testing.T) {
	readme, tutorial := tooltest.Read(t, root+"/README.md"), tooltest.Read(t, root+"/docs/tutorial.md")
	sessions := regexp.MustCompile("```sh\n[^`]*```\n\n```text\n[^`]*```").FindAllString(readme, -1)
	if len(sessions) != strings.Count(readme, "```text") {
		t.Error("the README shows an output without its command")
	}
	for _, session := range sessions {
		if !strings.Contains(tutorial, session) {
			t.Errorf("the tutorial lacks this part of the README:\n%s", session)
		}
	}
	for _, figure := range boldFigure.FindAllStringSubmatch(readme, -1) {
		if !strings.Contains(tooltest.Read(t, root+"/docs/performance.md"), "| "+figure[1]+" |") {
			t.Errorf("docs/performance.md has no figure %s", figure[1])
		}
	}
}
