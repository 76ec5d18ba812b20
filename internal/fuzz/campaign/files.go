package campaign

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/atomicfile"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/reduce"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/subject"
)

// A finding's source and its failure are shown up to this many lines each.
const shownLines = 30

// prepareFolder fails before any work is done, if there is nowhere to keep its results.
func (c *Campaign) prepareFolder() error {
	if err := os.MkdirAll(c.Out, 0o777); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	file, err := os.CreateTemp(c.Out, ".sysy-")
	if err != nil {
		return fmt.Errorf("--out: cannot write in %s: %w", c.Out, errors.Unwrap(err))
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

type file struct {
	extension string
	content   []byte // nil for a file that the case must not have
}

// write saves the small form of a finding as a case, reports it, and returns the path of its source.
func (c *Campaign) write(f finding, small reduce.Program, outcome subject.Outcome) (string, error) {
	// The source comes last, for with it a corpus sees the case.
	files := []file{{".in", append([]byte{}, small.Input...)}, {".out", nil}, {".sy", []byte(small.Source)}}
	switch {
	case f.job.MustFail:
		files[0].content = nil
	case small.IsChecked:
		files[1].content = c.expected(small)
	default:
		files[1].content = f.job.Expected
	}
	stem, err := save(filepath.Join(c.Out, f.stem), files)
	if err != nil {
		return "", err
	}
	size := counted(lineCount(small.Source), "line")
	if small.Source != f.original.Source {
		size += fmt.Sprintf(", from %d", lineCount(f.original.Source))
	}
	c.say("%s: %s\n%s.sy (%s)\n%s\n%s", f.title, outcome.Verdict, stem, size, indented(small.Source), indented(outcome.Detail))
	for _, note := range f.notes {
		c.say("note: %s\n", note)
	}
	c.say("\n")
	return stem + ".sy", nil
}

// save writes files under the first of stem, stem_2 and so on that is free, or that has just these files already.
func save(first string, files []file) (stem string, err error) {
	isTaken := func(f file) bool {
		_, err := os.Lstat(stem + f.extension)
		return err == nil
	}
	differs := func(f file) bool {
		content, err := os.ReadFile(stem + f.extension)
		return errors.Is(err, fs.ErrNotExist) != (f.content == nil) || !bytes.Equal(content, f.content)
	}
	stem = first
	for n := 2; slices.ContainsFunc(files, isTaken); n++ {
		if !slices.ContainsFunc(files, differs) {
			return stem, nil
		}
		stem = fmt.Sprintf("%s_%d", first, n)
	}
	for i, f := range files {
		if f.content == nil {
			continue
		}
		if err := atomicfile.Write(stem+f.extension, f.content, 0o666); err != nil {
			for _, written := range files[:i] {
				_ = os.Remove(stem + written.extension) // The first error is the one to report.
			}
			return "", err
		}
	}
	return stem, nil
}

func indented(text string) string {
	var result strings.Builder
	lines := slices.Collect(strings.Lines(text))
	for _, line := range lines[:min(len(lines), shownLines)] {
		result.WriteString("    " + strings.TrimRight(line, "\r\n") + "\n")
	}
	if len(lines) > shownLines {
		result.WriteString("    ...\n")
	}
	return result.String()
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
