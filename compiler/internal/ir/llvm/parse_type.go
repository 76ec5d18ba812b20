package llvm

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxTypeSize is beyond any address space, and keeps sums of sizes from overflowing.
const maxTypeSize = 1 << 56

type typeKind uint8

const (
	opaqueType typeKind = iota // named, and not defined so far
	scalarType                 // void too
	arrayType
	vectorType
	structType
	funcType
)

// textType is a type as LLVM has it.
type textType struct {
	kind      typeKind
	name      string // of a scalar or a named type
	definedAt int    // the offset of a named type's definition

	// An integer of a width that the IR lacks is held, sign-extended, in the next wider type.
	scalar ir.Type
	bits   uint

	wideBits int // of an integer that is held as a struct

	element  *textType // of an array or vector; the result of a function
	length   int64
	fields   []*textType // of a struct; the parameters of a function
	packed   bool
	variadic bool

	// Set by layOut; align is zero before.
	size, align int64
	offsets     []int64
}

func (t *textType) String() string {
	if t.name != "" {
		return t.name
	}
	return [...]string{arrayType: "an array", vectorType: "a vector", structType: "a struct", funcType: "a function"}[t.kind]
}

// isOdd reports whether t is an integer narrower than the type that holds it.
func (t *textType) isOdd() bool { return t.bits != t.scalar.Bits() }

func (t *textType) isAggregate() bool { return arrayType <= t.kind && t.kind <= structType }

// holder returns the type of the IR value that stands for a t. An aggregate is the address of its bytes.
func (t *textType) holder() ir.Type {
	if t.isAggregate() {
		return ir.Ptr
	}
	return t.scalar
}

// lane returns the type of a vector's elements, and any other type itself.
func (t *textType) lane() *textType {
	if t.kind == vectorType {
		return t.element
	}
	return t
}

// storeSize returns the bytes that a store writes, which leaves out the padding of an odd integer or a vector.
func (t *textType) storeSize() int64 {
	switch t.kind {
	case scalarType:
		return int64(t.bits+7) / 8
	case vectorType:
		return t.length * t.element.size
	}
	return t.size
}

// members returns how many an aggregate has.
func (t *textType) members() int64 {
	if t.kind == structType {
		return int64(len(t.fields))
	}
	return t.length
}

// member returns the type and the offset of an aggregate's member i.
func (t *textType) member(i int64) (*textType, int64) {
	if t.kind == structType {
		return t.fields[i], t.offsets[i]
	}
	return t.element, i * t.element.size
}

// resembles reports whether a value of one type may stand for the other.
func (t *textType) resembles(other *textType) bool {
	return t.kind == other.kind && t.scalar == other.scalar && t.bits == other.bits && t.wideBits == other.wideBits && t.size == other.size && t.length == other.length
}

func isIntegerWord(word string) bool {
	return len(word) > 1 && word[0] == 'i' && strings.Trim(word[1:], "0123456789") == ""
}

func isTypeWord(word string) bool {
	switch word {
	case "void", "float", "double", "ptr", "half", "bfloat", "fp128", "x86_fp80", "ppc_fp128", "label", "metadata", "token":
		return true
	}
	return isIntegerWord(word)
}

// scalarNamed returns the parser's one copy of a scalar type, or nil if there is none of that name.
func (p *parser) scalarNamed(name string) *textType {
	if t := p.scalars[name]; t != nil {
		return t
	}
	width := 0
	if isIntegerWord(name) {
		width, _ = strconv.Atoi(name[1:]) // one out of range matches no type
	}
	for scalar := ir.Void; scalar <= ir.Ptr; scalar++ {
		t := &textType{kind: scalarType, name: name, scalar: scalar, bits: scalar.Bits(), size: scalar.Size(), align: scalar.Size()}
		if scalar.IsInt() && 0 < width && uint(width) <= t.bits {
			t.bits = uint(width)
		} else if name != scalar.String() {
			continue
		}
		p.scalars[name] = t
		return t
	}
	return nil
}

func (p *parser) namedType(name string) *textType {
	if p.named[name] == nil {
		p.named[name] = &textType{name: "%" + name}
	}
	return p.named[name]
}

func (p *parser) typeDefinition() {
	name := p.next()
	p.expect("=")
	p.expect("type")
	if p.accept("opaque") {
		return
	}
	t := p.namedType(name.text)
	if t.kind != opaqueType && t.definedAt != name.offset {
		p.failAt(name.offset, "the type %v is defined twice", t)
	}
	if body := p.anyType(); t.kind == opaqueType {
		*t = *body
		t.name, t.definedAt = "%"+name.text, name.offset
	}
}

// findDefinition reads the definition of the opaque type t from later in the text, and reports whether there is one.
func (p *parser) findDefinition(t *textType) bool {
	resume := p.scanner
	if p.typeDefinitions == nil {
		p.typeDefinitions = map[string]scanner{}
		for p.kind != endOfFile {
			start := p.scanner
			if p.next(); start.kind == localName && p.accept("=") && p.at("type") {
				p.typeDefinitions["%"+start.text] = start
			}
		}
	}
	if start, found := p.typeDefinitions[t.name]; found {
		p.scanner = start
		p.typeDefinition()
	}
	p.scanner = resume
	return t.kind != opaqueType
}

func (p *parser) anyType() *textType {
	p.enter()
	defer p.leave()
	t := p.baseType()
	for {
		switch {
		case p.accept("*"):
			t = p.scalarNamed("ptr")
		case p.accept("("):
			t = p.functionType(t)
		case p.skipAddressSpace():
		default:
			return t
		}
	}
}

func (p *parser) baseType() *textType {
	switch {
	case p.kind == word && (p.scalars[p.text] != nil || isTypeWord(p.text)):
		t := p.scalarNamed(p.text)
		if t == nil && isIntegerWord(p.text) {
			t = p.wideType(p.text)
		}
		if t == nil {
			p.refuse("type")
		}
		p.next()
		return t
	case p.kind == localName:
		return p.namedType(p.next().text)
	case p.accept("["):
		return p.sequenceType(arrayType, "]")
	case p.accept("{"):
		return p.structFields(false)
	case p.accept("<"):
		if !p.accept("{") {
			return p.sequenceType(vectorType, ">")
		}
		t := p.structFields(true)
		p.expect(">")
		return t
	}
	p.expected("a type")
	return nil
}

func (p *parser) sequenceType(kind typeKind, closer string) *textType {
	t := &textType{kind: kind, length: p.count()}
	p.expect("x")
	offset := p.offset
	if t.element = p.anyType(); kind == vectorType {
		p.needScalar(t.element, offset)
	}
	p.expect(closer)
	return t
}

func (p *parser) structFields(packed bool) *textType {
	t := &textType{kind: structType, packed: packed}
	p.list("}", func() { t.fields = append(t.fields, p.anyType()) })
	return t
}

func (p *parser) functionType(result *textType) *textType {
	t := &textType{kind: funcType, element: result}
	p.list(")", func() {
		if t.variadic = p.accept("..."); !t.variadic {
			t.fields = append(t.fields, p.anyType())
		}
	})
	return t
}

// valueType reads a type that the IR has values of.
func (p *parser) valueType() *textType {
	offset := p.offset
	t := p.anyType()
	p.needScalar(t, offset)
	return t
}

func (p *parser) needScalar(t *textType, offset int) {
	switch {
	case t.isWide():
		p.failAt(offset, "unsupported use of %v, which is wider than 64 bits", t)
	case t.kind != scalarType:
		p.failAt(offset, "expected a number or a pointer, found %v", t)
	case t.scalar == ir.Void:
		p.failAt(offset, "a value cannot be void")
	}
}

// sizedType reads the type of any value.
func (p *parser) sizedType() *textType {
	offset := p.offset
	t := p.anyType()
	p.layOut(t, offset)
	return t
}

// layOut computes t's size and alignment, and the offsets of its fields. The text names t at offset.
func (p *parser) layOut(t *textType, offset int) {
	if t.kind == opaqueType {
		p.findDefinition(t)
	}
	if t.align != 0 {
		return
	}
	if p.depth++; p.depth > maxNesting {
		p.failAt(offset, "the type %v contains itself, or is nested more than %d deep", t, maxNesting)
	}
	defer p.leave()
	member := func(member *textType) {
		if p.layOut(member, offset); member.scalar == ir.Ptr {
			p.needWidePointers(offset, "a pointer in an aggregate")
		}
		p.needBytes(member, offset)
	}
	size, align := int64(0), int64(1)
	switch t.kind {
	case arrayType, vectorType:
		member(t.element)
		align = t.element.align
		size = min(t.length, maxTypeSize/max(t.element.size, 1)+1) * t.element.size
		if t.kind == vectorType {
			align = 1 << bits.Len64(uint64(max(size, 1)-1))
		}
	case structType:
		for _, field := range t.fields {
			if member(field); !t.packed {
				size, align = roundUp(size, field.align), max(align, field.align)
			}
			t.offsets = append(t.offsets, size)
			size = min(size+field.size, maxTypeSize+1)
		}
	default:
		p.failAt(offset, "%v has no size", t)
	}
	if size > maxTypeSize {
		p.failAt(offset, "the type is too large: it has more than 2^56 bytes")
	}
	t.size, t.align = roundUp(size, align), align
}

// needBytes refuses a vector whose elements LLVM packs into bits, in memory.
func (p *parser) needBytes(t *textType, offset int) {
	if t.kind == vectorType && int64(t.element.bits) != 8*t.element.size {
		p.failAt(offset, "unsupported vector of %v in memory", t.element)
	}
}

func roundUp(size, align int64) int64 { return (size + align - 1) &^ (align - 1) }
