package sim

import (
	"cmp"
	"debug/elf"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
	"github.com/rules-sysy/rules_sysy/internal/symbol"
)

// A function is the code from one entry point to the next.
type function struct {
	symbol     string // "" if it has none
	start, end uint64
	inTable    bool // the runtime's table has it
	own        bool // the program reaches it from main other than through the runtime
	entered    []*function
}

func (f *function) name() string {
	if f.symbol == "" {
		return fmt.Sprintf("%#x", f.start)
	}
	return symbol.SourceName(f.symbol)
}

// functions are in the order of their addresses.
type functions []*function

func inOrder(byStart map[uint64]*function) functions {
	return slices.SortedFunc(maps.Values(byStart), func(a, b *function) int { return cmp.Compare(a.start, b.start) })
}

// at returns the function that holds an address, or nil.
func (all functions) at(address uint64) *function {
	if i := sort.Search(len(all), func(i int) bool { return all[i].start > address }); i > 0 {
		return all[i-1]
	}
	return nil
}

// findFunctions divides the code. Many compilers mark no function, and keep their blocks' labels
// as symbols. So a function starts at a symbol that is marked or global, and wherever a call went.
func findFunctions(exe *executable, m *machine.Machine) functions {
	byStart := map[uint64]*function{}
	for _, s := range exe.symbols {
		if s.isFunction || s.binding != elf.STB_LOCAL {
			byStart[s.address] = &function{start: s.address, end: s.address + s.size}
		}
	}
	marked := inOrder(byStart)
	enter := func(address uint64) {
		// A function whose size is known may have a second entry.
		if f := marked.at(address); f == nil || address >= f.end && address != f.start {
			byStart[address] = &function{start: address, end: address}
		}
	}
	for _, b := range m.Blocks {
		if b.From == nil || b.From.Last().IsCall() {
			enter(b.Start)
		}
		// A tail call may have come there first.
		if target, ok := jumpTarget(b.Code[max(len(b.Code)-2, 0)], *b.Last(), b.Address(b.Last())); ok && b.Last().IsCall() {
			enter(target)
		}
	}
	for _, s := range exe.symbols {
		if f := byStart[s.address]; f != nil {
			f.inTable = f.inTable || isRuntime(s)
			// Of a C library's names for one function, the one that programs use is the shortest.
			if f.symbol == "" || len(s.name) < len(f.symbol) && s.binding != elf.STB_LOCAL {
				f.symbol = s.name
			}
		}
	}
	all := inOrder(byStart)
	all.findEnds(exe)
	all.findOwn(m)
	return all
}

// isRuntime reports whether a symbol is the runtime's. A program may have its own abs, say, and then that is not weak.
func isRuntime(s codeSymbol) bool {
	f := lang.FindRuntime(s.name)
	return f != nil && s.binding != elf.STB_LOCAL && (f.Builtin || f.Implicit || f.Variadic || s.binding == elf.STB_WEAK)
}

// findEnds ends a function that has no size where the next starts, or where its section ends.
func (all functions) findEnds(exe *executable) {
	for i, f := range all {
		limit := f.start
		for _, section := range exe.file.Sections {
			if start := machine.Base(exe.file) + section.Addr; section.Type == elf.SHT_PROGBITS && f.start-start < section.Size {
				limit = start + min(section.Size, exe.size)
			}
		}
		if i+1 < len(all) {
			limit = min(limit, all[i+1].start)
		}
		if f.end <= f.start || f.end > limit {
			f.end = max(limit, f.start)
		}
	}
}

// findOwn tells the program's functions from the runtime's and the C library's. Without a main, it cannot.
func (all functions) findOwn(m *machine.Machine) {
	for _, b := range m.Blocks {
		if b.From != nil && !b.From.Last().IsReturn() {
			if from, to := all.at(b.From.Start), all.at(b.Start); from != nil && to != nil && from != to {
				from.entered = append(from.entered, to)
			}
		}
	}
	pending := slices.DeleteFunc(slices.Clone(all), func(f *function) bool { return f.symbol != "main" })
	if len(pending) == 0 {
		for _, f := range all {
			f.own = !f.inTable
		}
	}
	for len(pending) > 0 {
		f := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !f.own && !f.inTable {
			f.own = true
			pending = append(append(pending, f.entered...), all.callees(m, f)...)
		}
	}
}

// callees returns the functions that f's code calls or jumps to, whether or not it ran.
func (all functions) callees(m *machine.Machine, f *function) (found []*function) {
	var previous machine.Inst
	for address := f.start; address < f.end; address += previous.Size() {
		in, _ := m.Fetch(address)
		target, ok := jumpTarget(previous, in, address)
		if callee := all.at(target); ok && callee != nil && callee.start == target {
			found = append(found, callee)
		}
		previous = in
	}
	return found
}

// jumpTarget returns where the instruction at address goes, if it is a jal, or a jalr after its auipc.
func jumpTarget(previous, in machine.Inst, address uint64) (target uint64, ok bool) {
	target = address + uint64(in.Imm)
	if in.Op == isa.JALR && previous.Op == isa.AUIPC && in.Rs1 == previous.Rd {
		return target + uint64(previous.Imm) - previous.Size(), true
	}
	return target, in.Op == isa.JAL
}
