// Package source describes input text and what is wrong with it: files,
// positions in them, and diagnostics rendered for people or for editors.
package source

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// File is an immutable named text. It is safe for concurrent use.
// A line ends at LF, CRLF or a lone CR.
type File struct {
	Name string
	Text string

	linesBefore int // in the file that this one is a fragment of
	indexOnce   sync.Once
	lineStarts  []int32
}

// NewFile returns a file of less than 2 GiB. Lines are indexed on first use.
func NewFile(name, text string) *File {
	return &File{Name: name, Text: text}
}

// NewLine returns a file that holds just one line of the named file, and keeps its number.
func NewLine(name string, number int, text string) *File {
	return &File{Name: name, Text: text, linesBefore: number - 1}
}

// Fragment returns a copy of the lines from start up to end and the offset in f
// at which the copy begins. The lines keep their numbers.
func (f *File) Fragment(start, end int) (*File, int) {
	line, column := f.Locate(start)
	start -= column - 1
	return &File{Name: f.Name, Text: strings.Clone(f.Text[start:end]), linesBefore: line - 1}, start
}

func (f *File) lines() []int32 {
	f.indexOnce.Do(func() {
		text := f.Text
		starts := make([]int32, 1, strings.Count(text, "\n")+1)
		for i := range len(text) {
			if c := text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
				starts = append(starts, int32(i+1))
			}
		}
		f.lineStarts = starts
	})
	return f.lineStarts
}

// Locate returns the line and the column in bytes of an offset, both from 1.
func (f *File) Locate(offset int) (line, column int) {
	offset = min(max(offset, 0), len(f.Text))
	starts := f.lines()
	index, exact := slices.BinarySearch(starts, int32(offset))
	if !exact {
		index--
	}
	return f.linesBefore + index + 1, offset - int(starts[index]) + 1
}

// Offset is the inverse of Locate. It clamps to the file and to the line.
func (f *File) Offset(line, column int) int {
	start, end := f.lineBounds(line)
	return min(start+max(column, 1)-1, end)
}

// Line returns the text of a line, without its terminator.
func (f *File) Line(number int) string {
	start, end := f.lineBounds(number)
	return f.Text[start:end]
}

// lineBounds returns the offsets of a line without its terminator.
func (f *File) lineBounds(line int) (start, end int) {
	starts := f.lines()
	line = min(max(line-f.linesBefore, 1), len(starts))
	start, end = int(starts[line-1]), len(f.Text)
	if line < len(starts) {
		end = int(starts[line])
	}
	return start, start + len(strings.TrimRight(f.Text[start:end], "\r\n"))
}

// excerptReach is how many bytes of a long line are shown on each side of the caret.
const excerptReach = 80

// excerpt returns what to show of text[start:end] and the caret's offset in it.
func excerpt(text string, start, end, caret int) (string, int) {
	var prefix, suffix string
	if end-start > 2*excerptReach {
		if caret-start > excerptReach {
			start, prefix = runeStart(text, caret-excerptReach), "..."
		}
		if end-caret > excerptReach {
			end, suffix = runeStart(text, caret+excerptReach), "..."
		}
	}
	// A copy, so that a diagnostic does not keep its whole file alive.
	return strings.Clone(prefix + text[start:end] + suffix), len(prefix) + caret - start
}

// runeStart moves offset forward out of the middle of a character.
func runeStart(text string, offset int) int {
	for i := 1; i < utf8.UTFMax && offset < len(text) && !utf8.RuneStart(text[offset]); i++ {
		offset++
	}
	return offset
}
