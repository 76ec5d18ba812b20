package core

import "github.com/rules-sysy/rules_sysy/internal/isa"

// All returns the cores. Callers must not change the list.
func All() []*Core { return all[:] }

var all = [...]*Core{&boom, &u74}

// boom has the sizes of BOOM v3's medium configuration, since the contest publishes none. It runs
// no operating system, and so has no pages. The times of memory and of division are fitted to the FPGA.
var boom = Core{
	Name: "boom", Board: "the contest's FPGA", Hertz: 50e6, Arch: isa.RV64GC,
	Width: 2, Window: 64,
	Ports: [NumPorts]int{IntegerPort: 2, MemoryPort: 1, MultiplyPort: 1, FloatPort: 1},
	Units: [isa.NumClasses]Unit{
		isa.ClassPlain:       {IntegerPort, 1, false},
		isa.ClassBranch:      {IntegerPort, 1, false},
		isa.ClassJump:        {IntegerPort, 1, false},
		isa.ClassLoad:        {MemoryPort, 4, false},
		isa.ClassStore:       {MemoryPort, 1, false},
		isa.ClassMultiply:    {MultiplyPort, 3, false},
		isa.ClassDivide:      {IntegerPort, 26, true},
		isa.ClassFloat:       {FloatPort, 4, false},
		isa.ClassFloatMove:   {FloatPort, 4, false},
		isa.ClassFloatDivide: {FloatPort, 20, true},
		isa.ClassAtomic:      {MemoryPort, 4, false},
		isa.ClassSystem:      {IntegerPort, 1, false},
	},
	FloatLoadLatency: 4, DoubleLatency: 4, DoubleDivideLatency: 20,
	Divider:  Divider{Overhead: 4, TrivialFloat: 9},
	Branches: Branches{WrongGuess: 11, HistoryBits: 16, Targets: 16},
	Memory: Memory{
		Code:   Cache{Sets: 64, Ways: 4, Miss: 58},
		L1:     Cache{Sets: 64, Ways: 4, Miss: 58},
		Misses: 2,
	},
}

// u74 has the sizes and latencies of SiFive's manual. The times of memory and of division are fitted to the board.
var u74 = Core{
	Name: "u74", Board: "the VisionFive 2", Hertz: 1500e6, Arch: isa.RV64GC | isa.ExtZba | isa.ExtZbb,
	Width: 2,
	Ports: [NumPorts]int{IntegerPort: 2, MemoryPort: 1, SharedPort: 1},
	Units: [isa.NumClasses]Unit{
		isa.ClassPlain:       {IntegerPort, 1, false},
		isa.ClassBranch:      {SharedPort, 1, false},
		isa.ClassJump:        {SharedPort, 1, false},
		isa.ClassLoad:        {MemoryPort, 3, false},
		isa.ClassStore:       {MemoryPort, 1, false},
		isa.ClassMultiply:    {SharedPort, 3, false},
		isa.ClassDivide:      {SharedPort, 36, true},
		isa.ClassFloat:       {SharedPort, 5, false},
		isa.ClassFloatMove:   {SharedPort, 3, false},
		isa.ClassFloatDivide: {SharedPort, 27, true},
		isa.ClassAtomic:      {MemoryPort, 3, false},
		isa.ClassSystem:      {IntegerPort, 1, false},
	},
	FloatLoadLatency: 2, DoubleLatency: 7, DoubleDivideLatency: 56,
	LateStages: 2,
	Divider:    Divider{Overhead: 4, TrivialFloat: 9},
	Branches:   Branches{WrongGuess: 4, HistoryBits: 10, Targets: 16, Predicates: true},
	Memory: Memory{
		Code:       Cache{Sets: 256, Ways: 2, Miss: 20},
		L1:         Cache{Sets: 128, Ways: 4, Miss: 18},
		L2:         Cache{Sets: 2048, Ways: 16, Miss: 240},
		Prefetcher: Prefetcher{Streams: 8, LongestStride: 16, Miss: 10},
		TLB:        Cache{Sets: 1, Ways: 40, Miss: 3},
		TLB2:       Cache{Sets: 512, Ways: 1, Miss: 2},
		PageFault:  4000,
	},
}
