package image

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

// A Function is the code from one entry point to the next.
type Function struct {
	symbol     string // "" if it has none
	Start, End uint64
	inTable    bool // the runtime's table has it
	Own        bool // the program reaches it from main other than through the runtime
	entered    []*Function
}

// Name returns its name in the source, or else its address.
func (f *Function) Name() string {
	if f.symbol == "" {
		return fmt.Sprintf("%#x", f.Start)
	}
	return symbol.SourceName(f.symbol)
}

// Functions are in the order of their addresses.
type Functions []*Function

func inOrder(byStart map[uint64]*Function) Functions {
	return slices.SortedFunc(maps.Values(byStart), func(a, b *Function) int { return cmp.Compare(a.Start, b.Start) })
}

// At returns the function that holds an address, or nil.
func (all Functions) At(address uint64) *Function {
	if i := sort.Search(len(all), func(i int) bool { return all[i].Start > address }); i > 0 {
		return all[i-1]
	}
	return nil
}

// FindFunctions divides the code. Many compilers mark no function, and keep their blocks' labels
// as symbols. So a function starts at a symbol that is marked or global, and wherever a call went.
func FindFunctions(exe *Executable, m *machine.Machine) Functions {
	byStart := map[uint64]*Function{}
	for _, s := range exe.Symbols {
		if s.StartsFunction() {
			byStart[s.Address] = &Function{Start: s.Address, End: s.Address + s.Size}
		}
	}
	marked := inOrder(byStart)
	enter := func(address uint64) {
		// A function whose size is known may have a second entry.
		if f := marked.At(address); f == nil || address >= f.End && address != f.Start {
			byStart[address] = &Function{Start: address, End: address}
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
	for _, s := range exe.Symbols {
		if f := byStart[s.Address]; f != nil {
			f.inTable = f.inTable || s.IsRuntime()
			// Of a C library's names for one function, the one that programs use is the shortest.
			if f.symbol == "" || len(s.Name) < len(f.symbol) && !s.IsLocal() {
				f.symbol = s.Name
			}
		}
	}
	all := inOrder(byStart)
	all.findEnds(exe)
	all.findOwn(m)
	return all
}

// IsRuntime reports whether a symbol is the runtime's. A program may have its own abs, say, and then that is not weak.
func (s Symbol) IsRuntime() bool {
	f := lang.FindRuntime(s.Name)
	return f != nil && !s.IsLocal() && (f.Builtin || f.Implicit && !f.CommonName || f.Variadic || s.binding == elf.STB_WEAK)
}

// findEnds ends a function that has no size where the next starts, or where its section ends.
func (all Functions) findEnds(exe *Executable) {
	for i, f := range all {
		limit := f.Start
		for _, section := range exe.File.Sections {
			if start := machine.Base(exe.File) + section.Addr; section.Type == elf.SHT_PROGBITS && f.Start-start < section.Size {
				limit = start + min(section.Size, exe.size)
			}
		}
		if i+1 < len(all) {
			limit = min(limit, all[i+1].Start)
		}
		if f.End <= f.Start || f.End > limit {
			f.End = max(limit, f.Start)
		}
	}
}

// findOwn tells the program's functions from the runtime's and the C library's. Without a main, it cannot.
func (all Functions) findOwn(m *machine.Machine) {
	for _, b := range m.Blocks {
		if b.From != nil && !b.From.Last().IsReturn() {
			if from, to := all.At(b.From.Start), all.At(b.Start); from != nil && to != nil && from != to {
				from.entered = append(from.entered, to)
			}
		}
	}
	pending := slices.DeleteFunc(slices.Clone(all), func(f *Function) bool { return f.symbol != "main" })
	if len(pending) == 0 {
		for _, f := range all {
			f.Own = !f.inTable
		}
	}
	for len(pending) > 0 {
		f := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !f.Own && !f.inTable {
			f.Own = true
			pending = append(append(pending, f.entered...), all.callees(m, f)...)
		}
	}
}

// callees returns the functions that f's code calls or jumps to, whether or not it ran.
func (all Functions) callees(m *machine.Machine, f *Function) (found []*Function) {
	var previous machine.Inst
	for address := f.Start; address < f.End; address += previous.Size() {
		in, _ := m.Fetch(address)
		target, ok := jumpTarget(previous, in, address)
		if callee := all.At(target); ok && callee != nil && callee.Start == target {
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
