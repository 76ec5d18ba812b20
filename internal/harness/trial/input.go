package trial

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/harness/emulator"
	"github.com/rules-sysy/rules_sysy/internal/harness/lfs"
)

// What a compressed input may unpack to.
const unpackedLimit = 1 << 30

func isCompressed(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".gz")
}

// ReadInput returns what a program reads when a file is its case's input.
func ReadInput(path string) ([]byte, error) {
	file, err := Case{Stdin: path}.OpenInput()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, unpackedLimit))
}

// OpenInput returns the program's stdin.
func (c Case) OpenInput() (*os.File, error) {
	if c.Stdin == "" {
		return os.Open(os.DevNull)
	}
	if err := lfs.Check(c.Stdin); err != nil {
		return nil, err
	}
	file, err := os.Open(c.Stdin)
	if err != nil {
		return nil, err
	}
	if isCompressed(c.Stdin) {
		packed := file
		defer packed.Close()
		if file, err = unpack(packed, unpackedLimit); err != nil {
			return nil, fmt.Errorf("cannot unpack %s: %w", c.Stdin, err)
		}
	}
	input, err := emulator.Input(file)
	if input != file {
		file.Close()
	}
	return input, err
}

// unpack returns a nameless file of what gzip packed. With a pipe, a program's reads would differ from run to run.
func unpack(packed io.Reader, limit int64) (*os.File, error) {
	reader, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "input")
	if err != nil {
		return nil, err
	}
	removal := os.Remove(file.Name())
	size, err := io.Copy(io.NewOffsetWriter(file, 0), io.LimitReader(reader, limit+1))
	if size > limit {
		err = fmt.Errorf("it holds more than the limit of %d MiB", limit>>20)
	}
	if err = errors.Join(err, removal); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
