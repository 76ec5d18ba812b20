package lang

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// eachCase runs test on the sources of a folder of testdata.
func eachCase(t *testing.T, folder string, test func(t *testing.T, source string)) {
	sources, err := filepath.Glob(filepath.Join("testdata", folder, "*.sy"))
	if err != nil || len(sources) == 0 {
		t.Fatalf("no cases in %s: %v", folder, err)
	}
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) { test(t, source) })
	}
}

// expectOutput runs an executable on the case's NAME.in, and compares with NAME.out.
func expectOutput(t *testing.T, source string, executable []byte) {
	t.Helper()
	name := strings.TrimSuffix(source, ".sy")
	stdin, err := os.ReadFile(name + ".in")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	result := tooltest.Emulate(t, executable, string(stdin))
	if result.Stdout != "" && !strings.HasSuffix(result.Stdout, "\n") {
		result.Stdout += "\n"
	}
	if diff := cmp.Diff(tooltest.Read(t, name+".out"), fmt.Sprintln(result.Stdout+fmt.Sprint(result.ExitCode))); diff != "" {
		t.Errorf("(-want +got):\n%s%s", diff, result.Stderr)
	}
}

// build runs sysy, which may warn, and returns what it wrote.
func build(t *testing.T, args ...string) []byte {
	t.Helper()
	output := filepath.Join(t.TempDir(), "output")
	tooltest.Run(t, tooltest.Sysy(t), append(args, "-o", output)...)
	return []byte(tooltest.Read(t, output))
}

func expectRefusal(t *testing.T, want string, args ...string) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "output")
	result := tooltest.Try(t, "", tooltest.Sysy(t), append(args, "-o", output)...)
	if result.ExitCode != 1 || !regexp.MustCompile(want).MatchString(result.Stderr) {
		t.Errorf("exit code %d, and no %q in\n%s", result.ExitCode, want, result.Stderr)
	}
	if _, err := os.Stat(output); err == nil {
		t.Error("an output is left behind")
	}
}

func TestCore(t *testing.T) {
	eachCase(t, "core", func(t *testing.T, source string) {
		expectOutput(t, source, build(t, source, "-O0", "-std=sysy2022"))
		expectOutput(t, source, build(t, source, "-O1"))
	})
}

func TestExtensions(t *testing.T) {
	eachCase(t, "extensions", func(t *testing.T, source string) {
		expectOutput(t, source, build(t, source, "-O0"))
		expectOutput(t, source, build(t, source, "-O1"))
		expectRefusal(t, "error: .* is an extension", source, "-std=sysy2022")
	})
}

// The extensions mean what they mean to g++, inline assembly included.
func TestExtensionsAgreeWithGCC(t *testing.T) {
	tooltest.Slow(t)
	const host = "../../toolchains/host"
	library := tooltest.Temp(t, "sylib.o", tooltest.Build(t, tooltest.GNU+"gcc", "-c", host+"/sylib.c"))
	eachCase(t, "extensions", func(t *testing.T, source string) {
		expectOutput(t, source, tooltest.Build(t, tooltest.GNU+"g++", "-O2", "-w", "-static", "-fwrapv",
			"-fsingle-precision-constant", "-ffp-contract=off", "-I"+host, "-include", "sylib.h", library, "-xc++", source))
	})
}

func TestRejected(t *testing.T) {
	eachCase(t, "rejected", func(t *testing.T, source string) {
		var line int
		if _, err := fmt.Sscanf(tooltest.Read(t, source), "// error on line %d:", &line); err != nil {
			t.Fatal(err)
		}
		expectRefusal(t, fmt.Sprintf(`^%s:%d:\d+: error: `, regexp.QuoteMeta(source), line), source)
	})
}
