package emulator

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/rules-sysy/rules_sysy/internal/text"
)

// Input returns what a program reads in place of a file: the decoded text if the
// file has a byte-order mark, and otherwise the file itself. A pipe or a terminal is left unread.
func Input(file *os.File) (*os.File, error) {
	start := make([]byte, 4)
	count, _ := file.ReadAt(start, 0) // Only a regular file can be read this way.
	if bytes.Equal(text.Decode(start[:count]), start[:count]) {
		return file, nil
	}
	content, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	decoded, err := os.CreateTemp("", "input")
	if err != nil {
		return nil, err
	}
	_, err = decoded.WriteAt(text.Decode(content), 0)
	return decoded, errors.Join(err, os.Remove(decoded.Name()))
}
