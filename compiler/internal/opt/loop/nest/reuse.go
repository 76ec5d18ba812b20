package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Reuse hoists a whole inner loop, as far as that turns out to be possible at run time.
// A loop without effects is skipped if it has the same inputs as when it last ran, and
// nothing that it reads has been written since. So an invariant loop runs at most once.
var Reuse = &pass.Pass{
	Name:      "loop-reuse",
	Doc:       "skip an inner loop whose inputs have not changed since it last ran",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc:    func(f *pass.Func) bool { return form.Each(f, 1, reuseInnerLoop) },
}

const (
	maxRemembered = 6   // inputs and results
	maxReuseNest  = 600 // instructions in the outer loop
)

func reuseInnerLoop(outer *form.Loop) bool {
	if outer.IsInnermost() || outer.Size() > maxReuseNest {
		return false
	}
	for _, child := range outer.Children {
		inner := outer.With(child)
		if trips, bounded := outer.Scev.MaxTrips(child); bounded && trips < minInnerTrips || inner.Preheader() == nil ||
			len(form.ExitBlocks(child)) != 1 || inner.Has(func(v *ir.Value) bool { return inner.HasEffect(v) || v.Op == ir.OpAsm }) {
			continue
		}
		inputs, results := interfaceOf(outer, inner)
		if results == 0 || len(inputs)+results > maxRemembered || slices.ContainsFunc(inputs, func(v *ir.Value) bool { return !oftenRepeats(outer, v, 3) }) {
			continue
		}
		if spoilers, rare := spoilingBlocks(outer, inner); rare {
			remember(outer, inner, inputs, spoilers)
			return true
		}
	}
	return false
}

// interfaceOf returns the values of outer that inner uses or chooses among as it exits, and how many of inner's are used outside it.
func interfaceOf(outer, inner *form.Loop) (inputs []*ir.Value, results int) {
	for _, v := range slices.AppendSeq(slices.Collect(inner.Values()), form.ExitBlocks(inner.Loop)[0].Phis()) {
		if inner.Defines(v) && inner.IsLiveOut(v) {
			results++
		}
		for _, arg := range v.Args {
			if outer.Defines(arg) && !inner.Defines(arg) && len(inputs) <= maxRemembered && !slices.Contains(inputs, arg) {
				inputs = append(inputs, arg)
			}
		}
	}
	return inputs, results
}

// oftenRepeats guesses whether v is often what it was in the last iteration of l: some path leaves it alone, or resets it.
func oftenRepeats(l *form.Loop, v *ir.Value, depth int) bool {
	choices := func(v *ir.Value) []*ir.Value {
		if v.Op == ir.OpSelect {
			return v.Args[1:]
		} else if v.Op == ir.OpPhi && l.Owns(v.Block) && v.Block != l.Header {
			return v.Args
		}
		return nil
	}
	repeats := func(v *ir.Value) bool { return oftenRepeats(l, v, depth-1) }
	switch {
	case !l.Defines(v):
		return true
	case depth == 0:
		return false
	case v.Op == ir.OpPhi && v.Block == l.Header:
		return slices.Contains(choices(l.Next(v)), v)
	case choices(v) != nil:
		return slices.ContainsFunc(choices(v), repeats)
	}
	return v.Op.IsPure() && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !repeats(arg) })
}

// spoilingBlocks returns blocks of outer itself, one of which runs whenever memory that
// inner reads may be written. It fails if that happens in each iteration.
func spoilingBlocks(outer, inner *form.Loop) (blocks []*ir.Block, rare bool) {
	var reads []*ir.Value
	for v := range inner.Values() {
		if inner.Memory.Reads(v) {
			reads = append(reads, v)
		}
	}
	for write := range outer.Values() {
		if !outer.Memory.Writes(write) || !slices.ContainsFunc(reads, func(read *ir.Value) bool { return outer.MayWriteInto(write, read) }) {
			continue
		}
		b := write.Block
		for !outer.Owns(b) {
			b = outer.Forest.Of(b).Preheader()
		}
		if outer.Dom.Dominates(b, outer.Latch()) || outer.Dom.Dominates(b, inner.Header) || outer.Dom.Dominates(inner.Header, b) {
			return nil, false
		}
		blocks = append(blocks, b)
	}
	return blocks, true
}

// remember keeps the inputs and results of inner in variables of outer, and branches round inner while they are current.
func remember(outer, inner *form.Loop, inputs []*ir.Value, spoilers []*ir.Block) {
	inner.Close()
	f, start, fork, exit := outer.Func, outer.Preheader(), inner.Preheader(), form.ExitBlocks(inner.Loop)[0]
	fork.SplitEdge(inner.Header)
	join := exit.FirstNonPhi().SplitBefore()
	fork.AddBranch(f.Bool(false), join)
	// last returns what v was when inner last ended, or zero at first and after any of forgotten.
	last := func(v *ir.Value, forgotten ...*ir.Block) *ir.Value {
		variable := ir.NewVariable(v.Type)
		variable.Define(exit, v)
		for _, b := range append(forgotten, start) {
			variable.Define(b, f.Const(v.Type, 0))
		}
		return variable.AtEnd(fork)
	}
	for _, result := range slices.Collect(exit.Phis()) {
		merged := join.NewPhi(result.Type)
		result.ReplaceUses(merged)
		merged.SetArgs(result, last(result))
	}
	same := last(f.Bool(true), spoilers...)
	e := ir.Before(fork.Last())
	for _, input := range inputs {
		before := last(input)
		if input.Type.IsFloat() { // 0 and -0 differ, and a NaN is the same as itself
			bits := ir.I32
			if input.Type == ir.F64 {
				bits = ir.I64
			}
			input, before = e.Emit(ir.OpBitcast, bits, input), e.Emit(ir.OpBitcast, bits, before)
		}
		same = e.Binary(ir.OpAnd, same, e.ICmp(ir.EQ, input, before))
	}
	fork.Last().SetArg(0, same)
}
