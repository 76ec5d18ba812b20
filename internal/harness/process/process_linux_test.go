package process

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(t *testing.T, script string, limit time.Duration) Result {
	t.Helper()
	result, err := Run(t.Context(), Command{Args: []string{"sh", "-c", script}, TimeLimit: limit, OutputLimit: 1 << 16})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestStreamsAndEnds(t *testing.T) {
	if got := shell(t, "cat; echo out; echo err >&2; exit 3", 0); string(got.Stdout) != "out\n" || string(got.Stderr) != "err\n" || got.ExitCode != 3 {
		t.Errorf("got %+v", got)
	}
	if got := shell(t, "kill -SEGV $$", 0); got.Signal != syscall.SIGSEGV {
		t.Errorf("got %+v", got)
	}
}

func TestLimits(t *testing.T) {
	for script, want := range map[string]error{
		"while :; do :; done":          ErrTimeLimit,
		"(while :; do :; done) & wait": ErrTimeLimit,
		"sleep 1000":                   ErrTimeLimit,
		"yes":                          ErrOutputLimit,
		"yes >&2":                      ErrOutputLimit,
	} {
		if got := shell(t, script, 200*time.Millisecond); !errors.Is(got.Stopped, want) || got.Signal != 0 {
			t.Errorf("%s: stopped by %v and signal %d, want %v", script, got.Stopped, got.Signal, want)
		}
	}
}

func TestOrphansAreEnded(t *testing.T) {
	got := shell(t, "(setsid sleep 1000 & echo $!)", 0)
	orphan, err := strconv.Atoi(strings.TrimSpace(string(got.Stdout)))
	if err != nil || got.Stopped != nil {
		t.Fatalf("got %+v", got)
	}
	if err := syscall.Kill(orphan, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the orphan is still there: %v", err)
	}
}

// A runnable program is charged only for the CPU that it gets, which is what makes a busy machine harmless.
func TestRunnableIsNotAsleep(t *testing.T) {
	busy := exec.Command("sh", "-c", "while :; do :; done")
	if err := busy.Start(); err != nil {
		t.Fatal(err)
	}
	defer endDescendants()
	if sampleDescendants().asleep {
		t.Error("a spinning child counts as asleep")
	}
}
