// Package packed reads a case's input that gzip has compressed.
package packed

import (
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// Limit is how many bytes an input may unpack to.
const Limit = 1 << 30

// Is reports whether the input of this name is compressed.
func Is(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// Unpack writes what an input holds, and fails if that is more than limit bytes.
func Unpack(to io.Writer, from io.Reader, limit int64) error {
	reader, err := gzip.NewReader(from)
	if err != nil {
		return err
	}
	size, err := io.Copy(to, io.LimitReader(reader, limit+1))
	if size > limit {
		return fmt.Errorf("it holds more than the limit of %d MiB", limit>>20)
	}
	return err
}
