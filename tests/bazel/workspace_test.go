//go:build end_to_end

package bazel

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// Set up once, by TestMain.
var (
	checkout string // The repository.
	scratch  string // Holds the rest, and a `bazel` for PATH in bin/.
	prebuilt string // The unpacked release archive.
	sysy     string // The compiler within it.
)

func TestMain(m *testing.M) {
	err := setUp()
	if err == nil {
		m.Run()
	}
	os.RemoveAll(scratch)
	if err != nil {
		log.Fatal(err)
	}
}

func setUp() (err error) {
	if checkout, err = filepath.Abs("../.."); err != nil {
		return err
	}
	if scratch, err = os.MkdirTemp("", "rules_sysy"); err != nil {
		return err
	}
	machine := runtime.GOOS + "_" + runtime.GOARCH
	prebuilt = filepath.Join(scratch, "rules_sysy-0.0.0")
	sysy = filepath.Join(prebuilt, "toolchains/builtin", machine, "sysy")
	unpack := exec.Command("sh", "-c", `"$0/tools/release" 0.0.0 "$1" "$2" && tar -xzf "$3.tar.gz" -C "$1" && mkdir "$1/bin"`, checkout, scratch, machine, prebuilt)
	if output, err := unpack.CombinedOutput(); err != nil {
		return fmt.Errorf("making a release: %w\n%s", err, output)
	}
	// tools/bazel must not find this script on its own PATH.
	launcher := fmt.Sprintf("#!/bin/sh\nPATH='%s' exec '%s/tools/bazel' --nohome_rc --max_idle_secs=300 \"$@\"\n", os.Getenv("PATH"), checkout)
	if err := os.WriteFile(filepath.Join(scratch, "bin/bazel"), []byte(launcher), 0o777); err != nil {
		return err
	}
	return os.Symlink(sysy, filepath.Join(scratch, "bin/sysy"))
}

// consumerModule is the MODULE.bazel of a workspace that uses the release archive.
func consumerModule() string {
	return fmt.Sprintf("bazel_dep(name = \"rules_sysy\")\nlocal_path_override(module_name = \"rules_sysy\", path = %q)\n", prebuilt)
}

// A workspace is a folder with a Bazel server that ends with the test.
type workspace struct {
	t      testing.TB
	folder string
	env    []string
}

func newWorkspace(t testing.TB, env ...string) *workspace {
	w := &workspace{t: t, folder: t.TempDir(), env: append(os.Environ(), env...)}
	t.Cleanup(func() {
		// Bazel cleans nothing outside a workspace.
		w.write("MODULE.bazel", "")
		w.bazel("clean", "--expunge")
	})
	return w
}

// run returns what a program that must succeed prints.
func (w *workspace) run(program string, args ...string) string {
	w.t.Helper()
	command := exec.Command(program, args...)
	command.Dir, command.Env = w.folder, w.env
	output, err := command.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return string(output)
}

func (w *workspace) bazel(args ...string) string {
	w.t.Helper()
	return w.run(filepath.Join(scratch, "bin/bazel"), args...)
}

func (w *workspace) write(name, content string) {
	w.t.Helper()
	tooltest.Write(w.t, w.folder, name, content)
}

// copySources copies the checkout's files under the given paths, without what git ignores.
func (w *workspace) copySources(paths ...string) {
	w.t.Helper()
	const script = `(cd "$0" && git ls-files -z --cached --others --exclude-standard -- "$@" | tar -c --null --ignore-failed-read -T -) | tar -x`
	w.run("sh", append([]string{"-c", script, checkout}, paths...)...)
}

// copyExamples makes the workspace the examples' module, with another MODULE.bazel.
func (w *workspace) copyExamples(module string) {
	w.t.Helper()
	w.copySources("examples")
	w.run("sh", "-c", "cp -R examples/. . && rm -r examples")
	w.write("MODULE.bazel", module)
}

func (w *workspace) expect(output, pattern string) {
	w.t.Helper()
	if !regexp.MustCompile(pattern).MatchString(output) {
		w.t.Fatalf("no match for %s in:\n%s", pattern, output)
	}
}
