//go:build end_to_end

package bazel

import (
	"fmt"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestPublicCorpus(t *testing.T) {
	tooltest.Slow(t)
	corpus := tooltest.Corpus(t)
	w := newWorkspace(t)
	w.write("BUILD.bazel", "")
	w.write("MODULE.bazel", consumerModule()+fmt.Sprintf(`
corpus = use_repo_rule("@rules_sysy//rules:repositories.bzl", "sysy_corpus_repository")
corpus(name = "everything", path = %[1]q, must_fail = ["invalid/**"], time_limit = 100)
corpus(name = "official", path = %[1]q, srcs = ["*functional/*.sy"], compiler = "@rules_sysy//toolchains:gcc")
`, corpus))
	options := []string{"test", "--test_output=errors", "--test_summary=terse"}
	w.expect(w.bazel(append(options, "@everything")...), `\d{3} tests pass\.`)
	w.expect(w.bazel(append(options, "@official")...), `140 tests pass\.`)
}
