//go:build end_to_end

package bazel

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// With clang as the team's compiler, the official cases pass on the other targets: all of them, or in a quick check every twentieth.
func TestOfficialCasesOnEachTarget(t *testing.T) {
	sources, _ := filepath.Glob(tooltest.Corpus(t) + "/*functional/*.sy")
	if len(sources) != 140 {
		t.Fatalf("the corpus has %d official cases", len(sources))
	}
	w := newWorkspace(t)
	w.write("MODULE.bazel", consumerModule())
	w.write(".bazelrc", "common --sandbox_add_mount_pair=/tmp\n")
	usesFloats := regexp.MustCompile(`float|\d\.\d`)
	comment := regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	cases := map[string][]string{}
	for i, source := range sources {
		if i%20 != 0 && !tooltest.IsFull() {
			continue
		}
		name := filepath.Base(filepath.Dir(source)) + "/" + filepath.Base(source)
		files, _ := filepath.Glob(strings.TrimSuffix(source, "sy") + "*")
		for _, file := range files {
			w.write(filepath.Dir(name)+"/"+filepath.Base(file), tooltest.Read(t, file))
		}
		for _, target := range []string{"aarch64", "armv7", "riscv32"} {
			if target != "riscv32" || !usesFloats.MatchString(comment.ReplaceAllString(tooltest.Read(t, source), "")) {
				cases[target] = append(cases[target], strconv.Quote(name))
			}
		}
	}
	build := `load("@rules_sysy//rules:defs.bzl", "sysy_corpus")` + "\n"
	for target, names := range cases {
		const corpus = `sysy_corpus(name = "%s", srcs = [%s], batches = 1, compiler = "@rules_sysy//toolchains:clang_%[1]s")` + "\n"
		build += fmt.Sprintf(corpus, target, strings.Join(names, ", "))
	}
	w.write("BUILD.bazel", build)
	w.bazel("test", "//...", "--keep_going", "--test_output=errors")
	for target, names := range cases {
		w.expect(tooltest.Read(t, filepath.Join(w.folder, "bazel-testlogs", target, "batch_0/test.log")), fmt.Sprintf(`: %d passed, 0 failed`, len(names)))
		t.Logf("%s: %d cases pass", target, len(names))
	}
}
