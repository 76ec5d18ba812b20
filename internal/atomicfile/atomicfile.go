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
	"strings"
)

// Write replaces the file at path, or the one that it links to; perm is narrowed
// by the umask. A device or pipe, such as /dev/stdout, is written in place.
func Write(path string, data []byte, perm fs.FileMode) error {
	target, ok := Target(path)
	if !ok {
		return os.WriteFile(path, data, perm)
	}
	folder, _ := filepath.Split(target)
	draft := folder + ".sysy-" + strconv.FormatUint(rand.Uint64(), 36)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return blame(path, err)
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(draft, target)
	}
	if err != nil {
		_ = os.Remove(draft) // the first error is the one to report
		return blame(path, err)
	}
	return nil
}

// maxLinks is how many links Linux follows.
const maxLinks = 40

// Target follows the links at path to a regular file, or to a name that is
// free. It cleans no path: ".." after a link means what the kernel says.
func Target(path string) (string, bool) {
	for range maxLinks {
		info, err := os.Lstat(path)
		if err != nil || info.Mode().IsRegular() {
			return path, true
		}
		// A link such as /dev/stdout stands for an open file, whose owner would not see a new one.
		target, err := os.Readlink(path)
		if err != nil || strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/proc/") {
			break
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = folder + target
		}
		path = target
	}
	return "", false
}

// blame makes an error about the draft name the file that the caller knows.
func blame(path string, err error) error {
	return &fs.PathError{Op: "write", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
}
