package scev_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/depend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
)

// maxIterations is how far a test follows a loop.
const maxIterations = 12

// sample is a random function of two integers: some guards, then a counting loop with a guard of its own.
type sample struct {
	facts  *analysis.Cache
	latch  *ir.Block
	next   *ir.Value   // the counter's next value
	values []*ir.Value // all that are available in the latch
}

func drawSample(t *rapid.T, typ ir.Type) sample {
	f := ir.NewFunc("f", ir.External, ir.Void, typ, typ)
	at, exit := ir.AtEnd(f.NewBlock()), f.NewBlock()
	ir.AtEnd(exit).Return()
	values := slices.Clone(f.Params)
	variable := func() *ir.Value { return rapid.SampledFrom(values).Draw(t, "value") }
	operand := func() *ir.Value {
		if rapid.Bool().Draw(t, "constant") {
			return f.Const(typ, rapid.SampledFrom([]int64{0, 1, -1, 2, 5, typ.Max(), typ.Max() - 1, typ.Min()}).Draw(t, "number"))
		}
		return variable()
	}
	pred := func() ir.Pred {
		return rapid.SampledFrom([]ir.Pred{ir.SLT, ir.SLE, ir.SGT, ir.SGE, ir.NE, ir.EQ, ir.ULT, ir.UGE}).Draw(t, "pred")
	}
	guard := func(pred ir.Pred, x, y *ir.Value) {
		next := f.NewBlock()
		at.Branch(at.ICmp(pred, x, y), next, exit)
		at = ir.AtEnd(next)
	}
	ops := []ir.Op{ir.OpAdd, ir.OpSub, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpSMin, ir.OpSMax, ir.OpSRem, ir.OpSDiv, ir.OpAnd, ir.OpXor, ir.OpURem}
	statements := func(most int) {
		for range rapid.IntRange(0, most).Draw(t, "statements") {
			if rapid.Bool().Draw(t, "guard") {
				guard(pred(), variable(), operand())
			} else {
				values = append(values, at.Binary(rapid.SampledFrom(ops).Draw(t, "op"), variable(), operand()))
			}
		}
	}
	statements(6)
	first, bound, stays := operand(), operand(), pred()
	if rapid.Bool().Draw(t, "rotated") {
		guard(stays, first, bound)
	}
	header := f.NewBlock()
	at.Jump(header)
	counter := header.NewPhi(typ, first)
	at, values = ir.AtEnd(header), append(values, counter)
	statements(4)
	next := at.BinaryConst(ir.OpAdd, counter, rapid.SampledFrom([]int64{1, -1, 2, -3}).Draw(t, "step"))
	at.Branch(at.ICmp(stays, next, bound), header, exit)
	counter.SetArg(1, next)
	f.RemoveUnreachable()
	return sample{analysis.NewCache(f, analysis.Summarize(ir.NewModule())), at.Block(), next, append(values, next)}
}

// run calls visit with the values, by id, each time that the latch is reached. It stops at a division by zero.
func (s sample) run(x, y int64, visit func(valueOf []int64)) {
	f := s.facts.Func
	valueOf := make([]int64, f.NumValues())
	valueOf[f.Params[0].ID], valueOf[f.Params[1].ID] = x, y
	get := func(v *ir.Value) int64 {
		if v.IsConst() {
			return v.Aux
		}
		return valueOf[v.ID]
	}
	var from *ir.Block
	for b, iterations := f.Entry(), 0; len(b.Succs) > 0 && iterations < maxIterations; {
		next := b.Succs[0]
		for v := b.First(); v != nil; v = v.Next() {
			switch {
			case v.Op == ir.OpPhi:
				valueOf[v.ID] = get(v.PhiArg(from))
			case v.Op == ir.OpICmp:
				if !v.Pred().Holds(v.Args[0].Type, get(v.Args[0]), get(v.Args[1])) {
					next = b.Succs[1]
				}
			case v.Type.IsInt() && v.Op.IsPure():
				var defined bool
				if valueOf[v.ID], defined = ir.EvalArithmetic(v.Op, v.Type, get(v.Args[0]), get(v.Args[1])); !defined {
					return
				}
			}
		}
		if b == s.latch {
			visit(valueOf)
			iterations++
		}
		from, b = b, next
	}
}

// runAtTheEdges runs an I32 sample on all pairs of numbers near zero and near the point where int wraps.
func (s sample) runAtTheEdges(visit func(valueOf []int64)) {
	var numbers []int64
	for offset := int64(-6); offset <= 6; offset++ {
		numbers = append(numbers, offset, ir.I32.Wrap(math.MaxInt32+offset))
	}
	for _, x := range numbers {
		for _, y := range numbers {
			s.run(x, y, visit)
		}
	}
}

// claim is an answer of the prover: x pred y + offset.
type claim struct {
	pred   ir.Pred
	x, y   *ir.Value
	offset int64
}

func (s sample) check(t *rapid.T, claims []claim, ranges []analysis.Range, valueOf []int64) {
	for i, v := range s.values {
		if !ranges[i].Contains(valueOf[v.ID]) {
			t.Fatalf("%v is %d, outside %v; the values are %v\n%s", v, valueOf[v.ID], ranges[i], valueOf, llvm.PrintFunc(s.facts.Func))
		}
	}
	for _, c := range claims {
		if typ := c.x.Type; !c.pred.Holds(typ, valueOf[c.x.ID], typ.Wrap(valueOf[c.y.ID]+c.offset)) {
			t.Fatalf("%v %v %v + %d fails for the values %v\n%s", c.x, c.pred, c.y, c.offset, valueOf, llvm.PrintFunc(s.facts.Func))
		}
	}
}

// claims returns what holds says of each pair of values, and counts those that the ranges alone leave open.
func (s sample) claims(ranges []analysis.Range, offsets []int64, proofs *int, holds func(claim) bool) (claims []claim) {
	for i, x := range s.values {
		for j, y := range s.values[:i] {
			for pred := ir.EQ; pred <= ir.ULE; pred++ {
				for _, offset := range offsets {
					if c := (claim{pred, x, y, offset}); holds(c) {
						claims = append(claims, c)
						if _, known := ranges[i].Decide(pred, ranges[j]); !known && offset == 0 {
							*proofs++
						}
					}
				}
			}
		}
	}
	return claims
}

func TestFactsAboutABlockHoldForEveryInput(t *testing.T) {
	proofs := 0
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t, ir.I8)
		solved := s.facts.Ranges()
		var ranges []analysis.Range
		for _, v := range s.values {
			ranges = append(ranges, solved.At(v, s.latch))
		}
		claims := s.claims(ranges, []int64{0}, &proofs, func(c claim) bool { return solved.Holds(c.pred, c.x, c.y, s.latch) })
		for input := range int64(1 << 16) {
			s.run(ir.I8.Wrap(input), ir.I8.Wrap(input>>8), func(valueOf []int64) { s.check(t, claims, ranges, valueOf) })
		}
	})
	if proofs == 0 {
		t.Error("nothing needed a proof")
	}
}

func TestFactsAboutALoopHoldWhereIntWraps(t *testing.T) {
	proofs := 0
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t, ir.I32)
		a, l := scev.For(s.facts), s.facts.Loops().Of(s.latch)
		var ranges []analysis.Range
		for _, v := range s.values {
			ranges = append(ranges, a.Range(a.Poly(v), l))
		}
		claims := s.claims(ranges, []int64{-1, 0, 1}, &proofs, func(c claim) bool {
			return a.Holds(c.pred, a.Poly(c.x), a.Poly(c.y).Plus(c.offset), l)
		})
		s.runAtTheEdges(func(valueOf []int64) {
			s.check(t, claims, ranges, valueOf)
			for _, v := range s.values {
				if got := evaluate(a.Poly(v), valueOf); ir.I32.Wrap(got) != valueOf[v.ID] || got != valueOf[v.ID] && a.IsExact(a.Poly(v), l) {
					t.Fatalf("%v is %d, but its polynomial gives %d\n%s", v, valueOf[v.ID], got, llvm.PrintFunc(s.facts.Func))
				}
			}
		})
	})
	if proofs == 0 {
		t.Error("nothing needed a proof")
	}
}

func evaluate(p analysis.Poly, valueOf []int64) int64 {
	sum := p.Const
	for _, term := range p.Terms {
		product := term.Coef
		for _, atom := range term.Atoms() {
			product *= valueOf[atom.ID]
		}
		sum += product
	}
	return sum
}

// The subscripts that count are those of an array of 64 ints: any other access would be undefined.
func TestAccessesThatMeetAreNeverCalledApart(t *testing.T) {
	const length = 64
	apart := 0
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t, ir.I32)
		f, at := s.facts.Func, ir.Before(s.next)
		var indices, loads [2]*ir.Value
		for i := range loads {
			index := rapid.SampledFrom(s.values[:len(s.values)-1]).Draw(t, "index")
			indices[i] = at.BinaryConst(ir.OpAdd, index, rapid.Int64Range(-2, 2).Draw(t, "offset"))
			loads[i] = at.Load(ir.I32, at.Index(f.Global("array"), indices[i], 4), ir.Typed)
		}
		memory, l := s.facts.Memory(), s.facts.Loops().Of(s.latch)
		tester := depend.NewTester(scev.For(s.facts), s.facts.Loops(), memory)
		x, y := memory.Location(loads[0]), memory.Location(loads[1])
		alias, coincide, overlap := memory.Alias(&x, &y), tester.MayCoincide(loads[0], loads[1], l), tester.MayOverlap(loads[0], loads[1], l)
		if !overlap {
			apart++
		}
		var touched [2]uint64
		var inputs [2]int64
		undefined := false
		s.runAtTheEdges(func(valueOf []int64) {
			if now := [2]int64{valueOf[f.Params[0].ID], valueOf[f.Params[1].ID]}; now != inputs {
				inputs, touched, undefined = now, [2]uint64{}, false
			}
			i, j := valueOf[indices[0].ID], valueOf[indices[1].ID]
			if undefined = undefined || uint64(i) >= length || uint64(j) >= length; undefined {
				return
			}
			touched[0], touched[1] = touched[0]|1<<i, touched[1]|1<<j
			if i == j && (alias == analysis.NoAlias || !coincide) || i != j && alias == analysis.MustAlias || touched[0]&touched[1] != 0 && !overlap {
				t.Fatalf("subscripts %d and %d for %v, but alias is %d, coincide %v and overlap %v\n%s", i, j, inputs, alias, coincide, overlap, llvm.PrintFunc(f))
			}
		})
	})
	if apart == 0 {
		t.Error("no accesses were found apart")
	}
}
