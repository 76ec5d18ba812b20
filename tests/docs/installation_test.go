package docs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// Only outside services can run these files. This keeps them in step with the checkout.
func TestSetUpFilesFitTheCheckout(t *testing.T) {
	image := "golang:" + regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(tooltest.Read(t, root+"/go.mod"))[1] + "-"
	bazel, _, _ := strings.Cut(tooltest.Read(t, root+"/.bazelversion"), ".")
	for name, want := range map[string]string{
		".devcontainer/devcontainer.json": image,
		".github/workflows/check.yml":     image,
		".pre-commit-config.yaml":         "tools/check lint",
		".bcr/presubmit.yml":              bazel + ".x",
		".bcr/metadata.template.json":     "rules_sysy",
		".bcr/source.template.json":       `"{REPO}-{VERSION}"`,
	} {
		text := tooltest.Read(t, filepath.Join(root, name))
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %s", name, want)
		}
		if filepath.Ext(name) == ".json" && !json.Valid([]byte(text)) {
			t.Errorf("%s is not JSON", name)
		}
		for _, script := range regexp.MustCompile(`(tools|\.ci)/[\w-]+`).FindAllString(text, -1) {
			if info, err := os.Stat(filepath.Join(root, script)); err != nil || info.Mode()&0o100 == 0 {
				t.Errorf("%s runs %s, which is no executable", name, script)
			}
		}
	}
}

func TestInstalledSysyFindsTheRules(t *testing.T) {
	bin, cases := filepath.Join(t.TempDir(), "my bin"), t.TempDir()
	for range 2 { // The second time is an upgrade.
		if said := tooltest.Run(t, root+"/tools/install", bin); !strings.Contains(said, `my\ bin:"$PATH"`) {
			t.Errorf("it does not say how to set PATH:\n%s", said)
		}
	}
	tooltest.Write(t, cases, "zero.sy", "int main() { return 0; }")
	tooltest.Run(t, bin+"/sysy", "init", cases)
	if module := tooltest.Read(t, cases+"/MODULE.bazel"); !strings.Contains(module, "local_path_override") {
		t.Errorf("the module does not take the rules from the checkout:\n%s", module)
	}
}

func TestCIRunsTheReadmesTestCommand(t *testing.T) {
	for _, name := range []string{"README.md", ".ci/run"} {
		if !regexp.MustCompile(`(?m)^(\w+=\S+ )?tools/check$`).MatchString(tooltest.Read(t, filepath.Join(root, name))) {
			t.Errorf("%s does not run tools/check", name)
		}
	}
}
