package call

import (
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// LinearRecursion turns a function with one call of itself into two loops: the
// first descends to the base case, and the second does what follows the call,
// level by level. What the second needs from the first it computes again, or
// takes from a small stack in the frame. Only when that is full is there a call.
var LinearRecursion = &pass.Pass{
	Name:     "linear-recursion",
	Doc:      "turn a single recursive call into a loop down and a loop up",
	OnModule: loopLinearRecursions,
}

const (
	maxLinearSize     = 200
	maxLinearCopies   = 100 // instructions, over all the inlined calls of one function
	levelsPerFrame    = 32  // enough to halve any int down to zero
	maxRecomputeDepth = 2
)

type linearRecursion struct {
	f    *ir.Func
	call *ir.Value
	// after is the blocks that follow the call; the first starts just after it.
	after []*ir.Block
	// needs is their operands that are computed before the call.
	needs []ir.Use
	// halved, if not nil, is a parameter that each level divides by 1 << shift, and that is not zero at the call.
	halved *ir.Value
	shift  int64
}

func loopLinearRecursions(m *pass.Module) bool {
	var looped []*ir.Func
	graph := m.CallGraph()
	for _, node := range graph.Nodes {
		f := node.Func
		calls := selfCalls(f)
		if len(calls) != 1 || !hasKnownBody(f) || recursesTwice(calls) {
			continue
		}
		if shape := measure(f); shape.frame > 0 || shape.size > maxLinearSize {
			continue
		}
		attempt := f.Clone()
		r := splitAtCall(attempt, m.Program())
		// A cycle through other functions would pay for the small stack at each of its levels.
		isReentered := len(graph.Components[node.Component]) > 1 || node.CallsOut
		if r == nil || isReentered && r.halved == nil && r.counter() == nil || !m.Grow(f, 2*f.Size()) {
			continue
		}
		r.rewrite()
		if r.halved != nil {
			negative := addClone(m.Module, f, "negative")
			retarget(negative, f.Name, negative.Name)
			r.guardNegative(negative.Name)
		}
		f.Adopt(attempt)
		looped = append(looped, f)
	}
	if len(looped) > 0 {
		inlineIntoLoops(m, looped)
	}
	return len(looped) > 0
}

// inlineIntoLoops inlines funcs, which now seldom or never recurse, where loops call them, if that is in few places.
func inlineIntoLoops(m *pass.Module, funcs []*ir.Func) {
	graph := analysis.NewCallGraph(m.Module)
	loops := map[*ir.Func]*analysis.LoopForest{}
	chosen := map[*ir.Value]*ir.Func{}
	for _, f := range funcs {
		calls := slices.DeleteFunc(slices.Clone(graph.Node(f.Name).Sites), func(call *ir.Value) bool {
			caller := call.Block.Func
			if loops[caller] == nil {
				loops[caller] = analysis.NewCache(caller, nil).Loops()
			}
			// A recursive caller would pay for the small stack at each of its own levels.
			return caller == f || graph.Node(caller.Name).Reentrant || loops[caller].Of(call.Block) == nil
		})
		if size := measure(f).size * len(calls); size <= maxLinearCopies && m.Grow(f, size) {
			for _, call := range calls {
				chosen[call] = f
			}
		}
	}
	// Callers come first, so that each copy is of a body as it was measured.
	for _, node := range slices.Backward(slices.Concat(graph.Components...)) {
		inlineCalls(node.Calls, func(call *ir.Value) *ir.Func { return chosen[call] })
	}
}

// splitAtCall divides f into what precedes its call and what follows. It fails if they share code.
func splitAtCall(f *ir.Func, program *analysis.Program) *linearRecursion {
	r := &linearRecursion{f: f, call: selfCalls(f)[0]}
	resume := r.call.Next().SplitBefore()
	separateReturns(f, func(*ir.Block) bool { return true })
	if resume.Func == nil {
		return nil // a tail call
	}
	facts := analysis.NewCache(f, program)
	dom := facts.Dominators()
	r.after = dom.Subtree(resume)
	for _, b := range r.after {
		if slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return !dom.Dominates(resume, succ) }) {
			return nil
		}
		for v := range b.Values() {
			for i, arg := range v.Args {
				if arg != r.call && !r.isFixed(arg) && (arg.Block == nil || !dom.Dominates(resume, arg.Block)) {
					r.needs = append(r.needs, ir.Use{User: v, Index: i})
				}
			}
		}
	}
	if r.counter() == nil {
		if r.findHalved(facts); r.needsStack() {
			r.halved = nil
		}
	}
	return r
}

func (r *linearRecursion) findHalved(facts *analysis.Cache) {
	for i, next := range r.call.Args {
		param := r.f.Params[i]
		if next.Op != ir.OpSDiv && next.Op != ir.OpAShr && next.Op != ir.OpLShr || next.Args[0] != param || !next.Args[1].IsConst() {
			continue
		}
		shift := next.Args[1].Aux
		if next.Op == ir.OpSDiv {
			if shift < 0 || shift&(shift-1) != 0 {
				continue
			}
			shift = int64(bits.TrailingZeros64(uint64(shift)))
		}
		if 0 < shift && shift < int64(param.Type.Bits()) && facts.Ranges().Holds(ir.NE, param, r.f.Const(param.Type, 0), r.call.Block) {
			r.halved, r.shift = param, shift
			return
		}
	}
}

// guardNegative calls the general function for a negative argument, which a shift would halve wrongly.
func (r *linearRecursion) guardNegative(general string) {
	entry, divert := r.f.Entry(), r.f.NewBlock()
	returnCall(ir.AtEnd(divert).At(r.f.Pos), general)
	entry.AddBranch(ir.Before(entry.Last()).ICmp(ir.SLT, r.halved, r.f.Const(r.halved.Type, 0)), divert)
	entry.Last().Aux = ir.HintUnlikely
}

// isFixed reports whether v is the same at every level.
func (r *linearRecursion) isFixed(v *ir.Value) bool {
	return v.Op.IsLeaf() && (v.Op != ir.OpParam || r.call.Args[v.Aux] == v)
}

// step returns the constant that each level adds to the parameter v, or 0.
func (r *linearRecursion) step(v *ir.Value) int64 {
	if v.Op != ir.OpParam {
		return 0
	}
	if next := r.call.Args[v.Aux]; next.Op == ir.OpAdd && next.Args[0] == v && next.Args[1].IsConst() {
		return next.Args[1].Aux
	}
	return 0
}

func (r *linearRecursion) canRecompute(v *ir.Value, depth int) bool {
	return r.isFixed(v) || r.step(v) != 0 || v == r.halved || depth > 0 && v.CanSpeculate() &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !r.canRecompute(arg, depth-1) })
}

func (r *linearRecursion) needsStack() bool {
	return slices.ContainsFunc(r.needs, func(use ir.Use) bool {
		return !r.canRecompute(use.User.Args[use.Index], maxRecomputeDepth)
	})
}

// counter returns a parameter from which the level can be told, if no stack is needed; otherwise nil.
func (r *linearRecursion) counter() *ir.Value {
	// If the step is no multiple of 4, the counter wraps to its start only at a depth that no stack could hold.
	i := slices.IndexFunc(r.f.Params, func(param *ir.Value) bool {
		step := r.step(param)
		return param.Type.Size() >= wordSize && step&3 != 0
	})
	if r.needsStack() || i < 0 {
		return nil
	}
	return r.f.Params[i]
}
