package trial

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rules-sysy/rules_sysy/internal/harness/lfs"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
)

// ReadExpected returns the content of the Expected file, if there is one.
func (c Case) ReadExpected() ([]byte, error) {
	if c.Expected == "" {
		return nil, nil
	}
	if err := lfs.Check(c.Expected); err != nil {
		return nil, err
	}
	return os.ReadFile(c.Expected)
}

// compare returns lines that say what is wrong with a transcript, or "" if nothing is.
func (c Case) compare(ctx context.Context, expected, actual []byte, exitCode int) (string, error) {
	switch {
	case c.Expected == "" && exitCode == 0:
		return "", nil
	case c.Expected == "":
		printed := actual[:bytes.LastIndexByte(actual[:len(actual)-1], '\n')+1]
		return output.Excerpt(printed) + "with no expected output, the exit code must be 0\n", nil
	case c.Comparator != "":
		return c.askComparator(ctx, actual)
	}
	return output.Difference(expected, actual), nil
}

func (c Case) askComparator(ctx context.Context, actual []byte) (string, error) {
	file, err := os.CreateTemp("", "actual")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(actual)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	run, err := process.Run(ctx, process.Command{
		Args:        []string{explicit(c.Comparator), explicit(c.Expected), file.Name()},
		OutputLimit: outputAllowance,
	})
	said := output.Excerpt(run.Stdout) + output.Excerpt(run.Stderr)
	switch {
	case err != nil || run.Stopped != nil:
		return "", fmt.Errorf("the comparator gave no answer: %w", errors.Join(err, run.Stopped))
	case run.Signal != 0:
		return "", fmt.Errorf("%sthe comparator was killed by %s", said, process.SignalName(run.Signal))
	case run.CouldNotRun():
		return "", fmt.Errorf("%sthe comparator could not run: it exited with code %d", said, run.ExitCode)
	case run.ExitCode != 0:
		return said + "the comparator rejected the output\n", nil
	}
	return "", nil
}

// explicit keeps a relative path from being looked up in PATH, or taken for an option.
func explicit(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return "./" + path
}

// formNotes names what an editor or a shell has done to a case's files that may
// be why it fails. Both are taken byte for byte, as the contest takes them.
func formNotes(stdin, expected string) string {
	var notes string
	for _, path := range []string{stdin, expected} {
		text, _ := os.ReadFile(path) // No file needs no note.
		switch {
		case bytes.HasPrefix(text, []byte("\xef\xbb\xbf")):
			notes += "note: " + path + " starts with a byte-order mark: save it without one\n"
		case bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")):
			notes += "note: " + path + " is UTF-16: save it as UTF-8, without a byte-order mark\n"
		case bytes.Contains(text, []byte("\r")) && !bytes.Contains(text, []byte("\n")):
			notes += "note: the lines of " + path + " end in a bare CR: save it with LF\n"
		case path == stdin && bytes.Contains(text, []byte("\r\n")):
			notes += "note: the lines of " + path + " end in CRLF, and getch() reads the CR too\n"
		}
	}
	return notes
}
