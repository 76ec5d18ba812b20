// Package riscvtest runs the emulator and the GNU and LLVM tools that tests compare with.
package riscvtest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// GNU starts the names of the cross tools.
const GNU = "riscv64-linux-gnu-"

// Qemu is the emulator.
const Qemu = "qemu-riscv64"

// File writes an executable file into a directory of its own, and returns its path.
func File(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// Read returns the contents of a file.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Command prepares to run a tool. If that is not installed, the test fails.
func Command(t testing.TB, tool string, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil {
		t.Fatalf("this test needs %s: %v", tool, err)
	}
	return exec.CommandContext(t.Context(), tool, args...)
}

// Result is what a process did. The exit code is -1 after a signal.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Capture runs a command to its end.
func Capture(t testing.TB, command *exec.Cmd, stdin string) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Tool runs a tool that must succeed without a warning, and returns its output.
func Tool(t testing.TB, tool string, args ...string) string {
	t.Helper()
	result := Capture(t, Command(t, tool, args...), "")
	if result.ExitCode != 0 || result.Stderr != "" {
		t.Fatalf("%s %s: exit code %d\n%.2000s", tool, strings.Join(args, " "), result.ExitCode, result.Stderr)
	}
	return result.Stdout
}

// Build runs a tool with "-o FILE" added, and returns what it wrote there.
func Build(t testing.TB, tool string, args ...string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "output")
	Tool(t, tool, append(args, "-o", path)...)
	return Read(t, path)
}

// Run runs an executable under the emulator.
func Run(t testing.TB, executable []byte, stdin string) Result {
	t.Helper()
	path := File(t, "program", executable)
	command := Command(t, Qemu, path)
	command.Dir = filepath.Dir(path)
	return Capture(t, command, stdin)
}
