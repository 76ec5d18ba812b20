package tooltest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// GNU starts the names of the cross tools, and Qemu is the emulator.
const (
	GNU  = "riscv64-linux-gnu-"
	Qemu = "qemu-riscv64"
)

// Temp writes an executable file into a folder of its own, and returns its path.
func Temp(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

// Quiet runs a tool that must succeed without a warning.
func Quiet(t testing.TB, name string, args ...string) {
	t.Helper()
	if result := Try(t, "", name, args...); result.ExitCode != 0 || result.Stderr != "" {
		t.Fatalf("%s %s exited with %d:\n%.2000s", name, strings.Join(args, " "), result.ExitCode, result.Stderr)
	}
}

// Build runs a tool quietly with "-o FILE" added, and returns what it wrote there.
func Build(t testing.TB, name string, args ...string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "output")
	Quiet(t, name, append(args, "-o", path)...)
	return []byte(Read(t, path))
}

// Emulate runs a RISC-V executable on stdin.
func Emulate(t testing.TB, executable []byte, stdin string) Result {
	t.Helper()
	return Try(t, stdin, Qemu, Temp(t, "program", executable))
}
