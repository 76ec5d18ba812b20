package codegen

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

var (
	integerTypes = []ir.Type{ir.I1, ir.I8, ir.I16, ir.I32, ir.I64}
	floatTypes   = []ir.Type{ir.F32, ir.F64}
)

func edgeValues(t ir.Type) []int64 {
	var values []int64
	if t.IsFloat() {
		for _, x := range []float64{0, math.Copysign(0, -1), 1, -1.5, 0.1, 100.75, 3e9, -3e9, 1e30, math.Inf(1), math.NaN()} {
			values = append(values, ir.FloatBits(t, x))
		}
		return values
	}
	for _, x := range []int64{0, 1, -1, 2, 7, -8, 31, 255, 2047, 2048, -2048, -2049, 4095, 4096, 0xffff, 0xffffffff, 1 << 40, t.Min(), t.Max()} {
		values = append(values, t.Wrap(x))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// operationSuite builds a program that prints a line for each operation: a digest of its results on edge values.
type operationSuite struct {
	module *ir.Module
	main   ir.Builder
}

func newOperationSuite() *operationSuite {
	m := newTestModule()
	for _, t := range slices.Concat(integerTypes, floatTypes) {
		table := &ir.Global{Name: t.String(), Align: 8}
		for _, bits := range edgeValues(t) {
			table.Data, table.Size = append(table.Data, ir.Datum{Offset: table.Size, Type: t, Bits: bits}), table.Size+8
		}
		m.AddGlobal(table)
	}
	return &operationSuite{m, define(m, "main", ir.External, ir.I32)}
}

type operation func(at ir.Builder, x, y *ir.Value) *ir.Value

// add tries op on each pair of edge values, and on each edge value with each of the constants.
func (s *operationSuite) add(t ir.Type, constants []int64, op operation) {
	name := fmt.Sprint("line", len(s.module.Funcs)-2)
	at := define(s.module, name, ir.Internal, ir.I64)
	count := len(edgeValues(t))
	load := func(at ir.Builder, i *ir.Value) *ir.Value {
		return at.Load(t, at.Index(at.Func().Global(t.String()), i, 8), 0)
	}
	at, hash := repeat(at, count, at.Const(ir.I64, 1), func(at ir.Builder, i, hash *ir.Value) (ir.Builder, *ir.Value) {
		x := load(at, i)
		for _, c := range constants {
			hash = mix(at, hash, op(at, x, at.Const(t, c)))
		}
		return repeat(at, count, hash, func(at ir.Builder, j, hash *ir.Value) (ir.Builder, *ir.Value) {
			return at, mix(at, hash, op(at, x, load(at, j)))
		})
	})
	// Outside a loop constants are not free, and other instructions are chosen.
	x := load(at, at.Const(ir.I32, int64(count-2)))
	for _, c := range constants {
		hash = mix(at, hash, op(at, x, at.Const(t, c)))
	}
	at.Return(hash)
	printLine(s.main, s.main.Call(name, ir.I64))
}

func (s *operationSuite) run(t *testing.T) {
	s.main.Return(s.main.Const(ir.I32, 0))
	matchInterpreter(t, s.module)
}

// defined returns y, or another operand where op would be undefined for it.
func defined(at ir.Builder, op ir.Op, y *ir.Value) *ir.Value {
	isShift, limit := ir.OpShl <= op && op <= ir.OpAShr, int64(y.Type.Bits()-1)
	switch {
	case isShift && y.IsConst():
		return at.Const(y.Type, y.Aux&limit)
	case isShift:
		return at.BinaryConst(ir.OpAnd, y, limit)
	case op.IsDivision() && (y.IsInt(0) || !y.IsConst()):
		return at.BinaryConst(ir.OpOr, y, 1)
	}
	return y
}

func TestIntegerArithmetic(t *testing.T) {
	s := newOperationSuite()
	for _, typ := range integerTypes {
		for op := ir.OpAdd; op < ir.OpAbs; op++ {
			if op < ir.OpSMulHi || typ == ir.I64 {
				s.add(typ, edgeValues(typ), func(at ir.Builder, x, y *ir.Value) *ir.Value { return at.Binary(op, x, defined(at, op, y)) })
			}
		}
		s.add(typ, nil, func(at ir.Builder, x, _ *ir.Value) *ir.Value { return at.Emit(ir.OpAbs, typ, x) })
	}
	s.run(t)
}

func TestMultiplicationByConstants(t *testing.T) {
	var factors []int64
	for factor := int64(-70); factor <= 330; factor++ {
		factors = append(factors, factor)
	}
	factors = append(factors, 1000, 4097, 65535, 1<<20+1<<4, 1<<31-1, -1<<31, 3<<29, 5<<40, -1<<63)
	s := newOperationSuite()
	for _, typ := range []ir.Type{ir.I32, ir.I64} {
		s.add(typ, factors, func(at ir.Builder, x, y *ir.Value) *ir.Value { return at.Binary(ir.OpMul, x, y) })
		s.add(typ, factors, func(at ir.Builder, x, y *ir.Value) *ir.Value {
			return at.Binary(ir.OpAdd, at.Binary(ir.OpMul, x, y), x)
		})
	}
	s.add(ir.I32, factors, func(at ir.Builder, x, y *ir.Value) *ir.Value {
		return at.Emit(ir.OpPtrToInt, ir.I64, at.Index(at.Emit(ir.OpIntToPtr, ir.Ptr, at.Const(ir.I64, 8)), x, y.Aux))
	})
	s.run(t)
}

func TestComparisons(t *testing.T) {
	s := newOperationSuite()
	less := define(s.module, "less", ir.Internal, ir.I1, ir.I32, ir.I32)
	less.Return(less.ICmp(ir.SLT, less.Func().Params[0], less.Func().Params[1]))
	s.add(ir.I32, nil, func(at ir.Builder, x, y *ir.Value) *ir.Value { return at.Call("less", ir.I1, x, y) })
	both := func(typ ir.Type, constants []int64, compare operation) {
		s.add(typ, constants, compare)
		s.add(typ, constants, func(at ir.Builder, x, y *ir.Value) *ir.Value {
			return at.Select(compare(at, y, x), x, at.Const(typ, 5))
		})
	}
	for _, typ := range integerTypes {
		for pred := ir.EQ; pred <= ir.NE; pred++ {
			s.add(typ, append(edgeValues(typ), -4096), func(at ir.Builder, x, y *ir.Value) *ir.Value {
				return at.Select(at.ICmp(pred, at.Binary(ir.OpAnd, x, y), at.Const(typ, 0)), x, at.Const(typ, 5))
			})
		}
		for pred := ir.EQ; pred <= ir.ULE; pred++ {
			both(typ, edgeValues(typ), func(at ir.Builder, x, y *ir.Value) *ir.Value { return at.ICmp(pred, x, y) })
		}
	}
	for _, typ := range floatTypes {
		for pred := range (ir.ORD | ir.UNO) + 1 {
			both(typ, []int64{0}, func(at ir.Builder, x, y *ir.Value) *ir.Value { return at.FCmp(pred, x, y) })
		}
	}
	s.run(t)
}

func TestFloatsAndConversions(t *testing.T) {
	s := newOperationSuite()
	unary := func(op ir.Op, from, to ir.Type) {
		s.add(from, edgeValues(from), func(at ir.Builder, _, y *ir.Value) *ir.Value { return at.Emit(op, to, y) })
	}
	for _, float := range floatTypes {
		for op := ir.OpFAdd; op <= ir.OpFDiv; op++ {
			s.add(float, edgeValues(float), func(at ir.Builder, x, y *ir.Value) *ir.Value { return at.Binary(op, x, y) })
		}
		unary(ir.OpFNeg, float, float)
		unary(ir.OpFAbs, float, float)
		unary(ir.OpBitcast, float-ir.F32+ir.I32, float)
		for _, integer := range integerTypes {
			unary(ir.OpSIToFP, integer, float)
			unary(ir.OpUIToFP, integer, float)
			unary(ir.OpFPToSI, float, integer)
			unary(ir.OpFPToUI, float, integer)
		}
	}
	unary(ir.OpFPExt, ir.F32, ir.F64)
	unary(ir.OpFPTrunc, ir.F64, ir.F32)
	for i, narrow := range integerTypes {
		for _, wide := range integerTypes[i+1:] {
			unary(ir.OpZExt, narrow, wide)
			unary(ir.OpSExt, narrow, wide)
			unary(ir.OpTrunc, wide, narrow)
		}
	}
	s.run(t)
}

func TestBlockOperations(t *testing.T) {
	const size = 1400
	m := newTestModule()
	m.AddGlobal(&ir.Global{Name: "memory", Size: size, Align: 8})
	m.AddGlobal(&ir.Global{Name: "one", Size: 8, Align: 8, Data: []ir.Datum{{Type: ir.I64, Bits: 1}}})
	// A function of the program's own is not what a block operation calls.
	define(m, "memset", ir.Internal, ir.Void).Return()
	at := define(m, "check", ir.Internal, ir.Void)
	at, hash := repeat(at, size, at.Const(ir.I64, 1), func(at ir.Builder, i, hash *ir.Value) (ir.Builder, *ir.Value) {
		address := at.Index(at.Func().Global("memory"), i, 1)
		hash = mix(at, hash, at.Load(ir.I8, address, 0))
		at.Store(address, at.Emit(ir.OpTrunc, ir.I8, hash), 0)
		return at, hash
	})
	printLine(at, hash)
	at.Return()

	at = define(m, "main", ir.External, ir.I32)
	memory, one := at.Func().Global("memory"), at.Load(ir.I64, at.Func().Global("one"), 0)
	for _, align := range []int64{1, 4, 8} {
		for _, units := range []int64{0, 1, 3, 7, 23, 70, 640/align - 1} {
			known := at.Const(ir.I64, units*align)
			for _, length := range []*ir.Value{known, at.Binary(ir.OpMul, one, known)} {
				for _, c := range []struct {
					op       ir.Op
					to, from int64
				}{{ir.OpMemset, align, 0}, {ir.OpMemcpy, align, 704}, {ir.OpMemcpy, align, 704 + align}, {ir.OpMemmove, align, 0}, {ir.OpMemmove, 0, 8}} {
					second := at.Offset(memory, c.from)
					if c.op == ir.OpMemset {
						second = at.Emit(ir.OpTrunc, ir.I8, at.BinaryConst(ir.OpSub, length, 100))
					}
					at.Emit(c.op, ir.Void, at.Offset(memory, c.to), second, length).Aux = align
					at.Call("check", ir.Void)
				}
			}
		}
	}
	at.Return(at.Const(ir.I32, 0))
	matchInterpreter(t, m)
}
