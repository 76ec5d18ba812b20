// Package console reads and prints numbers exactly as the runtime does, for interpreters.
package console

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Console is a program's standard input and output. A read reports whether it found a value.
type Console struct {
	Input  []byte // what is left of it
	Output []byte
}

// ErrUnfinished is the error for a format that ends inside a conversion. Any other error names a conversion that is not supported.
var ErrUnfinished = errors.New("putf's format ends inside a conversion")

// Arguments hands out the values of a format, in order.
type Arguments interface {
	Int() int32
	Float() float64
	Text() string
}

// WriteFormatted is putf, with the conversions that Go writes as C does.
func (c *Console) WriteFormatted(format string, arguments Arguments) error {
	for {
		literal, rest, found := strings.Cut(format, "%")
		if c.Output = append(c.Output, literal...); !found {
			return nil
		}
		tail := strings.TrimLeft(rest, "-+ 0123456789.")
		if tail == "" {
			return ErrUnfinished
		}
		flags := "%" + rest[:len(rest)-len(tail)]
		switch format = tail[1:]; tail[0] {
		case '%':
			c.WriteChar('%')
		case 'd', 'i':
			c.Output = fmt.Appendf(c.Output, flags+"d", arguments.Int())
		case 'u':
			c.Output = fmt.Appendf(c.Output, flags+"d", uint32(arguments.Int()))
		case 'x', 'X', 'o':
			c.Output = fmt.Appendf(c.Output, flags+tail[:1], uint32(arguments.Int()))
		case 'c':
			c.Output = fmt.Appendf(c.Output, flags+"s", []byte{byte(arguments.Int())})
		case 's':
			c.Output = fmt.Appendf(c.Output, flags+"s", arguments.Text())
		case 'f':
			if x := arguments.Float(); !c.writeNonFinite(x) {
				c.Output = fmt.Appendf(c.Output, flags+"f", x)
			}
		default:
			return fmt.Errorf("putf's conversion %%%c", tail[0])
		}
	}
}

// WriteChar is putch.
func (c *Console) WriteChar(x int32) { c.Output = append(c.Output, byte(x)) }

// WriteInt is putint.
func (c *Console) WriteInt(x int32) { c.Output = strconv.AppendInt(c.Output, int64(x), 10) }

// WriteFloat is putfloat, which is C's %a.
func (c *Console) WriteFloat(x float32) {
	if c.writeNonFinite(float64(x)) {
		return
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(float64(x), 'x', -1, 64), "p")
	if exponent[1] == '0' { // Go pads it to two digits
		exponent = exponent[:1] + exponent[2:]
	}
	c.Output = append(c.Output, mantissa+"p"+exponent...)
}

// WriteArray is putarray or putfarray, given a function that writes one element.
func (c *Console) WriteArray(count int32, writeElement func(index int32)) {
	c.WriteInt(count)
	c.WriteChar(':')
	for i := range count {
		c.WriteChar(' ')
		writeElement(i)
	}
	c.WriteChar('\n')
}

func (c *Console) writeNonFinite(x float64) bool {
	switch {
	case math.IsNaN(x): // the conversion to double that C makes drops the sign on RISC-V
		c.Output = append(c.Output, "nan"...)
	case math.IsInf(x, -1):
		c.Output = append(c.Output, "-inf"...)
	case math.IsInf(x, 1):
		c.Output = append(c.Output, "inf"...)
	default:
		return false
	}
	return true
}

// ReadChar is getch. It gives 255 at the end of the input, as EOF is in an unsigned char.
func (c *Console) ReadChar() (int32, bool) {
	if len(c.Input) == 0 {
		return 0xff, false
	}
	next := c.Input[0]
	c.Input = c.Input[1:]
	return int32(next), true
}

// SkipReturn takes the first byte of a CRLF, if that comes next.
func (c *Console) SkipReturn() {
	if bytes.HasPrefix(c.Input, []byte("\r\n")) {
		c.Input = c.Input[1:]
	}
}

// readWhile takes the longest prefix of the input, up to limit bytes, that is made of the given bytes.
func (c *Console) readWhile(set string, limit int) string {
	n := 0
	for n < min(len(c.Input), limit) && strings.IndexByte(set, c.Input[n]) >= 0 {
		n++
	}
	taken := string(c.Input[:n])
	c.Input = c.Input[n:]
	return taken
}

const (
	spaces = " \t\n\v\f\r"
	digits = "0123456789"
)

func (c *Console) readSign() string {
	c.readWhile(spaces, math.MaxInt)
	return c.readWhile("+-", 1)
}

// ReadInt is getint.
func (c *Console) ReadInt() (int32, bool) {
	value, err := strconv.ParseInt(c.readSign()+c.readWhile(digits, math.MaxInt), 10, 64) // it saturates, as in C
	return int32(value), !errors.Is(err, strconv.ErrSyntax)
}

// SkipLineEnd takes the rest of the line, if that is blank.
func (c *Console) SkipLineEnd() {
	if rest, found := bytes.CutPrefix(bytes.TrimLeft(c.Input, " \t\r"), []byte("\n")); found {
		c.Input = rest
	}
}

// ReadFloat is getfloat.
func (c *Console) ReadFloat() (float32, bool) {
	text := c.readSign() + c.readWhile("0", 1)
	mantissa, marks, exponent := digits+".", "eE", "e0"
	if prefix := c.readWhile("xX", 1); prefix != "" {
		text, mantissa, marks, exponent = text+prefix, mantissa+"abcdefABCDEF", "pP", "p0"
	}
	text += c.readWhile(mantissa, math.MaxInt)
	if mark := c.readWhile(marks, 1); mark != "" {
		exponent = mark + c.readWhile("+-", 1) + "0" + c.readWhile(digits, math.MaxInt)
	}
	value, _ := strconv.ParseFloat(text+exponent, 32) // as in C: infinite if too large, zero if malformed
	return float32(value), strings.ContainsAny(text, digits)
}
