package docs

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bazelbuild/buildtools/build"
	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

var update = flag.Bool("update", false, "rewrite the reference of the rules in docs/")

// Between <!-- NAME --> and <!-- end --> stands the reference of NAME.
var referenceSection = regexp.MustCompile(`(?s)<!-- (\w+) -->\n.*?<!-- end -->`)

func TestRulesReferenceIsCurrent(t *testing.T) {
	definitions := readDefinitions(t, "../../rules/private/*.bzl", "../../toolchains/extensions.bzl")
	undocumented := readDefinitions(t, "../../rules/*.bzl")
	for _, page := range pages() {
		text := tooltest.Read(t, page)
		want := referenceSection.ReplaceAllStringFunc(text, func(old string) string {
			name := referenceSection.FindStringSubmatch(old)[1]
			delete(undocumented, name)
			return fmt.Sprintf("<!-- %s -->\n%s<!-- end -->", name, definitions.reference(t, name))
		})
		if *update {
			check(t, os.WriteFile(page, []byte(want), 0o666))
		} else if difference := cmp.Diff(text, want); difference != "" {
			t.Errorf("%s is stale; run go test ./tests/docs -update\n%s", page, difference)
		}
	}
	for name := range undocumented {
		t.Errorf("no page has a <!-- %s --> section", name)
	}
}

// definitions holds the top-level values and functions of Starlark files, by name.
type definitions map[string]build.Expr

func readDefinitions(t *testing.T, patterns ...string) definitions {
	found := definitions{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			file, err := build.ParseBzl(path, text)
			if err != nil {
				t.Fatal(err)
			}
			for _, statement := range file.Stmt {
				switch statement := statement.(type) {
				case *build.AssignExpr:
					found[build.FormatString(statement.LHS)] = statement.RHS
				case *build.DefStmt:
					found[statement.Name] = statement
				}
			}
		}
	}
	return found
}

func (d definitions) reference(t *testing.T, name string) string {
	switch definition := d[name].(type) {
	case *build.DefStmt:
		return macroReference(definition)
	case *build.CallExpr:
		call := build.NewRule(definition)
		if call.Kind() == "provider" {
			return d.providerReference(call)
		}
		return d.ruleReference(t, call)
	}
	t.Fatalf("the manual describes %s, which is not defined", name)
	return ""
}

func macroReference(macro *build.DefStmt) string {
	summary, arguments, _ := strings.Cut(macro.Body[0].(*build.StringExpr).Value, "\n\n    Args:\n")
	text := summary + "\n\n| Argument | Meaning |\n|---|---|\n"
	for line := range strings.Lines(strings.TrimSpace(arguments)) {
		name, meaning, _ := strings.Cut(strings.TrimSpace(line), ": ")
		text += fmt.Sprintf("| `%s` | %s |\n", name, meaning)
	}
	return text
}

func (d definitions) providerReference(provider *build.Rule) string {
	text := provider.AttrString("doc") + "\n\n| Field | Meaning |\n|---|---|\n"
	fields := d.entries(provider.Attr("fields"))
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		text += fmt.Sprintf("| `%s` | %s |\n", name, fields[name].(*build.StringExpr).Value)
	}
	return text
}

func (d definitions) ruleReference(t *testing.T, rule *build.Rule) string {
	text := rule.AttrString("doc") + "\n\n| Attribute | Type | Meaning |\n|---|---|---|\n"
	attributes := d.entries(rule.Attr("attrs"))
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		attribute := build.NewRule(attributes[name].(*build.CallExpr))
		meaning := attribute.AttrString("doc")
		if meaning == "" {
			t.Errorf("the attribute %s has no doc", name)
		}
		if attribute.Attr("mandatory") != nil {
			meaning += " Required."
		}
		if value := attribute.Attr("default"); value != nil && !strings.Contains(meaning, "By default") {
			meaning += fmt.Sprintf(" Default: `%s`.", oneLine(value))
		}
		kind := strings.ReplaceAll(strings.TrimPrefix(attribute.Kind(), "attr."), "_", " ")
		text += fmt.Sprintf("| `%s` | %s | %s |\n", name, kind, meaning)
	}
	return text
}

// entries evaluates a dict that is a literal, a name or a union, without its private keys.
func (d definitions) entries(dict build.Expr) map[string]build.Expr {
	found := map[string]build.Expr{}
	switch dict := dict.(type) {
	case *build.Ident:
		return d.entries(d[dict.Name])
	case *build.BinaryExpr:
		maps.Copy(found, d.entries(dict.X))
		maps.Copy(found, d.entries(dict.Y))
	case *build.DictExpr:
		for _, entry := range dict.List {
			if key := entry.Key.(*build.StringExpr).Value; !strings.HasPrefix(key, "_") {
				found[key] = entry.Value
			}
		}
	}
	return found
}

func oneLine(value build.Expr) string {
	return strings.NewReplacer("[ ", "[", ", ]", "]").Replace(strings.Join(strings.Fields(build.FormatString(value)), " "))
}
