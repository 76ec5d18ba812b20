//go:build end_to_end

package bazel

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// BenchmarkAgainstAScript times the official cases under Bazel, with its server
// and tools ready, as fractions of the time that a script takes with gcc -O2.
// The script is the judge that lies beside the public corpus.
func BenchmarkAgainstAScript(b *testing.B) {
	corpus := tooltest.Corpus(b)
	w := newWorkspace(b)
	w.run("cp", "-R", "--no-preserve=mode", corpus+"/functional", corpus+"/hidden_functional", ".")
	w.write("MODULE.bazel", consumerModule())
	w.write("BUILD.bazel", `load("@rules_sysy//rules:defs.bzl", "sysy_corpus")
sysy_corpus(name = "cases", srcs = glob(["functional/*.sy", "hidden_functional/*.sy"]))
`)
	w.bazel("test", "//:cases")

	timed := func(total *time.Duration, want string, work func() string) {
		start := time.Now()
		output := work()
		*total += time.Since(start)
		w.expect(output, want)
	}
	judge := func() string {
		return w.run("python3", filepath.Join(corpus, "../judge/judge"), "gcc-O2", "functional", "hidden_functional")
	}
	test := func() string { return w.bazel("test", "//:cases", "--test_summary=terse") }
	var script, whole, edit time.Duration
	for round := 0; b.Loop(); round++ {
		timed(&script, "140 passed", judge)
		w.bazel("clean")
		timed(&whole, "Executed 140 out of 140", test)
		w.write("functional/00_main.sy", fmt.Sprintf("int main() { return 3 + (getch() == %d); }", round+1))
		timed(&edit, "Executed 1 out of 140", test)
	}
	b.ReportMetric(script.Seconds()/float64(b.N), "script-s")
	b.ReportMetric(whole.Seconds()/script.Seconds(), "whole/script")
	b.ReportMetric(edit.Seconds()/script.Seconds(), "edit/script")
}
