package schedule

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// hammock is a branch with its arms, up to the phis where they join. It moves as a whole, so that
// the corrections in one chain of arithmetic do not hold up the next chain.
type hammock struct {
	fork, join *mir.Block // where it stood
	arms       []*mir.Block
	// These are the fork's edges, and the join's.
	succs, preds []*mir.Block
	taken        float64
	phis         []mir.Phi

	// path holds the instructions on the way through the arms that is timed, and edge is its index in preds.
	path []node
	edge int
}

// absorbHammock makes n, the terminator of fork, do all that happens until join.
func (s *scheduler) absorbHammock(n *node, fork, join *mir.Block) {
	h := &hammock{fork: fork, join: join, arms: s.f.Blocks[fork.Index+1 : join.Index],
		succs: fork.Succs, preds: join.Preds, taken: fork.Taken, phis: join.Phis}
	n.hammock = h
	s.findPath(h)
	for i := range h.path {
		n.latency = moment{n.latency.early + h.path[i].latency.early, n.latency.early + h.path[i].latency.late}
	}
	use := func(regs []mir.Reg) {
		for _, r := range regs {
			if r.IsVirtual() && int(s.ssa.values[r].first) <= fork.Index {
				s.operands = append(s.operands, r)
			}
		}
	}
	start, firstAccess := len(s.operands), len(s.accesses)
	s.operands = append(s.operands, n.uses...)
	for _, arm := range h.arms {
		for i := range arm.Insts {
			in := &arm.Insts[i]
			if use(in.Uses()); in.IsLoad() || in.IsStore() {
				s.accesses = append(s.accesses, access{inst: in, stores: in.IsStore()})
			}
		}
	}
	passed := len(s.operands)
	for _, b := range s.f.Blocks[fork.Index+1 : join.Index+1] {
		for _, phi := range b.Phis {
			use(phi.Args)
		}
	}
	n.uses, n.accesses = s.operands[start:], s.accesses[firstAccess:]
	n.replaces = s.operands[passed:]
	start = len(s.operands)
	for _, phi := range h.phis {
		s.operands = append(s.operands, phi.Dst)
	}
	n.defs = s.operands[start:]
	n.replaces = append(slices.Clip(n.replaces), s.appendUpdated(n.defs)...)
}

// findPath follows the likelier arms. A lone instruction counts however unlikely, since the core may predicate it.
func (s *scheduler) findPath(h *hammock) {
	start := len(s.paths)
	for b := h.fork; ; {
		next := b.Succs[0]
		if len(b.Succs) == 2 {
			sizes := [2]int{len(next.Insts) - 1, len(b.Succs[1].Insts) - 1}
			if even := b.Taken == 0.5 || sizes[0]+sizes[1] == 1; even && sizes[1] > sizes[0] || !even && b.Taken < 0.5 {
				next = b.Succs[1]
			}
		}
		if next == h.join {
			h.path, h.edge = s.paths[start:], slices.Index(h.preds, b)
			return
		}
		b = next
		for i := range b.Insts {
			if i+1 < len(b.Insts) || len(b.Succs) > 1 {
				s.paths = append(s.paths, s.newNode(&b.Insts[i]))
			}
		}
	}
}

// moveTo puts h between two blocks of its trace.
func (h *hammock) moveTo(fork, join *mir.Block) {
	fork.Succs, fork.Taken, join.Preds, join.Phis = h.succs, h.taken, h.preds, h.phis
	for _, first := range h.succs {
		first.Preds[0] = fork
	}
	for _, last := range h.preds {
		last.Succs[0] = join
	}
}
