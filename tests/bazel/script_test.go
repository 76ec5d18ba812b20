//go:build end_to_end

package bazel

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestScripts(t *testing.T) {
	runScripts(t, newWorkspace(t))
}

func TestScriptsOnOldestBazel(t *testing.T) {
	tooltest.Slow(t)
	// Bazel 7 needs this locale for names that are not ASCII.
	locales := t.TempDir()
	tooltest.Run(t, "localedef", "-i", "en_US", "-f", "ISO-8859-1", locales+"/en_US.ISO-8859-1")
	w := newWorkspace(t, "USE_BAZEL_VERSION=7.7.1", "LOCPATH="+locales)
	w.write("MODULE.bazel", "")
	w.expect(w.bazel("version"), `Build label: 7\.7\.1`)
	runScripts(t, w)
}

// runScripts runs each script of testdata/ in the workspace, which then holds
// just that script's files. Those under outside/ stay in $WORK/outside.
func runScripts(t *testing.T, w *workspace) {
	var turn sync.Mutex
	testscript.Run(t, testscript.Params{
		Dir:       "testdata",
		Condition: func(name string) (bool, error) { return name == "full" && tooltest.IsFull(), nil },
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"example": appendExample, "replace": replace, "kill-worker": killWorker, "verdicts": verdicts},
		Setup: func(env *testscript.Env) error {
			turn.Lock()
			env.Defer(turn.Unlock)
			env.Vars = append(env.Vars, w.env...)
			env.Setenv("PATH", filepath.Join(scratch, "bin")+":"+os.Getenv("PATH"))
			env.Setenv("TMPDIR", os.TempDir()) // The server outlives the script's own.
			env.Setenv("CHECKOUT", checkout)
			env.Setenv("WORKSPACE", w.folder)
			env.Setenv("PREBUILT", prebuilt)
			env.Cd = w.folder
			return moveIn(env.WorkDir, w.folder)
		},
	})
}

func moveIn(from, to string) error {
	old, _ := filepath.Glob(to + "/*")
	for _, path := range old {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); name != "outside" && name != ".tmp" {
			err = errors.Join(err, os.Rename(filepath.Join(from, name), filepath.Join(to, name)))
		}
	}
	extra, missing := os.ReadFile(to + "/MODULE.bazel")
	if !errors.Is(missing, fs.ErrNotExist) {
		err = errors.Join(err, missing)
	}
	module := consumerModule() + strings.ReplaceAll(string(extra), "$WORK", from)
	const options = "common --incompatible_strict_action_env --sandbox_add_mount_pair=/tmp --noshow_progress\ntest --test_output=errors\n"
	return errors.Join(err, os.WriteFile(to+"/MODULE.bazel", []byte(module), 0o666), os.WriteFile(to+"/.bazelrc", []byte(options), 0o666))
}

// replace FILE OLD NEW edits a file that must hold OLD.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
}

// example PAGE TEXT FILE appends to FILE the first code block of a page that holds TEXT.
func appendExample(ts *testscript.TestScript, _ bool, args []string) {
	block, err := example(args[0], args[1])
	ts.Check(err)
	old, _ := os.ReadFile(ts.MkAbs(args[2])) // It may be new.
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), append(old, block...), 0o777))
}

// kill-worker PIDFILE waits until the script's own Bazel server has started a worker, and kills that worker.
func killWorker(ts *testscript.TestScript, _ bool, args []string) {
	server := strings.TrimSpace(ts.ReadFile(args[0]))
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		processes, _ := filepath.Glob("/proc/[0-9]*")
		for _, process := range processes {
			// A process that has ended meanwhile reads as empty.
			status, _ := os.ReadFile(process + "/status")
			if !bytes.Contains(status, []byte("\nPPid:\t"+server+"\n")) {
				continue
			}
			if command, _ := os.ReadFile(process + "/cmdline"); bytes.Contains(command, []byte("--persistent_worker")) {
				id, err := strconv.Atoi(filepath.Base(process))
				ts.Check(err)
				ts.Check(syscall.Kill(id, syscall.SIGKILL))
				return
			}
		}
	}
	ts.Fatalf("no worker appeared")
}
