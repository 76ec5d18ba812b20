// Package tooltest gives tests the programs and data that they need from outside.
package tooltest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Need returns the path of a program. Without it the test fails: it never skips.
func Need(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("this test needs %s on PATH; tools/install-dependencies installs it", name)
	}
	return path
}

// IsFull reports whether the slow checks of tools/check --full are wanted.
func IsFull() bool { return os.Getenv("SYSY_FULL") == "1" }

// Slow skips the test unless IsFull.
func Slow(t testing.TB) {
	t.Helper()
	if !IsFull() {
		t.Skip("slow; tools/check --full or SYSY_FULL=1 runs it")
	}
}

// Corpus returns the folder of public cases, which is not part of the repository, or skips the test.
func Corpus(t testing.TB) string {
	t.Helper()
	folder := os.Getenv("SYSY_CORPUS")
	if folder == "" {
		t.Skip("SYSY_CORPUS does not name the public corpus")
	}
	return folder
}

// Result is what a program did. A signal gives the exit code -1.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Try runs a program on stdin, whatever its exit code.
func Try(t testing.TB, stdin, name string, args ...string) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), Need(t, name), args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Run runs a program that must succeed, and returns its standard output.
func Run(t testing.TB, name string, args ...string) string {
	t.Helper()
	result := Try(t, "", name, args...)
	if result.ExitCode != 0 {
		t.Fatalf("%s %s exited with %d:\n%s%s", name, strings.Join(args, " "), result.ExitCode, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Write creates a file, and the folders above it, and returns its path.
func Write(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

// Read returns the content of a file.
func Read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
