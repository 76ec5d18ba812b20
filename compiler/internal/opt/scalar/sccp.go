package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// SCCP is sparse conditional constant propagation, for a function with a branch on a constant. It settles
// in one run a chain of branches that decide each other. Elsewhere Simplify and FoldRanges find all that it would.
var SCCP = &pass.Pass{
	Name: "sccp",
	Doc:  "propagate constants along the edges that can be taken, once a branch is decided",
	OnFunc: func(f *pass.Func) bool {
		isDecided := func(b *ir.Block) bool { return len(b.Succs) == 2 && b.Last().Args[0].IsConst() }
		return slices.ContainsFunc(f.Blocks, isDecided) && propagateConstants(f)
	},
}

type latticeLevel uint8

const (
	unreached latticeLevel = iota
	constant
	varying
)

type cell struct {
	state latticeLevel
	bits  int64
}

// flow is what is known of control in a block.
type flow struct {
	reached bool
	taken   uint8    // a bit for each successor that it can go to
	edge    [2]int32 // its index among each successor's predecessors
}

// bothSides is flow.taken for a branch that may go either way.
const bothSides = 0b11

type propagator struct {
	cells  []cell // by value id
	flows  []flow // by block id
	blocks []*ir.Block
	values []*ir.Value
}

func propagateConstants(f *pass.Func) bool {
	p := analysis.Spare[propagator](f.Facts)
	*p = propagator{
		cells:  scratch.Zeroed(p.cells, f.NumValues()),
		flows:  scratch.Zeroed(p.flows, f.NumBlocks()),
		blocks: append(p.blocks[:0], f.Entry()),
		values: p.values[:0],
	}
	for _, b := range f.Blocks {
		for i, pred := range b.Preds {
			p.flows[pred.ID].edge[slices.Index(pred.Succs, b)] = int32(i)
		}
	}
	p.solve()
	changed := false
	for _, b := range f.Blocks {
		if !p.flows[b.ID].reached {
			continue
		}
		for v := range b.Values() {
			if known := p.cells[v.ID]; known.state == constant {
				v.ReplaceWith(f.Const(v.Type, known.bits))
				changed = true
			}
		}
		if taken := p.flows[b.ID].taken; len(b.Succs) == 2 && taken != bothSides {
			b.FoldBranch(int(taken >> 1))
			changed = true
		}
	}
	return changed
}

func (p *propagator) solve() {
	for len(p.blocks)+len(p.values) > 0 {
		if last := len(p.values) - 1; last >= 0 {
			v := p.values[last]
			p.values = p.values[:last]
			for _, use := range v.Uses() {
				p.propagate(use)
			}
			continue
		}
		last := len(p.blocks) - 1
		b := p.blocks[last]
		if p.blocks = p.blocks[:last]; p.flows[b.ID].reached {
			continue
		}
		p.flows[b.ID].reached = true
		for v := b.FirstNonPhi(); v != nil; v = v.Next() {
			p.visit(v)
		}
	}
}

func (p *propagator) propagate(use ir.Use) {
	user := use.User
	switch {
	case p.cells[user.ID].state == varying:
	case user.Op != ir.OpPhi:
		if p.flows[user.Block.ID].reached {
			p.visit(user)
		}
	case p.isTaken(use.Block(), user.Block):
		p.merge(user, p.cellOf(user.Args[use.Index]))
	}
}

func (p *propagator) isTaken(from, to *ir.Block) bool {
	if from.Succs[0] == to {
		return p.flows[from.ID].taken&1 != 0
	}
	return p.flows[from.ID].taken&2 != 0
}

func (p *propagator) cellOf(v *ir.Value) cell {
	switch {
	case v.IsConst():
		return cell{constant, v.Aux}
	case v.Block == nil:
		return cell{state: varying}
	}
	return p.cells[v.ID]
}

// merge adds one more thing that v can be.
func (p *propagator) merge(v *ir.Value, next cell) {
	known := &p.cells[v.ID]
	switch {
	case next.state == unreached || known.state == varying || *known == next:
		return
	case known.state == unreached:
		*known = next
	default:
		*known = cell{state: varying}
	}
	p.values = append(p.values, v)
}

func (p *propagator) take(b *ir.Block, succIndex int) {
	if p.flows[b.ID].taken>>succIndex&1 != 0 {
		return
	}
	p.flows[b.ID].taken |= 1 << succIndex
	succ := b.Succs[succIndex]
	p.blocks = append(p.blocks, succ)
	for phi := range succ.Phis() {
		p.merge(phi, p.cellOf(phi.Args[p.flows[b.ID].edge[succIndex]]))
	}
}

func (p *propagator) visit(v *ir.Value) {
	switch {
	case v.Op == ir.OpJump:
		p.take(v.Block, 0)
	case v.Op == ir.OpBranch, v.Op == ir.OpSelect:
		condition := p.cellOf(v.Args[0])
		for side := range 2 {
			if condition.state != varying && condition != (cell{constant, int64(1 - side)}) {
				continue
			}
			if v.Op == ir.OpBranch {
				p.take(v.Block, side)
			} else {
				p.merge(v, p.cellOf(v.Args[1+side]))
			}
		}
	case v.Op.IsPure():
		p.merge(v, p.evaluate(v))
	default:
		p.merge(v, cell{state: varying})
	}
}

func (p *propagator) evaluate(v *ir.Value) cell {
	x, y := p.cellOf(v.Args[0]), p.cellOf(v.Args[len(v.Args)-1])
	zero := cell{constant, 0}
	switch {
	case x.state == unreached || y.state == unreached:
		return cell{}
	case (v.Op == ir.OpMul || v.Op == ir.OpAnd) && (x == zero || y == zero):
		return zero
	case x.state == constant && y.state == constant:
		if bits, ok := v.Eval(x.bits, y.bits); ok {
			return cell{constant, bits}
		}
	}
	return cell{state: varying}
}
