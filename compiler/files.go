package compiler

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rules-sysy/rules_sysy/internal/atomicfile"
)

// Files is all that a run can read and write. Paths are as on the command line.
//
// A run refuses an output that is one of its inputs. It compares cleaned paths,
// unless the Files also has the method Identify, as [Dir] does.
type Files interface {
	// ReadFile returns a file's content, or an error that is fs.ErrNotExist if there is none.
	ReadFile(path string) ([]byte, error)
	// WriteFile makes a file appear whole or not at all.
	WriteFile(path string, data []byte, perm fs.FileMode) error
}

// Dir is the Files of this machine. Relative paths start in the named folder,
// or in the working directory if the name is empty. Errors show paths without the folder.
type Dir string

// maxFileBytes stops the reading of an endless file, such as /dev/zero.
const maxFileBytes = 256 << 20

// ReadFile implements Files.
func (d Dir) ReadFile(path string) ([]byte, error) {
	data, err := readBounded(d.resolve(path))
	return data, relabel(err, path)
}

// WriteFile implements Files.
func (d Dir) WriteFile(path string, data []byte, perm fs.FileMode) error {
	return relabel(atomicfile.Write(d.resolve(path), data, perm), path)
}

// Identify returns a key that is equal for all paths of one file, whether or not it
// exists yet. For a device or a pipe, which a write does not replace, it returns "".
func (d Dir) Identify(path string) string {
	path = d.resolve(path)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return ""
		}
		return fileKey(path, info)
	}
	target, _ := atomicfile.Target(path)
	folder, name := filepath.Split(target)
	if info, err := os.Stat(folder + "."); err == nil && name != "" {
		return fileKey(folder+".", info) + "/" + name
	}
	return filepath.Clean(path)
}

// resolve does not clean the path: that would change the meaning of ".." after a symbolic link.
func (d Dir) resolve(path string) string {
	if d == "" || filepath.IsAbs(path) {
		return path
	}
	return string(d) + string(filepath.Separator) + path
}

func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	if info.Size() <= maxFileBytes {
		content.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := content.ReadFrom(io.LimitReader(file, maxFileBytes)); err != nil || content.Len() < maxFileBytes {
			return content.Bytes(), err
		}
	}
	return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("the file is larger than %d MiB", maxFileBytes>>20)}
}

func relabel(err error, path string) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: cause.Op, Path: path, Err: cause.Err}
	}
	return err
}
