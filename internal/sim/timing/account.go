package timing

import (
	"iter"
	"math/bits"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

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
	pending // since a starttime; it becomes timed only if a stoptime comes next
	numParts
)

// StartTimer says that starttime has returned. As in the runtime, an earlier start that had no stop does not count.
func (m *Model) StartTimer() {
	m.settle(untimed)
	m.part = pending
}

// StopTimer says that stoptime is called.
func (m *Model) StopTimer() { m.settle(timed) }

// Finish says that the run has ended. It comes before Spent.
func (m *Model) Finish() { m.settle(untimed) }

// settle moves what is pending into a part.
func (m *Model) settle(into part) {
	for _, b := range m.pending {
		b.accounts[into].take(&b.accounts[pending])
	}
	m.pending, m.part = m.pending[:0], untimed
}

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

// take adds other to a, and empties it.
func (a *account) take(other *account) {
	a.executions, a.samples = a.executions+other.executions, a.samples+other.samples
	other.executions, other.samples = 0, 0
	moveCycles(&a.stalls, &other.stalls)
	moveCycles(&a.sampled, &other.sampled)
}

func moveCycles(to, from *[]cycles.Causes) {
	if *to == nil {
		*to, *from = *from, nil
	}
	for i, causes := range *from {
		for cause, count := range causes {
			(*to)[i][cause] += count
		}
	}
	clear(*from)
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
