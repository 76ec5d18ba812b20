// Package timing works out from a program's trace how many cycles a core takes, and why.
//
// Every instruction is counted and every data access goes through the caches. A long run goes
// through the pipeline only in windows, which give the price of each block. The arithmetic is
// in integers, so that a result is the same on every host.
package timing

import (
	"iter"
	"math/bits"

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
	sampler  sampler
	blocks   []*block // by ID
	part     part
	misses   []uint16

	// clock runs at the rate of the latest window between windows.
	clock, windowCycles, windowInstructions uint64
}

// New returns the model of a core that runs m.
func New(c *core.Core, m *machine.Machine) *Model {
	model := &Model{core: c, machine: m, memory: newMemory(&c.Memory)}
	if c.InOrder() {
		model.pipeline = newInOrder(c)
	} else {
		model.pipeline = newOutOfOrder(c)
	}
	return model
}

// SetTimed says whether the traces that follow lie between starttime and stoptime.
func (m *Model) SetTimed(isTimed bool) {
	if m.part = untimed; isTimed {
		m.part = timed
	}
}

// Clock returns about how many cycles have passed. It never goes back.
func (m *Model) Clock() uint64 { return m.clock }

// Add times the next trace of the run.
func (m *Model) Add(trace *machine.Trace) {
	if len(trace.Blocks) == 0 {
		return
	}
	hasNewCode := len(m.blocks) < len(m.machine.Blocks)
	for _, code := range m.machine.Blocks[len(m.blocks):] {
		m.blocks = append(m.blocks, newBlock(m.core, m.machine, code))
	}
	stalls := m.memory.access(trace.Addresses)
	m.count(trace, stalls)

	weight, inWindow := m.sampler.weigh(trace.Instructions, hasNewCode)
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
	}
	spent := m.pipeline.elapsed() - start
	m.clock, m.windowCycles, m.windowInstructions = m.clock+spent, m.windowCycles/2+spent, m.windowInstructions/2+trace.Instructions
}

func (m *Model) overlapsMisses() bool { return m.core.Memory.Misses > 0 }

// count counts the blocks of a trace. Where a miss stalls the whole core, its time does not depend on the pipeline, and is charged here.
func (m *Model) count(trace *machine.Trace, stalls []stall) {
	if m.overlapsMisses() {
		stalls = nil
	}
	accesses, part := 0, m.part&1
	for _, id := range trace.Blocks {
		b := m.blocks[id]
		account, end := &b.accounts[part], accesses+len(b.accessors)
		account.executions++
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
}

// Spent yields what each instruction of a block took, by its index.
func (m *Model) Spent(code *machine.Block) iter.Seq2[int, cycles.Spent] {
	return func(yield func(int, cycles.Spent) bool) {
		accounts := &m.blocks[code.ID].accounts
		for i := range code.Code {
			spent := cycles.Spent{Whole: accounts[untimed].cost(i, &accounts[timed]), Timed: accounts[timed].cost(i, &accounts[untimed])}
			if spent.Whole.Add(spent.Timed); !yield(i, spent) {
				return
			}
		}
	}
}

// A part of a run has its own accounts.
type part uint8

const (
	untimed part = iota
	timed
)

// An account is what a block took in one part of a run.
type account struct {
	executions uint64
	stalls     []cycles.Causes // by instruction, or nil
	// The executions in windows and their cycles by instruction, each times the weight of its window.
	samples uint64
	sampled []cycles.Causes
}

func (a *account) sample(instructions int, weight uint64) {
	if a.samples += weight; a.sampled == nil {
		a.sampled = make([]cycles.Causes, instructions)
	}
}

// cost scales the samples of an instruction to its executions. A block that no window saw in this part has its price from the other.
func (a *account) cost(instruction int, other *account) cycles.Cost {
	cost, prices := cycles.Cost{Instructions: a.executions}, a
	if a.executions == 0 {
		return cost
	}
	if a.samples == 0 {
		prices = other
	}
	if a.stalls != nil {
		cost.Causes = a.stalls[instruction]
	}
	for cause, sampled := range prices.sampled[instruction] {
		high, low := bits.Mul64(sampled, a.executions)
		scaled, rest := bits.Div64(high, low, prices.samples)
		cost.Causes[cause] += scaled + rest*2/prices.samples
		cost.Cycles += cost.Causes[cause]
	}
	return cost
}
