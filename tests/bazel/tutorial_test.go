//go:build end_to_end

package bazel

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

var update = flag.Bool("update", false, "rewrite the outputs that the tutorial and the README show")

// The tools are prebuilt here, to save minutes. TestReadme builds them from source.
func TestTutorial(t *testing.T) {
	w := newWorkspace(t, "PATH="+filepath.Dir(sysy)+":"+os.Getenv("PATH")+":"+filepath.Join(checkout, "tools"))
	steps := follow(w, "docs/tutorial.md", checkout, strings.NewReplacer(
		"cp -r docs/tutorial ", "cp -r docs/tutorial/. ",
		"~/sysy-tutorial", w.folder,
		"sysy init", "sysy init --rules="+prebuilt,
	))
	if !*update {
		checkOutputs(t, steps)
		return
	}
	// tests/docs checks that the blocks of these pages are those of the tutorial.
	for _, page := range []string{"docs/tutorial.md", "docs/tutorial.zh.md", "README.md", "README.zh.md"} {
		text := tooltest.Read(t, filepath.Join(checkout, page))
		for _, s := range steps {
			if s.shown != "" {
				text = strings.ReplaceAll(text, "```text\n"+s.shown+"```", "```text\n"+s.printed+"```")
			}
		}
		tooltest.Write(t, checkout, page, text)
	}
}

// The home is empty but for the caches of downloads. tools/check is left out, since it runs this test.
func TestReadme(t *testing.T) {
	tooltest.Slow(t)
	caches, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	clone := &workspace{t: t, folder: t.TempDir(), env: os.Environ()}
	clone.copySources(".")
	env := []string{"HOME=" + t.TempDir(), "XDG_CACHE_HOME=" + caches}
	for _, name := range []string{"GOENV", "GOPATH"} {
		env = append(env, name+"="+strings.TrimSpace(clone.run("go", "env", name)))
	}
	w := newWorkspace(t, env...)
	checkOutputs(t, follow(w, "README.md", clone.folder, strings.NewReplacer(
		"cp -r docs/tutorial ", "cp -r docs/tutorial/. ",
		"~/sysy-tutorial", w.folder,
		"tools/check\n", "",
	)))
}

// A step is a block of commands, and the block of output that follows it, if any.
type step struct{ commands, shown, printed string }

// follow types a page's commands into one shell, which starts in folder, and adds its Starlark to BUILD.bazel.
// Only commands whose output is shown may fail.
func follow(w *workspace, page, folder string, edits *strings.Replacer) (steps []step) {
	t, outputs := w.t, w.t.TempDir()
	script := "set -e; cd \"$1\"\n"
	blocks := codeBlock.FindAllStringSubmatch(tooltest.Read(t, filepath.Join(checkout, page)), -1)
	for i, block := range blocks {
		switch language, text := block[1], block[2]; language {
		case "python":
			script += fmt.Sprintf("cat >>BUILD.bazel <<'END'\n%sEND\n", text)
		case "sh":
			s, onFailure := step{commands: text}, ""
			if i+1 < len(blocks) && blocks[i+1][1] == "text" {
				s.shown, onFailure = blocks[i+1][2], " || true"
			}
			script += fmt.Sprintf("{\n%s} >\"$2/%d\"%s\n", edits.Replace(text), len(steps), onFailure)
			steps = append(steps, s)
		}
	}
	t.Log(w.run("bash", "-c", script, page, folder, outputs))
	outputBase := regexp.MustCompile(`/\S+/testlogs/`)
	for i := range steps {
		steps[i].printed = outputBase.ReplaceAllString(tooltest.Read(t, filepath.Join(outputs, fmt.Sprint(i))), ".../testlogs/")
	}
	return steps
}

func checkOutputs(t *testing.T, steps []step) {
	for _, s := range steps {
		if s.shown != "" && withoutMeasurements(s.shown) != withoutMeasurements(s.printed) {
			t.Errorf("%sprinted\n%s\nbut the page shows\n%s\nIf that is right, run this test with -update.", s.commands, s.printed, s.shown)
		}
	}
}

// withoutMeasurements drops the tests' times, and a report's figures, which change with the optimizer.
func withoutMeasurements(output string) string {
	output = regexp.MustCompile(` in \d+\.\ds`).ReplaceAllString(output, "")
	figure := regexp.MustCompile(`\d+[.,][\d,]+|[ †-]`)
	return regexp.MustCompile(`(?m)^\|.*`).ReplaceAllStringFunc(output, func(row string) string { return figure.ReplaceAllString(row, "") })
}
