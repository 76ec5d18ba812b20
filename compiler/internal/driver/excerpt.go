package driver

import (
	"sync"

	"github.com/rules-sysy/rules_sysy/compiler/internal/source"
)

// rememberingFiles keeps what a job reads, so that its messages can quote it
// without opening a file twice, or one that is no input.
type rememberingFiles struct {
	Files
	contents sync.Map // path to []byte
}

func (f *rememberingFiles) ReadFile(path string) ([]byte, error) {
	data, err := f.Files.ReadFile(path)
	if err == nil {
		f.contents.Store(path, data)
	}
	return data, err
}

// addExcerpts gives their source lines to the diagnostics of the late stages,
// which know only a line and a column in bytes.
func (f *rememberingFiles) addExcerpts(list source.Diagnostics) {
	files := map[string]*source.File{}
	for i, d := range list {
		data, known := f.contents.Load(d.File)
		if !known || d.Column == 0 || d.Excerpt != "" {
			continue
		}
		if files[d.File] == nil {
			files[d.File] = source.NewFile(d.File, source.Decode(data.([]byte)))
		}
		file := files[d.File]
		if quoted := file.Diagnose(d.Severity, file.Offset(d.Line, d.Column), d.Message); quoted.Line == d.Line {
			quoted.Notes = d.Notes
			list[i] = quoted
		}
	}
}
