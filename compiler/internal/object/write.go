package object

import (
	"debug/elf"
	"encoding/binary"
)

var le = binary.LittleEndian

// The sizes of ELF64 records.
const (
	fileHeaderSize    = 64
	programHeaderSize = 56
	sectionHeaderSize = 64
	symbolSize        = 24
	relocSize         = 24
)

// A part is a section as the file holds it.
type part struct {
	Section
	link, info        uint32
	offset, entrySize uint64
}

type stringTable []byte

func (t *stringTable) add(text string) uint32 {
	if text == "" {
		return 0
	}
	offset := len(*t)
	*t = append(append(*t, text...), 0)
	return uint32(offset)
}

// Bytes returns the file in ELF format.
func (f *File) Bytes() []byte {
	parts := f.parts()
	names := stringTable{0}
	nameOffsets := make([]uint32, len(parts))
	for i := range parts {
		nameOffsets[i] = names.add(parts[i].Name)
	}
	last := &parts[len(parts)-1]
	last.Data, last.Size = names, uint64(len(names))

	headersAt := f.place(parts)
	out := make([]byte, headersAt, headersAt+uint64(len(parts)*sectionHeaderSize))
	copy(out, f.headers(parts, headersAt))
	for i, p := range parts {
		copy(out[p.offset:], p.Data)
		out = le.AppendUint32(le.AppendUint32(out, nameOffsets[i]), uint32(p.Type))
		out = appendWords(out, uint64(p.Flags), p.Address, p.offset, p.Size, uint64(p.link)|uint64(p.info)<<32, p.Align, p.entrySize)
	}
	return out
}

func appendWords(out []byte, words ...uint64) []byte {
	for _, word := range words {
		out = le.AppendUint64(out, word)
	}
	return out
}

// parts lists the null section, the file's sections, and the tables that describe them.
func (f *File) parts() []part {
	parts := make([]part, 1, 2*len(f.Sections)+5)
	for _, section := range f.Sections {
		parts = append(parts, part{Section: section})
	}
	add := func(name string, kind elf.SectionType, align uint64, data []byte) *part {
		parts = append(parts, part{Section: Section{Name: name, Type: kind, Align: align, Data: data, Size: uint64(len(data))}})
		return &parts[len(parts)-1]
	}
	symbolsAt := uint32(len(parts))
	symbols, names, numbers, firstGlobal := f.symbolTable()
	table := add(".symtab", elf.SHT_SYMTAB, 8, symbols)
	table.link, table.info, table.entrySize = symbolsAt+1, firstGlobal, symbolSize
	add(".strtab", elf.SHT_STRTAB, 1, names)
	for i, section := range f.Sections {
		if len(section.Relocs) > 0 {
			table := add(".rela"+section.Name, elf.SHT_RELA, 8, encodeRelocs(section.Relocs, numbers))
			table.Flags, table.link, table.info, table.entrySize = elf.SHF_INFO_LINK, symbolsAt, uint32(i+1), relocSize
		}
	}
	if f.Arch != "" {
		add(".riscv.attributes", attributesType, 1, encodeAttributes(f.Arch))
	}
	add(".shstrtab", elf.SHT_STRTAB, 1, nil)
	return parts
}

// symbolTable encodes the symbols, locals first as ELF requires, and returns the number each got.
func (f *File) symbolTable() (table []byte, names stringTable, numbers []uint32, firstGlobal uint32) {
	table = make([]byte, symbolSize, (len(f.Symbols)+1)*symbolSize)
	names = stringTable{0}
	numbers = make([]uint32, len(f.Symbols))
	for _, local := range [...]bool{true, false} {
		firstGlobal = uint32(len(table) / symbolSize)
		for i, symbol := range f.Symbols {
			if (symbol.Bind == elf.STB_LOCAL) != local {
				continue
			}
			numbers[i] = uint32(len(table) / symbolSize)
			table = append(le.AppendUint32(table, names.add(symbol.Name)), elf.ST_INFO(symbol.Bind, symbol.Type), 0)
			table = appendWords(le.AppendUint16(table, uint16(sectionNumber(symbol.Section))), symbol.Value, symbol.Size)
		}
	}
	return table, names, numbers, firstGlobal
}

func sectionNumber(section int) elf.SectionIndex {
	switch section {
	case Absolute:
		return elf.SHN_ABS
	case Common:
		return elf.SHN_COMMON
	}
	return elf.SectionIndex(section + 1)
}

func encodeRelocs(relocs []Reloc, numbers []uint32) []byte {
	data := make([]byte, 0, len(relocs)*relocSize)
	for _, reloc := range relocs {
		var number uint32
		if reloc.Symbol != NoSymbol {
			number = numbers[reloc.Symbol]
		}
		data = appendWords(data, reloc.Offset, elf.R_INFO(number, uint32(reloc.Type)), uint64(reloc.Addend))
	}
	return data
}

// place gives each part its offset in the file, and returns that of the section headers.
func (f *File) place(parts []part) uint64 {
	end := uint64(fileHeaderSize + (len(f.Segments)+1)*programHeaderSize)
	for _, segment := range f.Segments {
		first := f.Sections[segment.First].Address
		start := end + (first-end)%PageSize
		for i := segment.First; i < segment.End; i++ {
			p := &parts[i+1]
			p.offset = end
			if i == segment.First || p.Type != elf.SHT_NOBITS {
				p.offset = start + p.Address - first
				end = p.offset + uint64(len(p.Data))
			}
		}
	}
	for i := 1; i < len(parts); i++ {
		if p := &parts[i]; p.offset == 0 {
			p.offset = AlignUp(end, min(p.Align, 8))
			end = p.offset + uint64(len(p.Data))
		}
	}
	return AlignUp(end, 8)
}

// headers returns the file header and the program headers.
func (f *File) headers(parts []part, sectionHeadersAt uint64) []byte {
	var kind, programHeadersAt, programHeaders = elf.ET_REL, 0, 0
	if len(f.Segments) > 0 {
		kind, programHeadersAt, programHeaders = elf.ET_EXEC, fileHeaderSize, len(f.Segments)+1
	}
	out := append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT), 0)
	out = appendWords(out, 0, uint64(kind)|uint64(elf.EM_RISCV)<<16|uint64(elf.EV_CURRENT)<<32, f.Entry, uint64(programHeadersAt), sectionHeadersAt)
	out = le.AppendUint32(out, f.Flags)
	for _, field := range [...]int{fileHeaderSize, min(programHeaders, 1) * programHeaderSize, programHeaders, sectionHeaderSize, len(parts), len(parts) - 1} {
		out = le.AppendUint16(out, uint16(field))
	}
	if kind == elf.ET_REL {
		return out
	}
	for _, segment := range f.Segments {
		first := parts[segment.First+1]
		var fileSize, memorySize uint64
		for _, section := range f.Sections[segment.First:segment.End] {
			memorySize = section.Address + section.Size - first.Address
			if section.Type != elf.SHT_NOBITS {
				fileSize = memorySize
			}
		}
		out = appendWords(out, uint64(elf.PT_LOAD)|uint64(segment.Flags)<<32, first.offset, first.Address, first.Address, fileSize, memorySize, PageSize)
	}
	return appendWords(out, uint64(elf.PT_GNU_STACK)|uint64(elf.PF_R|elf.PF_W)<<32, 0, 0, 0, 0, 0, 16)
}
