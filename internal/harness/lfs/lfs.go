// Package lfs recognizes what a checkout without Git LFS has in place of a large file.
package lfs

import (
	"fmt"
	"io"
	"os"
)

// Header is how a pointer starts.
const Header = "version https://git-lfs.github.com/spec/"

// Advice follows the name of a file that is a pointer.
const Advice = "is a Git LFS pointer, not the file itself: run `git lfs pull`"

// Check fails if the file is a pointer, or cannot be read.
func Check(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(Header))))
	if string(start) == Header {
		return fmt.Errorf("%s %s", path, Advice)
	}
	return err
}
