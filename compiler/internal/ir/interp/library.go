package interp

import (
	"errors"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/console"
)

// libraryCall is a call of a function of the SysY library. It hands out its arguments in order.
type libraryCall struct {
	*machine
	name      string
	args      []int32
	registers []int64
}

func (c *libraryCall) next() int64 {
	if len(c.args) == 0 {
		fail(ErrUndefined, "%s lacks an argument", c.name)
	}
	value := c.registers[c.args[0]]
	c.args = c.args[1:]
	return value
}

func (c *libraryCall) Int() int32     { return int32(c.next()) }
func (c *libraryCall) Float() float64 { return ir.FloatFromBits(ir.F64, c.next()) }

func (c *libraryCall) Text() string {
	var text []byte
	for address := c.next(); c.load(ir.I8, address) != 0; address++ {
		c.spend(1)
		text = append(text, byte(c.load(ir.I8, address)))
	}
	return string(text)
}

// library does a call of a function of the SysY library.
func (m *machine) library(site *callSite, registers []int64) (result int64) {
	call := &libraryCall{m, site.callee.source.Name, site.args, registers}
	if m.console == nil {
		fail(ErrUnsupported, "%s is not defined", call.name)
	}
	written := len(m.console.Output)
	switch call.name {
	case "getint":
		result, _ = m.readInt()
	case "getfloat":
		result, _ = m.readFloat()
	case "getch":
		char, _ := m.console.ReadChar()
		result = int64(char)
	case "getarray":
		result = m.readArray(call.next(), m.readInt)
	case "getfarray":
		result = m.readArray(call.next(), m.readFloat)
	case "putint":
		m.writeInt(call.next())
	case "putfloat":
		m.writeFloat(call.next())
	case "putch":
		m.console.WriteChar(call.Int())
	case "putarray":
		m.writeArray(call.Int(), call.next(), m.writeInt)
	case "putfarray":
		m.writeArray(call.Int(), call.next(), m.writeFloat)
	case "putf":
		if err := m.console.WriteFormatted(call.Text(), call); errors.Is(err, console.ErrUnfinished) {
			fail(ErrUndefined, "%v", err)
		} else if err != nil {
			fail(ErrUnsupported, "%v", err)
		}
	case "memset":
		result = call.next()
		m.transfer(ir.OpMemset, result, call.next(), call.next(), 1)
	case "memcpy", "memmove":
		result = call.next()
		m.transfer(ir.OpMemmove, result, call.next(), call.next(), 1)
	case "malloc":
		result = m.allocate(call.next())
	case "free":
		m.free(call.next())
	case "_sysy_starttime", "_sysy_stoptime":
	default:
		fail(ErrUnsupported, "%s is not defined", call.name)
	}
	m.reserve(int64(len(m.console.Output) - written))
	return result
}

func (m *machine) readInt() (int64, bool) {
	value, found := m.console.ReadInt()
	return int64(value), found
}

func (m *machine) readFloat() (int64, bool) {
	value, found := m.console.ReadFloat()
	return ir.FloatBits(ir.F32, float64(value)), found
}

func (m *machine) writeInt(x int64) { m.console.WriteInt(int32(x)) }
func (m *machine) writeFloat(bits int64) {
	m.console.WriteFloat(float32(ir.FloatFromBits(ir.F32, bits)))
}

func (m *machine) readArray(address int64, read func() (int64, bool)) int64 {
	count, _ := m.readInt()
	for i := range count {
		m.spend(1)
		if value, found := read(); found {
			m.store(ir.I32, address+4*i, value)
		}
	}
	return count
}

func (m *machine) writeArray(count int32, address int64, write func(int64)) {
	m.console.WriteArray(count, func(i int32) {
		m.spend(1)
		write(m.load(ir.I32, address+4*int64(i)))
	})
}
