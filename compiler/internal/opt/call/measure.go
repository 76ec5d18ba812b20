package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// shape is what decides whether a function is worth inlining.
type shape struct {
	size     int
	frame    int64
	hasCycle bool
}

func measure(f *ir.Func) *shape {
	s := &shape{hasCycle: analysis.HasCycle(f)}
	for v := range f.Values() {
		if v.Op == ir.OpAlloca {
			s.frame += v.Aux
		}
		if v.Op != ir.OpPhi && v.Op != ir.OpJump {
			s.size++
		}
	}
	return s
}

func hasNestedLoops(f *ir.Func) bool {
	loops := analysis.NewCache(f, nil).Loops()
	return len(loops.All) > len(loops.Roots)
}

// findHot marks, by node, the functions that are recursive or called, directly or not, from a loop.
func findHot(graph *analysis.CallGraph) []bool {
	hot := make([]bool, len(graph.Nodes))
	for _, component := range slices.Backward(graph.Components) {
		for _, node := range component {
			hot[node.Index] = hot[node.Index] || node.Recursive
			if hot[node.Index] {
				for _, callee := range node.Callees {
					hot[callee.Index] = true
				}
			}
			facts := analysis.NewCache(node.Func, nil)
			for _, call := range node.Calls {
				if callee := graph.Node(call.Sym); callee.Func.HasBody() && !hot[callee.Index] {
					hot[callee.Index] = loopAround(call, facts) != nil
				}
			}
		}
	}
	return hot
}

// loopAround returns the innermost loop around call. Many calls are plainly in none, which spares the analysis.
func loopAround(call *ir.Value, facts *analysis.Cache) *analysis.Loop {
	if !analysis.MayRepeat(call.Block) {
		return nil
	}
	return facts.Loops().Of(call.Block)
}
