package toolchain

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// hot is the x.sy of the examples. It has a call on line 5 that leads to line 2.
const hot = `int step(int x) {
  return x * x % 1009;
}
int main() {
  int n = getint(), x = step(n);
  while (n > 0) { x = step(x) + 1; n = n - 1; }
  putint(x);
  return 0;
}
`

func TestTheManualsCommandsRun(t *testing.T) {
	page, sysy := tooltest.Read(t, "../../docs/assembler.md")+tooltest.Read(t, "../../docs/profiling.md"), tooltest.Sysy(t)
	t.Setenv("PATH", filepath.Dir(sysy)+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"x.sy": hot, "x.in": "1000", "y.s": "unused: ret", "weights.json": `{"multiply": 5}`} {
		tooltest.Write(t, ".", name, content)
	}
	tooltest.Run(t, sysy, "-S", "x.sy", "-o", "x.s")

	var session strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			if strings.Contains(line, "go generate") || strings.Contains(line, "go test") {
				continue // these work on a checkout, and have tests of their own
			}
			if background, ok := strings.CutSuffix(line, "&\n"); ok {
				startEmulator(t, "sh", "-c", "exec "+background)
			} else {
				session.WriteString(tooltest.Run(t, "sh", "-c", "exec 2>&1; "+line))
			}
		}
	}
	for _, want := range []string{`<main>:`, `%  +[\d,]+  main\n`, `x.sy:2  return x \* x % 1009;`, `#1 .* main \(\) at x.sy:5`} {
		if !regexp.MustCompile(want).MatchString(session.String()) {
			t.Errorf("nothing matches %s in\n%s", want, &session)
		}
	}
	if tooltest.Read(t, "x.counts") == "" {
		t.Error("x.counts is empty")
	}
}
