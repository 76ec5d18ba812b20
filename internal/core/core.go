// Package core describes the contest's cores. The compiler takes its costs from these
// descriptions, and the simulator times by them. All times are in cycles.
package core

import (
	"fmt"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// The sizes in bytes that all the cores share.
const (
	LineSize = 64
	PageSize = 4096
)

// Core is one processor, with the memory of its board. Callers must not change it.
type Core struct {
	Name  string // as flags spell it
	Board string
	Hertz int64
	Arch  isa.Arch

	// Width is the number of instructions that can start in one cycle.
	Width int
	// Window is the number of instructions among which the core may reorder. It is 0 if the core runs in order.
	Window int
	// Ports has, for each port, the number of instructions that it takes in one cycle.
	Ports [NumPorts]int
	Units [isa.NumClasses]Unit
	// FloatLoadLatency stands for a load's latency where the load fills a float register.
	FloatLoadLatency int
	// These stand for the latencies of the float classes where the operands are doubles.
	DoubleLatency, DoubleDivideLatency int
	// LateStages is how much later a plain instruction, a branch or a store can take a value than other
	// instructions and addresses can. A plain instruction that does so delivers its result as much later.
	LateStages int
	Divider    Divider

	Branches Branches
	Memory   Memory
}

// Port is a way into the core's execution units.
type Port uint8

// The ports.
const (
	IntegerPort Port = iota
	MemoryPort
	MultiplyPort
	FloatPort
	SharedPort // for all that is neither plain nor an access to memory
	NumPorts
)

// Unit is where a class of instructions runs.
type Unit struct {
	Port Port
	// Latency is the time until any instruction can use the result. That of a division is for typical operands.
	Latency int
	// Blocking says that the unit takes no other instruction of its class meanwhile.
	Blocking bool
}

// Divider describes when divisions end early.
type Divider struct {
	// Overhead is the time of an integer division besides its steps.
	Overhead int
	// TrivialFloat is the latency of a float division or square root with an operand that is zero, infinite or NaN.
	TrivialFloat int
}

// Latency returns the time of an integer division, given the lengths in bits of the operands' magnitudes.
// Both cores have the divider of the Rocket core. It takes a step for each bit that the quotient can have,
// and works that number out modulo 64. So a dividend that is shorter than the divisor takes longest.
func (d Divider) Latency(dividendBits, divisorBits int) int {
	if divisorBits == 0 {
		return d.Overhead + 64
	}
	return d.Overhead + (max(dividendBits, 1)-divisorBits)&63 + 1
}

// Branches describes how a core guesses where control goes.
type Branches struct {
	// WrongGuess is the time lost once a branch turns out to go the other way.
	WrongGuess int
	// HistoryBits is the number of latest outcomes that a guess can depend on.
	HistoryBits int
	// Targets is the number of recent taken branches and jumps that cost no empty cycle.
	Targets int
	// Predicates says that a branch over a single plain instruction is never guessed, and so never wrong.
	Predicates bool
}

// Cache is a set-associative cache of lines, or a TLB of pages. The zero value is none.
type Cache struct {
	Sets, Ways int
	// Miss is the time that a miss adds, where the next level hits.
	Miss int
}

// Entries returns the number of lines or pages that c holds.
func (c Cache) Entries() int { return c.Sets * c.Ways }

// Memory describes the caches and the address translation.
type Memory struct {
	Code, L1, L2 Cache
	// Misses is the number of data misses that can be under way while other instructions run.
	// It is 0 if a miss stalls the whole core.
	Misses     int
	Prefetcher Prefetcher
	TLB, TLB2  Cache
	// PageFault is the time that the operating system takes to supply a page at its first use.
	PageFault int
}

// Prefetcher fetches ahead into L2 when the misses of L1 keep one stride. The zero value is none.
type Prefetcher struct {
	Streams       int
	LongestStride int // in lines
	// Miss stands for the Miss of L2 where the prefetcher foresaw the line.
	Miss int
}

// InOrder reports whether c starts instructions in the order of the program.
func (c *Core) InOrder() bool { return c.Window == 0 }

// UnitOf returns where and for how long op runs. That is its class's unit, but for some float operations.
func (c *Core) UnitOf(op isa.Op) Unit {
	class := op.Class()
	unit, isDouble := c.Units[class], op.Extension() == isa.ExtD
	switch {
	case op == isa.FLW || op == isa.FLD:
		unit.Latency = c.FloatLoadLatency
	case class == isa.ClassFloat && !isArithmetic(op):
		unit = c.Units[isa.ClassFloatMove]
	case class == isa.ClassFloat && isDouble:
		unit.Latency = c.DoubleLatency
	case class == isa.ClassFloatDivide && isDouble:
		unit.Latency = c.DoubleDivideLatency
	}
	return unit
}

// isArithmetic tells float sums and products from comparisons and conversions.
func isArithmetic(op isa.Op) bool {
	return isa.FMADDS <= op && op <= isa.FMULS || isa.FMADDD <= op && op <= isa.FMULD
}

// Find returns the core with a name.
func Find(name string) (*Core, error) {
	var names []string
	for _, c := range All() {
		if c.Name == name {
			return c, nil
		}
		names = append(names, c.Name)
	}
	return nil, fmt.Errorf("there is no core %q; the cores are %s", name, strings.Join(names, " and "))
}
