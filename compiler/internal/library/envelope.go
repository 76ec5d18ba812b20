// Package library reads and writes the two files of a compiled library: its
// interface, which dependents compile against, and its module, which adds the IR.
//
// Both are text. The first line gives the kind of file and its version, and the
// last a checksum of all before it, so that a truncated file is never misread.
package library

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"

	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// version is that of both formats. A change that an older reader would misread needs a new one.
const version = 1

func heading(kind string) []byte { return fmt.Appendf(nil, "sysy %s %d\n", kind, version) }

const trailerSize = len("end 01234567\n")

func trailer(content []byte) []byte {
	return fmt.Appendf(nil, "end %08x\n", crc32.ChecksumIEEE(content))
}

// unwrap checks the first and last lines of a file, and returns what is between.
func unwrap(kind string, data []byte) ([]byte, error) {
	rest, isKind := bytes.CutPrefix(data, []byte("sysy "+kind+" "))
	number, body, _ := bytes.Cut(rest, []byte("\n"))
	written, err := strconv.Atoi(string(bytes.TrimSpace(number)))
	switch {
	case bytes.HasPrefix(heading(kind), data):
	case !isKind || err != nil || written < 1:
		return nil, fmt.Errorf("not a SysY library %s", kind)
	case written > version:
		return nil, fmt.Errorf("this library %s has version %d, and this compiler reads up to version %d; rebuild the library, or use a newer compiler", kind, written, version)
	case len(body) >= trailerSize && bytes.HasSuffix(data, trailer(data[:len(data)-trailerSize])):
		return body[:len(body)-trailerSize], nil
	}
	return nil, fmt.Errorf("this library %s is truncated or damaged; rebuild it", kind)
}

type decoded[T any] struct {
	data  []byte
	value *T
}

// read decodes a file of the given kind once per content. decode also returns the size of its result.
func read[T any](kind, name string, data []byte, c *cache.Cache, decode func(body []byte) (*T, int64, error)) (*T, error) {
	// A lookup by the file's own checksum, then a comparison, is many times faster than a digest of the file.
	key := cache.Key(sha256.Sum256(data[max(len(data)-trailerSize, 0):]))
	cacheKind := cache.Kind("library " + kind)
	if known, ok := cache.Get[decoded[T]](c, cacheKind, key); ok && bytes.Equal(known.data, data) {
		return known.value, nil
	}
	body, err := unwrap(kind, data)
	if err != nil {
		return nil, source.Diagnostics{source.Errorf(name, "%v", err)}
	}
	value, size, err := decode(body)
	if err != nil {
		if diagnostics, ok := errors.AsType[source.Diagnostics](err); ok {
			err = errors.New(diagnostics[0].Message)
		}
		return nil, source.Diagnostics{source.Errorf(name, "this library %s is malformed: %v", kind, err)}
	}
	if c != nil {
		c.Put(cacheKind, key, decoded[T]{bytes.Clone(data), value}, size+int64(len(data)))
	}
	return value, nil
}
