package driver

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/library"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// recordingFiles keeps what a job reads, so that no output replaces it, and so that
// messages can quote it without opening a file again. Only the job's own goroutine reads files.
type recordingFiles struct {
	Files
	contents map[string][]byte
	decoded  map[string]*source.File
	quotes   []library.Quote // from the sources of the libraries that it links
}

func newRecordingFiles(files Files) *recordingFiles {
	return &recordingFiles{Files: files, contents: map[string][]byte{}, decoded: map[string]*source.File{}}
}

func (f *recordingFiles) ReadFile(path string) ([]byte, error) {
	data, err := f.Files.ReadFile(path)
	if err == nil {
		f.contents[path] = data
	}
	return data, err
}

// fileWithLine returns a file that has the given line of path, or nil.
func (f *recordingFiles) fileWithLine(path string, line int) *source.File {
	data, wasRead := f.contents[path]
	if !wasRead {
		for _, q := range f.quotes {
			if q.File == path && q.Line == line {
				return source.NewLine(path, line, q.Text)
			}
		}
		return nil
	}
	if f.decoded[path] == nil {
		text, err := source.Decode(data)
		if err != nil {
			return nil
		}
		f.decoded[path] = source.NewFile(path, text)
	}
	return f.decoded[path]
}

// addExcerpts gives their source lines to the diagnostics of the late stages,
// which know only a line and a column in bytes.
func (f *recordingFiles) addExcerpts(list source.Diagnostics) {
	for i, d := range list {
		if d.Column == 0 || d.Excerpt != "" {
			continue
		}
		file := f.fileWithLine(d.File, d.Line)
		if file == nil {
			continue
		}
		if quoted := file.Diagnose(d.Severity, file.Offset(d.Line, d.Column), d.Message); quoted.Line == d.Line {
			quoted.Notes = d.Notes
			list[i] = quoted
		}
	}
}

// quoteAssembly returns each line that a module's inline assembly starts on, once.
func (f *recordingFiles) quoteAssembly(module *ir.Module) (quotes []library.Quote) {
	seen := map[ir.Pos]bool{}
	for _, function := range module.Funcs {
		for v := range function.Values() {
			line := ir.Pos{File: v.Pos.File, Line: v.Pos.Line}
			if v.Op != ir.OpAsm || seen[line] {
				continue
			}
			seen[line] = true
			if file := f.fileWithLine(line.File.Name, int(line.Line)); file != nil {
				quotes = append(quotes, library.Quote{File: file.Name, Line: int(line.Line), Text: file.Line(int(line.Line))})
			}
		}
	}
	return quotes
}
