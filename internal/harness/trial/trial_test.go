package trial

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/harness/emulator"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// exiting returns a case whose program exits with a code, and is expected to.
func exiting(t *testing.T, code string) Case {
	source := tooltest.Temp(t, "x.s", []byte(".globl _start\n_start: li a0, "+code+"\nli a7, 93\necall\n"))
	return Case{
		Program:  tooltest.Temp(t, "x", tooltest.Build(t, tooltest.GNU+"gcc", "-nostdlib", "-static", source)),
		Expected: tooltest.Temp(t, "x.out", []byte(code)),
		Emulator: emulator.OnThisMachine("rv64gc"),
	}
}

// qemu exits with 1 or 255 when it lacks memory, and so may a program.
func TestQemusFailureIsNotTheProgramsExitCode(t *testing.T) {
	for kibibytes, code := range map[string]string{"100000": "1", "1000000": "255"} {
		c := exiting(t, code)
		if got := c.Run(t.Context(), t.TempDir()); got.Verdict != Passed {
			t.Errorf("exit code %s: %s\n%s", code, got.Verdict, got.Detail)
		}
		c.Emulator.Tool, c.Emulator.Args = "/bin/sh", []string{"-c", `ulimit -v $0 && exec "$@"`, kibibytes, c.Emulator.Tool}
		if got := c.Run(t.Context(), t.TempDir()); got.Verdict != MachineFault || !strings.Contains(got.Detail, "Cannot allocate memory") {
			t.Errorf("under %s KiB: %s\n%s", kibibytes, got.Verdict, got.Detail)
		}
	}
}

// Each exits with 255 when it is given another machine's program.
func TestFailureOfAnyQemuIsAMachineFault(t *testing.T) {
	c := exiting(t, "255")
	for _, qemu := range []string{"qemu-aarch64", "qemu-arm", "qemu-mipsel", "qemu-riscv32"} {
		c.Emulator = emulator.Emulator{Tool: tooltest.Need(t, qemu)}
		if got := c.Run(t.Context(), t.TempDir()); got.Verdict != MachineFault {
			t.Errorf("%s: %s\n%s", qemu, got.Verdict, got.Stderr)
		}
	}
}

func TestComparatorThatHangsBreaksItsCase(t *testing.T) {
	defer func(limit time.Duration) { comparatorLimit = limit }(comparatorLimit)
	comparatorLimit = time.Second
	c := exiting(t, "0")
	c.Comparator = tooltest.Temp(t, "hang.sh", []byte("#!/bin/sh\nsleep 1000\n"))
	if err := os.Chmod(c.Comparator, 0o777); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if got := c.Run(ctx, t.TempDir()); got.Verdict != BrokenCase || !strings.Contains(got.Detail, "time limit of 1 s") {
		t.Errorf("%s\n%s", got.Verdict, got.Detail)
	}
}
