package call

import (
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
	Family:   pass.Call,
	Exposes:  pass.Everything,
	OnModule: loopLinearRecursions,
}

const (
	maxLinearSize     = 200
	levelsPerFrame    = 32 // enough to halve any int down to zero
	maxRecomputeDepth = 2
)

type linearRecursion struct {
	f    *ir.Func
	call *ir.Value
	// after is the blocks that follow the call; the first starts just after it.
	after []*ir.Block
	// needs is their operands that are computed before the call.
	needs []ir.Use
}

func loopLinearRecursions(m *pass.Module) (changed bool) {
	for _, f := range m.Funcs {
		calls := selfCalls(f)
		if len(calls) != 1 || !isKnown(f) || recursesTwice(calls) {
			continue
		}
		if shape := measure(f); shape.frame > 0 || shape.size > maxLinearSize {
			continue
		}
		attempt := f.Clone()
		if r := splitAtCall(attempt); r != nil {
			r.rewrite()
			f.Adopt(attempt)
			changed = true
		}
	}
	return changed
}

// splitAtCall divides f into what precedes its call and what follows. It fails if they share code.
func splitAtCall(f *ir.Func) *linearRecursion {
	r := &linearRecursion{f: f, call: selfCalls(f)[0]}
	resume := r.call.Next().SplitBefore()
	separateReturns(f, func(*ir.Block) bool { return true })
	if resume.Func == nil {
		return nil // a tail call
	}
	dom := analysis.NewCache(f, nil).Dominators()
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
	return r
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
	return r.isFixed(v) || r.step(v) != 0 || depth > 0 && v.CanSpeculate() &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !r.canRecompute(arg, depth-1) })
}

// counter returns a parameter from which the level can be told, if no stack is needed; otherwise nil.
func (r *linearRecursion) counter() *ir.Value {
	needsStack := slices.ContainsFunc(r.needs, func(use ir.Use) bool {
		return !r.canRecompute(use.User.Args[use.Index], maxRecomputeDepth)
	})
	// With a small step, a counter comes round to its start only at a depth that no stack could hold.
	i := slices.IndexFunc(r.f.Params, func(param *ir.Value) bool {
		step := r.step(param)
		return param.Type.Size() >= wordSize && step&3 != 0
	})
	if needsStack || i < 0 {
		return nil
	}
	return r.f.Params[i]
}

// carried is a value that both loops step: up on the way down, and back on the way up.
type carried struct {
	start    *ir.Value
	down, up *ir.Value // phis of the two loops
	back     *ir.Value // up, a level back
}

// loopPair is the two loops, while they are being built.
type loopPair struct {
	*linearRecursion
	header, unwind *ir.Block
	resume         *ir.Value   // what follows the call
	carried        []carried   // the first tells when the top level is reached
	result         []*ir.Value // of the level below, if there is one
	restored       map[*ir.Value]*ir.Value
}

func (r *linearRecursion) rewrite() {
	f, call := r.f, r.call
	counter, exits, pos := r.counter(), returns(f), call.Pos
	p := &loopPair{linearRecursion: r, header: splitEntry(f), unwind: f.NewBlock(), restored: map[*ir.Value]*ir.Value{}}
	p.resume = r.after[0].First()
	if f.Result != ir.Void {
		p.result = append(p.result, p.unwind.NewPhi(f.Result))
		call.ReplaceUses(p.result[0])
	}
	call.Block.ClearTerminator()
	if counter != nil {
		p.descendByCounter(counter)
	} else {
		p.descendByStack()
	}
	for _, ret := range exits {
		p.leave(ret.Block, slices.Clone(ret.Args), p.positionsAt(ret.Block))
	}
	build, done := ir.AtEnd(p.unwind).At(pos), f.NewBlock()
	build.Branch(build.ICmp(ir.NE, p.carried[0].up, p.carried[0].start), r.after[0], done)
	ir.AtEnd(done).At(pos).Return(p.result...)
}

// loopParams gives each varying parameter a phi in the header, which the call's block now leads to.
func (p *loopPair) loopParams() map[*ir.Value]*ir.Value {
	phis := map[*ir.Value]*ir.Value{}
	for _, param := range varyingParams(p.f, []*ir.Value{p.call}) {
		phis[param] = p.header.NewPhi(param.Type)
		param.ReplaceUses(phis[param])
	}
	for _, param := range p.f.Params {
		if phi := phis[param]; phi != nil {
			phi.SetArgs(param, p.call.Args[param.Aux])
		}
	}
	return phis
}

// restoreNeeds makes the loop up use what restore makes of each value of the loop down.
func (p *loopPair) restoreNeeds(restore func(*ir.Value) *ir.Value) {
	for _, use := range p.needs {
		use.User.SetArg(use.Index, restore(use.User.Args[use.Index]))
	}
}

func (p *loopPair) descendByCounter(counter *ir.Value) {
	for _, param := range append([]*ir.Value{counter}, p.f.Params...) {
		if step := p.step(param); step != 0 && p.restored[param] == nil {
			up := p.unwind.NewPhi(param.Type)
			p.restored[param] = ir.Before(p.resume).BinaryConst(ir.OpAdd, up, -step)
			p.carried = append(p.carried, carried{start: param, up: up, back: p.restored[param]})
		}
	}
	p.restoreNeeds(p.recompute)
	ir.AtEnd(p.call.Block).At(p.call.Pos).Jump(p.header)
	phis := p.loopParams()
	for i := range p.carried {
		p.carried[i].down = phis[p.carried[i].start]
	}
	p.call.Remove()
}

func (p *loopPair) recompute(v *ir.Value) *ir.Value {
	if p.isFixed(v) {
		return v
	}
	if p.restored[v] == nil {
		p.restored[v] = p.f.CopyValue(v, p.recompute)
		p.restored[v].MoveBefore(p.resume)
	}
	return p.restored[v]
}

func (p *loopPair) descendByStack() {
	f, call := p.f, p.call
	stack := f.NewAlloca(0)
	down, up := p.header.NewPhi(ir.Ptr, stack), p.unwind.NewPhi(ir.Ptr)
	push, pop := ir.Before(call), ir.Before(p.resume)
	back := pop.Offset(up, 0)
	levelSize, align := int64(0), int64(wordSize)
	p.restoreNeeds(func(v *ir.Value) *ir.Value {
		if p.restored[v] == nil {
			size := max(v.Type.Size(), wordSize)
			offset := (levelSize + size - 1) / size * size
			levelSize, align = offset+size, max(align, size)
			push.Store(push.Offset(down, offset), v, 0)
			p.restored[v] = pop.Load(v.Type, pop.Offset(back, offset), 0)
		}
		return p.restored[v]
	})
	levelSize = max((levelSize+align-1)/align*align, align)
	stack.Aux = levelSize * levelsPerFrame
	back.SetArg(1, f.Const(ir.I64, -levelSize))
	p.carried = []carried{{start: stack, down: down, up: up, back: back}}

	next, full := push.Offset(down, levelSize), f.NewBlock()
	end := ir.Before(f.Entry().Last()).Offset(stack, stack.Aux)
	ir.AtEnd(call.Block).At(call.Pos).Branch(push.ICmp(ir.NE, next, end), p.header, full).Aux = ir.HintLikely
	down.SetArg(1, next)
	p.loopParams()
	full.Append(call)
	p.leave(full, []*ir.Value{call}, []*ir.Value{next})
}

// positionsAt returns the carried values in b.
func (p *loopPair) positionsAt(b *ir.Block) (positions []*ir.Value) {
	for _, c := range p.carried {
		if slices.Contains(p.after, b) {
			positions = append(positions, c.back)
		} else {
			positions = append(positions, c.down)
		}
	}
	return positions
}

// leave ends b, where a level is done, with a jump to the loop up.
func (p *loopPair) leave(b *ir.Block, result, positions []*ir.Value) {
	b.ClearTerminator()
	ir.AtEnd(b).At(p.call.Pos).Jump(p.unwind)
	edge := len(p.unwind.Preds) - 1
	for _, phi := range p.result {
		phi.SetArg(edge, result[0])
	}
	for i, c := range p.carried {
		c.up.SetArg(edge, positions[i])
	}
}
