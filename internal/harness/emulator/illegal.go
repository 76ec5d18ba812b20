package emulator

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// The fields of an instruction that select its operation.
const (
	opcode    = 0x0000007f
	funct3    = 0x00007000 | opcode
	funct6    = 0xfc000000 | funct3
	funct7    = 0xfe000000 | funct3
	funct12   = 0xfff00000 | funct3
	anyFunct3 = funct7 &^ 0x00007000
)

type encoding struct{ mask, match uint32 }

// extensions holds those that teams' compilers use beyond RV64GC.
var extensions = []struct {
	name      string
	encodings []encoding
}{
	{"Zba", []encoding{
		{funct7, 0x20002033}, {funct7, 0x20004033}, {funct7, 0x20006033}, // shNadd
		{funct7, 0x2000203b}, {funct7, 0x2000403b}, {funct7, 0x2000603b}, // shNadd.uw
		{funct7, 0x0800003b}, {funct6, 0x0800101b}, // add.uw, slli.uw
	}},
	{"Zbb", []encoding{
		{funct7, 0x40004033}, {funct7, 0x40006033}, {funct7, 0x40007033}, // xnor, orn, andn
		{anyFunct3 | 0x4000, 0x0a004033},                 // min, max
		{anyFunct3, 0x60000033}, {anyFunct3, 0x6000003b}, // rotations
		{funct6, 0x60005013}, {funct7, 0x6000501b}, // rotations by a constant
		{funct7, 0x60001013}, {funct7, 0x6000101b}, // counts, sign extensions
		{funct12, 0x0800403b}, {funct12, 0x28705013}, {funct12, 0x6b805013}, // zext.h, orc.b, rev8
	}},
	{"Zbc", []encoding{{anyFunct3 | 0x4000, 0x0a000033}}},
	{"Zbs", []encoding{
		{funct7, 0x48001033}, {funct7, 0x48005033}, {funct7, 0x68001033}, {funct7, 0x28001033},
		{funct6, 0x48001013}, {funct6, 0x48005013}, {funct6, 0x68001013}, {funct6, 0x28001013},
	}},
	{"Zicond", []encoding{{anyFunct3, 0x0e000033}}},
	{"V", []encoding{{opcode, 0x00000057}}},
}

// ExplainIllegalInstruction returns lines that name the extensions in a program that
// the instruction set lacks. marchFlag is the flag by which the user chooses that set.
func (e Emulator) ExplainIllegalInstruction(program, marchFlag string) string {
	if !e.IsRV64() {
		return ""
	}
	file, err := elf.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	var lines strings.Builder
	found := firstUses(file)
	for _, extension := range extensions {
		address, isUsed := found[extension.name]
		if !isUsed || e.has(extension.name) {
			continue
		}
		fmt.Fprintf(&lines, "it has a %s instruction at %s, and %s has no %[1]s: ", extension.name, locate(file, address), e.March)
		if extension.name == "Zba" || extension.name == "Zbb" {
			fmt.Fprintf(&lines, "if your core has it, pass %s=rv64gc_zba_zbb\n", marchFlag)
		} else {
			fmt.Fprintf(&lines, "no %s has it, as the contest's cores do not\n", marchFlag)
		}
	}
	return lines.String()
}

// firstUses returns the address of the first instruction of each extension that the code has.
func firstUses(file *elf.File) map[string]uint64 {
	found := map[string]uint64{}
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_EXECINSTR == 0 {
			continue
		}
		code, _ := section.Data() // What cannot be read goes unexplained.
		for at := 0; at+4 <= len(code); at += 2 {
			word := binary.LittleEndian.Uint32(code[at:])
			if word&3 != 3 { // A compressed instruction.
				continue
			}
			for _, extension := range extensions {
				_, seen := found[extension.name]
				if !seen && slices.ContainsFunc(extension.encodings, func(e encoding) bool { return word&e.mask == e.match }) {
					found[extension.name] = section.Addr + uint64(at)
				}
			}
			at += 2
		}
	}
	return found
}

// locate names an address by the nearest symbol before it.
func locate(file *elf.File, address uint64) string {
	symbols, _ := file.Symbols() // A stripped program has none.
	var nearest elf.Symbol
	for _, symbol := range symbols {
		isLabel := symbol.Name != "" && !strings.ContainsAny(symbol.Name[:1], ".$") && symbol.Section < elf.SHN_LORESERVE
		if isLabel && nearest.Value <= symbol.Value && symbol.Value <= address {
			nearest = symbol
		}
	}
	if nearest.Name == "" {
		return fmt.Sprintf("%#x", address)
	}
	return fmt.Sprintf("%s+%#x", nearest.Name, address-nearest.Value)
}
