package link

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
)

// A symbol is a definition.
type symbol struct {
	*object.Symbol
	input *input // nil if the linker defines it
	piece *piece // nil if it is absolute
}

// address returns the final value of the symbol plus addend.
func (s *symbol) address(addend int64) uint64 {
	switch {
	case s.piece == nil:
		return s.Value + uint64(addend)
	case !s.piece.live: // only debugging information can ask
		return 0
	case s.Type == elf.STT_SECTION:
		return s.piece.addressOf(s.Value + uint64(addend))
	}
	return s.piece.addressOf(s.Value) + uint64(addend)
}

// Of two definitions, the stronger wins.
const (
	weak = iota
	common
	strong
)

func (s *symbol) strength() int {
	switch {
	case s.Section == object.Common:
		return common
	case s.Bind == elf.STB_WEAK:
		return weak
	}
	return strong
}

// resolve binds every symbol of every input to its definition.
func (l *linker) resolve() {
	for _, in := range l.inputs {
		l.define(in)
	}
	for _, in := range l.inputs {
		l.checkPrivateNames(in)
	}
	l.allocateCommons()
	for _, name := range linkerSymbols {
		if l.globals[name] == nil {
			l.globals[name] = &symbol{Symbol: &object.Symbol{Name: name, Section: object.Absolute, Bind: elf.STB_GLOBAL}}
		}
	}
	for _, in := range l.inputs {
		for i := range in.Symbols {
			if s := &in.Symbols[i]; s.Bind != elf.STB_LOCAL {
				in.symbols[i] = l.globals[s.Name]
			}
		}
	}
}

func (l *linker) define(in *input) {
	definitions := make([]symbol, len(in.Symbols))
	in.symbols = make([]*symbol, len(in.Symbols))
	for i := range in.Symbols {
		s := &definitions[i]
		*s = symbol{Symbol: &in.Symbols[i], input: in}
		if s.Section == object.Undefined {
			continue
		}
		if s.Section >= 0 {
			s.piece = &in.pieces[s.Section]
		}
		in.symbols[i] = s
		if s.Bind == elf.STB_LOCAL {
			continue
		}
		switch old := l.globals[s.Name]; {
		case old == nil || s.strength() > old.strength():
			l.globals[s.Name] = s
		case s.strength() == strong:
			l.errorf(in.Name, "duplicate symbol '%s', first defined in %s", s.Name, old.input.Name)
		case s.strength() == common && old.strength() == common:
			merged := *old.Symbol
			merged.Size, merged.Value = max(s.Size, old.Size), max(s.Value, old.Value)
			old.Symbol = &merged
		}
	}
}

func (l *linker) checkPrivateNames(in *input) {
	for i := range in.Sections {
		if in.Sections[i].Name != object.PrivateNames {
			continue
		}
		for name := range strings.SplitSeq(string(in.Sections[i].Data), "\x00") {
			l.private[name] = in
			if other := l.globals[name]; other != nil && other.input != in && other.strength() == strong {
				l.errorf(other.input.Name, "duplicate symbol '%s', also defined in %s", name, in.Name)
			}
		}
	}
}

// allocateCommons gives each common symbol that has won a section in an extra input.
func (l *linker) allocateCommons() {
	commons := &object.File{Name: "common symbols"}
	for _, in := range l.inputs {
		for _, s := range in.symbols {
			if s != nil && s.Section == object.Common && l.globals[s.Name] == s {
				commons.Symbols = append(commons.Symbols, object.Symbol{Name: s.Name, Section: len(commons.Sections), Size: s.Size, Bind: elf.STB_GLOBAL, Type: elf.STT_OBJECT})
				commons.Sections = append(commons.Sections, object.Section{Name: ".bss", Type: elf.SHT_NOBITS, Flags: elf.SHF_ALLOC | elf.SHF_WRITE, Align: s.Value, Size: s.Size})
			}
		}
	}
	l.add(commons)
	l.define(l.inputs[len(l.inputs)-1])
}

// markLive finds the sections that the program can reach, and reports the symbols they lack.
func (l *linker) markLive() {
	entry := l.globals[entrySymbol]
	if entry == nil || entry.piece == nil || !entry.piece.IsCode() || entry.piece.Flags&elf.SHF_ALLOC == 0 {
		l.errorf("", "no code defines the entry point '%s'", entrySymbol)
		return
	}
	var live []*piece
	mark := func(p *piece) {
		if p != nil && !p.live {
			p.live = true
			live = append(live, p)
		}
	}
	mark(entry.piece)
	for _, in := range l.inputs {
		for i := range in.pieces {
			if isRoot(in.pieces[i].Section) {
				mark(&in.pieces[i])
			}
		}
	}
	reported := map[string]bool{}
	for next := 0; next < len(live); next++ {
		p := live[next]
		p.relocs = slices.Clone(p.Relocs)
		if byOffset := func(a, b object.Reloc) int { return cmp.Compare(a.Offset, b.Offset) }; !slices.IsSortedFunc(p.relocs, byOffset) {
			slices.SortStableFunc(p.relocs, byOffset)
		}
		for _, reloc := range p.relocs {
			if reloc.Symbol == object.NoSymbol || p.Flags&elf.SHF_ALLOC == 0 {
				continue
			}
			if target := p.input.symbols[reloc.Symbol]; target != nil {
				mark(target.piece)
				l.usesGP = l.usesGP || target.input == nil && target.Name == gpSymbol
			} else if wanted := p.input.Symbols[reloc.Symbol]; wanted.Bind != elf.STB_WEAK && !reported[wanted.Name] {
				reported[wanted.Name] = true
				if owner := l.private[wanted.Name]; owner != nil {
					l.errorAt(p, reloc, "'%s' is private to %s, which was compiled as a whole program; link its LLVM text instead", wanted.Name, owner.Name)
				} else {
					l.errorAt(p, reloc, "undefined symbol '%s'", wanted.Name)
				}
			}
		}
	}
	l.assignOutputs()
}

func isRoot(section *object.Section) bool {
	switch section.Type {
	case elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY, elf.SHT_PREINIT_ARRAY:
		return true
	}
	return section.Flags&object.SectionRetained != 0 || strings.HasPrefix(section.Name, ".debug_")
}

// errorAt reports a problem with a relocation, naming the function or data that holds it.
func (l *linker) errorAt(p *piece, reloc object.Reloc, format string, args ...any) {
	if len(l.errors) >= maxErrors {
		return
	}
	holder := &object.Symbol{Name: p.Name}
	for i := range p.input.Symbols {
		s := &p.input.Symbols[i]
		if s.Section >= 0 && &p.input.pieces[s.Section] == p && !s.IsTemporary() && holder.Value <= s.Value && s.Value <= reloc.Offset {
			holder = s
		}
	}
	l.errorf(p.input.Name, format+" (in '%s')", append(args, holder.Name)...)
}
