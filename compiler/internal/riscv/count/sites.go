package count

import (
	"debug/elf"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/link"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// A site is what an instruction, or the padding of an alignment, became in the ordinary executable.
type site struct {
	live    bool
	address uint64
	size    int
	code    []isa.Inst // none if the linker removed it; the target of a branch is in Imm
}

// A layout holds, for each unit, the site of each statement.
type layout [][]site

const sitePrefix = "count.site."

// locateSites links the units as they are, with a sized symbol round every instruction to find it again.
func locateSites(units []*asm.Unit) (layout, error) {
	sites := make(layout, len(units))
	marked := make([]*asm.Unit, len(units))
	for u, unit := range units {
		sites[u] = make([]site, len(unit.Stmts))
		marked[u] = &asm.Unit{Name: unit.Name, Arch: unit.Arch}
		for i, stmt := range unit.Stmts {
			switch stmt.Kind {
			case asm.KindInstruction, asm.KindAlign:
				name := fmt.Sprintf("%s%d.%d", sitePrefix, u, i)
				marked[u].Stmts = append(marked[u].Stmts, asm.Label(name), stmt, asm.End(name))
			case asm.KindLocation:
			default:
				marked[u].Stmts = append(marked[u].Stmts, stmt)
			}
		}
	}
	executable, err := assembleAndLink(marked, link.Options{})
	if err != nil {
		return nil, err
	}
	for _, symbol := range executable.Symbols {
		if place := sites.named(symbol.Name); place != nil && symbol.Section >= 0 {
			place.read(symbol, &executable.Sections[symbol.Section])
		}
	}
	return sites, nil
}

func (l layout) named(name string) *site {
	numbers, ok := strings.CutPrefix(name, sitePrefix)
	unitText, indexText, _ := strings.Cut(numbers, ".")
	unit, _ := strconv.ParseUint(unitText, 10, 32)
	index, _ := strconv.ParseUint(indexText, 10, 32)
	if !ok || int(unit) >= len(l) || int(index) >= len(l[unit]) {
		return nil
	}
	return &l[unit][index]
}

func (s *site) read(symbol object.Symbol, section *object.Section) {
	offset := symbol.Value - section.Address
	if section.Flags&elf.SHF_EXECINSTR == 0 || offset > section.Size || symbol.Size > section.Size-offset {
		return
	}
	*s = site{live: true, address: symbol.Value, size: int(symbol.Size)}
	for bytes := section.Data[offset:][:symbol.Size]; len(bytes) > 0; {
		in, size := isa.Decode(bytes)
		s.code, bytes = append(s.code, in), bytes[size:]
	}
}

// target returns the address that a branch or jump goes to.
func (s *site) target() uint64 {
	last := s.code[len(s.code)-1]
	if len(s.code) == 1 {
		return s.address + uint64(last.Imm)
	}
	return s.address + uint64(s.size-4) + uint64(last.Imm)
}

// unusedRegisters lists the integer registers that no instruction touches. The runtime
// only sets gp, which a counted executable does not rely on.
func unusedRegisters(program []*asm.Unit, library *asm.Unit) []isa.Reg {
	var used [isa.NumRegs]bool
	for _, unit := range append([]*asm.Unit{library}, program...) {
		for _, stmt := range unit.Stmts {
			if stmt.Kind == asm.KindInstruction {
				used[stmt.Rd], used[stmt.Rs1], used[stmt.Rs2] = true, true, true
			}
		}
		used[isa.GP] = used[isa.GP] && unit != library
	}
	// Calls and system calls use the others without naming them.
	candidates := []isa.Reg{isa.TP, isa.GP, isa.T6, isa.T5, isa.S11, isa.S10, isa.S9, isa.S8}
	return slices.DeleteFunc(candidates, func(reg isa.Reg) bool { return used[reg] })
}
