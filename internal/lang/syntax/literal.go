package syntax

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

func isHexadecimal(text string) bool { return len(text) > 1 && text[0] == '0' && text[1]|0x20 == 'x' }

// parseInteger reads a decimal, octal or hexadecimal integer of up to 64 bits.
func parseInteger(text string) (uint64, bool) {
	base := 10
	switch {
	case isHexadecimal(text):
		text, base = text[2:], 16
	case text[0] == '0':
		base = 8
	}
	value, err := strconv.ParseUint(text, base, 64)
	return value, err == nil
}

// parseNumber returns the bits of an int or float literal. An integer has up to 64;
// a float is rounded once, to single precision.
func parseNumber(text string) (bits uint64, isFloat bool, err error) {
	if value, ok := parseInteger(text); ok {
		return value, false, nil
	}
	floatMarks, digits := ".eE", "0123456789"
	if isHexadecimal(text) {
		floatMarks, digits = ".pP", "xX0123456789abcdefABCDEF"
	}
	isFloat = strings.ContainsAny(text, floatMarks)
	if isFloat && !strings.Contains(text, "_") {
		// Too large a float is infinite, as in C.
		if value, err := strconv.ParseFloat(text, 32); err == nil || errors.Is(err, strconv.ErrRange) {
			return uint64(math.Float32bits(float32(value))), true, nil
		}
	}
	cause := ""
	switch suffix := strings.TrimLeft(text, digits+".+-"); {
	case suffix != "" && strings.Trim(suffix, "uUlLfF") == "":
		cause = ": SysY has no suffixes"
	case suffix != "" || isFloat:
	case len(text) > 18:
		cause = ": it does not fit in 64 bits"
	case text[0] == '0' && !isHexadecimal(text):
		cause = ": a leading 0 makes it octal"
	}
	return 0, false, fmt.Errorf("'%s' is not a valid number%s", abbreviate(text), cause)
}

// unquote returns the bytes of a string or character literal, with C's escapes.
func unquote(literal string) (string, error) {
	const escapes, meanings = `abefnrtv\'"?`, "\a\b\x1b\f\n\r\t\v\\'\"?"
	var out []byte
	for text := literal[1 : len(literal)-1]; text != ""; {
		plain, escape, found := strings.Cut(text, `\`)
		if out = append(out, plain...); !found {
			break
		}
		if i := strings.IndexByte(escapes, escape[0]); i >= 0 {
			out, text = append(out, meanings[i]), escape[1:]
			continue
		}
		if escape[0] == '\n' {
			text = escape[1:]
			continue
		}
		digits, base, allowed := escape[:min(3, len(escape))], 8, "01234567"
		if escape[0] == 'x' {
			escape = escape[1:]
			digits, base, allowed = escape, 16, "0123456789abcdefABCDEF"
		}
		digits = digits[:len(digits)-len(strings.TrimLeft(digits, allowed))]
		value, err := strconv.ParseUint(digits, base, 8)
		if err != nil {
			return "", fmt.Errorf("the escape sequence %.4s is unknown, or does not fit in a byte", text[len(plain):])
		}
		out, text = append(out, byte(value)), escape[len(digits):]
	}
	return string(out), nil
}
