package analysis

import (
	"math"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// trackedParams is how many leading parameters can be known to point into different objects.
const trackedParams = 64

// paramFacts holds for a pointer parameter in every call.
type paramFacts struct {
	objects         objectSet // what it may point into, besides private allocas of callers
	shares          uint64    // the parameters that may point into the same object
	dereferenceable int64     // how many bytes at the pointer can be read
	align           int64
	writable        bool
}

func unknownParam() paramFacts {
	return paramFacts{objects: objectSet{all: true}, shares: math.MaxUint64, align: 1}
}

// startParams gives each parameter the most optimistic facts. passArguments then weakens them.
func (s *summarizer) startParams(node *CallNode) {
	facts := &s.funcs[node.Index]
	for i, param := range node.Func.Params {
		if param.Type != ir.Ptr || !node.Func.HasBody() {
			continue
		}
		if facts.pointers == nil {
			facts.pointers = make([]paramFacts, len(node.Func.Params))
		}
		facts.pointers[i] = paramFacts{dereferenceable: math.MaxInt32, align: maxAlign, writable: true}
		if node.Open || len(node.Sites) == 0 {
			facts.pointers[i] = unknownParam()
		}
	}
}

// passArguments propagates facts from the calls in one component to their callees.
// The component's own callers must have been processed.
func (s *summarizer) passArguments(component []*CallNode) {
	const preciseRounds = 6
	for round, changed := 0, true; changed; round++ {
		changed = false
		for _, node := range component {
			if facts := &s.funcs[node.Index]; round == preciseRounds {
				for i := range facts.pointers {
					facts.pointers[i] = unknownParam()
				}
				changed = true
			}
			memory := newMemory(node.Func, s.Program)
			memory.uses = s.uses[node.Index]
			for _, call := range node.Calls {
				callee := s.graph.Node(call.Sym)
				if pointers := s.funcs[callee.Index].pointers; pointers != nil {
					inCycle := callee.Component == node.Component
					changed = memory.weakenParams(pointers, call, inCycle) && inCycle || changed
				}
			}
		}
	}
}

// weakenParams makes the facts about a callee's parameters true of call, and reports whether they changed.
func (m *Memory) weakenParams(params []paramFacts, call *ir.Value, inCycle bool) (changed bool) {
	for i, arg := range call.Args {
		if arg.Type != ir.Ptr || i >= len(params) {
			continue
		}
		facts, before, root := &params[i], params[i], m.Root(arg)
		changed = facts.objects.add(m.objects(root)) || changed
		facts.writable = facts.writable && m.Writable(root)
		facts.align = min(facts.align, m.Alignment(arg))
		if bytes := m.dereferenceable(arg); bytes < facts.dereferenceable {
			if facts.dereferenceable = bytes; inCycle {
				facts.dereferenceable = 0
			}
		}
		for j, other := range call.Args[:min(len(call.Args), trackedParams)] {
			if other.Type == ir.Ptr && m.RootsOverlap(root, m.Root(other)) {
				facts.shares |= 1 << j
			}
		}
		changed = changed || facts.shares != before.shares || facts.dereferenceable != before.dereferenceable ||
			facts.align != before.align || facts.writable != before.writable
	}
	return changed
}
