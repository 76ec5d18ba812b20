package docs

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const root = "../.."

func pages() []string {
	manual, _ := filepath.Glob(root + "/docs/*.md")
	return append(manual, root+"/README.md", root+"/README.zh.md")
}

// block is a fenced piece of a page.
type block struct {
	page           string // its name, without the folder
	line           int
	language, text string
}

func (b block) String() string { return fmt.Sprintf("%s:%d", b.page, b.line) }

func allBlocks(t *testing.T) (found []block) {
	fence := regexp.MustCompile("^\\s*(?:```|~~~)+\\s*(\\S*)")
	for _, page := range pages() {
		open := false
		for i, line := range slices.Collect(strings.Lines(tooltest.Read(t, page))) {
			if match := fence.FindStringSubmatch(line); match != nil {
				if open = !open; open {
					found = append(found, block{page: filepath.Base(page), line: i + 1, language: match[1]})
				}
			} else if open {
				found[len(found)-1].text += line
			}
		}
	}
	return found
}

// blocks returns the manual's blocks in one language.
func blocks(t *testing.T, language string) []block {
	found := slices.DeleteFunc(allBlocks(t), func(b block) bool { return b.language != language })
	if len(found) == 0 {
		t.Fatalf("the manual has no %s block", language)
	}
	return found
}

// The other tests find examples by their language, so one with a wrong label would escape them.
func TestEveryBlockNamesItsLanguage(t *testing.T) {
	command := regexp.MustCompile(`(?m)^(\$ |tools/|go (test|run) |bazel (test|build|run) |sysy (-|run |opt |as |init|gen|\S+\.(sy|ll|s)\b))`)
	for _, b := range allBlocks(t) {
		if known := []string{"sh", "c", "python", "bazelrc", "json", "yaml", "text"}; !slices.Contains(known, b.language) {
			t.Errorf("%v: the block is labelled %q, which is none of %v", b, b.language, known)
		} else if b.language == "text" && command.MatchString(b.text) {
			t.Errorf("%v: the block has commands, so label it sh", b)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, dropped := regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`), regexp.MustCompile(`[^\w\p{Han}\n #-]`)
	for _, page := range pages() {
		for _, match := range link.FindAllStringSubmatch(tooltest.Read(t, page), -1) {
			target, heading := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if heading != "" {
				text := strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(tooltest.Read(t, target)), ""), " ", "-")
				if !strings.Contains(text, "#-"+heading+"\n") {
					t.Errorf("%s: %s has no heading %s", page, target, heading)
				}
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	index := tooltest.Read(t, root+"/docs/README.md")
	for _, page := range pages() {
		if name := filepath.Base(page); !strings.HasPrefix(name, "README") && !strings.Contains(index, "("+name+")") {
			t.Errorf("docs/README.md has no link to %s", name)
		}
	}
}
