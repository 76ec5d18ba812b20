package core

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Tuning names the cores that code is to be fast on.
type Tuning uint8

// Generic is the tuning for all the cores.
const Generic Tuning = 0

// Tunings returns every tuning by the name that -mtune gives it.
func Tunings() map[string]Tuning {
	tunings := map[string]Tuning{Generic.String(): Generic}
	for _, c := range all {
		tunings[c.Name] = c.Tuning()
	}
	return tunings
}

// Tuning returns the tuning for c alone.
func (c *Core) Tuning() Tuning { return Tuning(1 + slices.Index(all[:], c)) }

func (t Tuning) String() string {
	if t == Generic {
		return "generic"
	}
	return all[t-1].Name
}

// Cores returns the cores of t. Callers must not change the list.
func (t Tuning) Cores() []*Core {
	if t == Generic {
		return all[:]
	}
	return all[t-1 : t]
}

// Mean returns the mean of a figure over the cores of t, rounded up.
func (t Tuning) Mean(figure func(*Core) int) int {
	sum, cores := 0, t.Cores()
	for _, c := range cores {
		sum += figure(c)
	}
	return (sum + len(cores) - 1) / len(cores)
}

// Least returns the least value of a figure on the cores of t: for a capacity, what fits on all.
func (t Tuning) Least(figure func(*Core) int) int {
	least := figure(t.Cores()[0])
	for _, c := range t.Cores()[1:] {
		least = min(least, figure(c))
	}
	return least
}

// Latency returns the mean latency of a class of instructions.
func (t Tuning) Latency(class isa.Class) int {
	return t.Mean(func(c *Core) int { return c.Units[class].Latency })
}

// Delay returns the mean time until arithmetic can use the result of an instruction of a class.
// For a load that can be less than its latency, which is what an address waits.
func (t Tuning) Delay(class isa.Class) int {
	if class != isa.ClassLoad {
		return t.Latency(class)
	}
	return t.Mean(func(c *Core) int { return c.Units[class].Latency - c.LateStages })
}

// CodeCapacity returns how many instructions of full length fit in the instruction cache of every core of t.
func (t Tuning) CodeCapacity() int {
	const instructionSize = 4
	return t.Least(func(c *Core) int { return c.Memory.Code.Entries() * LineSize / instructionSize })
}

// MostOrdered returns the core of t that reorders the least, and so depends the most on the order of instructions.
func (t Tuning) MostOrdered() *Core {
	return slices.MinFunc(t.Cores(), func(a, b *Core) int { return a.Window - b.Window })
}
