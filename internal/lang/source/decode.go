package source

import (
	"errors"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/text"
)

var errUnmarkedUTF16 = errors.New("the file has a zero byte in its first character, like UTF-16 without a byte-order mark; save it as UTF-8")

// Decode returns the text of a saved file, with LF at the end of every line.
func Decode(data []byte) (string, error) {
	decoded, err := DecodeKeepingCR(data)
	return strings.ReplaceAll(decoded, "\r", "\n"), err
}

// DecodeKeepingCR is Decode for a format in which a lone CR may be data. CR ends a line only in a file with no LF.
func DecodeKeepingCR(data []byte) (string, error) {
	decoded := string(text.Decode(data))
	switch {
	case strings.Contains(decoded[:min(len(decoded), 2)], "\x00"):
		return "", errUnmarkedUTF16
	case !strings.Contains(decoded, "\n"):
		return strings.ReplaceAll(decoded, "\r", "\n"), nil
	}
	return strings.ReplaceAll(decoded, "\r\n", "\n"), nil
}
