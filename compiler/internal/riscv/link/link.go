// Package link combines relocatable objects into a static executable.
package link

import (
	"debug/elf"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// Options adjusts a link.
type Options struct {
	SpareGP bool // address nothing through gp
}

const (
	entrySymbol = "_start"
	maxErrors   = 20
)

// An input is an object, with its pieces and resolved symbols.
type input struct {
	*object.File
	pieces  []piece   // by section
	symbols []*symbol // by symbol: its definition, or nil
}

// A piece is a section of an input.
type piece struct {
	*object.Section
	input   *input
	live    bool
	output  *output
	address uint64
	relocs  []object.Reloc // sorted by offset; a copy, which relaxation rewrites
	cuts    []cut
}

type linker struct {
	Options
	inputs  []*input
	globals map[string]*symbol
	private map[string]*input // the names in object.PrivateNames sections
	outputs []*output
	usesGP  bool
	errors  source.Diagnostics
}

// Link returns the executable that starts at _start. It drops the sections that
// nothing reaches, and does not change files. Of two weak definitions the first wins.
func Link(files []*object.File, options Options) (*object.File, error) {
	l := &linker{Options: options, globals: map[string]*symbol{}, private: map[string]*input{}}
	for _, file := range files {
		l.add(file)
	}
	for _, step := range []func(){l.resolve, l.markLive, l.layOut, l.relax, l.layOut, l.relocate} {
		if step(); len(l.errors) > 0 {
			return nil, l.errors
		}
	}
	return l.executable(), nil
}

func (l *linker) errorf(file, format string, args ...any) {
	if len(l.errors) < maxErrors {
		l.errors = append(l.errors, source.Errorf(file, format, args...))
	}
}

func (l *linker) add(file *object.File) {
	in := &input{File: file, pieces: make([]piece, len(file.Sections))}
	hasCode := false
	for i := range file.Sections {
		section := &file.Sections[i]
		in.pieces[i] = piece{Section: section, input: in}
		hasCode = hasCode || section.IsCode() && section.Size > 0
	}
	if file.Entry != 0 {
		l.errorf(file.Name, "this is an executable, not an object")
	} else if hasCode && file.Flags&object.FlagABIMask != object.FlagDoubleABI {
		l.errorf(file.Name, "not built for the lp64d calling convention")
	}
	l.inputs = append(l.inputs, in)
}

func (l *linker) executable() *object.File {
	file := &object.File{Flags: object.FlagDoubleABI, Entry: l.globals[entrySymbol].address(0)}
	for _, out := range l.outputs {
		if len(out.pieces) == 0 {
			continue
		}
		out.index = len(file.Sections)
		file.Sections = append(file.Sections, out.Section)
		if flags := segmentFlags(out.Flags); out.Flags&elf.SHF_ALLOC != 0 {
			if n := len(file.Segments); n == 0 || (file.Segments[n-1].Flags^flags)&elf.PF_W != 0 {
				file.Segments = append(file.Segments, object.Segment{First: out.index})
			}
			segment := &file.Segments[len(file.Segments)-1]
			segment.Flags, segment.End = segment.Flags|flags, out.index+1
		}
	}
	arch := isa.RV64GC
	for _, in := range l.inputs {
		file.Flags |= in.Flags & object.FlagCompressed
		if used, err := isa.ParseNamedArch(in.Arch); err == nil {
			arch |= used
		}
		file.Symbols = in.appendSymbols(file.Symbols)
	}
	file.Arch = arch.Attribute()
	if l.usesGP {
		file.Symbols = append(file.Symbols, *l.globals[gpSymbol].Symbol)
	}
	return file
}

func segmentFlags(flags elf.SectionFlag) elf.ProgFlag {
	result := elf.PF_R
	if flags&elf.SHF_WRITE != 0 {
		result |= elf.PF_W
	}
	if flags&elf.SHF_EXECINSTR != 0 {
		result |= elf.PF_X
	}
	return result
}

// appendSymbols appends the symbols that in contributes to the executable.
func (in *input) appendSymbols(table []object.Symbol) []object.Symbol {
	for i, s := range in.symbols {
		if s == nil || s.Symbol != &in.Symbols[i] || s.piece == nil || !s.piece.live || s.IsTemporary() {
			continue
		}
		placed := *s.Symbol
		placed.Section, placed.Value = s.piece.output.index, s.address(0)
		placed.Size = s.piece.addressOf(s.Value+s.Size) - placed.Value
		table = append(table, placed)
	}
	return table
}
