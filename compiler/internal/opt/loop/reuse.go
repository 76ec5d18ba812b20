package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Reuse is hoisting that is decided at run time, for a costly read-only computation that does
// not always run, or whose memory is sometimes written. The computation is skipped if it has
// the same inputs as when it last ran, and nothing that it reads has been written since.
var Reuse = &pass.Pass{
	Name:      "loop-reuse",
	Doc:       "repeat a read-only call in a loop only when its memory may have changed",
	NeedsLoop: true,
	OnFunc:    reuse,
}

// LateReuse is Reuse for inner loops as well as calls.
var LateReuse = Reuse.Late("also skip an inner loop whose inputs have not changed since it last ran", form.Simplify)

const (
	maxRemembered  = 6   // inputs and results
	maxReuseNest   = 600 // instructions in the loop around an inner one
	minReusedTrips = 16
	maxReusedCalls = 16 // examined in one function
	maxReuseLevels = 8  // of loops around one call
)

// computation is a call or an inner loop that has no effect.
type computation struct {
	call   *ir.Value
	loop   *form.Loop
	inputs []*ir.Value // to compare with their last values
	// Its results are invalid after the blocks of these instructions.
	entries, writes []*ir.Value
}

// reuse finds all computations before it edits any. Loops go first, since a call's guard adds blocks to the loops around it.
func reuse(f *pass.Func) bool {
	var found []*computation
	if f.Late {
		found = reusableLoops(form.Loops(f))
	}
	found = append(found, reusableCalls(f)...)
	for _, c := range found {
		c.guard(f.Func)
	}
	return found != nil
}

// reusableLoops returns at most one loop of each nest, so that none is an input of another.
func reusableLoops(loops *form.Loop) (found []*computation) {
	taken := map[*analysis.Loop]bool{}
	for _, l := range slices.Backward(loops.Forest.All) {
		outer := loops.With(l)
		if !taken[l] && !outer.IsInnermost() && len(l.Blocks) <= maxReuseNest && l.Size() <= maxReuseNest {
			for i := 0; i < len(l.Children) && !taken[l]; i++ {
				if c := reusableLoop(outer, loops.With(l.Children[i])); c != nil {
					found, taken[l] = append(found, c), true
				}
			}
		}
		taken[l.Parent] = taken[l.Parent] || taken[l]
	}
	return found
}

func reusableLoop(outer, inner *form.Loop) *computation {
	if trips, bounded := inner.Scev.MaxTrips(inner.Loop); bounded && trips < minReusedTrips || inner.Preheader() == nil ||
		len(form.ExitBlocks(inner.Loop)) != 1 || inner.Has(func(v *ir.Value) bool { return inner.HasEffect(v) || v.Op == ir.OpAsm }) {
		return nil
	}
	inputs, results := interfaceOf(outer, inner)
	if results == 0 || len(inputs)+results > maxRemembered || slices.ContainsFunc(inputs, func(v *ir.Value) bool { return !oftenRepeats(outer, v, 3) }) {
		inner.Refuse("it has too many inputs and results, or its inputs seldom repeat")
		return nil
	}
	c := &computation{loop: inner, inputs: inputs}
	reads := slices.DeleteFunc(slices.Collect(inner.Values()), func(v *ir.Value) bool { return !inner.Memory.Reads(v) })
	if !c.keepAcross(outer, inner.Header, reads) {
		inner.Refuse("what it reads is written too often")
		return nil
	}
	inner.Accept("skip it while its results are current")
	return c
}

// reusableCalls keeps each result across the outermost loop that changes no argument, and seldom writes what the call reads.
func reusableCalls(f *pass.Func) (found []*computation) {
	examined := 0
	for call := range f.Values() {
		if call.Op != ir.OpCall || call.NumUses() == 0 || f.Facts.Loops().Of(call.Block) == nil || isGuardedByFlag(call.Block) {
			continue
		}
		if summary := f.Facts.Program.Summary(call.Sym); !summary.ReadOnly() || !summary.Iterates() {
			continue
		}
		if examined++; examined > maxReusedCalls {
			break
		}
		c, loops := &computation{call: call}, form.Loops(f)
		l := loops.Forest.Of(call.Block)
		for range maxReuseLevels {
			if l == nil || slices.ContainsFunc(call.Args, l.Defines) || !c.keepAcross(loops.With(l), call.Block, []*ir.Value{call}) {
				break
			}
			l = l.Parent
		}
		if c.entries == nil {
			f.Refuse(call, "its arguments change, or what it reads is written too often")
			continue
		}
		f.Accept(call, "skip it while its result is current")
		found = append(found, c)
	}
	return found
}

// isGuardedByFlag reports whether b is entered only by a branch on a phi, as a call is once this pass has guarded it.
func isGuardedByFlag(b *ir.Block) bool {
	return len(b.Preds) == 1 && b.Preds[0].Last().Op == ir.OpBranch && b.Preds[0].Last().Args[0].Op == ir.OpPhi
}

// keepAcross makes the results last from one iteration of l to the next. It fails if what the reads
// see may be written in each iteration, or between any two runs of c, which starts in the block head.
func (c *computation) keepAcross(l *form.Loop, head *ir.Block, reads []*ir.Value) bool {
	mustExecute := func(b *ir.Block, in *analysis.Loop) bool { return in.Latch() != nil && l.Dom.Dominates(b, in.Latch()) }
	var writes []*ir.Value
	for write := range l.Values() {
		if !l.Memory.Writes(write) || !slices.ContainsFunc(reads, func(read *ir.Value) bool { return l.MayWriteInto(write, read) }) {
			continue
		}
		// A write in another loop invalidates the results once, in that loop's preheader.
		// If c is a call, a conditional write invalidates them only when it runs.
		for around := l.Forest.Of(write.Block); !around.Contains(head) && around.Preheader() != nil; around = around.Parent {
			if c.call != nil && !mustExecute(write.Block, around) {
				break
			}
			write = around.Preheader().Last()
		}
		if mustExecute(write.Block, l.Loop) || l.Dom.Dominates(write.Block, head) || c.loop != nil && l.Dom.Dominates(head, write.Block) {
			return false
		}
		writes = append(writes, write)
	}
	c.entries, c.writes = nil, writes
	for _, pred := range l.Header.Preds {
		if !l.Contains(pred) {
			c.entries = append(c.entries, pred.Last())
		}
	}
	return true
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

// isolate gives c a block before it that jumps on, and a block after it.
func (c *computation) isolate() (fork, join *ir.Block, results []*ir.Value) {
	if c.call != nil {
		fork = c.call.Block
		c.call.SplitBefore()
		return fork, c.call.Next().SplitBefore(), []*ir.Value{c.call}
	}
	c.loop.Close()
	fork, exit := c.loop.Preheader(), form.ExitBlocks(c.loop.Loop)[0]
	fork.SplitEdge(c.loop.Header)
	return fork, exit.FirstNonPhi().SplitBefore(), slices.Collect(exit.Phis())
}

// guard keeps the inputs and results of c in variables, and branches round c while they are current.
func (c *computation) guard(f *ir.Func) {
	fork, join, results := c.isolate()
	fork.AddBranch(f.Bool(false), join)
	// last returns what v was when control last left end, or zero at first and after any of resets.
	last := func(v *ir.Value, end *ir.Block, resets ...*ir.Value) *ir.Value {
		variable := ir.NewVariable(v.Type)
		variable.Define(end, v)
		for _, reset := range slices.Concat(c.entries, resets) {
			variable.Define(reset.Block, f.Const(v.Type, 0))
		}
		return variable.AtEnd(fork)
	}
	for _, result := range results {
		merged := join.PrependPhi(result.Type)
		result.ReplaceUses(merged)
		merged.SetArgs(result, last(merged, join))
	}
	// If the flag is set at the join, Split peels the first iteration. That pays only with no
	// inputs, where it removes the whole test. Otherwise the flag is set before the join.
	flagged := join
	if c.inputs != nil {
		flagged = join.Preds[0]
	}
	same := last(f.Bool(true), flagged, c.writes...)
	e := ir.Before(fork.Last())
	for _, input := range c.inputs {
		before := last(input, join)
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
