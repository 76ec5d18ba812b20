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
	text // of a string literal
)

func (b Basic) String() string {
	return [...]string{invalid: "invalid", Void: "void", Int: "int", Float: "float", text: "string"}[b]
}

func basicOf(kind syntax.Kind) Basic {
	switch kind {
	case syntax.Int:
		return Int
	case syntax.Float:
		return Float
	}
	return Void
}

const (
	// Unsized is the first dimension of an array parameter.
	Unsized = -1
	// ElementSize is the size in bytes of an int and of a float.
	ElementSize = 4

	// An array is smaller than 2 GiB, the reach of the code model.
	maxElements   = (1<<31 - 1) / ElementSize
	maxDimensions = 256
	maxOverloads  = 256
)

// Type is a basic type, or an array of one.
type Type struct {
	Basic Basic
	Dims  []int32
}

// IsArray reports whether t has dimensions.
func (t Type) IsArray() bool { return len(t.Dims) > 0 }

func (t Type) isNumber() bool { return !t.IsArray() && (t.Basic == Int || t.Basic == Float) }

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
		if elements *= int64(max(length, 1)); elements > maxElements && t.Dims[0] != Unsized {
			return false
		}
	}
	return len(t.Dims) <= maxDimensions
}

// String spells t as a declaration does, without the name.
func (t Type) String() string {
	var b strings.Builder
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
