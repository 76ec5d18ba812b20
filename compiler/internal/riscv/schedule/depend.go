package schedule

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// window is how far an instruction can move up; a set of the nodes within it is a bit mask.
const window = 64

// follow makes node i come after the earlier node j, if there is one.
func (s *scheduler) follow(i, j int) {
	if j >= 0 && i-j < window {
		s.nodes[i].after |= 1 << (j % window)
	}
}

// findDependences says for each node which others must come first.
func (s *scheduler) findDependences() {
	lastEnd, lastExit, floor := -1, -1, 0
	for i := range s.nodes {
		n := &s.nodes[i]
		for k := range n.accesses {
			s.locate(&n.accesses[k])
		}
		for _, r := range n.uses {
			s.follow(i, int(s.regs[r].writer)-1)
		}
		if floor = max(floor, i-window+1); !n.fixed {
			s.followRegisters(i, floor)
			s.followMemory(i, floor)
			switch {
			case n.hammock != nil:
				s.follow(i, lastEnd)
			case len(n.accesses) > 0 || len(n.replaces) > 0 || n.blocking:
				s.follow(i, lastExit)
			}
		}
		for _, r := range n.defs {
			s.regs[r].writer = int32(i + 1)
		}
		for r := range n.writes.All() {
			s.regs[r].writer = int32(i + 1)
		}
		if n.ends && n.fixed {
			lastEnd = i
		}
		if n.leaves {
			lastExit = i
		}
		if n.barrier {
			floor = i + 1
		}
	}
	for i := range s.nodes {
		for _, r := range s.nodes[i].defs {
			s.regs[r].writer = 0
		}
	}
	for r := range mir.FirstVirtual {
		s.regs[r].writer = 0
	}
}

// followRegisters keeps node i behind those that need what it overwrites or replaces.
func (s *scheduler) followRegisters(i, floor int) {
	n := &s.nodes[i]
	if len(n.replaces) == 0 && (s.ssa != nil || n.writes == 0) {
		return
	}
	for j := floor; j < i; j++ {
		switch other := &s.nodes[j]; {
		case n.writes&(other.reads|other.writes) == 0 && !usesAny(other, n.replaces):
		case n.steps && s.canRebase(other, n.inst):
			other.increment = int32(i)
		default:
			s.follow(i, j)
		}
	}
}

func usesAny(n *node, regs []mir.Reg) bool {
	return slices.ContainsFunc(regs, func(r mir.Reg) bool { return slices.Contains(n.uses, r) })
}

// canRebase reports whether n only accesses memory through the register that step is about to move, and could do so afterwards.
func (s *scheduler) canRebase(n *node, step *mir.Inst) bool {
	in, base := n.inst, step.Src[0]
	return !n.fixed && !n.ends && len(n.accesses) == 1 && n.accesses[0].version == s.regs[base].writer &&
		in.Src[0] == base && in.Src[1] != base && in.Dst != base && in.Sym == "" && mir.FitsImmediate(in.Imm-step.Imm)
}

func (s *scheduler) followMemory(i, floor int) {
	for own := range s.nodes[i].accesses {
		a := &s.nodes[i].accesses[own]
		for j := floor; j < i; j++ {
			for k := range s.nodes[j].accesses {
				if b := &s.nodes[j].accesses[k]; (a.stores || b.stores) && s.mayOverlap(b, a) {
					s.follow(i, j)
				}
			}
		}
	}
}

func (s *scheduler) locate(a *access) {
	a.version = s.regs[a.inst.Src[0]].writer
	if a.known = a.inst.Access > 0; a.known {
		a.footprint = s.f.Overlaps.Footprint(s.f.Accesses[a.inst.Access-1])
	}
}

// mayOverlap reports whether the earlier access a and the later one b may share a byte.
func (s *scheduler) mayOverlap(a, b *access) bool {
	x, y := a.inst, b.inst
	switch {
	case x.Src[0] == y.Src[0] && a.version == b.version && x.Slot == y.Slot && x.Sym == y.Sym:
		return x.Imm < y.Imm+int64(y.Op.AccessSize()) && y.Imm < x.Imm+int64(x.Op.AccessSize())
	case (x.Access == mir.SpillAccess) != (y.Access == mir.SpillAccess):
		return x.Access == 0 || y.Access == 0
	case !a.known || !b.known:
		return true
	case s.ssa == nil: // a block may hold code of several iterations
		return s.f.Overlaps.MayShareObject(&a.footprint, &b.footprint)
	case a.ahead != b.ahead:
		return s.f.Overlaps.MayOverlapLater(&a.footprint, &b.footprint, s.f.Accesses[x.Access-1].Block, 1)
	}
	return s.f.Overlaps.MayOverlap(&a.footprint, &b.footprint)
}
