package timing

import (
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// slots says what a cycle can still take: a byte for each port, and one for the width. The top bit of
// each byte is set, and is borrowed when there is no room.
type slots uint64

const (
	roomBits  slots = 0x8080808080808080
	widthSlot slots = 1 << (8 * core.NumPorts)
)

func slotsFor(port core.Port) slots { return widthSlot + 1<<(8*port&63) }

// inOrder is a pipeline that starts instructions in order. A cycle in which any starts is charged to the first
// of them as issuing, and an empty one to the instruction that waits.
type inOrder struct {
	core *core.Core
	fetcher
	now        uint64
	free, idle slots // of the current cycle, and of one in which nothing has started
	// When each register can be read by any instruction, and by one that takes it late.
	early, late [256]uint64
	dividers    [2]struct {
		free   uint64
		result isa.Reg
	}
}

func newInOrder(c *core.Core) *inOrder {
	idle := roomBits + slots(c.Width)*widthSlot
	for port, width := range c.Ports {
		idle += slots(width) << (8 * port)
	}
	return &inOrder{core: c, fetcher: newFetcher(c), free: idle, idle: idle}
}

// elapsed returns the first cycle in which nothing has started.
func (p *inOrder) elapsed() uint64 {
	if p.free != p.idle {
		return p.now + 1
	}
	return p.now
}

// wait ends the current cycle, and lets further ones pass.
func (p *inOrder) wait(empty uint64) { p.now, p.free = p.elapsed()+empty, p.idle }

// issue starts an instruction as soon as its port is free, and returns 1 if it is the first of its cycle.
func (p *inOrder) issue(port core.Port) uint64 {
	if (p.free-slotsFor(port))&roomBits != roomBits {
		p.now, p.free = p.now+1, p.idle
	}
	if p.free -= slotsFor(port); p.free+slotsFor(port) == p.idle {
		return 1
	}
	return 0
}

func (p *inOrder) run(b *block, next uint64, w *window) {
	spent, lateStages, ranLate := b.accounts[w.part].sampled[:len(b.ops)], uint64(p.core.LateStages), uint64(0)
	if delay := p.fetch(b); delay > 0 {
		p.wait(delay)
		spent[0][cycles.CacheMiss] += delay * w.weight
	}
	for i := range b.ops {
		o, causes := &b.ops[i], &spent[i]
		early := max(p.early[o.rs1], p.early[o.rs2], p.early[o.rs3])
		if early > p.now {
			p.awaitOperands(o, early, causes, w.weight)
		}
		latency := uint64(o.latency)
		if o.blocking {
			latency = p.awaitDivider(o, causes, w)
		}
		causes[cycles.Issue] += p.issue(o.port) * w.weight
		if ranLate = 0; early > p.now && o.class != isa.ClassStore {
			ranLate = lateStages
		}
		latency += ranLate
		p.early[o.rd], p.late[o.rd] = p.now+latency, p.now+max(latency, lateStages+1)-lateStages
	}
	switch causes := &spent[len(spent)-1]; {
	case p.guessesWrong(b, next):
		lost := uint64(p.core.Branches.WrongGuess) + ranLate
		p.wait(lost)
		causes[cycles.WrongGuess] += lost * w.weight
	case next == b.end:
	case b.exit == predicates: // The skipped instruction still takes its place.
		causes[cycles.Issue] += p.issue(core.IntegerPort) * w.weight
	default:
		empty := p.redirect(b)
		p.wait(empty)
		causes[cycles.Issue] += empty * w.weight
	}
}

// awaitOperands waits until o can start, given when all its operands can be read early.
func (p *inOrder) awaitOperands(o *op, ready uint64, causes *cycles.Causes, weight uint64) {
	switch o.class {
	case isa.ClassPlain, isa.ClassBranch:
		ready = max(p.late[o.rs1], p.late[o.rs2])
	case isa.ClassStore:
		ready = max(p.early[o.rs1], p.late[o.rs2])
	}
	if ready <= p.now {
		return
	}
	cause, empty := cycles.Operand, ready-p.elapsed()
	for _, divider := range p.dividers {
		if divider.free >= ready && (divider.result == o.rs1 || divider.result == o.rs2 || divider.result == o.rs3) {
			cause = cycles.Divide
		}
	}
	p.wait(empty)
	causes[cause] += empty * weight
}

// awaitDivider takes the divider for o as soon as it and o's port are free, and returns o's latency.
func (p *inOrder) awaitDivider(o *op, causes *cycles.Causes, w *window) uint64 {
	latency, unit := w.nextDivision(o, p.core.Divider)
	divider := &p.dividers[unit]
	if divider.free > p.now || (p.free-slotsFor(o.port))&roomBits != roomBits {
		empty := max(divider.free, p.elapsed()) - p.elapsed()
		p.wait(empty)
		causes[cycles.Divide] += empty * w.weight
	}
	divider.free, divider.result = p.now+latency, o.rd
	return latency
}
