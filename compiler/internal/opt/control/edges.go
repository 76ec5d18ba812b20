package control

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// joinLimit bounds the predecessors of a block that a pass looks through, and so keeps it linear.
const joinLimit = 64

// edgeKinds tells the edges that close a cycle from the others, without dominators.
type edgeKinds struct {
	position []int32 // by block id, in reverse postorder
	isHeader []bool
}

// newEdgeKinds invalidates the function's earlier kinds.
func newEdgeKinds(f *pass.Func, order []*ir.Block) edgeKinds {
	e := analysis.Spare[edgeKinds](f.Facts)
	*e = edgeKinds{scratch.Zeroed(e.position, f.NumBlocks()), scratch.Zeroed(e.isHeader, f.NumBlocks())}
	for i, b := range order {
		e.position[b.ID] = int32(i)
	}
	for _, b := range order {
		for _, succ := range b.Succs {
			e.isHeader[succ.ID] = e.isHeader[succ.ID] || e.goesBack(b, succ)
		}
	}
	return *e
}

func (e edgeKinds) goesBack(from, to *ir.Block) bool { return e.position[to.ID] <= e.position[from.ID] }

// valueFrom returns what v is when b is entered from its predecessor of that index.
func valueFrom(v *ir.Value, b *ir.Block, predIndex int) *ir.Value {
	if v.Block == b && v.Op == ir.OpPhi {
		return v.Args[predIndex]
	}
	return v
}
