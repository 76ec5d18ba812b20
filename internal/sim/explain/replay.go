package explain

import (
	"context"
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

// A replay is a run in which every instruction is watched.
type replay struct {
	*process
	callStack
	registers
	stack
	causes

	verdict comparison
	// printing is the call stack when the first wrong byte was printed, or nil.
	printing *moment
	// lastRun holds, by the ID of each block, the count of instructions when it last began.
	lastRun []uint64
}

// A moment is a place in a run.
type moment struct {
	pc     uint64
	frames []frame
}

func newReplay(p *process, verdict comparison) *replay {
	r := &replay{process: p, verdict: verdict, callStack: newCallStack(p)}
	r.words = new([stackWords]word)
	r.findStack()
	return r
}

// run goes on to the end of the program or of the budget, or as far as there is something to explain.
func (r *replay) run(ctx context.Context, budget uint64) {
	const blocksPerPoll = 1 << 12
	stepper := r.NewStepper()
	for count := 1; r.Instructions < budget && (count%blocksPerPoll != 0 || ctx.Err() == nil); count++ {
		b := stepper.NextBlock()
		if len(r.stdout) > r.verdict.offset {
			r.notePrinting(r.PC())
		}
		if b == nil || r.printing != nil && r.verdict.exited {
			return
		}
		if int(b.ID) == len(r.lastRun) {
			r.lastRun = append(r.lastRun, 0)
		}
		r.lastRun[b.ID] = r.Instructions
		if !r.runBlock(stepper, b) {
			return
		}
	}
}

func (r *replay) runBlock(stepper *machine.Stepper, b *machine.Block) bool {
	top := r.top()
	for i := range b.Code {
		in := &b.Code[i]
		pc, class := b.Address(in), in.Op.Class()
		address := r.Register(in.Rs1) + uint64(in.Imm)
		onStack := (class == isa.ClassLoad || class == isa.ClassStore) && r.isOnStack(address)
		sources := bit(in.Rs1) | bit(in.Rs2) | bit(in.Rs3)
		var copied *loss
		switch {
		case class == isa.ClassSystem:
			sources = systemSources(in)
		case onStack && class == isa.ClassStore:
			r.storeOnStack(in, pc, address)
			if in.Op.AccessSize() >= wordSize { // It may be a save or a spill, which is no use.
				sources = bit(in.Rs1)
			}
		case r.stale&sources != 0 && isMove(in):
			copied, sources = r.copyLoss(moveSource(in), pc), 0
		}
		if r.read |= sources; r.stale&sources != 0 {
			r.useStale(r.stale&sources, pc)
		}
		if onStack && in.Rs1 == isa.SP && r.misalignedBy != 0 && address%uint64(in.Op.AccessSize()) != 0 {
			r.blameAlignment(pc)
		}
		written := in.Rd
		if in.Op == isa.ECALL {
			written = isa.A0
		}
		if bit(written)&^top.written&^bit(isa.SP) != 0 {
			r.remember(written, top)
		}
		if !stepper.Step(b, i) {
			return false
		}
		r.set(written, pc)
		switch {
		case copied != nil:
			r.makeStale(written, copied)
		case onStack && class == isa.ClassLoad:
			r.loadFromStack(in, address)
		case class == isa.ClassStore && address == r.buffer.end && r.verdict.offset != math.MaxInt:
			if _, size := r.unflushed(); len(r.stdout)+size > r.verdict.offset {
				r.notePrinting(pc)
			}
		case class == isa.ClassJump:
			r.followJump(in, pc)
		}
		if written == isa.SP {
			r.followSP(pc)
		}
	}
	return true
}

func (r *replay) notePrinting(pc uint64) {
	if r.printing == nil {
		r.printing = &moment{pc, slices.Clone(r.frames)}
	}
}

// systemSources counts only the argument that every system call has.
func systemSources(in *machine.Inst) registerSet {
	if in.Op == isa.ECALL {
		return bit(isa.A0)
	}
	return 0
}

func isMove(in *machine.Inst) bool {
	switch in.Op {
	case isa.ADDI:
		return in.Imm == 0
	case isa.ADD:
		return in.Rs1 == isa.Zero || in.Rs2 == isa.Zero
	case isa.FSGNJS, isa.FSGNJD:
		return in.Rs1 == in.Rs2
	}
	return false
}

func moveSource(in *machine.Inst) isa.Reg { return max(in.Rs1, in.Rs2) }
