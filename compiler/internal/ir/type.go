// Package ir is the compiler's typed SSA form, close to LLVM's.
//
// A Module holds globals and functions. A function names other functions and
// globals by symbol and has no link to its module, so functions are optimized
// and compiled apart. Values and blocks have dense ids: keep facts about them
// in slices of NumValues or NumBlocks.
//
// Integers wrap, floats are IEEE with rounding to nearest, and there is no
// poison: every operation that cannot trap may be executed speculatively.
//
// Exported fields are there to be read. Change operands, order and edges only
// through the methods, which keep use lists and phis in step.
package ir

// Type is the type of a value. Aggregates exist only as bytes in memory.
type Type uint8

// The types.
const (
	Void Type = iota
	I1
	I8
	I16
	I32
	I64
	F32
	F64
	Ptr
)

var types = [...]struct {
	name string
	bits uint
}{
	Void: {"void", 0},
	I1:   {"i1", 1},
	I8:   {"i8", 8},
	I16:  {"i16", 16},
	I32:  {"i32", 32},
	I64:  {"i64", 64},
	F32:  {"float", 32},
	F64:  {"double", 64},
	Ptr:  {"ptr", 64},
}

// String returns the type's name in LLVM text.
func (t Type) String() string { return types[t].name }

// Bits returns the width of a value.
func (t Type) Bits() uint { return types[t].bits }

// Size returns the bytes that a value takes in memory.
func (t Type) Size() int64 { return int64(t.Bits()+7) / 8 }

// IsInt reports whether t is one of I1 to I64.
func (t Type) IsInt() bool { return I1 <= t && t <= I64 }

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// Wrap returns the canonical form of the low bits of x: sign-extended, except
// that an I1 is 0 or 1. Constants of every type, floats too, are kept so.
func (t Type) Wrap(x int64) int64 {
	if t == I1 {
		return x & 1
	}
	return t.Signed(x)
}

// Signed reads the low bits of x as a signed number. A true I1 is -1.
func (t Type) Signed(x int64) int64 {
	shift := 64 - t.Bits()
	return x << shift >> shift
}

// Unsigned reads the low bits of x as an unsigned number.
func (t Type) Unsigned(x int64) uint64 {
	shift := 64 - t.Bits()
	return uint64(x) << shift >> shift
}

// Min returns the least signed value of an integer type.
func (t Type) Min() int64 { return -1 << (t.Bits() - 1) }

// Max returns the greatest signed value of an integer type.
func (t Type) Max() int64 { return ^t.Min() }
