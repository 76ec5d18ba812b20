package miropt

import (
	"math/bits"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// window is the most instructions that are ordered together; a set of them is a bit mask.
const window = 32

// schedule reorders the instructions of frequent blocks, so that on an in-order
// core others run while a result is awaited. It works on physical registers and so adds no spill.
func schedule(f *mir.Func) {
	for _, b := range f.Blocks {
		if b.Freq <= 1 && !f.Recursive {
			continue
		}
		start := 0
		for i := range b.Insts {
			if in := &b.Insts[i]; i == len(b.Insts)-1 || in.Flags != 0 || in.Effects != nil {
				scheduleRun(b.Insts[start:i])
				start = i + 1
			} else if i-start == window {
				scheduleRun(b.Insts[start:i])
				start = i
			}
		}
	}
}

// latency returns the cycles until in's result can be used.
func latency(in *mir.Inst) int {
	switch in.Class() {
	case isa.ClassLoad, isa.ClassMultiply:
		return 3
	case isa.ClassFloat:
		return 5
	case isa.ClassDivide, isa.ClassFloatDivide:
		return 20
	}
	return 1
}

type task struct {
	after, needs  uint32 // the tasks that must come before it, and those whose result it reads
	reads, writes mir.RegSet
	latency       int
	height        int // the cycles from its start to the end of all that depends on it
	ready         int // the cycle at which its operands are there
}

// scheduleRun is a list scheduler: it issues what would stall least, and of that what is most critical.
func scheduleRun(run []mir.Inst) {
	var space [window]task
	tasks := space[:len(run)]
	if len(run) < 3 || !findDependences(run, tasks) {
		return
	}
	var original [window]mir.Inst
	copy(original[:], run)
	pending, cycle := uint32(1<<len(run)-1), 0
	for slot := range run {
		best := -1
		for rest := pending; rest != 0; rest &= rest - 1 {
			if i := bits.TrailingZeros32(rest); tasks[i].after&pending == 0 && (best < 0 || tasks[i].beats(&tasks[best], cycle)) {
				best = i
			}
		}
		run[slot], pending, cycle = original[best], pending&^(1<<best), max(cycle, tasks[best].ready)
		for i := best + 1; i < len(tasks); i++ {
			if tasks[i].needs&(1<<best) != 0 {
				tasks[i].ready = max(tasks[i].ready, cycle+tasks[best].latency)
			}
		}
		cycle++
	}
}

func (t *task) beats(other *task, cycle int) bool {
	if start, otherStart := max(t.ready, cycle), max(other.ready, cycle); start != otherStart {
		return start < otherStart
	}
	return t.height > other.height
}

// findDependences fills in the tasks, and reports whether any result has to be waited for.
func findDependences(run []mir.Inst, tasks []task) (slow bool) {
	var loads, stores uint32
	for i := range run {
		in, t := &run[i], &tasks[i]
		t.reads, t.writes, t.latency = in.Reads(), in.Writes(), latency(in)
		t.height, slow = t.latency, slow || t.latency > 1
		for j := range i {
			if t.reads&tasks[j].writes != 0 {
				t.needs |= 1 << j
			}
			if (t.reads|t.writes)&tasks[j].writes != 0 || t.writes&tasks[j].reads != 0 {
				t.after |= 1 << j
			}
		}
		if in.IsLoad() {
			t.after, loads = t.after|stores, loads|1<<i
		} else if in.IsStore() {
			t.after, stores = t.after|stores|loads, stores|1<<i
		}
	}
	for i := len(tasks) - 1; i > 0; i-- {
		for rest := tasks[i].after; rest != 0; rest &= rest - 1 {
			j, delay := bits.TrailingZeros32(rest), 0
			if tasks[i].needs&(1<<j) != 0 {
				delay = tasks[j].latency
			}
			tasks[j].height = max(tasks[j].height, tasks[i].height+delay)
		}
	}
	return slow
}
