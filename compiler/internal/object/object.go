// Package object holds RISC-V ELF files, relocatable or executable, and reads and writes them.
package object

import (
	"debug/elf"
	"strings"
)

// MaxSections keeps a file's sections, with their relocation sections, within ELF's 16-bit index.
const MaxSections = 30000

// MaxContents is the most bytes that the sections of a file may hold. Zeroed sections hold none.
const MaxContents = 512 << 20

// MaxAlign is the largest alignment of a section.
const MaxAlign = 1 << 20

// The header flags of a RISC-V file.
const (
	FlagCompressed = 0x1
	FlagDoubleABI  = 0x4
	FlagABIMask    = 0x6
)

// SectionRetained is SHF_GNU_RETAIN: the linker keeps the section though nothing reaches it.
const SectionRetained elf.SectionFlag = 0x200000

// File is an object or, if it has segments, an executable.
type File struct {
	Name     string // for messages; not written
	Arch     string // the architecture attribute, if any
	Flags    uint32
	Entry    uint64
	Sections []Section
	Symbols  []Symbol
	Segments []Segment
}

// Section is a run of code or data. Symbol, string and relocation tables are not sections here.
type Section struct {
	Name    string
	Type    elf.SectionType
	Flags   elf.SectionFlag
	Address uint64
	Align   uint64
	Size    uint64 // len(Data), unless the type is SHT_NOBITS
	Data    []byte
	Relocs  []Reloc
}

// IsCode reports whether the section holds instructions.
func (s *Section) IsCode() bool { return s.Flags&elf.SHF_EXECINSTR != 0 }

// The values of Symbol.Section that are not an index.
const (
	Undefined = -1 - iota
	Absolute
	Common // Value is the alignment
)

// Symbol names an offset in a section or, in an executable, an address.
type Symbol struct {
	Name        string
	Section     int
	Value, Size uint64
	Bind        elf.SymBind
	Type        elf.SymType
}

// IsTemporary reports whether the symbol is a label that only an assembler cares about.
func (s *Symbol) IsTemporary() bool {
	return s.Bind == elf.STB_LOCAL && (s.Name == "" || s.Type == elf.STT_SECTION || s.Type == elf.STT_FILE ||
		strings.HasPrefix(s.Name, ".L") || s.Name == "$d" || strings.HasPrefix(s.Name, "$x"))
}

// NoSymbol is the Symbol of a relocation that has none.
const NoSymbol = -1

// Reloc asks the linker to patch the bytes at Offset.
type Reloc struct {
	Offset uint64
	Type   elf.R_RISCV
	Symbol int // an index in File.Symbols
	Addend int64
}

// PageSize is the alignment of segments.
const PageSize = 0x1000

// Segment loads Sections[First:End], whose addresses ascend, with the given permissions.
type Segment struct {
	Flags      elf.ProgFlag
	First, End int
}

// AlignUp rounds value up to a multiple of align, which is a power of two or zero.
func AlignUp(value, align uint64) uint64 {
	align = max(align, 1)
	return (value + align - 1) &^ (align - 1)
}

// PrivateNames is a section that is not loaded. It lists, each before a zero byte, the names that a
// whole program defines strongly but does not export. No other object may define them strongly.
const PrivateNames = ".sysy.private"
