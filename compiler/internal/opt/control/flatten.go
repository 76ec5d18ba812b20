package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/cost"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Flatten runs both sides of a branch and chooses with masks, where the cores would lose more to wrong guesses.
var Flatten = &pass.Pass{
	Name:   "flatten-branches",
	Doc:    "turn unpredictable branches into arithmetic on masks",
	OnFunc: flatten,
}

const (
	maxFlatSide   = 16  // instructions
	maxRecurrence = 48  // instructions that are searched for a cycle
	maxFlatPhis   = 16  // of the join
	maxMergedJoin = 128 // instructions
)

type flattener struct {
	*pass.Func
	loops     *analysis.LoopForest
	memory    *analysis.Memory
	predictor *cost.Predictor
	copier    duplicator
	longJoins []*ir.Block // that wait to be merged, the last in the function first
}

// fork is a branch whose sides meet at once. A side that is only an edge is nil. Other branches may lead to a side too.
type fork struct {
	head, join *ir.Block
	sides      [2]*ir.Block
}

func flatten(f *pass.Func) (changed bool) {
	loops := f.Facts.Loops()
	fl := flattener{Func: f, loops: loops, memory: f.Facts.Memory(), predictor: cost.NewPredictor(loops), copier: duplicator{budget: repairBudget}}
	runsOnce := f.Facts.Program.IsEntry(f.Func)
	repeated := slices.DeleteFunc(slices.Clone(f.Facts.Order()), func(b *ir.Block) bool { return runsOnce && loops.Of(b) == nil })
	for _, b := range slices.Backward(repeated) {
		if k, ok := fl.findFork(b); ok && fl.flattenFork(k) {
			changed = true
		}
	}
	for _, join := range slices.Backward(fl.longJoins) {
		join.Preds[0].MergeSucc()
	}
	if changed {
		f.SweepBlocks()
		zeroUndefined(f.Func)
	}
	for _, b := range slices.DeleteFunc(repeated, func(b *ir.Block) bool { return b.Func == nil }) {
		for v := range b.Values() {
			if fl.isMaskable(v) && fl.flattenExtremum(v) {
				changed = true
			}
		}
	}
	return changed
}

// zeroUndefined gives variables that are not yet set a value. A mask cancels
// an option by using it twice, and each use of an undefined value may differ.
func zeroUndefined(f *ir.Func) {
	for _, t := range [...]ir.Type{ir.I32, ir.I64, ir.F32} {
		f.Undef(t).ReplaceUses(f.Const(t, 0))
	}
}

// isMaskable reports whether v is a choice that the target has no instruction for.
func (fl *flattener) isMaskable(v *ir.Value) bool {
	return !fl.Target.Zbb && v.Type == ir.I32 && (v.Op == ir.OpSMin || v.Op == ir.OpSMax || v.Op == ir.OpAbs)
}

func (fl *flattener) flattenExtremum(v *ir.Value) bool {
	branch := cost.Skip()
	branch.Guess = fl.predictor.Estimate(v, v.Block, cost.Outcome{Result: v, Options: [2]*ir.Value{v.Args[0], v.Args[len(v.Args)-1]}})
	size := extremumSize(v)
	if branch.Misses > 0 && fl.isCarried(v) {
		size = 2 * longestExtremum
	}
	if branch.Misses == 0 || !branch.IsSlowerThan(fl.Target.Tuning, size) {
		return false
	}
	fl.Accept(v, "compute it from a sign")
	v.ReplaceWith(maskExtremum(v))
	return true
}

// isCarried reports whether v is on a recurrence of its loop. The next iteration then
// waits for each instruction that computes v, and nothing shares their cycles.
func (fl *flattener) isCarried(v *ir.Value) bool {
	loop := fl.loops.Of(v.Block)
	if loop == nil {
		return false
	}
	sources := append(make([]*ir.Value, 0, maxRecurrence), v)
	for i := 0; i < len(sources); i++ {
		for _, arg := range sources[i].Args[:min(len(sources[i].Args), maxRecurrence)] {
			if arg == v {
				return true
			}
			if loop.Defines(arg) && len(sources) < maxRecurrence && !slices.Contains(sources, arg) {
				sources = append(sources, arg)
			}
		}
	}
	return false
}

func (fl *flattener) findFork(head *ir.Block) (fork, bool) {
	if len(head.Succs) != 2 || head.Last().Aux != ir.HintNone {
		return fork{}, false
	}
	loop := fl.loops.Of(head)
	isInside := func(b *ir.Block) bool {
		return fl.loops.Of(b) == loop && (loop == nil || b != loop.Header) && b != head && len(b.Preds) <= joinLimit
	}
	after := func(side *ir.Block) *ir.Block {
		if len(side.Succs) == 1 && isInside(side) && copySize(side, maxFlatSide) <= maxFlatSide {
			return side.Succs[0]
		}
		return nil
	}
	k := fork{head: head, sides: [2]*ir.Block(head.Succs)}
	switch first, second := after(k.sides[0]), after(k.sides[1]); {
	case first == k.sides[1]:
		k.join, k.sides[1] = first, nil
	case second == k.sides[0]:
		k.join, k.sides[0] = second, nil
	case first == second:
		k.join = first
	}
	return k, k.join != nil && isInside(k.join) && !slices.Contains(k.sides[:], k.join)
}

// end returns the predecessor of the join on a side.
func (k fork) end(side int) *ir.Block {
	if k.sides[side] == nil {
		return k.head
	}
	return k.sides[side]
}

// arriving returns what v is when control comes from the head through a side.
func (k fork) arriving(v *ir.Value, side int) *ir.Value {
	if b := k.sides[side]; b != nil {
		return valueFrom(v, b, b.PredIndex(k.head))
	}
	return v
}

func (k fork) outcomes() (outcomes []cost.Outcome, ok bool) {
	count := 0
	for phi := range k.join.Phis() {
		if count++; count > maxFlatPhis {
			return nil, false
		}
		outcomes = append(outcomes, cost.Outcome{
			Result: phi, Options: [2]*ir.Value{k.arriving(phi.PhiArg(k.end(0)), 0), k.arriving(phi.PhiArg(k.end(1)), 1)},
		})
	}
	return outcomes, true
}

func (fl *flattener) flattenFork(k fork) bool {
	p, ok := fl.plan(k)
	if !ok {
		return false
	}
	condition := k.head.Last().Args[0]
	if p.branch.Guess = fl.predictor.Estimate(condition, k.head, p.outcomes...); p.branch.Misses == 0 {
		return fl.Refuse(k.head.Last(), "it is predictable")
	}
	if !p.branch.IsSlowerThan(fl.Target.Tuning, p.size) {
		return fl.Refuse(k.head.Last(), "the %d instructions in its place would be slower", p.size)
	}
	copied := false
	for i, side := range k.sides {
		if side != nil && len(side.Preds) > 1 {
			if fl.copier.budget <= 0 {
				return copied
			}
			k.sides[i], copied = fl.copier.duplicate(side, k.head), true
			fl.loops.Add(k.sides[i], fl.loops.Of(k.head))
		}
	}
	if copied {
		if p, ok = fl.plan(k); !ok {
			return true
		}
	}
	fl.Accept(k.head.Last(), "run both of its sides")
	p.apply()
	fl.mergeJoin(k)
	return true
}

// mergeJoin makes one block of a flattened fork, which can then be a side of an enclosing one. Forks
// are visited backward, so a long join waits: it would move again for each fork before it.
func (fl *flattener) mergeJoin(k fork) {
	switch {
	case len(k.join.Preds) > 1:
	case k.join.Len() <= maxMergedJoin:
		k.head.MergeSucc()
	default:
		for phi := range k.join.Phis() {
			phi.ReplaceWith(phi.Args[0])
		}
		fl.longJoins = append(fl.longJoins, k.join)
	}
}
