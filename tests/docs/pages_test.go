package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bazelbuild/buildtools/build"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const root = "../.."

func pages() []string {
	manual, _ := filepath.Glob(root + "/docs/*.md")
	return append(manual, root+"/README.md")
}

// blocks returns a page's code blocks in one language.
func blocks(t *testing.T, page, language string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(tooltest.Read(t, page), -1) {
		found = append(found, match[1])
	}
	return found
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, dropped := regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`), regexp.MustCompile(`[^\w\n #-]`)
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

func TestStarlarkExamplesUseRealAttributes(t *testing.T) {
	reference := tooltest.Read(t, page)
	for _, page := range pages() {
		for _, example := range blocks(t, page, "python") {
			file, err := build.ParseBuild(page, []byte(example))
			if err != nil {
				t.Fatal(err)
			}
			for _, rule := range file.Rules("") {
				_, section, ours := strings.Cut(reference, "<!-- "+rule.Kind()+" -->")
				section, _, _ = strings.Cut(section, "<!-- end -->")
				for _, attribute := range rule.AttrKeys() {
					if ours && attribute != "name" && !strings.Contains(section, "`"+attribute+"`") {
						t.Errorf("%s: %s has no attribute %s", page, rule.Kind(), attribute)
					}
				}
			}
		}
	}
}

func TestReadmeCompilerCommandsRun(t *testing.T) {
	commands, ok := strings.CutPrefix(blocks(t, root+"/README.md", "sh")[1], "go install ./cmd/sysy\n")
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "benchmarks"), os.DirFS(root+"/benchmarks")); err != nil || !ok {
		t.Fatalf("the README's second block is %q: %v", commands, err)
	}
	output := tooltest.Run(t, "sh", "-ec", `cd "$0"; PATH=$1:$PATH`+"\n"+commands, folder, filepath.Dir(tooltest.Sysy(t)))
	if want := tooltest.Read(t, root+"/benchmarks/sorts.out"); output+"0\n" != want {
		t.Errorf("printed %q, want %q less its exit code", output, want)
	}
	if !strings.Contains(tooltest.Read(t, filepath.Join(folder, "sorts.s")), "main:") {
		t.Error("sorts.s has no main")
	}
}
