package schedule

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// region is the code that is ordered together.
type region struct {
	blocks []*mir.Block
	loops  bool // the last block goes back to the first
	nodes  []node
	// entering is what is live at the start, before allocation.
	entering level

	// These hold the lists of the nodes.
	operands []mir.Reg
	paths    []node
	accesses []access
	carried  [][2]mir.Reg // each phi of the loop, and its next value
}

// node is an instruction. A hammock is one node too, which defines the phis of its join.
type node struct {
	inst       *mir.Inst
	uses, defs []mir.Reg
	// replaces holds the values whose registers its results should take over, to spare a copy for a phi.
	replaces      []mir.Reg
	hammock       *hammock
	accesses      []access
	reads, writes mir.RegSet
	timing

	// after holds the nodes in its window that must come first, each as the bit of its index modulo window.
	after uint64
	// fixed keeps it behind all earlier nodes, and barrier also before all later ones.
	fixed, barrier bool
	ends           bool // it is a terminator
	leaves         bool // control may not reach the next node
	done           bool

	// steps says that it adds a constant to a register, in place once allocated.
	steps bool
	// increment is the node that steps this access's base, or 0. It may pass the access, whose offset then changes.
	increment int32
	height    int32 // the cycles from its start to the end of all that depends on it
	place     int32
}

// access is a load or a store.
type access struct {
	inst      *mir.Inst
	footprint analysis.Footprint
	known     bool // it has a footprint
	stores    bool
	ahead     bool // it belongs to the loop's next iteration
	// version is the node that wrote its base, or -1.
	version int32
}

// register is what the scheduler knows about one register.
type register struct {
	ready moment
	tail  moment // the cycles from when it is ready to the end of all that depends on it
	// These are nodes, counted from 1: the latest one that writes it, and the last one to read it if it dies there.
	writer, killer int32
}

// isBarrier reports whether nothing may pass in. Before allocation physical registers must stay short-lived.
func (s *scheduler) isBarrier(in *mir.Inst) bool {
	switch {
	case in.Flags&(mir.Volatile|mir.MovesStack) != 0 || in.Op == mir.Probe || in.Effects != nil && !in.IsLoad() && !in.IsStore():
		return true
	case s.ssa == nil:
		return false
	}
	return in.Dst.Set()|in.Reads()&^s.f.Pinned != 0
}

// readNodes makes the nodes of the region's blocks.
func (s *scheduler) readNodes() {
	s.nodes, s.paths, s.operands, s.accesses, s.carried = s.nodes[:0], s.paths[:0], s.operands[:0], s.accesses[:0], s.carried[:0]
	size := 0
	for _, b := range s.blocks {
		size += len(b.Insts)
	}
	s.nodes = slices.Grow(s.nodes, size)
	for k, b := range s.blocks {
		for i := range b.Insts {
			s.nodes = append(s.nodes, s.newNode(&b.Insts[i]))
		}
		last := &s.nodes[len(s.nodes)-1]
		if last.ends = true; k+1 < len(s.blocks) && len(s.blocks[k+1].Preds) > 1 {
			s.absorbHammock(last, b, s.blocks[k+1])
		} else {
			last.fixed, last.leaves = true, len(b.Succs) > 1
		}
		if last.inst.Op == isa.J && s.ssa != nil {
			last.slots = 0
		}
	}
	if header := s.blocks[0]; s.loops && s.ssa != nil {
		edge := slices.Index(header.Preds, s.blocks[len(s.blocks)-1])
		for _, phi := range header.Phis {
			s.carried = append(s.carried, [2]mir.Reg{phi.Dst, phi.Args[edge]})
		}
	}
}

func (s *scheduler) newNode(in *mir.Inst) node {
	n := node{inst: in, uses: in.Uses(), reads: in.Reads(), writes: in.Writes(), timing: s.timingOf(in), barrier: s.isBarrier(in)}
	n.fixed = n.barrier
	start := len(s.operands)
	for def := range in.Defs() {
		if *def != mir.Zero {
			s.operands = append(s.operands, *def)
		}
	}
	n.defs = s.operands[start:]
	n.replaces = s.appendUpdated(n.defs)
	if in.Op == isa.ADDI && in.Src[0] != mir.Zero && !n.barrier {
		n.steps = in.Dst == in.Src[0] || slices.Contains(n.replaces, in.Src[0])
	}
	if n.class == isa.ClassLoad || n.class == isa.ClassStore {
		s.accesses = append(s.accesses, access{inst: in, stores: n.class == isa.ClassStore})
		n.accesses = s.accesses[len(s.accesses)-1:]
	}
	return n
}

// appendUpdated adds to the operands the phis of loops whose next values are among defs, and returns them.
func (s *scheduler) appendUpdated(defs []mir.Reg) []mir.Reg {
	start := len(s.operands)
	for _, r := range defs {
		if r.IsVirtual() && s.ssa.values[r].updates != mir.Zero {
			s.operands = append(s.operands, s.ssa.values[r].updates)
		}
	}
	return s.operands[start:]
}
