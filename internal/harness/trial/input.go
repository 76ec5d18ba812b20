package trial

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/rules-sysy/rules_sysy/internal/format/packed"
	"github.com/rules-sysy/rules_sysy/internal/harness/emulator"
	"github.com/rules-sysy/rules_sysy/internal/harness/lfs"
)

// ReadInput returns what a program reads when a file is its case's input.
func ReadInput(path string) ([]byte, error) {
	file, err := Case{Stdin: path}.OpenInput()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, packed.Limit))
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
	if packed.Is(c.Stdin) {
		compressed := file
		defer compressed.Close()
		if file, err = unpack(compressed); err != nil {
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
func unpack(compressed io.Reader) (*os.File, error) {
	file, err := os.CreateTemp("", "input")
	if err != nil {
		return nil, err
	}
	removal := os.Remove(file.Name())
	err = packed.Unpack(io.NewOffsetWriter(file, 0), compressed, packed.Limit)
	if err = errors.Join(err, removal); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
