package object

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// Names may overlap in a string table, so a small file can name far more text than it holds.
// All of them together may be this many times as long as the file.
const maxNameGrowth = 64

// Read decodes an ELF file. Every index and offset in the result is valid, and its sections
// share memory with data. Of an executable's segments it tells only that there are some, by Entry.
//
// It does without elf.NewFile, which unpacks and copies string tables before any limit can be applied.
func Read(name string, data []byte) (*File, error) {
	r := reader{data: data, file: File{Name: name}, nameBudget: maxNameGrowth * len(data)}
	for _, step := range []func() error{r.readHeaders, r.readSections, r.readSymbols, r.readRelocs} {
		if err := step(); err != nil {
			return nil, source.Diagnostics{source.Errorf(name, "%v", err)}
		}
	}
	return &r.file, nil
}

type reader struct {
	data       []byte
	file       File
	parts      []part // by ELF section number
	indices    []int  // by ELF section number: the index in file.Sections, or Undefined
	nameBudget int
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("damaged ELF file: "+format, args...)
}

func (r *reader) readHeaders() error {
	if !bytes.HasPrefix(r.data, []byte(elf.ELFMAG)) {
		return errors.New("not an ELF file")
	}
	var header elf.Header64
	if _, err := binary.Decode(r.data, le, &header); err != nil {
		return damaged("it ends within its header")
	}
	machine, class, kind := elf.Machine(header.Machine), elf.Class(header.Ident[elf.EI_CLASS]), elf.Type(header.Type)
	count, size := uint64(header.Shnum), uint64(len(r.data))
	switch {
	case machine != elf.EM_RISCV || class != elf.ELFCLASS64 || elf.Data(header.Ident[elf.EI_DATA]) != elf.ELFDATA2LSB:
		return fmt.Errorf("built for %v (%v), not for 64-bit RISC-V", machine, class)
	case kind != elf.ET_REL && header.Entry == 0:
		return fmt.Errorf("neither an object nor an executable, but %v", kind)
	case count > 2*MaxSections+5 || count == 0 && header.Shoff != 0: // the latter is how ELF says that 16 bits are too few
		return fmt.Errorf("more than %d sections", MaxSections)
	}
	r.file.Flags, r.file.Entry = header.Flags, header.Entry
	if count == 0 {
		return nil
	}
	if header.Shentsize != sectionHeaderSize || header.Shoff > size || count*sectionHeaderSize > size-header.Shoff || header.Shstrndx >= header.Shnum {
		return damaged("its section headers do not fit in it")
	}
	headers := make([]elf.Section64, count)
	if _, err := binary.Decode(r.data[header.Shoff:], le, headers); err != nil {
		return damaged("%w", err)
	}
	return r.readParts(headers, header.Shstrndx)
}

// readParts finds the contents and the name of each section. The contents add up to no more than the file.
func (r *reader) readParts(headers []elf.Section64, namesAt uint16) (err error) {
	r.parts = make([]part, len(headers))
	unclaimed := uint64(len(r.data))
	for i, h := range headers {
		p := &r.parts[i]
		p.Section = Section{Type: elf.SectionType(h.Type), Flags: elf.SectionFlag(h.Flags), Address: h.Addr, Align: h.Addralign, Size: h.Size}
		p.link, p.info = h.Link, h.Info
		if p.Type == elf.SHT_NOBITS || p.Type == elf.SHT_NULL {
			continue
		}
		if h.Size > unclaimed || h.Off > uint64(len(r.data))-h.Size {
			return damaged("section %d does not fit in it", i)
		}
		p.Data, unclaimed = r.data[h.Off:][:h.Size:h.Size], unclaimed-h.Size
	}
	names := string(r.parts[namesAt].Data)
	for i := 0; i < len(headers) && err == nil; i++ {
		r.parts[i].Name, err = r.name(names, headers[i].Name)
	}
	return err
}

// name returns the text at an offset in a string table.
func (r *reader) name(table string, offset uint32) (string, error) {
	name, _, ended := strings.Cut(table[min(int(offset), len(table)):], "\x00")
	if !ended && offset != 0 {
		return "", damaged("a name lies outside its string table")
	}
	return name, r.charge(name)
}

func (r *reader) charge(name string) error {
	if r.nameBudget -= len(name); r.nameBudget < 0 {
		return fmt.Errorf("the names in it add up to more than %d times its size", maxNameGrowth)
	}
	return nil
}

func (r *reader) readSections() error {
	for _, p := range r.parts {
		if p.Flags&elf.SHF_COMPRESSED != 0 {
			return fmt.Errorf("section %q is compressed, which is not supported", p.Name)
		}
		if !validAlignment(p.Align) {
			return fmt.Errorf("section %q has the unusable alignment %d", p.Name, p.Align)
		}
		index := Undefined
		switch p.Type {
		case elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_STRTAB, elf.SHT_RELA, elf.SHT_GROUP:
		case elf.SHT_REL:
			return fmt.Errorf("section %q holds relocations without addends", p.Name)
		case attributesType:
			r.file.Arch = decodeArch(p.Data)
		default:
			index, r.file.Sections = len(r.file.Sections), append(r.file.Sections, p.Section)
		}
		r.indices = append(r.indices, index)
	}
	return nil
}

func validAlignment(align uint64) bool { return align <= MaxAlign && align&(align-1) == 0 }

func (r *reader) readSymbols() error {
	at := slices.IndexFunc(r.parts, func(p part) bool { return p.Type == elf.SHT_SYMTAB })
	if at < 0 {
		return nil
	}
	table := r.parts[at]
	if len(table.Data) == 0 || len(table.Data)%symbolSize != 0 || int(table.link) >= len(r.parts) {
		return damaged("bad symbol table %q", table.Name)
	}
	names := string(r.parts[table.link].Data)
	r.file.Symbols = make([]Symbol, 0, len(table.Data)/symbolSize)
	for record := range slices.Chunk(table.Data[symbolSize:], symbolSize) { // the first is null
		symbol, err := r.symbol(record, names)
		if err != nil {
			return err
		}
		r.file.Symbols = append(r.file.Symbols, symbol)
	}
	return nil
}

// symbol decodes an elf.Sym64.
func (r *reader) symbol(record []byte, names string) (Symbol, error) {
	name, err := r.name(names, le.Uint32(record))
	s := Symbol{Name: name, Bind: elf.ST_BIND(record[4]), Type: elf.ST_TYPE(record[4]), Value: le.Uint64(record[8:]), Size: le.Uint64(record[16:])}
	switch section := elf.SectionIndex(le.Uint16(record[6:])); {
	case section == elf.SHN_ABS:
		s.Section = Absolute
	case section == elf.SHN_COMMON && validAlignment(s.Value):
		s.Section = Common
	case int(section) < len(r.indices):
		s.Section = r.indices[section]
	default:
		return s, damaged("symbol %q is in no section", name)
	}
	if s.Type == elf.STT_SECTION && s.Section >= 0 && err == nil {
		s.Name = r.file.Sections[s.Section].Name
		err = r.charge(s.Name)
	}
	return s, err
}

func (r *reader) readRelocs() error {
	for _, table := range r.parts {
		if table.Type != elf.SHT_RELA || r.file.Entry != 0 {
			continue
		}
		if int(table.info) >= len(r.indices) || r.indices[table.info] == Undefined || len(table.Data)%relocSize != 0 {
			return damaged("bad relocation section %q", table.Name)
		}
		section := &r.file.Sections[r.indices[table.info]]
		section.Relocs = make([]Reloc, 0, len(table.Data)/relocSize)
		for record := range slices.Chunk(table.Data, relocSize) {
			info := le.Uint64(record[8:])
			reloc := Reloc{Offset: le.Uint64(record), Type: elf.R_RISCV(elf.R_TYPE64(info)), Symbol: int(elf.R_SYM64(info)) - 1, Addend: int64(le.Uint64(record[16:]))}
			if reloc.Symbol >= len(r.file.Symbols) || reloc.Offset > uint64(len(section.Data)) {
				return damaged("bad relocation in %q", table.Name)
			}
			section.Relocs = append(section.Relocs, reloc)
		}
	}
	return nil
}
