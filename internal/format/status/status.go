// Package status reads and writes the files through which a build action that
// must not fail hands its outcome to a test: a word on the first line, then the
// diagnostics of a failure.
package status

import (
	"fmt"
	"os"
	"strings"
)

// Outcome is the first line of a status file.
type Outcome string

// The outcomes of compiling or linking.
const (
	OK      Outcome = "ok"
	Error   Outcome = "error"   // The input was rejected.
	Crash   Outcome = "crash"   // The tool crashed, or could not be run.
	Timeout Outcome = "timeout" // It was stopped at its time limit.
	Missing Outcome = "missing" // There is no such tool.
	// WrongMachine says that the compiler succeeded, and wrote for a machine that is not its target.
	WrongMachine Outcome = "wrong-machine"
)

// The further outcomes of sysy check.
const (
	Undefined Outcome = "undefined" // The program did something that no compiler has to agree on.
	Unchecked Outcome = "unchecked" // The checker could not follow it to its end.
)

// Status is the content of a status file.
type Status struct {
	Outcome     Outcome
	Diagnostics string
}

// Read reads a status file.
func Read(path string) (Status, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Status{}, err
	}
	s, err := Parse(text)
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// Parse reads the content of a status file.
func Parse(text []byte) (Status, error) {
	first, diagnostics, _ := strings.Cut(string(text), "\n")
	switch outcome := Outcome(first); outcome {
	case OK, Error, Crash, Timeout, Missing, WrongMachine, Undefined, Unchecked:
		return Status{outcome, diagnostics}, nil
	}
	return Status{}, fmt.Errorf("not a status file: it starts with %.40q", first)
}

// Bytes returns the content of the file. That of a success is always the same, so that a
// changed warning reruns no test.
func (s Status) Bytes() []byte {
	if s.Outcome == OK {
		s.Diagnostics = ""
	}
	return []byte(string(s.Outcome) + "\n" + s.Diagnostics)
}

// Write writes a status file.
func (s Status) Write(path string) error { return os.WriteFile(path, s.Bytes(), 0o666) }
