package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// GCM is global code motion: each pure instruction goes out of as many loops as it can, and then as late as it can.
var GCM = &pass.Pass{
	Name:         "gcm",
	Doc:          "move pure instructions out of loops and into the branches that need them",
	PreservesCFG: true,
	OnFunc:       moveCode,
}

type mover struct {
	dom      *analysis.DomTree
	loops    *analysis.LoopForest
	earliest []*ir.Block // by value id
	target   []*ir.Block // by value id, for those that are to move
}

func moveCode(f *pass.Func) bool {
	if len(f.Blocks) == 1 {
		return false
	}
	m := analysis.Spare[mover](f.Facts)
	*m = mover{f.Facts.Dominators(), f.Facts.Loops(), scratch.Zeroed(m.earliest, f.NumValues()), scratch.Zeroed(m.target, f.NumValues())}
	order := f.Facts.Order()
	for _, b := range order {
		for v := range b.Values() {
			m.earliest[v.ID] = m.findEarliest(v)
		}
	}
	var moving []*ir.Value
	for _, b := range slices.Backward(order) {
		for v := range b.Backward() {
			if !v.Op.IsPure() || v.NumUses() == 0 {
				continue
			}
			if best := m.findBest(v); best != b {
				m.target[v.ID] = best
				moving = append(moving, v)
			}
		}
	}
	m.move(moving)
	return len(moving) > 0
}

func (m *mover) findEarliest(v *ir.Value) *ir.Block {
	if !v.CanSpeculate() {
		return v.Block
	}
	earliest := v.Block.Func.Entry()
	for _, arg := range v.Args {
		if b := m.earliest[arg.ID]; b != nil && m.dom.Depth(b) > m.dom.Depth(earliest) {
			earliest = b
		}
	}
	return earliest
}

func (m *mover) findBest(v *ir.Value) *ir.Block {
	var latest *ir.Block
	for _, use := range v.Uses() {
		b := m.target[use.User.ID]
		if b == nil {
			b = use.Block()
		}
		if latest == nil {
			latest = b
		}
		latest = m.dom.Common(latest, b)
	}
	home := m.loops.Of(v.Block)
	var best *ir.Block
	for b := latest; m.dom.Dominates(m.earliest[v.ID], b); {
		loop := m.loops.Of(b)
		if loop == nil {
			return b
		}
		if loop.Encloses(home) && (best == nil || loop.Depth < m.loops.Depth(best)) {
			best = b
		}
		b = m.dom.Idom(loop.Header)
	}
	switch {
	case best != nil:
		return best
	case m.dom.Dominates(v.Block, latest):
		return v.Block
	}
	return latest
}

// move carries out the plan; users come before their operands in it. What sinks
// goes to the top of its block and what rises to the bottom, so operands stay ahead of users.
func (m *mover) move(moving []*ir.Value) {
	var rising []*ir.Value
	for _, v := range moving {
		if b := m.target[v.ID]; m.dom.Dominates(v.Block, b) {
			v.MoveBefore(b.FirstNonPhi())
		} else {
			rising = append(rising, v)
		}
	}
	for _, v := range slices.Backward(rising) {
		v.MoveBefore(m.target[v.ID].Last())
	}
}
