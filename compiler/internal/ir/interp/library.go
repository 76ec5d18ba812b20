package interp

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// console is a program's standard input and output.
type console struct {
	input, output []byte
	failed        bool // a read has found no number
}

// library does a call of a function of the SysY library.
func (m *machine) library(site *callSite, registers []int64) int64 {
	name, c := site.callee.source.Name, m.console
	if c == nil {
		fail(ErrUnsupported, "%s is not defined", name)
	}
	arg := func(i int) int64 {
		if i >= len(site.args) {
			fail(ErrUndefined, "%s lacks an argument", name)
		}
		return registers[site.args[i]]
	}
	written := len(c.output)
	switch name {
	case "getint":
		return c.readInt()
	case "getfloat":
		return c.readFloat()
	case "getch":
		return c.readByte()
	case "getarray":
		return m.readArray(arg(0), c.readInt)
	case "getfarray":
		return m.readArray(arg(0), c.readFloat)
	case "putint":
		c.writeInt(arg(0))
	case "putfloat":
		c.writeFloat(arg(0))
	case "putch":
		c.output = append(c.output, byte(arg(0)))
	case "putarray":
		m.writeArray(arg(0), arg(1), c.writeInt)
	case "putfarray":
		m.writeArray(arg(0), arg(1), c.writeFloat)
	case "putf":
		m.writeFormatted(arg)
	case "memset":
		m.transfer(ir.OpMemset, arg(0), arg(1), arg(2), 1)
		return arg(0)
	case "memcpy", "memmove":
		m.transfer(ir.OpMemmove, arg(0), arg(1), arg(2), 1)
		return arg(0)
	case "_sysy_starttime", "_sysy_stoptime":
	default:
		fail(ErrUnsupported, "%s is not defined", name)
	}
	m.reserve(int64(len(c.output) - written))
	return 0
}

func (m *machine) readArray(address int64, read func() int64) int64 {
	count := m.console.readInt()
	for i := range count {
		m.spend(1)
		m.console.failed = false
		if value := read(); !m.console.failed {
			m.store(ir.I32, address+4*i, value)
		}
	}
	return count
}

func (m *machine) writeArray(count, address int64, write func(int64)) {
	c := m.console
	c.writeInt(count)
	c.output = append(c.output, ':')
	for i := range count {
		m.spend(1)
		c.output = append(c.output, ' ')
		write(m.load(ir.I32, address+4*i))
	}
	c.output = append(c.output, '\n')
}

func (m *machine) text(address int64) string {
	var text []byte
	for c := m.load(ir.I8, address); c != 0; c = m.load(ir.I8, address+int64(len(text))) {
		m.spend(1)
		text = append(text, byte(c))
	}
	return string(text)
}

// writeFormatted is putf, with the conversions that Go writes as C does.
func (m *machine) writeFormatted(arg func(int) int64) {
	c, format := m.console, m.text(arg(0))
	for next := 1; ; {
		literal, rest, found := strings.Cut(format, "%")
		if c.output = append(c.output, literal...); !found {
			return
		}
		tail := strings.TrimLeft(rest, "-+ 0123456789.")
		if tail == "" {
			fail(ErrUndefined, "putf's format ends inside a conversion")
		}
		flags := "%" + rest[:len(rest)-len(tail)]
		switch format = tail[1:]; tail[0] {
		case '%':
			c.output = append(c.output, '%')
			continue
		case 'd', 'i':
			c.output = fmt.Appendf(c.output, flags+"d", int32(arg(next)))
		case 'u':
			c.output = fmt.Appendf(c.output, flags+"d", uint32(arg(next)))
		case 'x', 'X', 'o':
			c.output = fmt.Appendf(c.output, flags+tail[:1], uint32(arg(next)))
		case 'c':
			c.output = fmt.Appendf(c.output, flags+"s", []byte{byte(arg(next))})
		case 's':
			c.output = fmt.Appendf(c.output, flags+"s", m.text(arg(next)))
		case 'f':
			if x := ir.FloatFromBits(ir.F64, arg(next)); !c.writeNonFinite(x, arg(next) < 0) {
				c.output = fmt.Appendf(c.output, flags+"f", x)
			}
		default:
			fail(ErrUnsupported, "putf's conversion %%%c", tail[0])
		}
		next++
	}
}

func (c *console) writeInt(x int64) { c.output = strconv.AppendInt(c.output, x, 10) }

// writeFloat is C's %a.
func (c *console) writeFloat(bits int64) {
	x := ir.FloatFromBits(ir.F32, bits)
	if c.writeNonFinite(x, bits < 0) {
		return
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'x', -1, 64), "p")
	if exponent[1] == '0' { // Go pads it to two digits
		exponent = exponent[:1] + exponent[2:]
	}
	c.output = append(c.output, mantissa+"p"+exponent...)
}

func (c *console) writeNonFinite(x float64, negative bool) bool {
	switch {
	case math.IsNaN(x): // the conversion to double that C makes drops the sign on RISC-V
		c.output = append(c.output, "nan"...)
	case !math.IsInf(x, 0):
		return false
	case negative:
		c.output = append(c.output, "-inf"...)
	default:
		c.output = append(c.output, "inf"...)
	}
	return true
}

// readByte returns 255 at the end of the input, as EOF is in an unsigned char.
func (c *console) readByte() int64 {
	if len(c.input) == 0 {
		return 0xff
	}
	next := c.input[0]
	c.input = c.input[1:]
	return int64(next)
}

// readWhile takes the longest prefix of the input, up to limit bytes, that is made of the given bytes.
func (c *console) readWhile(set string, limit int) string {
	n := 0
	for n < min(len(c.input), limit) && strings.IndexByte(set, c.input[n]) >= 0 {
		n++
	}
	taken := string(c.input[:n])
	c.input = c.input[n:]
	return taken
}

const (
	spaces = " \t\n\v\f\r"
	digits = "0123456789"
)

func (c *console) readSign() string {
	c.readWhile(spaces, math.MaxInt)
	return c.readWhile("+-", 1)
}

func (c *console) readInt() int64 {
	value, err := strconv.ParseInt(c.readSign()+c.readWhile(digits, math.MaxInt), 10, 64) // it saturates, as in C
	c.failed = errors.Is(err, strconv.ErrSyntax)
	return int64(int32(value))
}

func (c *console) readFloat() int64 {
	text := c.readSign() + c.readWhile("0", 1)
	mantissa, marks, exponent := digits+".", "eE", "e0"
	if prefix := c.readWhile("xX", 1); prefix != "" {
		text, mantissa, marks, exponent = text+prefix, mantissa+"abcdefABCDEF", "pP", "p0"
	}
	text += c.readWhile(mantissa, math.MaxInt)
	c.failed = !strings.ContainsAny(text, digits)
	if mark := c.readWhile(marks, 1); mark != "" {
		exponent = mark + c.readWhile("+-", 1) + "0" + c.readWhile(digits, math.MaxInt)
	}
	value, _ := strconv.ParseFloat(text+exponent, 32) // as in C: infinite if too large, zero if malformed
	return ir.FloatBits(ir.F32, value)
}
