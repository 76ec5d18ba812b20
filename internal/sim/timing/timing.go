// Package timing works out from a program's trace how many cycles a core takes, and why.
//
// Every instruction is counted and every data access goes through the caches. A long run goes
// through the pipeline only in windows, which give the price of each block. The arithmetic is
// in integers, so that a result is the same on every host.
package timing

import (
	"iter"
	"maps"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

// A pipeline times instructions.
type pipeline interface {
	// run takes b through the pipeline, after which control goes to next.
	run(b *block, next uint64, w *window)
	// elapsed returns the time at which all that has run is accounted for.
	elapsed() uint64
}

// A window is a trace on its way through the pipeline. Its lists lose their heads as they are used.
type window struct {
	addresses []uint64
	misses    []uint16 // for each address, the time that a cache miss adds; only on a core that overlaps misses
	divisions []machine.Division
	part      part
	weight    uint64
}

// Model times one run.
type Model struct {
	core     *core.Core
	machine  *machine.Machine
	pipeline pipeline
	memory   memory
	samplers [numParts]sampler // so that a long input leaves the timed part exact
	blocks   []*block          // by ID
	pending  []*block          // those whose pending account is not empty
	jumps    map[Jump]bool
	part     part
	misses   []uint16

	// clock runs at the rate of the latest window between windows.
	clock, windowCycles, windowInstructions uint64
}

// New returns the model of a core that runs m.
func New(c *core.Core, m *machine.Machine) *Model {
	model := &Model{core: c, machine: m, memory: newMemory(&c.Memory), jumps: map[Jump]bool{}}
	if c.InOrder() {
		model.pipeline = newInOrder(c)
	} else {
		model.pipeline = newOutOfOrder(c)
	}
	return model
}

// A Jump is a way that an indirect jump went.
type Jump struct{ From, To uint64 }

// mostJumps bounds the memory that they take.
const mostJumps = 1 << 20

// Jumps yields those that went through the pipeline, in no order. Calls and returns are not among them.
func (m *Model) Jumps() iter.Seq[Jump] { return maps.Keys(m.jumps) }

// Clock returns about how many cycles have passed. It never goes back.
func (m *Model) Clock() uint64 { return m.clock }

// Add times the next trace of the run.
func (m *Model) Add(trace *machine.Trace) {
	if len(trace.Blocks) == 0 {
		return
	}
	for _, code := range m.machine.Blocks[len(m.blocks):] {
		m.blocks = append(m.blocks, newBlock(m.core, m.machine, code))
	}
	stalls := m.memory.access(trace.Addresses)
	needsPrice := m.count(trace, stalls)

	weight, inWindow := m.samplers[m.part].weigh(trace.Instructions, needsPrice)
	if !inWindow {
		m.clock += trace.Instructions * m.windowCycles / m.windowInstructions
		return
	}
	w := window{addresses: trace.Addresses, divisions: trace.Divisions, part: m.part, weight: weight}
	if m.overlapsMisses() {
		m.misses = append(m.misses[:0], make([]uint16, len(trace.Addresses))...)
		for _, stall := range stalls {
			m.misses[stall.access] = stall.cache
		}
		w.misses = m.misses
	}
	start := m.pipeline.elapsed()
	for i, id := range trace.Blocks {
		next := trace.Next
		if i+1 < len(trace.Blocks) {
			next = m.blocks[trace.Blocks[i+1]].start
		}
		b := m.blocks[id]
		b.accounts[m.part].sample(len(b.ops), weight)
		m.pipeline.run(b, next, &w)
		if b.exit == jumpsIndirectly && !m.machine.Blocks[id].Last().IsCall() && len(m.jumps) < mostJumps {
			m.jumps[Jump{b.last, next}] = true
		}
	}
	spent := m.pipeline.elapsed() - start
	m.clock, m.windowCycles, m.windowInstructions = m.clock+spent, m.windowCycles/2+spent, m.windowInstructions/2+trace.Instructions
}

func (m *Model) overlapsMisses() bool { return m.core.Memory.Misses > 0 }

// count counts the blocks of a trace. Where a miss stalls the whole core, its time does not depend on the pipeline, and is charged here.
// A block needs a price at its 1st, 4th, 16th execution and so on, or a burst between two windows would have that of its cold start.
func (m *Model) count(trace *machine.Trace, stalls []stall) (needsPrice bool) {
	const powersOfFour = 0x5555555555555555
	if m.overlapsMisses() {
		stalls = nil
	}
	accesses, part := 0, m.part
	for _, id := range trace.Blocks {
		b := m.blocks[id]
		account, end := &b.accounts[part], accesses+len(b.accessors)
		if account.executions++; account.executions == 1 && part == pending {
			m.pending = append(m.pending, b)
		}
		if b.executions++; b.executions&(b.executions-1) == 0 && b.executions&powersOfFour != 0 {
			needsPrice = true
		}
		for ; len(stalls) > 0 && int(stalls[0].access) < end; stalls = stalls[1:] {
			if account.stalls == nil {
				account.stalls = make([]cycles.Causes, len(b.ops))
			}
			s, causes := stalls[0], &account.stalls[b.accessors[int(stalls[0].access)-accesses]]
			causes[cycles.CacheMiss] += uint64(s.cache)
			causes[cycles.TLBMiss] += uint64(s.tlb)
			causes[cycles.PageFault] += uint64(s.fault)
			m.clock += uint64(s.cache) + uint64(s.tlb) + uint64(s.fault)
		}
		accesses = end
	}
	return needsPrice
}
