package docs

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestTroubleshootingQuotesRealMessages(t *testing.T) {
	// tests/bazel provokes the messages of Bazel and the shell that these two quote.
	texts := []string{tooltest.Read(t, root+"/docs/tutorial.md"), tooltest.Read(t, root+"/tests/bazel/testdata/manual_troubleshooting.txtar")}
	comment := regexp.MustCompile(`(?m)^\s*(//|#) .*`)
	for _, folder := range []string{"cmd", "compiler", "internal", "rules", "toolchains"} {
		check(t, filepath.WalkDir(filepath.Join(root, folder), func(path string, _ fs.DirEntry, err error) error {
			if extension := filepath.Ext(path); extension == ".bzl" || extension == ".go" && !strings.HasSuffix(path, "_test.go") {
				texts = append(texts, comment.ReplaceAllString(tooltest.Read(t, path), ""))
			}
			return err
		}))
	}
	messages := regexp.MustCompile("(?m)^\\| `([^`]+)` \\|").FindAllStringSubmatch(tooltest.Read(t, root+"/docs/troubleshooting.md"), -1)
	if len(messages) == 0 {
		t.Fatal("the page quotes no message")
	}
	for _, message := range messages {
		pattern := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(strings.Trim(message[1], "… ")), "…", ".+"))
		if !slices.ContainsFunc(texts, pattern.MatchString) {
			t.Errorf("nothing prints %q", message[1])
		}
	}
}
