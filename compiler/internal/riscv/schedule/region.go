package schedule

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// region is the code that is ordered together.
type region struct {
	blocks []*mir.Block
	loops  bool // the last block goes back to the first
	nodes  []node

	operands []mir.Reg // the nodes' uses and defs
	accesses []access
	carried  [][2]mir.Reg // each phi of the loop, and its next value
}

// node is an instruction. A block's terminator also stands for the arms that follow it, and defines their join's phis.
type node struct {
	inst          *mir.Inst
	uses, defs    []mir.Reg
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
	case in.Flags != 0 || in.Op == mir.Probe || in.Effects != nil && !in.IsLoad() && !in.IsStore():
		return true
	case s.ssa == nil:
		return false
	}
	return in.Dst.Set()|in.Reads()&^s.f.Pinned != 0
}

// readNodes makes the nodes of the region's blocks.
func (s *scheduler) readNodes() {
	s.clearNodes()
	for k, b := range s.blocks {
		for i := range b.Insts {
			s.addNode(&b.Insts[i])
		}
		last := &s.nodes[len(s.nodes)-1]
		last.fixed, last.ends = true, true
		if arms := s.arms(k); arms != nil {
			s.absorbArms(last, b, arms, s.blocks[k+1])
		} else {
			last.leaves = len(b.Succs) > 1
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

func (s *scheduler) clearNodes() {
	s.nodes, s.operands, s.accesses, s.carried = s.nodes[:0], s.operands[:0], s.accesses[:0], s.carried[:0]
}

func (s *scheduler) addNode(in *mir.Inst) {
	n := node{inst: in, uses: in.Uses(), reads: in.Reads(), writes: in.Writes(), timing: s.timingOf(in), barrier: s.isBarrier(in)}
	n.fixed = n.barrier
	start := len(s.operands)
	for def := range in.Defs() {
		if *def != mir.Zero {
			s.operands = append(s.operands, *def)
		}
	}
	n.defs = s.operands[start:]
	if in.Op == isa.ADDI && in.Src[0] != mir.Zero && !n.barrier {
		n.steps = in.Dst == in.Src[0] || s.ssa != nil && s.ssa.values[in.Dst].updates == in.Src[0]
	}
	if n.port == core.MemoryPort && n.class != isa.ClassAtomic {
		s.accesses = append(s.accesses, access{inst: in, stores: n.class == isa.ClassStore})
		n.accesses = s.accesses[len(s.accesses)-1:]
	}
	s.nodes = append(s.nodes, n)
}

// absorbArms makes the terminator of fork do all that its arms do.
func (s *scheduler) absorbArms(n *node, fork *mir.Block, arms []*mir.Block, join *mir.Block) {
	start, firstAccess := len(s.operands), len(s.accesses)
	use := func(regs []mir.Reg) {
		for _, r := range regs {
			if r.IsVirtual() && int(s.ssa.values[r].first) <= fork.Index {
				s.operands = append(s.operands, r)
			}
		}
	}
	s.operands = append(s.operands, n.uses...)
	work := 0.0
	for _, arm := range arms {
		for _, phi := range arm.Phis {
			use(phi.Args)
		}
		for i := range arm.Insts {
			in := &arm.Insts[i]
			if use(in.Uses()); in.IsLoad() || in.IsStore() {
				s.accesses = append(s.accesses, access{inst: in, stores: in.IsStore()})
			}
		}
		work += float64(arm.Freq / fork.Freq * float64(len(arm.Insts)-1))
	}
	for _, phi := range join.Phis {
		use(phi.Args)
	}
	middle := len(s.operands)
	for _, phi := range join.Phis {
		s.operands = append(s.operands, phi.Dst)
	}
	n.uses, n.defs, n.accesses = s.operands[start:middle], s.operands[middle:], s.accesses[firstAccess:]
	n.pause = 1 + int8(min(work, maxArmSize)/2)
	n.latency = moment{int(n.pause) + 1, int(n.pause) + 1}
}
