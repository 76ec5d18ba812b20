package sim

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/sim/image"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
	"github.com/rules-sysy/rules_sysy/internal/sim/timing"
)

// A loop is hot, and so is listed by instruction, if it is among the costliest of the whole run or of the timed part.
const (
	mostHotLoops  = 32
	leastHotShare = 200  // One part in so many.
	longestListed = 4000 // instructions
)

// An executed is an instruction that ran.
type executed struct {
	*machine.Inst
	address uint64
	place   cycles.Place
	spent   cycles.Spent
	targets []uint64 // of an indirect jump, in order
}

// gather sums what each instruction took in the blocks that hold it. The result is in the order of addresses.
func gather(m *machine.Machine, model *timing.Model, exe *image.Executable) []executed {
	var addresses []uint64
	for _, b := range m.Blocks {
		for i := range b.Code {
			addresses = append(addresses, b.Address(&b.Code[i]))
		}
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	code := make([]executed, len(addresses))
	for _, b := range m.Blocks {
		for i, spent := range model.Spent(b) {
			at, _ := slices.BinarySearch(addresses, b.Address(&b.Code[i]))
			in := &code[at]
			in.Inst, in.address, in.place = &b.Code[i], addresses[at], exe.PlaceOf(addresses[at])
			in.spent.Add(spent)
		}
	}
	for _, jump := range slices.SortedFunc(model.Jumps(), func(a, b timing.Jump) int { return cmp.Compare(a.To, b.To) }) {
		at, _ := slices.BinarySearch(addresses, jump.From)
		code[at].targets = append(code[at].targets, jump.To)
	}
	return code
}

// A listedLoop is a loop of the profile, with its own instructions.
type listedLoop struct {
	cycles.Loop
	code []*executed
}

// attribute fills in the profile's totals and lists.
func attribute(profile *cycles.Profile, code []executed, all image.Functions) {
	type functionKey struct {
		name    string
		runtime bool
	}
	var loops []listedLoop
	byFunction, byLine := newTally[functionKey](), newTally[cycles.Place]()
	for len(code) > 0 {
		f, count := all.At(code[0].address), 1
		for count < len(code) && all.At(code[count].address) == f {
			count++
		}
		if f == nil {
			f = &image.Function{Start: code[0].address}
		}
		key := functionKey{f.Name(), !f.Own}
		for _, loop := range findLoops(code[:count]) {
			loop.Function, loop.Runtime = key.name, key.runtime
			for _, in := range loop.code {
				loop.Add(in.spent)
				if in.place.Line > 0 {
					byLine.add(in.place, in.spent)
				}
			}
			byFunction.add(key, loop.Spent)
			profile.Add(loop.Spent)
			loops = append(loops, loop)
		}
		code = code[count:]
	}
	for _, row := range byFunction.sorted() {
		profile.Functions = append(profile.Functions, cycles.Function{Name: row.key.name, Runtime: row.key.runtime, Spent: row.spent})
	}
	for _, row := range byLine.sorted() {
		profile.Lines = append(profile.Lines, cycles.Line{Place: row.key, Spent: row.spent})
	}
	// The list ends up in the order of the last sort.
	listHotLoops(loops, all, profile.Timed.Cycles, func(loop listedLoop) uint64 { return loop.Timed.Cycles })
	listHotLoops(loops, all, profile.Whole.Cycles, func(loop listedLoop) uint64 { return loop.Whole.Cycles })
	for _, loop := range loops {
		profile.Loops = append(profile.Loops, loop.Loop)
	}
	for _, f := range all {
		if f.Own {
			profile.CodeSize += int(f.End - f.Start)
		}
	}
}

// listHotLoops sorts the loops by a figure, and gives the first ones their code.
func listHotLoops(loops []listedLoop, all image.Functions, total uint64, figure func(listedLoop) uint64) {
	slices.SortStableFunc(loops, func(a, b listedLoop) int { return cmp.Compare(figure(b), figure(a)) })
	for i := range loops[:min(len(loops), mostHotLoops)] {
		loop := &loops[i]
		if figure(*loop)*leastHotShare <= total || len(loop.code) > longestListed || loop.Code != nil {
			continue
		}
		for _, in := range loop.code {
			loop.Code = append(loop.Code, cycles.Instruction{Address: in.address, Text: all.Disassemble(in.Inst, in.address), Place: in.place, Spent: in.spent})
		}
	}
}

func (in *executed) target() uint64 { return in.address + uint64(in.Imm) }

// A tally sums by key, and keeps the keys in the order that they came.
type tally[K comparable] struct {
	index map[K]int
	rows  []tallyRow[K]
}

type tallyRow[K comparable] struct {
	key   K
	spent cycles.Spent
}

func newTally[K comparable]() *tally[K] { return &tally[K]{index: map[K]int{}} }

func (t *tally[K]) add(key K, spent cycles.Spent) {
	i, seen := t.index[key]
	if !seen {
		i, t.index[key], t.rows = len(t.rows), len(t.rows), append(t.rows, tallyRow[K]{key: key})
	}
	t.rows[i].spent.Add(spent)
}

func (t *tally[K]) sorted() []tallyRow[K] {
	slices.SortStableFunc(t.rows, func(a, b tallyRow[K]) int { return cmp.Compare(b.spent.Whole.Cycles, a.spent.Whole.Cycles) })
	return t.rows
}
