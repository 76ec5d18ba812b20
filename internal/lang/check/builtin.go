package check

import (
	"errors"
	"math"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/console"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// A builtinCall is a call of one of the runtime's functions.
type builtinCall struct {
	*machine
	name string
	at   source.Pos
}

func (t *translator) builtin(e *syntax.Call, s *sema.Symbol) expression {
	c := builtinCall{t.machine, s.Name, e.Pos()}
	if s.IsVariadic() {
		return c.formatted(e.Args[0].(*syntax.String).Value, t.arguments(e.Args[1:], nil, c.at))
	}
	args := t.arguments(e.Args, s.Params, c.at)
	switch s.Link {
	case "getint":
		return func(*frame) uint32 {
			x := c.readInt()
			if c.dialect.Has(lang.CourseRuntime) {
				c.console.SkipLineEnd()
			}
			return x
		}
	case "getchar":
		return func(*frame) uint32 {
			if c.dialect.Has(lang.CourseRuntime) {
				c.console.SkipReturn()
			}
			return c.readCharOrEnd()
		}
	case "getfloat":
		return func(*frame) uint32 { return c.readFloat() }
	case "getch":
		return func(*frame) uint32 { return c.readChar() }
	case "getarray":
		return c.readArray(args[0], c.readInt)
	case "getfarray":
		return c.readArray(args[0], c.readFloat)
	case "putint":
		return c.write(args[0], c.writeInt)
	case "putfloat":
		return c.write(args[0], c.writeFloat)
	case "putch":
		return c.write(args[0], func(x uint32) { c.console.WriteChar(int32(x)) })
	case "putarray":
		return c.writeArray(args[0], args[1], c.writeInt)
	case "putfarray":
		return c.writeArray(args[0], args[1], c.writeFloat)
	}
	// A timer prints only to stderr.
	return func(f *frame) uint32 {
		for _, line := range args {
			line.evaluate(f)
		}
		return 0
	}
}

func (c builtinCall) input() *console.Console {
	if read := c.ReadInput; read != nil {
		input, err := read()
		if err != nil {
			panic(stop{err})
		}
		c.console.Input, c.ReadInput = text.Decode(input), nil
		c.inputBytes = len(c.console.Input)
	}
	c.noteStream(&c.order.input, "read the input", c.at)
	return &c.console
}

func (c builtinCall) requireInput(found bool) {
	switch rest := c.console.Input; {
	case found:
	case len(rest) == 0:
		c.fail(EndOfInput, c.at, "%s reads past the end of the input", c.name)
	default:
		c.fail(EndOfInput, c.at, "%s finds no number, for the input goes on with %.12q", c.name, rest[:min(len(rest), 64)])
	}
}

func (c builtinCall) readInt() uint32 {
	x, found := c.input().ReadInt()
	c.requireInput(found)
	return uint32(x)
}

func (c builtinCall) readChar() uint32 {
	x, found := c.input().ReadChar()
	c.requireInput(found)
	return uint32(x)
}

// readCharOrEnd gives -1 at the end of the input, as C does and not every course's runtime.
func (c builtinCall) readCharOrEnd() uint32 {
	if len(c.input().Input) == 0 && !c.Portable {
		return math.MaxUint32
	}
	return c.readChar()
}

func (c builtinCall) readFloat() uint32 {
	x, found := c.input().ReadFloat()
	c.requireInput(found)
	return math.Float32bits(x)
}

// requireRoom checks that an array has room for a count. The runtime sees a matrix, from the row that it is given, as its rows in order.
func (c builtinCall) requireRoom(array view, count int32) {
	if room := int64(len(array.cells)) - array.start; int64(count) > room {
		c.fail(Subscript, c.at, "%s is to pass over %d elements, but '%s' has %d from there on", c.name, count, array.Name, room)
	}
	c.spend(int64(max(count, 0)), c.at)
}

func (c builtinCall) readArray(a argument, read func() uint32) expression {
	return func(f *frame) uint32 {
		array, count := a.locate(f), int32(c.readInt())
		c.requireRoom(array, count)
		for i := range int64(count) {
			c.store(array.object, array.start+i, read(), c.at)
		}
		return uint32(count)
	}
}

// noteOutput precedes each write.
func (c builtinCall) noteOutput() {
	if len(c.console.Output) > maxOutputBytes {
		c.fail(Unchecked, c.at, "the program is not checked beyond this point, where it has printed %d MiB", maxOutputBytes>>20)
	}
	c.noteStream(&c.order.output, "print", c.at)
}

func (c builtinCall) writeInt(x uint32) { c.console.WriteInt(int32(x)) }

func (c builtinCall) writeFloat(x uint32) { c.console.WriteFloat(c.printable(x)) }

func (c builtinCall) printable(bits uint32) float32 {
	x := toFloat(bits)
	if c.Portable && math.IsNaN(float64(x)) {
		c.fail(NaNSign, c.at, "%s prints a NaN, whose sign depends on the machine and the compiler", c.name)
	}
	return x
}

func (c builtinCall) write(a argument, write func(uint32)) expression {
	return func(f *frame) uint32 {
		x := a.evaluate(f)
		c.noteOutput()
		write(x)
		return 0
	}
}

func (c builtinCall) writeArray(length, a argument, write func(uint32)) expression {
	return func(f *frame) uint32 {
		count := int32(length.evaluate(f))
		array := a.locate(f)
		c.requireRoom(array, count)
		c.noteOutput()
		c.console.WriteArray(count, func(i int32) { write(c.load(array.object, array.start+int64(i), c.at)) })
		return 0
	}
}

// formatValues hands putf's values to its format.
type formatValues struct {
	builtinCall
	arguments []argument
	values    []uint32
	taken     int
}

func (v *formatValues) take(wanted sema.Basic) uint32 {
	if v.taken++; v.taken > len(v.values) {
		v.fail(Format, v.at, "the format takes more than the %d value(s) that it is given", len(v.values))
	}
	if given := v.arguments[v.taken-1].basic; given != wanted {
		v.fail(Format, v.at, "the format takes value %d as %s, but its type is %s", v.taken, wanted, given)
	}
	return v.values[v.taken-1]
}

func (v *formatValues) Int() int32     { return int32(v.take(sema.Int)) }
func (v *formatValues) Float() float64 { return float64(v.printable(v.take(sema.Float))) }

func (v *formatValues) Text() string {
	v.fail(Format, v.at, "the format takes a string, and only numbers can follow it")
	return ""
}

func (c builtinCall) formatted(format string, arguments []argument) expression {
	return func(f *frame) uint32 {
		values := make([]uint32, len(arguments))
		for i, a := range arguments {
			values[i] = a.evaluate(f)
		}
		c.noteOutput()
		if err := c.console.WriteFormatted(format, &formatValues{c, arguments, values, 0}); errors.Is(err, console.ErrUnfinished) {
			c.fail(Format, c.at, "%v", err)
		} else if err != nil {
			c.fail(Unchecked, c.at, "the program is not checked beyond this point, for the checker lacks %v", err)
		}
		return 0
	}
}
