//go:build end_to_end

package bazel

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// examplesOnTheArchive returns a new workspace of the examples, which takes the rules from the release archive.
func examplesOnTheArchive(t testing.TB) *workspace {
	archive, err := os.ReadFile(prebuilt + ".tar.gz")
	if err != nil {
		t.Fatal(err)
	}
	sum := sha256.Sum256(archive)
	w := newWorkspace(t)
	w.copyExamples(fmt.Sprintf(`bazel_dep(name = "rules_sysy")
archive_override(module_name = "rules_sysy", urls = ["file://%s.tar.gz"], strip_prefix = %q, integrity = "sha256-%s")
`, prebuilt, filepath.Base(prebuilt), base64.StdEncoding.EncodeToString(sum[:])))
	return w
}

// BenchmarkFirstTest times the examples' first run, with the start of Bazel.
func BenchmarkFirstTest(b *testing.B) {
	for b.Loop() {
		examplesOnTheArchive(b).bazel("test", "//...")
	}
}

func TestExamplesFromTheArchive(t *testing.T) {
	tooltest.Slow(t)
	w := examplesOnTheArchive(t)
	w.expect(w.bazel("test", "//..."), `\d+ worker`)
	if actions := w.bazel("aquery", "deps(//...)", "--output=summary"); strings.Contains(actions, "GoCompile") {
		t.Errorf("the archive compiles Go:\n%s", actions)
	}
}

func TestInitWithTheArchive(t *testing.T) {
	w := newWorkspace(t)
	w.write("zero.sy", "int main() { return 0; }")
	w.write("zero.out", "0")
	w.run(sysy, "init", "--rules="+prebuilt+".tar.gz")
	w.expect(w.bazel("test", "//..."), `1 test passes`)
}

func TestExamplesFromGit(t *testing.T) {
	tooltest.Slow(t)
	origin := &workspace{t: t, folder: t.TempDir(), env: os.Environ()}
	origin.copySources(".")
	commit := origin.run("sh", "-c", "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm test && git rev-parse HEAD")
	w := newWorkspace(t)
	w.copyExamples(fmt.Sprintf(`bazel_dep(name = "rules_sysy")
git_override(module_name = "rules_sysy", remote = "file://%s", commit = %q)
`, origin.folder, strings.TrimSpace(commit)))
	w.expect(w.bazel("test", "//..."), `\d+ worker`)
}

func TestGoInstall(t *testing.T) {
	tooltest.Slow(t)
	w := &workspace{t: t, folder: t.TempDir()}
	w.env = append(os.Environ(), "GOBIN="+w.folder)
	w.run("go", "-C", checkout, "install", "./cmd/sysy")
	w.write("a.sy", "int main() { putint(6 * 7); return 0; }")
	w.expect(w.run("./sysy", "run", "a.sy"), `^42`)
}
