package foreign

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// Each file of the archive is what a compiler printed before it exited with 1. Its folder is the outcome.
func TestReports(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/reports.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		want := filepath.Dir(file.Name)
		for _, run := range []process.Result{{ExitCode: 1, Stderr: file.Data}, {ExitCode: 1, Stdout: file.Data}} {
			outcome, err := Tool{}.classify(run, "")
			got := string(outcome.Outcome)
			if errors.Is(err, errMachine) {
				got = "missing"
				if outcome, err = (Tool{Scoreboard: true}).classify(run, ""); err != nil || outcome.Outcome != status.Crash {
					t.Errorf("%s stops a scoreboard: %v", file.Name, err)
				}
			}
			if got != want {
				t.Errorf("%s is taken for %q", file.Name, got)
			}
		}
	}
}

// A script that exits with 1 hides how these programs died.
func TestRealCrashesBehindAScript(t *testing.T) {
	c := func(body string, flags ...string) []string {
		source := tooltest.Temp(t, "x.c", []byte("#include <assert.h>\n#include <stdlib.h>\nint main(int n) { char *volatile p = malloc(8); "+body+" }"))
		return []string{tooltest.Temp(t, "x", tooltest.Build(t, "cc", append(flags, "-w", source)...))}
	}
	inGo := tooltest.Temp(t, "x", tooltest.Build(t, "sh", "-c", `go build "$1" "$2" "$0"`, tooltest.Temp(t, "x.go", []byte(`package main
import ("os"; "runtime/debug")
func deep() { deep() }
func main() { debug.SetMaxStack(1 << 20); switch os.Args[1] { case "deadlock": select {}; case "recursion": deep() }; panic(1) }`))))
	for name, command := range map[string][]string{
		"double free":   c("free(p); free(p);"),
		"assertion":     c("assert(!n);"),
		"segfault":      c("p = 0; *p = 1;"),
		"ASan":          c("p[8] = 1;", "-fsanitize=address"),
		"UBSan":         c("n += 2147483647;", "-fsanitize=undefined", "-fno-sanitize-recover"),
		"Go panic":      {inGo, "panic"},
		"Go deadlock":   {inGo, "deadlock"},
		"Go recursion":  {inGo, "recursion"},
		"Python":        {tooltest.Need(t, "python3"), "-c", "[][1]"},
		"Python syntax": {"python3", tooltest.Temp(t, "x.py", []byte("def (:\n"))},
	} {
		for _, shell := range []string{"sh", "bash"} {
			folder := t.TempDir()
			job := Job{Tool: Tool{Command: append([]string{shell, "-c", `"$@" || exit 1`, "run.sh"}, command...)}, Output: folder + "/x.s", Status: folder + "/status"}
			if err := job.Run(t.Context()); err != nil {
				t.Fatal(name, err)
			}
			if got, _ := os.ReadFile(job.Status); !strings.HasPrefix(string(got), "crash\n") {
				t.Errorf("%s under %s: %s", name, shell, got)
			}
		}
	}
}

// A script that never got as far as its compiler has rejected nothing.
func TestBrokenScriptsRejectNothing(t *testing.T) {
	for _, body := range []string{
		tooltest.Need(t, "python3") + " absent.py",
		"sh absent.sh",
		". ./absent.sh || exit 1",
		"cd absent || exit 1",
		"./absent || exit 1",
		"absent || exit 1",
		"/etc/passwd || exit 1",
		"if then",
		"echo 'unclosed",
		"set -u; echo $absent",
		"sh -c 'kill -KILL $$' || exit 1",
	} {
		for _, shell := range []string{"sh", "bash"} {
			folder := t.TempDir()
			job := Job{Tool: Tool{Command: []string{shell, tooltest.Temp(t, "run.sh", []byte(body+"\n"))}}, Output: folder + "/x.s", Status: folder + "/status"}
			err := job.Run(t.Context())
			if got, _ := os.ReadFile(job.Status); !errors.Is(err, errMachine) && !strings.HasPrefix(string(got), "crash\n") {
				t.Errorf("%s under %s: %v %s", body, shell, err, got)
			}
		}
	}
}
