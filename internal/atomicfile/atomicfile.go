// Package atomicfile writes files that appear whole or not at all, even when
// the disk fills up or the process is killed.
package atomicfile

import (
	"cmp"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// Write replaces the file at path; perm is narrowed by the umask. A device,
// pipe or link, such as /dev/stdout, cannot be replaced and is written in place.
func Write(path string, data []byte, perm fs.FileMode) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, perm)
	}
	draft := filepath.Join(filepath.Dir(path), ".sysy-"+strconv.FormatUint(rand.Uint64(), 36))
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return blame(path, err)
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // the first error is the one to report
		return blame(path, err)
	}
	return nil
}

// blame makes an error about the draft name the file that the caller knows.
func blame(path string, err error) error {
	return &fs.PathError{Op: "write", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
}
