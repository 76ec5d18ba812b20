package scalar_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/control"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/scalar"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const (
	variables  = 3
	blockLimit = 200 // that one run may enter
)

func seeds() uint64 {
	if tooltest.IsFull() {
		return 10_000
	}
	return 1000
}

func anyNumber(random *rand.Rand, t ir.Type) int64 {
	return t.Wrap([]int64{0, 0, 0, 0, 0, t.Min(), 1 << random.UintN(t.Bits()), random.Int64()}[random.IntN(8)] + random.Int64N(8) - 3)
}

// randomFunc returns a function of any shape, irreducible ones included. Its
// integers are often of eight bits, so that loops reach the point where they wrap.
func randomFunc(random *rand.Rand) *ir.Func {
	t := []ir.Type{ir.I8, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64}[random.IntN(6)]
	f := ir.NewFunc("f", ir.External, t, slices.Repeat([]ir.Type{t}, variables)...)
	for range 3 + random.IntN(7) {
		f.NewBlock()
	}
	atEnd := make([][]*ir.Value, len(f.Blocks))
	for i, block := range f.Blocks {
		values := slices.Clone(f.Params)
		for j := 0; i > 0 && j < variables; j++ {
			values[j] = block.NewPhi(t)
		}
		fillBlock(random, block, values)
		atEnd[i] = values
	}
	for _, block := range f.Blocks {
		for j, phi := range slices.Collect(block.Phis()) {
			phi.SetArgs()
			for _, pred := range block.Preds {
				phi.AddArg(atEnd[pred.ID][j])
			}
		}
	}
	f.RemoveUnreachable()
	for range f.Blocks {
		for v := range f.Values() {
			if v.Op == ir.OpPhi && v.OnlyInput() != nil {
				v.ReplaceWith(v.OnlyInput())
			}
		}
	}
	return f
}

// fillBlock assigns to some of the variables in values, and ends the block.
func fillBlock(random *rand.Rand, block *ir.Block, values []*ir.Value) {
	b, t, blocks := ir.AtEnd(block), values[0].Type, block.Func.Blocks
	variable := func() *ir.Value { return values[random.IntN(variables)] }
	operand := func() *ir.Value {
		if random.IntN(2) == 0 {
			return variable()
		}
		return b.Const(t, anyNumber(random, t))
	}
	test := func() *ir.Value {
		return b.ICmp(ir.Pred(random.IntN([]int{int(ir.SLE), int(ir.ULE)}[random.IntN(2)]+1)), variable(), operand())
	}
	ops := []ir.Op{
		ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpSDiv, ir.OpSRem, ir.OpUDiv, ir.OpURem,
		ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax,
	}
	for range random.IntN(4) {
		switch v := &values[random.IntN(variables)]; random.IntN(12) {
		case 0, 1, 2:
			*v = b.BinaryConst(ir.OpAdd, *v, random.Int64N(5)-2)
		case 3, 4:
			*v = operand()
		case 5:
			*v = b.Select(test(), operand(), operand())
		case 6:
			*v = b.BinaryConst(ir.OpShl+ir.Op(random.IntN(3)), variable(), random.Int64N(8))
		default:
			*v = b.Binary(ops[random.IntN(len(ops))], variable(), operand())
		}
	}
	later := func(reach int) *ir.Block { return blocks[min(int(block.ID)+1+random.IntN(reach), len(blocks)-1)] }
	switch {
	case int(block.ID) == len(blocks)-1:
		b.Return(b.Binary(ir.OpSub, variable(), b.BinaryConst(ir.OpMul, variable(), 3)))
	case random.IntN(4) == 0:
		b.Jump(later(2))
	case random.IntN(3) == 0:
		b.Branch(test(), blocks[1+random.IntN(int(block.ID)+1)], later(1))
	default:
		b.Branch(test(), later(1), later(3))
	}
}

// execute runs f and calls ended at the end of each block. It fails at a zero divisor, or after limit blocks.
func execute(f *ir.Func, args []int64, limit int, ended func(b, next *ir.Block, valueOf func(*ir.Value) int64)) (int64, bool) {
	computed := make([]int64, f.NumValues())
	valueOf := func(v *ir.Value) int64 {
		switch v.Op {
		case ir.OpConst:
			return v.Aux
		case ir.OpParam:
			return args[v.Aux]
		}
		return computed[v.ID]
	}
	for b := f.Entry(); limit > 0; limit-- {
		for v := b.FirstNonPhi(); v != b.Last(); v = v.Next() {
			first := valueOf(v.Args[0])
			var ok bool
			if v.Op == ir.OpSelect {
				computed[v.ID] = valueOf(v.Args[2-first])
			} else if computed[v.ID], ok = v.Eval(first, valueOf(v.Args[len(v.Args)-1])); !ok {
				return 0, false
			}
		}
		if len(b.Succs) == 0 {
			return valueOf(b.Last().Args[0]), true
		}
		next := b.Succs[0]
		if len(b.Succs) == 2 {
			next = b.Succs[1-valueOf(b.Last().Args[0])]
		}
		ended(b, next, valueOf)
		var incoming []int64
		for phi := range next.Phis() {
			incoming = append(incoming, valueOf(phi.PhiArg(b)))
		}
		for phi := range next.Phis() {
			computed[phi.ID], incoming = incoming[0], incoming[1:]
		}
		b = next
	}
	return 0, false
}

func anyArguments(random *rand.Rand, f *ir.Func) []int64 {
	args := make([]int64, variables)
	for i := range args {
		args[i] = anyNumber(random, f.Result)
	}
	return args
}

func TestRangesHoldWhenRun(t *testing.T) {
	for seed := range seeds() {
		random := rand.New(rand.NewPCG(seed, 1))
		f := randomFunc(random)
		facts := analysis.NewCache(f, nil)
		ranges, values := facts.Ranges(), slices.AppendSeq(slices.Clone(f.Params), f.Values())
		values = slices.DeleteFunc(values, func(v *ir.Value) bool { return v.Type != f.Result })
		check := func(b, next *ir.Block, valueOf func(*ir.Value) int64) {
			x, y, pred := values[random.IntN(len(values))], values[random.IntN(len(values))], ir.Pred(random.IntN(10))
			if !facts.Dominators().AvailableAtEnd(x, b) || !facts.Dominators().AvailableAtEnd(y, b) {
				return
			}
			holds, known := ranges.DecideOnEdge(pred, x, y, b, next)
			if bits, got := ranges.Bits(x, b), valueOf(x); !ranges.At(x, b).Contains(got) ||
				got&bits.Zeros != 0 || ^got&bits.Ones != 0 || known && holds != pred.Holds(x.Type, got, valueOf(y)) {
				t.Fatalf("seed %d: from %v to %v, %v = %d and %v = %d, but its range is %v, its bits %v, and %v is %v (known: %v)\n%s",
					seed, b, next, x, got, y, valueOf(y), ranges.At(x, b), bits, pred, holds, known, llvm.PrintFunc(f))
			}
		}
		for range 10 {
			execute(f, anyArguments(random, f), blockLimit, check)
		}
	}
}

func TestPassesInAnyOrder(t *testing.T) {
	passes := []pass.Step{
		scalar.Simplify, scalar.SCCP, scalar.GVN, scalar.FoldRanges, scalar.Reassociate, scalar.GCM, scalar.PRE,
		scalar.HoistCommon, scalar.LowerDivision, control.SimplifyCFG, control.DCE, control.Flatten,
		control.MergeReturns, control.ThreadJumps, control.DuplicateTails, control.IfConvert, control.ExpandSelects,
		control.MergeRangeChecks, control.BypassExits,
		control.ThreadLatches,
	}
	ignore := func(_, _ *ir.Block, _ func(*ir.Value) int64) {}
	for seed := range seeds() {
		random := rand.New(rand.NewPCG(seed, 2))
		before := randomFunc(random)
		after, m := before.Clone(), ir.NewModule()
		m.AddFunc(after)
		random.Shuffle(len(passes), func(i, j int) { passes[i], passes[j] = passes[j], passes[i] })
		pipeline := pass.Repeat("shuffled", 2, passes...)
		if err := pass.Run(t.Context(), m, pipeline, pass.Options{Verify: true}); err != nil {
			t.Fatalf("seed %d: %v: %v\n%s", seed, pipeline, err, llvm.PrintFunc(before))
		}
		for range 20 {
			args := anyArguments(random, before)
			if want, ok := execute(before, args, blockLimit, ignore); ok {
				if got, ok := execute(after, args, 20*blockLimit, ignore); !ok || got != want {
					t.Fatalf("seed %d: %v: f%v is %d (ended: %v), want %d\n%s%s", seed, pipeline, args, got, ok, want, llvm.PrintFunc(before), llvm.PrintFunc(after))
				}
			}
		}
	}
}
