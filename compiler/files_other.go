//go:build !unix

package compiler

import (
	"cmp"
	"io/fs"
	"path/filepath"
)

// fileKey identifies a file that exists. Without inode numbers, hard links look like different files.
func fileKey(path string, _ fs.FileInfo) string {
	absolute, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(resolved, path)
}
