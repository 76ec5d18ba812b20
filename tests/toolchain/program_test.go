package toolchain

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// A program is a case: the paths of its source and its input, and the text of its .out file.
type program struct {
	source, stdin, expected string
}

func newProgram(t testing.TB, source string) program {
	stem := strings.TrimSuffix(source, ".sy")
	p := program{source, stem + ".in", tooltest.Read(t, stem+".out")}
	if _, err := os.Stat(p.stdin); err != nil {
		p.stdin = os.DevNull
	}
	return p
}

// benchmarks returns the project's own programs, or two of them for a quick check.
func benchmarks(t testing.TB) []string {
	sources, err := filepath.Glob("../../benchmarks/*.sy")
	if err != nil || len(sources) < 2 {
		t.Fatalf("no benchmarks: %v", err)
	}
	if !tooltest.IsFull() {
		return sources[:2]
	}
	return sources
}

// forEachProgram runs test on each case in the folders of the public corpus.
func forEachProgram(t *testing.T, folders []string, test func(*testing.T, program)) {
	tooltest.Slow(t)
	for _, folder := range folders {
		sources, err := filepath.Glob(filepath.Join(tooltest.Corpus(t), folder, "*.sy"))
		if err != nil || len(sources) == 0 {
			t.Fatalf("no cases in %s: %v", folder, err)
		}
		for _, source := range sources {
			t.Run(folder+"/"+strings.TrimSuffix(filepath.Base(source), ".sy"), func(t *testing.T) {
				t.Parallel()
				test(t, newProgram(t, source))
			})
		}
	}
}

// run checks what the command prints and returns, whatever the spacing, and gives its standard error and
// processor time. The input is a file, as under Bazel: a pipe splits it by chance, which changes the counts.
func (p program) run(t testing.TB, what, name string, args ...string) (stderr string, spent time.Duration) {
	t.Helper()
	stdin, err := os.Open(p.stdin)
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	var printed, complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), tooltest.Need(t, name), args...)
	command.Stdin, command.Stdout, command.Stderr = stdin, &printed, &complaints
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	if err := p.compare(printed.String(), command.ProcessState.ExitCode()); err != nil {
		t.Fatalf("%s: %v", what, err)
	}
	return complaints.String(), command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

func (p program) compare(stdout string, exitCode int) error {
	if got := fmt.Sprintln(stdout, exitCode); !slices.Equal(strings.Fields(got), strings.Fields(p.expected)) {
		return fmt.Errorf("got %.200q, want %.200q", got, p.expected)
	}
	return nil
}

// step runs a tool, and returns the path of its output, which is called name.
func step(t testing.TB, name, tool string, args ...string) string {
	t.Helper()
	return tooltest.Temp(t, name, tooltest.Build(t, tool, args...))
}

// A countedProgram is a program built with counters.
type countedProgram struct {
	program
	executable, mapPath string
}

func (p program) withCounters(t testing.TB, inputs ...string) countedProgram {
	mapPath := filepath.Join(t.TempDir(), "map.json")
	return countedProgram{p, step(t, "x", tooltest.Sysy(t), append([]string{"-w", "-count=" + mapPath}, inputs...)...), mapPath}
}

// count runs the program, and returns its counters file and its processor time.
func (c countedProgram) count(t testing.TB) (dump []byte, spent time.Duration) {
	path := filepath.Join(t.TempDir(), "counts")
	_, spent = c.run(t, "with counters", tooltest.Qemu, "-E", counters.Variable+"="+path, c.executable)
	return []byte(tooltest.Read(t, path)), spent
}

func (c countedProgram) wholeCost(t *testing.T, dump []byte) profile.Cost {
	blocks, err := counters.ReadMap([]byte(tooltest.Read(t, c.mapPath)))
	if err != nil {
		t.Fatal(err)
	}
	tables, err := counters.Read(dump)
	if err != nil {
		t.Fatal(err)
	}
	report, err := profile.Measure(blocks, tables, profile.DefaultWeights())
	if err != nil {
		t.Fatal(err)
	}
	return report.Whole
}
