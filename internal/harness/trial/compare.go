package trial

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/format/packed"
	"github.com/rules-sysy/rules_sysy/internal/harness/lfs"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// comparatorLimit keeps an output on which a comparator loops from stopping a batch or a scoreboard.
var comparatorLimit = time.Minute

func (c Case) readExpected() ([]byte, error) {
	if c.Expected == "" {
		return nil, nil
	}
	if err := lfs.Check(c.Expected); err != nil {
		return nil, err
	}
	return os.ReadFile(c.Expected)
}

// BlameExpected turns a wrong output into a broken case if no program could have matched the Expected file.
func (c Case) BlameExpected(result Result) Result {
	if result.Verdict != WrongOutput || c.Expected == "" || c.StdoutOnly || c.Comparator != "" {
		return result
	}
	if expected, err := c.readExpected(); err != nil || output.EndsInExitCode(expected) || output.EndsInExitCode(text.Decode(expected)) {
		return result
	}
	return broken("%s%s does not end in a line with the exit code: add that, or if it is stdout alone, set exit_code = False", lineEndNotes("", c.Expected), c.Expected)
}

// transcript returns a run in the form of the Expected file.
func (c Case) transcript(stdout []byte, exitCode int) []byte {
	if c.StdoutOnly {
		return stdout
	}
	return output.Transcript(stdout, exitCode)
}

// compare returns lines that say what is wrong with a transcript, or "" if nothing is.
func (c Case) compare(ctx context.Context, expected, actual []byte, exitCode int) (string, error) {
	difference := output.Difference
	if c.StdoutOnly {
		difference = output.StdoutDifference
	}
	switch {
	case c.Expected == "" && exitCode == 0:
		return "", nil
	case c.Expected == "":
		if !c.StdoutOnly {
			actual = actual[:bytes.LastIndexByte(actual[:len(actual)-1], '\n')+1]
		}
		return output.Excerpt(actual) + "with no expected output, the exit code must be 0\n", nil
	case c.Comparator != "":
		return c.askComparator(ctx, expected, actual)
	case difference(expected, actual) == "": // A program may print the bytes of a mark.
		return "", nil
	}
	return difference(text.Decode(expected), actual), nil
}

func (c Case) askComparator(ctx context.Context, expected, actual []byte) (string, error) {
	folder, err := os.MkdirTemp("", "compare")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	expectedPath, actualPath := explicit(c.Expected), filepath.Join(folder, "actual")
	if decoded := text.Decode(expected); !bytes.Equal(decoded, expected) {
		expectedPath = filepath.Join(folder, filepath.Base(c.Expected)+".decoded")
		err = os.WriteFile(expectedPath, decoded, 0o666)
	}
	if err = errors.Join(err, os.WriteFile(actualPath, actual, 0o666)); err != nil {
		return "", err
	}
	run, err := process.Run(ctx, process.Command{
		Args:        []string{explicit(c.Comparator), expectedPath, actualPath},
		TimeLimit:   comparatorLimit,
		OutputLimit: outputAllowance,
	})
	said := output.Excerpt(run.Stdout) + output.Excerpt(run.Stderr)
	switch {
	case errors.Is(run.Stopped, process.ErrTimeLimit):
		return "", fmt.Errorf("%sthe comparator was stopped at its time limit of %.0f s", said, comparatorLimit.Seconds())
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

// lineEndNotes points out line ends that may be why a case fails. The contest leaves them as they are.
func lineEndNotes(stdin, expected string) string {
	var notes string
	for _, path := range []string{stdin, expected} {
		if packed.Is(path) {
			continue
		}
		content, _ := os.ReadFile(path) // No file needs no note.
		switch content = text.Decode(content); {
		case bytes.Contains(content, []byte("\r")) && !bytes.Contains(content, []byte("\n")):
			notes += "note: the lines of " + path + " end in a bare CR: save it with LF\n"
		case path == stdin && bytes.Contains(content, []byte("\r\n")):
			notes += "note: the lines of " + path + " end in CRLF, and getch() reads the CR too\n"
		}
	}
	return notes
}
