package sema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// Basic is a type without dimensions.
type Basic uint8

// The basic types.
const (
	invalid Basic = iota // of an expression whose error has been reported
	Void
	Int
	Float
	Char // of a variable or a result; its value in an expression is an Int
	text // of a string literal
)

func (b Basic) String() string {
	return [...]string{invalid: "invalid", Void: "void", Int: "int", Float: "float", Char: "char", text: "string"}[b]
}

// Promoted returns the type that a value of type b has in an expression.
func (b Basic) Promoted() Basic {
	if b == Char {
		return Int
	}
	return b
}

func basicOf(kind syntax.Kind) Basic {
	switch kind {
	case syntax.Int:
		return Int
	case syntax.Float:
		return Float
	case syntax.Char:
		return Char
	}
	return Void
}

const (
	// Unsized is the first dimension of an array parameter.
	Unsized = -1
	// WordSize is the size in bytes of an int, of a float, and of a char that is in no array.
	WordSize = 4

	// An array is smaller than 2 GiB, the reach of the code model.
	maxArraySize  = 1<<31 - 1
	maxDimensions = 256
	maxOverloads  = 256
)

// Type is a basic type, or an array of one.
type Type struct {
	Basic Basic
	// A tensor is an array that operators take whole. Only a result whose shape is not known yet has no Dims.
	IsTensor bool
	Dims     []int32
}

// Part returns the type that is left after some subscripts.
func (t Type) Part(subscripts int) Type {
	return Type{t.Basic, t.IsTensor && subscripts < len(t.Dims), t.Dims[subscripts:]}
}

// ElementSize returns the size in bytes of each scalar of a variable of type t.
func (t Type) ElementSize() int64 {
	if t.Basic == Char && t.IsArray() {
		return 1
	}
	return WordSize
}

// Size returns the size in bytes of a variable of type t.
func (t Type) Size() int64 { return t.Elements() * t.ElementSize() }

// IsArray reports whether t has dimensions.
func (t Type) IsArray() bool { return len(t.Dims) > 0 }

func (t Type) isNumber() bool { return !t.IsArray() && (t.Basic.Promoted() == Int || t.Basic == Float) }

// equal ignores IsTensor, since tensors and arrays pass for one another.
func (t Type) equal(u Type) bool { return t.Basic == u.Basic && slices.Equal(t.Dims, u.Dims) }

// Spans returns, for each i up to the rank, how many scalars an element spans
// after i subscripts. The first is meaningless for an array parameter.
func (t Type) Spans() []int64 {
	spans := make([]int64, len(t.Dims)+1)
	spans[len(t.Dims)] = 1
	for i, length := range slices.Backward(t.Dims) {
		spans[i] = spans[i+1] * int64(length)
	}
	return spans
}

// Elements returns how many scalars a variable of type t holds.
func (t Type) Elements() int64 {
	elements := int64(1)
	for _, length := range t.Dims {
		elements *= int64(length)
	}
	return elements
}

// WithinLimits reports whether a variable of type t, and each part of one, is small enough.
// An array parameter takes no memory, so only its rank counts.
func (t Type) WithinLimits() bool {
	elements := int64(1)
	for _, length := range t.Dims {
		if elements *= int64(max(length, 1)); elements*t.ElementSize() > maxArraySize && t.Dims[0] != Unsized {
			return false
		}
	}
	return len(t.Dims) <= maxDimensions
}

// String spells t as a declaration does, without the name.
func (t Type) String() string {
	var b strings.Builder
	if t.IsTensor {
		b.WriteString("tensor ")
	}
	b.WriteString(t.Basic.String())
	for _, length := range t.Dims {
		if length == Unsized {
			b.WriteString("[]")
		} else {
			b.WriteString("[" + strconv.Itoa(int(length)) + "]")
		}
	}
	return b.String()
}

func typeList(types []Type) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}
