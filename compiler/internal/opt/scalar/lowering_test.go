package scalar

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// divisionShapes are the ways in which a division is met. Each returns what the function returns.
var divisionShapes = map[string]func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value{
	"alone": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value { return b.Binary(op, x, y) },
	"not negative": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Binary(op, b.BinaryConst(ir.OpSMax, x, 0), y)
	},
	"small": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Binary(op, b.BinaryConst(ir.OpAShr, x, 19), y)
	},
	"one bit": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Binary(op, b.BinaryConst(ir.OpAnd, x, 1), y)
	},
	"sign alone": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Binary(op, b.BinaryConst(ir.OpAShr, x, 31), y)
	},
	"tiny": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Binary(op, b.BinaryConst(ir.OpAShr, b.BinaryConst(ir.OpShl, x, 29), 29), y)
	},
	"is zero": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Emit(ir.OpZExt, ir.I32, b.ICmp(ir.EQ, b.Binary(op, x, y), b.Const(ir.I32, 0)))
	},
	"not negative is zero": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Emit(ir.OpZExt, ir.I32, b.ICmp(ir.EQ, b.Binary(op, b.BinaryConst(ir.OpSMax, x, 0), y), b.Const(ir.I32, 0)))
	},
	"is one": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Emit(ir.OpZExt, ir.I32, b.ICmp(ir.NE, b.Binary(op, x, y), b.Const(ir.I32, 1)))
	},
	"with its quotient": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Binary(ir.OpXor, b.Binary(op, x, y), b.BinaryConst(ir.OpMul, b.Binary(ir.OpSDiv, x, y), 3))
	},
	"of a sum": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Binary(op, b.Binary(ir.OpAdd, x, b.Binary(ir.OpSRem, b.Const(ir.I32, 1), y)), y)
	},
	"of two residues": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		residue := b.Binary(ir.OpSRem, b.BinaryConst(ir.OpSMax, x, 0), y)
		return b.Binary(op, b.Binary(ir.OpAdd, residue, residue), y)
	},
	"of a multiple": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Binary(op, b.Binary(ir.OpMul, x, y), y)
	},
	"of a negated multiple": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Binary(op, b.Binary(ir.OpMul, x, Fold(b.BinaryConst(ir.OpMul, y, -3))), y)
	},
	"small is zero": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Emit(ir.OpZExt, ir.I32, b.ICmp(ir.EQ, b.Binary(op, b.BinaryConst(ir.OpAShr, x, 19), y), b.Const(ir.I32, 0)))
	},
	"by a shifted one": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		return b.Binary(op, x, b.Binary(ir.OpShl, b.Const(ir.I32, 1), b.BinaryConst(ir.OpAnd, y, 31)))
	},
	"of two signed residues": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		residue := b.Binary(ir.OpSRem, x, y)
		return b.Binary(op, b.Binary(ir.OpAdd, residue, residue), y)
	},
	"repeated": func(b ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
		result := b.Binary(op, x, y)
		for i := range int64(repeatedUses) {
			result = b.Binary(ir.OpAdd, b.BinaryConst(ir.OpMul, result, 3), b.Binary(op, b.BinaryConst(ir.OpXor, x, i+1), y))
		}
		return result
	},
}

func testDivisors(random *rand.Rand) []int64 {
	divisors := []int64{1, 3, 5, 6, 7, 10, 60, 641, 1000, 10007, 998244353, 1e9 + 7, math.MaxInt32 - 1, math.MaxInt32, math.MinInt32}
	for shift := 1; shift < 31; shift++ {
		divisors = append(divisors, 1<<shift, 1<<shift+1, 1<<shift-1, 1+random.Int64N(1<<shift))
	}
	return divisors
}

// testDividends lie around the first and last multiples of divisor, where an inexact reciprocal shows first.
func testDividends(random *rand.Rand, divisor int64) (dividends []int64) {
	last := math.MaxInt32 / divisor * divisor
	for _, near := range []int64{0, divisor, 2 * divisor, last, last / divisor, math.MinInt32, math.MaxUint32 / divisor * divisor, random.Int64() / divisor * divisor} {
		for offset := int64(-2); offset <= 2; offset++ {
			dividends = append(dividends, ir.I32.Wrap(near+offset), ir.I32.Wrap(offset-near))
		}
	}
	return dividends
}

// lowered runs the pass on a function that returns one value, and gives that value before and after.
func lowered(t *testing.T, p *pass.Pass, f *ir.Func, result func(*ir.Func) *ir.Value) (before, after *ir.Value) {
	t.Helper()
	before = result(f.Clone())
	m := ir.NewModule()
	m.AddFunc(f)
	if err := pass.Run(t.Context(), m, p, pass.Options{Verify: true}); err != nil {
		t.Fatal(err)
	}
	return before, result(f)
}

func returned(f *ir.Func) *ir.Value { return f.Entry().Last().Args[0] }

func TestDivisionSequences(t *testing.T) {
	for name, shape := range divisionShapes {
		random := rand.New(rand.NewPCG(3, 4))
		for _, op := range []ir.Op{ir.OpSDiv, ir.OpSRem, ir.OpUDiv, ir.OpURem} {
			lower := func(divisor func(*ir.Func) *ir.Value) (before, after *ir.Value) {
				f := ir.NewFunc("f", ir.External, ir.I32, ir.I32, ir.I32)
				b := ir.AtEnd(f.NewBlock())
				b.Return(shape(b, op, f.Params[0], divisor(f)))
				return lowered(t, LowerDivision, f, returned)
			}
			before, byVariable := lower(func(f *ir.Func) *ir.Value { return f.Params[1] })
			for _, size := range testDivisors(random) {
				for _, y := range []int64{size, ir.I32.Wrap(-size)} {
					_, byConstant := lower(func(f *ir.Func) *ir.Value { return f.Const(ir.I32, y) })
					for _, x := range testDividends(random, y) {
						want, _ := evaluate(before, []int64{x, y})
						for _, after := range []*ir.Value{byConstant, byVariable} {
							if got, ok := evaluate(after, []int64{x, y}); !ok || got != want {
								t.Fatalf("%s, %v of %d and %d (constant: %v): got %d, want %d", name, op, x, y, after == byConstant, got, want)
							}
						}
					}
				}
			}
		}
	}
}

func TestFloatComparesAsIntegers(t *testing.T) {
	random, fired := rand.New(rand.NewPCG(5, 6)), 0
	for range 2000 {
		f := ir.NewFunc("f", ir.External, ir.Void, ir.F32)
		entry, loop, exit := f.NewBlock(), f.NewBlock(), f.NewBlock()
		ir.AtEnd(entry).Jump(loop)
		ir.AtEnd(exit).Return()
		b, x, bound := ir.AtEnd(loop), f.Params[0], edgyBits(random, ir.F32)
		if random.IntN(2) == 0 {
			x = b.Binary(ir.OpFMul, x, f.Float(ir.F32, 1))
		}
		b.Branch(b.FCmp(ir.FloatPred(random.IntN(16)), x, b.Const(ir.F32, bound)), loop, exit)
		before, after := lowered(t, LowerFloatCompares, f, func(f *ir.Func) *ir.Value { return f.Blocks[1].Last().Args[0] })
		if after.Op != ir.OpICmp {
			continue
		}
		fired++
		for range 50 {
			args := []int64{ir.F32.Wrap(edgyBits(random, ir.F32) + random.Int64N(3) - 1)}
			want, _ := evaluate(before, args)
			if got, _ := evaluate(after, args); got != want {
				t.Fatalf("bits %#x %v bits %#x: got %d, want %d", args[0], before.FloatPred(), bound, got, want)
			}
		}
	}
	if fired == 0 {
		t.Error("the pass never fired")
	}
}
