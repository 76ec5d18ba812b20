package llvm

import (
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
	structType
	funcType
)

// textType is a type as LLVM has it.
type textType struct {
	kind typeKind
	name string // of a scalar or a named type

	// An integer of a width that the IR lacks is held, sign-extended, in the next wider type.
	scalar ir.Type
	bits   uint

	element  *textType // of an array; the result of a function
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
	return [...]string{arrayType: "an array", structType: "a struct", funcType: "a function"}[t.kind]
}

// isOdd reports whether t is an integer narrower than the type that holds it.
func (t *textType) isOdd() bool { return t.bits != t.scalar.Bits() }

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
	if t.kind != opaqueType {
		p.failAt(name.offset, "the type %v is defined twice", t)
	}
	*t = *p.anyType()
	t.name = "%" + name.text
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
		case p.at("addrspace"):
			p.refuse("attribute")
		default:
			return t
		}
	}
}

func (p *parser) baseType() *textType {
	start := p.offset
	switch {
	case p.kind == word && (p.scalars[p.text] != nil || isTypeWord(p.text)):
		t := p.scalarNamed(p.text)
		if t == nil {
			p.refuse("type")
		}
		p.next()
		return t
	case p.kind == localName:
		return p.namedType(p.next().text)
	case p.accept("["):
		t := &textType{kind: arrayType, length: p.count()}
		p.expect("x")
		t.element = p.anyType()
		p.expect("]")
		return t
	case p.accept("{"):
		return p.structFields(false)
	case p.accept("<"):
		if !p.accept("{") {
			p.failAt(start, "unsupported vector type")
		}
		t := p.structFields(true)
		p.expect(">")
		return t
	}
	p.expected("a type")
	return nil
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
	p.needValueType(t, offset)
	return t
}

func (p *parser) needValueType(t *textType, offset int) {
	switch {
	case t.kind != scalarType:
		p.failAt(offset, "unsupported value of aggregate or function type (%v)", t)
	case t.scalar == ir.Void:
		p.failAt(offset, "a value cannot be void")
	}
}

// sizedType reads a type that can lie in memory.
func (p *parser) sizedType() *textType {
	offset := p.offset
	t := p.anyType()
	p.layOut(t, offset)
	return t
}

// layOut computes t's size and alignment, and the offsets of its fields. The text names t at offset.
func (p *parser) layOut(t *textType, offset int) {
	if t.isOdd() {
		p.failAt(offset, "unsupported type '%v' in memory", t)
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
	}
	size, align := int64(0), int64(1)
	switch t.kind {
	case arrayType:
		member(t.element)
		align = t.element.align
		size = min(t.length, maxTypeSize/max(t.element.size, 1)+1) * t.element.size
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

func roundUp(size, align int64) int64 { return (size + align - 1) &^ (align - 1) }
