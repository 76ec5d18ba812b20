package llvm

import (
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxSplatElements keeps a short text from asking for any amount of data.
const maxSplatElements = 1 << 20

// constant is a number, or an offset from a symbol's address.
type constant struct {
	bits  int64
	sym   string
	undef bool
}

func (p *parser) isConstantWord(word string) bool {
	switch word {
	case "true", "false", "null", "undef", "poison", "zeroinitializer", "getelementptr", "c", "...",
		"blockaddress", "addrspacecast", "dso_local_equivalent", "select", "icmp", "fcmp", "splat":
		return true
	}
	return p.opcodes[word] != ir.OpInvalid
}

// constant reads a constant of the scalar type t.
func (p *parser) constant(t *textType) constant {
	start := p.token
	fits := func(ok bool) {
		if !ok {
			p.failAt(start.offset, "this constant is not of type %v", t)
		}
	}
	switch {
	case p.kind == number && t.scalar.IsFloat():
		return constant{bits: p.floatLiteral(t)}
	case p.kind == number:
		fits(t.scalar.IsInt())
		return constant{bits: p.integerLiteral(t)}
	case p.kind == globalName:
		fits(t.scalar == ir.Ptr)
		return constant{sym: p.symbol(p.next())}
	case p.accept("true"):
		fits(t.scalar == ir.I1)
		return constant{bits: 1}
	case p.accept("false"):
		fits(t.scalar == ir.I1)
	case p.accept("null"):
		fits(t.scalar == ir.Ptr)
	case p.accept("zeroinitializer"):
	case p.accept("undef") || p.accept("poison"):
		return constant{undef: true}
	case p.accept("getelementptr"):
		fits(t.scalar == ir.Ptr)
		return p.constantAddress()
	case p.atExpression():
		c, ok := p.foldedExpression(t)
		if !ok {
			p.failAt(start.offset, "unsupported constant '%s': its value is no number, and no offset from a symbol", start.text)
		}
		return c
	case p.kind == word && p.isConstantWord(p.text):
		p.refuse("constant expression")
	default:
		p.expected("a value")
	}
	return constant{}
}

func (p *parser) integerLiteral(t *textType) int64 {
	low, _ := p.wideLiteral()
	spare := 64 - t.bits
	return t.scalar.Wrap(int64(low) << spare >> spare)
}

// wideLiteral reads a number of any length, whose low 128 bits count.
func (p *parser) wideLiteral() (low, high uint64) {
	text, base, set := strings.TrimLeft(p.text, "+-"), uint64(10), digits
	if strings.HasPrefix(text, "u0x") || strings.HasPrefix(text, "s0x") {
		text, base, set = text[len("u0x"):], 16, hexDigits
	}
	if skipAny(text, 0, set) != len(text) {
		p.expected("an integer")
	}
	for i := range len(text) {
		over, product := bits.Mul64(low, base)
		var carry uint64
		low, carry = bits.Add64(product, uint64(strings.IndexByte(hexDigits, text[i]|0x20)), 0)
		high = high*base + over + carry
	}
	switch first := p.next().text[0]; {
	case first == '-':
		negated, borrow := bits.Sub64(0, low, 0)
		return negated, -high - borrow
	case first == 's' && high != 0: // the highest bit that is set is the sign
		return low, high - 1<<bits.Len64(high)
	case first == 's' && low != 0:
		return low - 1<<bits.Len64(low), math.MaxUint64
	}
	return low, high
}

func (p *parser) floatLiteral(t *textType) int64 {
	hex, hexadecimal := strings.CutPrefix(p.text, "0x")
	if !hexadecimal {
		value, err := strconv.ParseFloat(p.text, int(t.bits))
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			p.expected("a number of type " + t.name)
		}
		p.next()
		return ir.FloatBits(t.scalar, value)
	}
	// The bits are a double's, whatever the type.
	wide, err := strconv.ParseUint(hex, 16, 64)
	value := math.Float64frombits(wide)
	bits, exact := int64(wide), true
	if t.scalar == ir.F32 && math.IsNaN(value) {
		bits, exact = int64(wide>>63<<31|0xff<<23|wide>>29&(1<<23-1)), wide&(1<<29-1) == 0
	} else if t.scalar == ir.F32 {
		bits, exact = ir.FloatBits(ir.F32, value), float64(float32(value)) == value
	}
	if err != nil || !exact {
		p.expected("the bits of a double that " + t.name + " holds exactly")
	}
	p.next()
	return t.scalar.Wrap(bits)
}

func (p *parser) constantAddress() constant {
	p.enter()
	defer p.leave()
	p.skipFlags()
	if p.accept("inrange") {
		p.skipGroup()
	}
	p.expect("(")
	path := elementPath{current: p.sizedType()}
	p.expect(",")
	address := p.constant(p.pointerType())
	for p.accept(",") {
		offset := p.offset
		t := p.valueType()
		index := p.constant(t)
		if index.sym != "" || !t.scalar.IsInt() {
			p.failAt(offset, "an index must be an integer")
		}
		address.bits += p.constantStep(&path, t.scalar.Signed(index.bits), offset)
	}
	p.expect(")")
	return address
}

func (p *parser) pointerType() *textType {
	offset := p.offset
	t := p.anyType()
	if t.scalar != ir.Ptr {
		p.failAt(offset, "expected a pointer, found %v", t)
	}
	return t
}

// elementPath follows the indices of a getelementptr into a type.
type elementPath struct {
	current *textType
	inside  bool // past the first index, which counts whole objects
}

// arrayStep follows an index that may vary, and returns its scale.
func (p *parser) arrayStep(path *elementPath, offset int) int64 {
	switch {
	case !path.inside:
		path.inside = true
	case path.current.kind == arrayType || path.current.kind == vectorType:
		p.needBytes(path.current, offset)
		path.current = path.current.element
	default:
		p.failAt(offset, "this index does not select an element of %v", path.current)
	}
	return path.current.size
}

// constantStep follows a constant index, and returns the bytes that it adds.
func (p *parser) constantStep(path *elementPath, index int64, offset int) int64 {
	if t := path.current; path.inside && t.kind == structType && 0 <= index && index < int64(len(t.fields)) {
		path.current = t.fields[index]
		return t.offsets[index]
	}
	return index * p.arrayStep(path, offset)
}

// initializer appends the scalars other than zero of a constant of type t, which lies at base.
func (p *parser) initializer(data []ir.Datum, t *textType, base int64) []ir.Datum {
	start := p.offset
	switch {
	case t.kind == scalarType:
		c := p.constant(t)
		if c.sym != "" {
			return p.appendDatum(data, ir.Datum{Offset: base, Type: ir.Ptr, Bits: c.bits, Sym: c.sym})
		} else if c.bits != 0 {
			return p.appendDatum(data, ir.Datum{Offset: base, Type: t.scalar, Bits: c.bits})
		}
	case p.accept("zeroinitializer") || p.accept("undef") || p.accept("poison"):
	case t.isWide():
		if p.kind != number {
			p.expected("an integer")
		}
		low, high := p.wideLiteral()
		for i, half := range [...]uint64{low, high} {
			if half != 0 {
				data = p.appendDatum(data, ir.Datum{Offset: base + t.offsets[i], Type: ir.I64, Bits: int64(half)})
			}
		}
	case t.kind == arrayType && t.element.scalar == ir.I8 && p.accept("c"):
		text := p.take(quoted, "a string").text
		if int64(len(text)) != t.length {
			p.failAt(start, "the string has %d bytes, and its type %d", len(text), t.length)
		}
		for i := range len(text) {
			if text[i] != 0 {
				data = p.appendDatum(data, ir.Datum{Offset: base + int64(i), Type: ir.I8, Bits: int64(int8(text[i]))})
			}
		}
	case t.kind == arrayType:
		p.expect("[")
		data = p.members(data, "]", t, base)
	case t.kind == vectorType && p.accept("splat"):
		if p.splatElements += t.length; p.splatElements > maxSplatElements {
			p.failAt(start, "the splat constants have more than %d elements in all", maxSplatElements)
		}
		p.expect("(")
		first := p.member(nil, t.element, base)
		p.expect(")")
		for i := int64(0); i < t.length && len(first) > 0; i++ {
			data = append(data, first[0])
			first[0].Offset += t.element.size
		}
	case t.kind == vectorType:
		p.expect("<")
		data = p.members(data, ">", t, base)
	default:
		if t.packed {
			p.expect("<")
		}
		p.expect("{")
		data = p.members(data, "}", t, base)
		if t.packed {
			p.expect(">")
		}
	}
	return data
}

// members reads the members of an aggregate constant, and the bracket that closes them.
func (p *parser) members(data []ir.Datum, closer string, t *textType, base int64) []ir.Datum {
	p.enter()
	defer p.leave()
	start, count := p.offset, int64(0)
	p.list(closer, func() {
		if count == t.members() {
			p.failAt(p.offset, "the constant has more members than the %d of its type", t.members())
		}
		want, offset := t.member(count)
		data = p.member(data, want, base+offset)
		count++
	})
	if count < t.members() {
		p.failAt(start, "the constant has %d members, and its type %d", count, t.members())
	}
	return data
}

func (p *parser) member(data []ir.Datum, want *textType, base int64) []ir.Datum {
	offset := p.offset
	got := p.sizedType()
	if got.kind != want.kind || got.scalar != want.scalar || got.size != want.size {
		p.failAt(offset, "this member does not have the type that its aggregate gives it")
	}
	return p.initializer(data, got, base)
}

// maxData bounds the scalars of all initializers, each of which takes far more memory than its text.
const maxData = 1 << 22

func (p *parser) appendDatum(data []ir.Datum, datum ir.Datum) []ir.Datum {
	if p.dataCount++; p.dataCount > maxData {
		p.failAt(p.offset, "the initializers have more than %d nonzero elements, which is the limit", maxData)
	}
	return append(data, datum)
}
