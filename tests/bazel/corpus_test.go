//go:build end_to_end

package bazel

import (
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// initializedCorpus returns a copy of the public corpus after `sysy init`.
func initializedCorpus(t *testing.T) *workspace {
	tooltest.Slow(t)
	corpus := tooltest.Corpus(t)
	w := newWorkspace(t)
	w.run("cp", "-R", "--no-preserve=mode", corpus+"/.", ".")
	w.run(sysy, "init", "--rules="+prebuilt, "--must-fail=invalid")
	return w
}

func TestPublicCorpus(t *testing.T) {
	w := initializedCorpus(t)
	w.expect(w.bazel("test", "//...", "--test_summary=terse"), `\d{3} tests pass\.`)
}

func TestOfficialCasesWithGCC(t *testing.T) {
	w := initializedCorpus(t)
	w.bazel("info", "release") // A starting server prints more than the query's answer.
	official := strings.Fields(w.bazel("query", "--ui_event_filters=-info", "--noshow_progress", `filter("[/_]functional/", tests(//...))`))
	withGCC := []string{"test", "--test_summary=terse", "--@rules_sysy//toolchains:compiler=@rules_sysy//toolchains:gcc"}
	w.expect(w.bazel(append(withGCC, official...)...), `140 tests pass\.`)
}
