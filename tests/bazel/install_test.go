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
	"time"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestExamplesFromTheArchive(t *testing.T) {
	tooltest.Slow(t)
	archive, err := os.ReadFile(prebuilt + ".tar.gz")
	if err != nil {
		t.Fatal(err)
	}
	sum := sha256.Sum256(archive)
	w := newWorkspace(t)
	w.copyExamples(fmt.Sprintf(`bazel_dep(name = "rules_sysy")
archive_override(module_name = "rules_sysy", urls = ["file://%s.tar.gz"], strip_prefix = %q, integrity = "sha256-%s")
`, prebuilt, filepath.Base(prebuilt), base64.StdEncoding.EncodeToString(sum[:])))
	start := time.Now()
	w.expect(w.bazel("test", "//..."), `\d+ worker`)
	taken := time.Since(start).Round(time.Second)
	if t.Logf("the examples passed after %v, with the start of Bazel", taken); taken > time.Minute {
		t.Fail()
	}
	if actions := w.bazel("aquery", "deps(//...)", "--output=summary"); strings.Contains(actions, "GoCompile") {
		t.Errorf("the archive compiles Go:\n%s", actions)
	}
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
