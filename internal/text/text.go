// Package text turns the bytes of a saved file into text, and text into a word of a shell.
package text

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode drops a byte-order mark, and converts UTF-16 that has one to UTF-8.
// Data without a mark stays as it is, byte for byte.
func Decode(data []byte) []byte {
	// Neither decoder fails: bad UTF-16 becomes U+FFFD.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return decoded
}
