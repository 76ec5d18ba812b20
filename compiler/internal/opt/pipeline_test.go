package opt_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestEveryPassHasCasesBothWays(t *testing.T) {
	for p := range pass.Passes(opt.Pipeline) {
		near, _ := filepath.Glob("*/testdata/" + p.Name + ".txtar")
		far, _ := filepath.Glob("*/*/testdata/" + p.Name + ".txtar")
		if !slices.ContainsFunc(append(near, far...), func(path string) bool {
			cases := tooltest.Read(t, path)
			return strings.Contains(cases, ".want --") && strings.Contains(cases, "; must not fire")
		}) {
			t.Errorf("%s needs a case where it fires and one where it must not", p.Name)
		}
	}
}

func TestManualMapsEveryPassToItsFile(t *testing.T) {
	manual := tooltest.Read(t, "../../../docs/optimizer.md")
	for p := range pass.Passes(opt.Pipeline) {
		if !strings.Contains(manual, "`"+p.Name+"`") {
			t.Errorf("docs/optimizer.md lacks the pass %s", p.Name)
		}
	}
	for _, match := range regexp.MustCompile("`((?:analysis|opt|riscv)/[^`]+)`").FindAllStringSubmatch(manual, -1) {
		if _, err := os.Stat(filepath.Join("..", match[1])); err != nil {
			t.Errorf("docs/optimizer.md names %s: %v", match[1], err)
		}
	}
}
