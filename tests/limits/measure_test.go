package limits

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// allocated compiles a file to an executable, or as the flags say, and returns how many MiB that allocates.
// It wants an error that contains refusal, or success if that is empty.
func allocated(t *testing.T, source, refusal string, flags ...string) float64 {
	t.Helper()
	args := append([]string{"-w", source, "-o", filepath.Join(t.TempDir(), "out")}, flags...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result := new(compiler.Session).Run(t.Context(), args, compiler.Dir(""))
	runtime.ReadMemStats(&after)
	if wantCode := min(len(refusal), 1); result.ExitCode != wantCode || !strings.Contains(result.Stderr, refusal) {
		t.Fatalf("%v: want exit code %d and %q, got %d and\n%.600s", args, wantCode, refusal, result.ExitCode, result.Stderr)
	}
	return float64(after.TotalAlloc-before.TotalAlloc) / (1 << 20)
}

func write(t testing.TB, text string) string { return tooltest.Write(t, t.TempDir(), "a.sy", text) }

// stepCounter is the path of a sysy that counts the statements that it executes, with Go's coverage counters.
type stepCounter string

func newStepCounter(t *testing.T) stepCounter {
	const module = "github.com/rules-sysy/rules_sysy"
	path := filepath.Join(t.TempDir(), "sysy")
	// A search of a slice is the usual way to become quadratic without allocating, so its steps count too.
	tooltest.Quiet(t, "go", "build", "-covermode=count", "-coverpkg=slices,"+module+"/...", "-o", path, module+"/cmd/sysy")
	return stepCounter(path)
}

// steps compiles a file to an executable, and returns how many statements the compiler executed.
func (c stepCounter) steps(t *testing.T, source string) (steps float64) {
	t.Helper()
	folder := t.TempDir()
	command := exec.Command(string(c), "-w", source, "-o", filepath.Join(folder, "out"))
	command.Env = append(os.Environ(), "GOCOVERDIR="+folder, "GOMAXPROCS=1") // threads would lose counts
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%.600s", source, err, output)
	}
	for line := range strings.Lines(string(tooltest.Build(t, "go", "tool", "covdata", "textfmt", "-i", folder))) {
		if fields := strings.Fields(line); len(fields) == 3 { // a block, its statements and its runs
			statements, _ := strconv.ParseFloat(fields[1], 64)
			runs, _ := strconv.ParseFloat(fields[2], 64)
			steps += statements * runs
		}
	}
	if steps == 0 {
		t.Fatal("no steps were counted")
	}
	return steps
}
