package timing

import (
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

// An op is what the time of an instruction depends on.
type op struct {
	class             isa.Class
	port              core.Port
	latency           uint8
	blocking          bool
	rd, rs1, rs2, rs3 isa.Reg
}

// An exit is the way that control leaves a block.
type exit uint8

const (
	fallsThrough exit = iota
	branches
	predicates // by a branch that the core turns into a condition on the next instruction
	jumps      // to a target that the core knows, which a return's is
	jumpsIndirectly
)

// A block is a block of the machine, with what it took.
type block struct {
	executions       uint64 // in all parts
	accounts         [numParts]account
	accessors        []uint8 // the indexes of the ops that access memory
	ops              []op
	start, last, end uint64 // last is the address of the last instruction
	exit             exit
}

func newBlock(c *core.Core, m *machine.Machine, code *machine.Block) *block {
	b := &block{ops: make([]op, len(code.Code)), start: code.Start, last: code.Address(code.Last()), end: code.End}
	for i := range code.Code {
		in := &code.Code[i]
		unit := c.UnitOf(in.Op)
		b.ops[i] = op{in.Op.Class(), unit.Port, uint8(unit.Latency), unit.Blocking, in.Rd, in.Rs1, in.Rs2, in.Rs3}
		if in.AccessesMemory() {
			b.accessors = append(b.accessors, uint8(i))
		}
	}
	switch last := code.Last(); {
	case last.Op.Class() == isa.ClassBranch:
		b.exit = branches
		if next, _ := m.Fetch(code.End); c.Branches.Predicates && next.Op != 0 && next.Op.Class() == isa.ClassPlain && uint64(last.Imm) == last.Size()+next.Size() {
			b.exit = predicates
		}
	case last.Op == isa.JAL || last.IsReturn():
		b.exit = jumps
	case last.Op == isa.JALR:
		b.exit = jumpsIndirectly
	}
	return b
}

// nextDivision returns the latency of o, which is the next division of the window, and the index of its divider.
func (w *window) nextDivision(o *op, divider core.Divider) (latency uint64, unit int) {
	division := w.divisions[0]
	w.divisions = w.divisions[1:]
	switch {
	case o.class == isa.ClassDivide:
		return uint64(divider.Latency(int(division.DividendBits), int(division.DivisorBits))), 0
	case division.Trivial:
		return uint64(divider.TrivialFloat), 1
	}
	return uint64(o.latency), 1
}
