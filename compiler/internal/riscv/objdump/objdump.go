// Package objdump lists an object or executable: its sections, symbols, code and relocations.
package objdump

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

type dumper struct {
	out []byte
	*object.File
	labels [][]object.Symbol // by section, in order of address
	gp     uint64
}

// Dump returns the listing of the ELF file in data.
func Dump(name string, data []byte) ([]byte, error) {
	file, err := object.Read(name, data)
	if err != nil {
		return nil, err
	}
	d := &dumper{File: file, labels: make([][]object.Symbol, len(file.Sections))}
	for _, symbol := range file.Symbols {
		if symbol.Name == "__global_pointer$" {
			d.gp = symbol.Value
		}
		if symbol.Section >= 0 && !symbol.IsTemporary() {
			d.labels[symbol.Section] = append(d.labels[symbol.Section], symbol)
		}
	}
	for _, labels := range d.labels {
		slices.SortStableFunc(labels, func(a, b object.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	}
	d.summary()
	d.symbols()
	for i, section := range file.Sections {
		if section.IsCode() && len(section.Data) > 0 {
			d.disassemble(i)
		} else if len(section.Relocs) > 0 {
			d.printf("\nRelocations of section %s:\n", section.Name)
			for _, reloc := range section.Relocs {
				d.reloc(reloc)
			}
		}
	}
	return d.out, nil
}

func (d *dumper) printf(format string, args ...any) { d.out = fmt.Appendf(d.out, format, args...) }

func (d *dumper) summary() {
	if d.Entry != 0 {
		d.printf("%s: RISC-V executable, entry %#x\n", d.Name, d.Entry)
	} else {
		d.printf("%s: RISC-V object\n", d.Name)
	}
	if d.Arch != "" {
		d.printf("architecture %s\n", d.Arch)
	}
	d.printf("\nSections:\n%12s %10s %6s  %s\n", "address", "size", "align", "name")
	for _, section := range d.Sections {
		d.printf("%12x %10d %6d  %s\n", section.Address, section.Size, section.Align, section.Name)
	}
}

func (d *dumper) symbols() {
	d.printf("\nSymbols:\n%12s %10s  %-6s %-6s %-10s %s\n", "value", "size", "bind", "type", "section", "name")
	word := func(constant fmt.Stringer) string {
		_, name, _ := strings.Cut(constant.String(), "_")
		return strings.ToLower(name)
	}
	for _, symbol := range d.Symbols {
		if !symbol.IsTemporary() {
			d.printf("%12x %10d  %-6s %-6s %-10s %s\n", symbol.Value, symbol.Size, word(symbol.Bind), word(symbol.Type), d.sectionName(symbol.Section), symbol.Name)
		}
	}
}

func (d *dumper) sectionName(index int) string {
	switch index {
	case object.Undefined:
		return "undefined"
	case object.Absolute:
		return "absolute"
	case object.Common:
		return "common"
	}
	return d.Sections[index].Name
}

func (d *dumper) reloc(reloc object.Reloc) {
	name := ""
	if reloc.Symbol != object.NoSymbol {
		name = strings.TrimSpace(d.Symbols[reloc.Symbol].Name)
	}
	d.printf("%18x: %v", reloc.Offset, reloc.Type)
	if reloc.Type != elf.R_RISCV_RELAX {
		d.printf(" %s", isa.AppendValue(nil, name, reloc.Addend))
	}
	d.printf("\n")
}

func (d *dumper) disassemble(index int) {
	section, labels := &d.Sections[index], d.labels[index]
	relocs := slices.SortedStableFunc(slices.Values(section.Relocs), func(a, b object.Reloc) int { return cmp.Compare(a.Offset, b.Offset) })
	d.printf("\nDisassembly of section %s:\n", section.Name)
	var previous isa.Inst
	for offset := uint64(0); offset < uint64(len(section.Data)); {
		address, code := section.Address+offset, section.Data[offset:]
		for ; len(labels) > 0 && labels[0].Value <= address; labels = labels[1:] {
			d.printf("\n%016x <%s>:\n", labels[0].Value, labels[0].Name)
		}
		if len(labels) > 0 { // data must not swallow the start of a function
			code = code[:min(uint64(len(code)), labels[0].Value-address)]
		}
		in, size := isa.Decode(code)
		d.instruction(in, address, code[:size])
		if target, ok := d.reference(in, previous, address); ok {
			d.printf("\t# %x%s", target, d.describe(index, target))
		}
		d.printf("\n")
		previous, offset = in, offset+uint64(size)
		for ; len(relocs) > 0 && relocs[0].Offset < offset; relocs = relocs[1:] {
			d.reloc(relocs[0])
		}
	}
}

func (d *dumper) instruction(in isa.Inst, address uint64, code []byte) {
	word := slices.Clone(code)
	slices.Reverse(word)
	d.printf("%8x:\t%-8x\t", address, word)
	if in.Op != 0 {
		d.printf("%v", in)
	} else {
		d.printf(".byte\t%s", strings.ReplaceAll(fmt.Sprintf("%# x", code), " ", ", "))
	}
}

// reference returns the address that an instruction jumps to, or that it reaches with gp or with an auipc just before it.
func (d *dumper) reference(in, previous isa.Inst, address uint64) (uint64, bool) {
	operands := in.Op.Operands()
	has := func(wanted ...isa.Operand) bool {
		return len(operands) > 0 && slices.Contains(wanted, operands[len(operands)-1])
	}
	switch {
	case has(isa.BranchTarget, isa.JumpTarget):
		return address + uint64(in.Imm), true
	case d.Entry == 0 || !has(isa.LoadAddress, isa.StoreAddress) && in.Op != isa.ADDI && in.Op != isa.MV:
		return 0, false
	case previous.Op == isa.AUIPC && previous.Rd == in.Rs1:
		return address - 4 + uint64(int64(int32(previous.Imm<<12))+in.Imm), true
	}
	return d.gp + uint64(in.Imm), in.Rs1 == isa.GP && d.gp != 0
}

// describe names an address by the symbol before it. In an object, only the given section can hold it.
func (d *dumper) describe(section int, address uint64) string {
	if d.Entry != 0 {
		section = slices.IndexFunc(d.Sections, func(s object.Section) bool {
			return s.Flags&elf.SHF_ALLOC != 0 && address-s.Address < s.Size
		})
	}
	if section < 0 {
		return ""
	}
	labels := d.labels[section]
	after := sort.Search(len(labels), func(i int) bool { return labels[i].Value > address })
	if after == 0 {
		return ""
	}
	label := labels[after-1]
	if label.Value == address {
		return " <" + label.Name + ">"
	}
	return fmt.Sprintf(" <%s+%#x>", label.Name, address-label.Value)
}
