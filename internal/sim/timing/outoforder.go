package timing

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// horizon is more cycles than a window full of the slowest instructions takes.
const horizon = 1 << 13

// outOfOrder is a pipeline that starts an instruction once it is in the window, and its operands and a port are free.
// Instructions retire in order. A cycle in which any retires is charged to the first of them as issuing. An empty
// one goes to whatever left the window empty, or else to the oldest instruction.
type outOfOrder struct {
	core *core.Core
	fetcher
	entering, retiring group
	retired            []uint64 // when each place in the window comes free
	oldest             int      // in retired
	ready              [256]uint64
	// ports has a byte for each port, counting its instructions, for each cycle up to the horizon.
	ports    [horizon]struct{ cycle, counts uint64 }
	dividers [2]uint64 // when each comes free
	misses   []uint64  // likewise
	// stores remembers recent stores by address, so that a load of the same word waits for its value.
	stores [64]struct{ word, ready uint64 }

	// blamed is what last held up the entry of instructions, with the weight of its trace.
	blamed       *uint64
	blamedWeight uint64
}

// A group is the instructions that pass a point of the pipeline in one cycle.
type group struct {
	cycle uint64
	size  int
}

// join returns the cycle in which one more instruction passes, at earliest or later.
func (g *group) join(earliest uint64, width int) uint64 {
	if earliest > g.cycle || g.size == width {
		*g = group{cycle: max(earliest, g.cycle+1)}
	}
	g.size++
	return g.cycle
}

func newOutOfOrder(c *core.Core) *outOfOrder {
	return &outOfOrder{core: c, fetcher: newFetcher(c), retired: make([]uint64, c.Window), misses: make([]uint64, c.Memory.Misses), blamed: new(uint64)}
}

func (p *outOfOrder) elapsed() uint64 { return p.retiring.cycle }

// holdUp lets no instruction enter before a cycle.
func (p *outOfOrder) holdUp(until uint64, blamed *uint64, weight uint64) {
	p.entering, p.blamed, p.blamedWeight = group{cycle: until}, blamed, weight
}

// claim takes a port in its first free cycle from start on.
func (p *outOfOrder) claim(port core.Port, start uint64) uint64 {
	width, shift := uint64(p.core.Ports[port]), 8*port&63
	for ; ; start++ {
		slot := &p.ports[start%horizon]
		if slot.cycle != start {
			slot.cycle, slot.counts = start, 0
		}
		if slot.counts>>shift&0xff < width {
			slot.counts += 1 << shift
			return start
		}
	}
}

func (p *outOfOrder) run(b *block, next uint64, w *window) {
	spent, width, done := b.accounts[w.part].sampled[:len(b.ops)], p.core.Width, uint64(0)
	if delay := p.fetch(b); delay > 0 {
		// What already holds up the entry has had its share once the window is empty.
		if p.entering.cycle > p.retiring.cycle {
			*p.blamed += (p.entering.cycle - p.retiring.cycle) * p.blamedWeight
			p.retiring = group{cycle: p.entering.cycle}
		}
		p.holdUp(p.entering.cycle+delay, &spent[0][cycles.CacheMiss], w.weight)
	}
	for i := range b.ops {
		o, cause := &b.ops[i], cycles.Operand
		entered := p.entering.join(p.retired[p.oldest], width)
		start := max(entered, p.ready[o.rs1], p.ready[o.rs2], p.ready[o.rs3])
		switch {
		case o.port == core.MemoryPort:
			done, cause = p.access(o, start, w)
		case o.blocking:
			latency, unit := w.nextDivision(o, p.core.Divider)
			done, cause = max(start, p.dividers[unit])+latency, cycles.Divide
			p.dividers[unit] = done
		default:
			done = p.claim(o.port, start) + uint64(o.latency)
		}
		p.ready[o.rd] = done

		previous := p.retiring.cycle
		retired := p.retiring.join(done, width)
		if retired > previous {
			starved := max(entered, previous) - previous
			*p.blamed += starved * p.blamedWeight
			spent[i][cause] += (retired - previous - starved - 1) * w.weight
			spent[i][cycles.Issue] += w.weight
		}
		if p.retired[p.oldest], p.oldest = retired, p.oldest+1; p.oldest == len(p.retired) {
			p.oldest = 0
		}
	}
	if causes := &spent[len(spent)-1]; p.guessesWrong(b, next) {
		p.holdUp(done+uint64(p.core.Branches.WrongGuess), &causes[cycles.WrongGuess], w.weight)
	} else if next != b.end {
		p.holdUp(p.entering.cycle+1+p.redirect(b), &causes[cycles.Issue], w.weight)
	}
}

// access returns when an access ends that could start at start, and what it would wait for.
func (p *outOfOrder) access(o *op, start uint64, w *window) (done uint64, cause cycles.Cause) {
	word, miss, isStore := w.addresses[0]/4, uint64(w.misses[0]), o.class == isa.ClassStore
	w.addresses, w.misses = w.addresses[1:], w.misses[1:]
	store := &p.stores[word%uint64(len(p.stores))]
	if !isStore && store.word == word {
		start = max(start, store.ready)
	}
	start, cause = p.claim(core.MemoryPort, start), cycles.Operand
	if miss > 0 {
		first := slices.Index(p.misses, slices.Min(p.misses))
		start, cause = max(start, p.misses[first]), cycles.CacheMiss
		p.misses[first] = start + miss
	}
	if isStore { // It does not wait for its line.
		store.word, store.ready, miss = word, start+1, 0
	}
	return start + miss + uint64(o.latency), cause
}
