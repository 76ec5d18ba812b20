package object

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"

	"github.com/rules-sysy/rules_sysy/compiler/internal/source"
)

// Read decodes an ELF file. Every index and offset in the result is valid, and its sections
// share memory with data. Of an executable's segments it tells only that there are some, by Entry.
func Read(name string, data []byte) (*File, error) {
	r := reader{data: data, file: File{Name: name}}
	if err := r.read(); err != nil {
		return nil, source.Diagnostics{source.Errorf(name, "%v", err)}
	}
	return &r.file, nil
}

type reader struct {
	data    []byte
	elf     *elf.File
	file    File
	indices []int // by ELF section number: the index in file.Sections, or Undefined
}

func (r *reader) read() (err error) {
	if !bytes.HasPrefix(r.data, []byte(elf.ELFMAG)) {
		return errors.New("not an ELF file")
	}
	if r.elf, err = elf.NewFile(bytes.NewReader(r.data)); err != nil {
		return fmt.Errorf("damaged ELF file: %w", err)
	}
	switch header := r.elf.FileHeader; {
	case header.Machine != elf.EM_RISCV || header.Class != elf.ELFCLASS64 || header.Data != elf.ELFDATA2LSB:
		return fmt.Errorf("built for %v (%v), not for 64-bit RISC-V", header.Machine, header.Class)
	case header.Type != elf.ET_REL && header.Entry == 0:
		return fmt.Errorf("neither an object nor an executable, but %v", header.Type)
	case len(r.elf.Sections) > 2*MaxSections+5:
		return fmt.Errorf("more than %d sections", MaxSections)
	}
	const flagsOffset = 48
	r.file.Flags, r.file.Entry = le.Uint32(r.data[flagsOffset:]), r.elf.Entry
	if err := r.readSections(); err != nil {
		return err
	}
	if err := r.readSymbols(); err != nil {
		return err
	}
	for _, section := range r.elf.Sections {
		if section.Type == elf.SHT_RELA && r.file.Entry == 0 {
			if err := r.readRelocs(section); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) contents(section *elf.Section) []byte {
	if section.Type == elf.SHT_NOBITS || section.Type == elf.SHT_NULL {
		return nil
	}
	return r.data[section.Offset:][:section.FileSize:section.FileSize]
}

func (r *reader) readSections() error {
	unclaimed := uint64(len(r.data))
	for _, section := range r.elf.Sections {
		if section.Type != elf.SHT_NOBITS && section.Type != elf.SHT_NULL {
			if section.FileSize > unclaimed || section.Offset > uint64(len(r.data))-section.FileSize {
				return fmt.Errorf("damaged ELF file: section %q does not fit in it", section.Name)
			}
			unclaimed -= section.FileSize
		}
		if section.Flags&elf.SHF_COMPRESSED != 0 {
			return fmt.Errorf("section %q is compressed, which is not supported", section.Name)
		}
		if !validAlignment(section.Addralign) {
			return fmt.Errorf("section %q has the unusable alignment %d", section.Name, section.Addralign)
		}
		index := Undefined
		switch section.Type {
		case elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_STRTAB, elf.SHT_RELA, elf.SHT_GROUP:
		case elf.SHT_REL:
			return fmt.Errorf("section %q holds relocations without addends", section.Name)
		case attributesType:
			r.file.Arch = decodeArch(r.contents(section))
		default:
			index = len(r.file.Sections)
			r.file.Sections = append(r.file.Sections, Section{
				Name: section.Name, Type: section.Type, Flags: section.Flags, Address: section.Addr,
				Align: section.Addralign, Size: section.FileSize, Data: r.contents(section),
			})
		}
		r.indices = append(r.indices, index)
	}
	return nil
}

func validAlignment(align uint64) bool { return align <= MaxAlign && align&(align-1) == 0 }

func (r *reader) readSymbols() error {
	symbols, err := r.elf.Symbols()
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return fmt.Errorf("damaged ELF file: %w", err)
	}
	r.file.Symbols = make([]Symbol, len(symbols))
	for i, s := range symbols {
		symbol := Symbol{Name: s.Name, Value: s.Value, Size: s.Size, Bind: elf.ST_BIND(s.Info), Type: elf.ST_TYPE(s.Info)}
		switch {
		case s.Section == elf.SHN_ABS:
			symbol.Section = Absolute
		case s.Section == elf.SHN_COMMON && validAlignment(s.Value):
			symbol.Section = Common
		case int(s.Section) < len(r.indices):
			symbol.Section = r.indices[s.Section]
		default:
			return fmt.Errorf("damaged ELF file: symbol %q is in no section", s.Name)
		}
		if symbol.Type == elf.STT_SECTION && symbol.Section >= 0 {
			symbol.Name = r.file.Sections[symbol.Section].Name
		}
		r.file.Symbols[i] = symbol
	}
	return nil
}

func (r *reader) readRelocs(table *elf.Section) error {
	data := r.contents(table)
	if int(table.Info) >= len(r.indices) || r.indices[table.Info] == Undefined || len(data)%relocSize != 0 {
		return fmt.Errorf("damaged ELF file: bad relocation section %q", table.Name)
	}
	section := &r.file.Sections[r.indices[table.Info]]
	section.Relocs = make([]Reloc, 0, len(data)/relocSize)
	for ; len(data) > 0; data = data[relocSize:] {
		info := le.Uint64(data[8:])
		reloc := Reloc{Offset: le.Uint64(data), Type: elf.R_RISCV(elf.R_TYPE64(info)), Symbol: int(elf.R_SYM64(info)) - 1, Addend: int64(le.Uint64(data[16:]))}
		if reloc.Symbol >= len(r.file.Symbols) || reloc.Offset > uint64(len(section.Data)) {
			return fmt.Errorf("damaged ELF file: bad relocation in %q", table.Name)
		}
		section.Relocs = append(section.Relocs, reloc)
	}
	return nil
}
