package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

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
	switch {
	case r.halved != nil:
		p.descendByShift()
	case counter != nil:
		p.carry(counter)
		p.descend()
	default:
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

// restoreNeeds makes the ascending loop use restore(v) for each value v of the descending loop.
func (p *loopPair) restoreNeeds(restore func(*ir.Value) *ir.Value) {
	for _, use := range p.needs {
		use.User.SetArg(use.Index, restore(use.User.Args[use.Index]))
	}
}

// carry makes the ascending loop undo the steps of a parameter.
func (p *loopPair) carry(param *ir.Value) {
	if step := p.step(param); step != 0 && p.restored[param] == nil {
		up := p.unwind.NewPhi(param.Type)
		p.restored[param] = ir.Before(p.resume).BinaryConst(ir.OpAdd, up, -step)
		p.carried = append(p.carried, carried{start: param, up: up, back: p.restored[param]})
	}
}

// descend finishes the descending loop, when the ascending one can recompute all that it needs.
func (p *loopPair) descend() {
	for _, param := range p.f.Params {
		p.carry(param)
	}
	p.restoreNeeds(p.recompute)
	ir.AtEnd(p.call.Block).At(p.call.Pos).Jump(p.header)
	phis := p.loopParams()
	for i := range p.carried {
		p.carried[i].down = phis[p.carried[i].start]
	}
	p.call.Remove()
}

// descendByShift counts the bits shifted out of the halved parameter, to get each level's value from the first.
func (p *loopPair) descendByShift() {
	t := p.halved.Type
	zero, resume := p.f.Const(t, 0), ir.Before(p.resume)
	down, up := p.header.NewPhi(t, zero), p.unwind.NewPhi(t)
	next, back := ir.Before(p.call).BinaryConst(ir.OpAdd, down, p.shift), resume.BinaryConst(ir.OpAdd, up, -p.shift)
	level := resume.Binary(ir.OpLShr, zero, back)
	p.restored[p.halved], p.carried = level, []carried{{start: zero, up: up, back: back}}
	p.descend()
	level.SetArg(0, p.halved) // after descend, which replaces the uses of the parameter by its phi
	down.SetArg(1, next)
	p.carried[0].down = down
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

// leave ends b, where a level is done, with a jump to the ascending loop.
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
