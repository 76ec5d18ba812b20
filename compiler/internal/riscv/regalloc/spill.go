package regalloc

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// resident is a value that is in a register. It is dirty if its home is out of date.
type resident struct {
	reg   mir.Reg
	dirty bool
}

// spiller decides which values are in registers where. It extends Belady's rule to
// whole functions, after Braun and Hack: when a register is needed, the value
// goes whose next use is furthest for what it costs to get back.
type spiller struct {
	homes
	live       *liveness
	distances  *distances
	callRegion []mir.RegSet
	allowed    quota

	entries, exits [][]resident // by block
	// unfit holds, by loop header, the values that did not last the whole way round in the pass before.
	unfit   [][]mir.Reg
	current *plan

	block *mir.Block
	held  classSet
	state []valueState // by register
	// nextUses stacks, for each operand of the block from last to first, where its value is next used.
	nextUses []distance
	physical []mir.RegSet // by instruction: what is live after it
	tally    []share      // by register, while an entry is chosen
	costs    []spillCosts // by register, while stores are placed
}

type valueState struct {
	next    distance // from the block's start; dead if there is none
	touched int32    // where to store it: before its latest use in the block, or after its definition
	dirty   bool
}

const dead distance = -1

func newSpiller(f *mir.Func, live *liveness, callRegion []mir.RegSet) *spiller {
	return &spiller{
		homes: newHomes(f), live: live, callRegion: callRegion, distances: newDistances(f, live), held: newClassSet(f),
		entries: make([][]resident, len(f.Blocks)), exits: make([][]resident, len(f.Blocks)),
		unfit: make([][]mir.Reg, len(f.Blocks)), state: make([]valueState, f.NumRegs()), tally: make([]share, f.NumRegs()),
	}
}

// plan returns the stores and reloads that keep the pressure within bounds. The first
// pass hopes that all can stay in registers through a loop; later ones know what
// cannot, and which values are kept across calls.
func (s *spiller) plan(allowed quota) *plan {
	const maxPasses = 3
	s.allowed = allowed
	clear(s.unfit)
	kept := make([]bool, s.f.NumRegs())
	for pass := 1; ; pass++ {
		s.current = &plan{kept: kept}
		for _, b := range s.f.Blocks {
			s.walk(b)
		}
		if pass == maxPasses || !s.findUnfit() && (pass > 1 || !slices.Contains(kept, true)) {
			break
		}
	}
	for _, b := range s.f.Blocks {
		if len(b.Succs) == 1 {
			s.reconcile(b, b.Succs[0])
		}
	}
	s.placeStores(s.current)
	return s.current
}

func (s *spiller) walk(b *mir.Block) {
	s.block = b
	s.lookAhead(b)
	s.entries[b.Index] = s.chooseEntry(b, slices.Grow(s.entries[b.Index][:0], len(s.live.in.at(b.Index))))
	s.hold(s.entries[b.Index])
	var physical mir.RegSet
	if b.Index == 0 {
		physical = b.Insts[0].LiveBefore(s.physical[0])
	}
	for i := range b.Insts {
		s.step(i, physical)
		physical = s.physical[i]
	}
	exit := slices.Grow(s.exits[b.Index][:0], len(s.held.parts[mir.Int])+len(s.held.parts[mir.Float]))
	for _, members := range s.held.parts {
		for _, r := range members {
			exit = append(exit, resident{r, s.state[r].dirty})
		}
	}
	s.exits[b.Index] = exit
}

func (s *spiller) hold(residents []resident) {
	s.held.clear()
	for _, value := range residents {
		s.held.insert(value.reg)
		s.state[value.reg].dirty, s.state[value.reg].touched = value.dirty, 0
	}
}

// lookAhead fills nextUses and physical, and leaves each live-in value's first use in state.
func (s *spiller) lookAhead(b *mir.Block) {
	for i := range b.Insts {
		for _, r := range b.Insts[i].Uses() {
			s.state[r].next = dead
		}
		for def := range b.Insts[i].Defs() {
			s.state[*def].next = dead
		}
	}
	s.distances.lookPast(b)
	for _, succ := range b.Succs {
		for _, r := range s.live.in.at(succ.Index) {
			s.state[r].next = distance(len(b.Insts)) + s.distances.pastEnd(r)
		}
	}
	s.physical = slices.Grow(s.physical[:0], len(b.Insts))[:len(b.Insts)]
	var physical mir.RegSet
	for i := len(b.Insts) - 1; i >= 0; i-- {
		in := &b.Insts[i]
		s.physical[i], physical = physical, in.LiveBefore(physical)
		first := len(s.nextUses)
		for def := range in.Defs() {
			s.record(*def, dead)
		}
		slices.Reverse(s.nextUses[first:])
		for _, r := range slices.Backward(in.Uses()) {
			s.record(r, distance(i))
		}
	}
}

func (s *spiller) record(r mir.Reg, next distance) {
	if r.IsVirtual() {
		s.nextUses = append(s.nextUses, s.state[r].next)
		s.state[r].next = next
	}
}

// advance moves r past one of its mentions.
func (s *spiller) advance(r mir.Reg, touched int) {
	last := len(s.nextUses) - 1
	s.state[r].next, s.state[r].touched = s.nextUses[last], int32(touched)
	s.nextUses = s.nextUses[:last]
}

// step handles instruction i, before which the given physical registers are live.
func (s *spiller) step(i int, physical mir.RegSet) {
	in := &s.block.Insts[i]
	if r := in.Src[0]; in.Op == isa.MV && !in.Dst.IsVirtual() && r.IsVirtual() && !s.held.has(r) {
		s.note(edit{reloadInstead, s.block, int32(i), r})
		s.advance(r, i)
	} else {
		s.read(i, physical)
	}
	var results [mir.NumClasses]int
	for def := range in.Defs() {
		if def.IsVirtual() {
			s.held.delete(*def)
			results[s.f.ClassOf(*def)]++
		}
	}
	for class := range mir.NumClasses {
		room := (s.f.Usable(class) &^ s.physical[i]).Len()
		if in.Effects != nil {
			room = min(room, s.allowed.survivors(s.f, in, class))
		}
		s.shrink(class, room-results[class], i)
	}
	if in.Op == isa.CALL && s.f.Recursive {
		s.noteCall(in)
		s.countKept()
	}
	for def := range in.Defs() {
		if r := *def; r.IsVirtual() {
			s.advance(r, i+1)
			s.state[r].dirty = s.constants.of(r) == nil
			if s.state[r].next != dead {
				s.held.insert(r)
			}
			if s.current.kept[r] && !s.isFrameless(s.block) {
				s.countKept()
			}
		}
	}
}

// read brings the operands of instruction i into registers, and lets go of those that die there.
func (s *spiller) read(i int, physical mir.RegSet) {
	in := &s.block.Insts[i]
	var early [mir.NumClasses]int
	if in.Op != isa.CALL && in.Effects != nil {
		physical |= in.Effects.Clobbers
	}
	if in.Op == mir.InlineAsm {
		for _, output := range in.Effects.Asm.Outputs {
			if output.Early || output.Tied >= 0 {
				early[s.f.ClassOf(output.Reg)]++
			}
		}
	}
	for _, r := range in.Uses() {
		if r.IsVirtual() && !s.held.has(r) {
			s.note(edit{reloadBefore, s.block, int32(i), r})
			s.held.insert(r)
			s.state[r].dirty = false
		}
	}
	for class := range mir.NumClasses {
		s.shrink(class, (s.f.Usable(class)&^physical).Len()-early[class], i)
	}
	for _, r := range in.Uses() {
		if r.IsVirtual() {
			if s.advance(r, i); s.state[r].next == dead {
				s.held.delete(r)
			}
		}
	}
}

// shrink evicts values of a class until at most room are held, or all are needed by instruction i.
func (s *spiller) shrink(class mir.Class, room, i int) {
	for len(s.held.parts[class]) > max(room, 0) {
		victim, lowest := mir.Zero, 0.0
		for _, r := range s.held.parts[class] {
			if away := s.state[r].next - distance(i); away > 0 {
				if worth := s.worth(r, s.state[r].dirty, away); victim == mir.Zero || worth < lowest {
					victim, lowest = r, worth
				}
			}
		}
		if victim == mir.Zero {
			return
		}
		s.held.delete(victim)
		if s.state[victim].dirty {
			s.note(edit{storeBefore, s.block, s.state[victim].touched, victim})
		}
	}
}

// worth says how much it is worth to keep r in a register, when it is next used that far away.
func (s *spiller) worth(r mir.Reg, dirty bool, away distance) float64 {
	cost := s.constants.costOfReload(r)
	if dirty {
		cost += s.constants.store / 2
	}
	return cost / (float64(away) + 1)
}

func (s *spiller) note(e edit) { s.current.edits = append(s.current.edits, e) }
