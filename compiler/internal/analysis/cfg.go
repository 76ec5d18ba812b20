package analysis

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// ReversePostorder lists the reachable blocks so that each comes before its
// successors, back edges apart, and a branch's first target before its second.
func ReversePostorder(f *ir.Func) []*ir.Block {
	order := make([]*ir.Block, 0, len(f.Blocks))
	depthFirst(f, func(_, _ *ir.Block) {}, func(b *ir.Block) { order = append(order, b) })
	slices.Reverse(order)
	return order
}

// depthFirst walks from the entry without recursion, last successors first.
func depthFirst(f *ir.Func, enter func(b, parent *ir.Block), leave func(*ir.Block)) {
	type frame struct {
		block     *ir.Block
		succsLeft int
	}
	seen := make([]bool, f.NumBlocks())
	seen[f.Entry().ID] = true
	enter(f.Entry(), nil)
	stack := append(make([]frame, 0, 64), frame{f.Entry(), len(f.Entry().Succs)})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.succsLeft == 0 {
			leave(top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		top.succsLeft--
		if succ := top.block.Succs[top.succsLeft]; !seen[succ.ID] {
			seen[succ.ID] = true
			enter(succ, top.block)
			stack = append(stack, frame{succ, len(succ.Succs)})
		}
	}
}

// HasCycle reports whether the blocks of f form a cycle, much more cheaply than finding the loops would.
// It removes blocks without predecessors for as long as there are any.
func HasCycle(f *ir.Func) bool {
	entered := make([]int32, f.NumBlocks())
	removed := 0
	for work := append(make([]*ir.Block, 0, 16), f.Entry()); len(work) > 0; removed++ {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, succ := range b.Succs {
			if entered[succ.ID]++; int(entered[succ.ID]) == len(succ.Preds) {
				work = append(work, succ)
			}
		}
	}
	return removed < len(f.Blocks)
}
