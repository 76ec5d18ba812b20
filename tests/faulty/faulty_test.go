package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// finding is the first that sysy fuzz reports.
type finding struct {
	seed            int
	verdict, source string
}

// firstFinding runs sysy fuzz with its default settings, and interrupts it once it has written a case.
// One job finds the same as several, and wastes no work on programs that come later.
func firstFinding(t *testing.T, sysy, compiler string, flags []string) (f finding, ok bool) {
	t.Helper()
	command := exec.CommandContext(t.Context(), sysy, append([]string{"fuzz", "--jobs=1", "--compiler", compiler}, flags...)...)
	var stderr strings.Builder
	command.Dir, command.Stderr = t.TempDir(), &stderr
	stdout, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	var path string
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if title := regexp.MustCompile(`^seed (\d+): (.*)`).FindStringSubmatch(lines.Text()); title != nil && !ok && lines.Scan() {
			f.seed, _ = strconv.Atoi(title[1])
			f.verdict, path, ok = title[2], strings.Fields(lines.Text())[0], true
			_ = command.Process.Signal(os.Interrupt) // It may have ended.
		}
	}
	if err := command.Wait(); ok != (err != nil) || ok && command.ProcessState.ExitCode() != 1 {
		t.Fatalf("sysy fuzz ended with %v:\n%s", err, &stderr)
	}
	if ok {
		f.source = tooltest.Read(t, filepath.Join(command.Dir, path))
	}
	return f, ok
}

// These end far above the median however long they are shrunk, so stopping early cannot help the test to pass.
var needLongPrograms = []string{"branch-beyond-4k", "callee-saved-register-not-restored"}

func TestFuzzFindsAndShrinksClassicFaults(t *testing.T) {
	const mostPrograms, mostMedianLines = 300, 15
	chosen, mostMissed := faults, 2
	if !tooltest.IsFull() {
		quick := []string{"crash-on-code-after-jump", "octal-read-as-decimal", "remainder-is-a-mask"}
		chosen, mostMissed = slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return !slices.Contains(quick, f.name) }), 0
	}
	sysy, faulty := tooltest.Sysy(t), filepath.Join(t.TempDir(), "faulty")
	tooltest.Run(t, "go", "build", "-o", faulty, ".")
	var lock sync.Mutex
	var sizes []int
	var missed []string
	t.Run("fault", func(t *testing.T) {
		for _, fault := range chosen {
			t.Run(fault.name, func(t *testing.T) {
				t.Parallel()
				var flags []string
				if slices.Contains(needLongPrograms, fault.name) {
					flags = []string{"--shrink-time=20s"}
				}
				f, ok := firstFinding(t, sysy, fmt.Sprintf("'%s' '%s' %s {src} {out}", faulty, sysy, fault.name), flags)
				lock.Lock()
				defer lock.Unlock()
				if !ok || f.seed > mostPrograms {
					missed = append(missed, fault.name)
					t.Logf("%s: missed", fault.name)
					return
				}
				sizes = append(sizes, len(slices.Collect(strings.Lines(f.source))))
				t.Logf("%s: %s in program %d, shrunk to %d lines:\n%.1000s", fault.name, f.verdict, f.seed, sizes[len(sizes)-1], f.source)
			})
		}
	})
	if slices.Sort(sizes); len(missed) > mostMissed || len(sizes) == 0 || sizes[len(sizes)/2] > mostMedianLines {
		t.Errorf("it missed %v, and shrank the others to %v lines", missed, sizes)
	}
}
