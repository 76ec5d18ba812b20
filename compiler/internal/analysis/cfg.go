package analysis

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// ReversePostorder lists the reachable blocks so that each comes before its
// successors, back edges apart, and a branch's first target before its second.
func ReversePostorder(f *ir.Func) []*ir.Block { return new(domFinder).walk(f, nil) }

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
