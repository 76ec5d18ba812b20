package asm

import (
	"debug/elf"
	"math/bits"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// An expression is symbol+offset-minus; the symbols may be nil.
type expression struct {
	symbol, minus *symbol
	offset        int64
}

// A definition is an expression from .set or .size, which is worked out at the end.
type definition struct {
	expression
	origin origin
}

type symbol struct {
	object.Symbol // in a section, Value is added to the offset of place
	section       *section
	place
	alias, size *definition
	number      int // one more than its index in the object, once it is there
}

func (s *symbol) offset() int64 { return s.section.offsetOf(s.place) + int64(s.Value) }

func (s *symbol) defined() bool { return s.Section != object.Undefined || s.alias != nil }

type symbolTable struct {
	byName  map[string]*symbol
	named   []*symbol // in order of first mention
	spare   []symbol  // allocated in bulk
	written []object.Symbol
}

// anonymous is the name that GNU as gives to the labels it makes up.
const anonymous = ".L0 "

// maxAliasDepth bounds a chain of symbols defined by one another.
const maxAliasDepth = 100

// symbol returns the named symbol, a new label for ".", or nil for "".
func (a *assembler) symbol(name string) *symbol {
	t := &a.symbols
	if s := t.byName[name]; s != nil || name == "" {
		return s
	}
	if len(t.spare) == 0 {
		t.spare = make([]symbol, 64)
	}
	s := &t.spare[0]
	t.spare = t.spare[1:]
	if name == here {
		s.Name = anonymous
		a.placeHere(s)
		return s
	}
	s.Name, s.Section = name, object.Undefined
	t.byName[name], t.named = s, append(t.named, s)
	return s
}

func (a *assembler) placeHere(s *symbol) {
	s.section, s.Section, s.place = a.section, a.section.index, a.section.here()
}

func (a *assembler) expressionOf(stmt *Stmt) expression {
	return expression{a.symbol(stmt.Sym), a.symbol(stmt.Minus), stmt.Imm}
}

func (a *assembler) declare(stmt *Stmt) {
	if stmt.Name == "" || stmt.Name == here {
		a.errorf("'%s' cannot be the name of a symbol", stmt.Name)
		return
	}
	s := a.symbol(stmt.Name)
	if stmt.Kind == KindCommon && s.Section == object.Common { // as in GNU as, the first size holds
		return
	}
	reassigned := stmt.Kind == KindSet && s.alias != nil && s.alias.symbol == nil
	if defines := stmt.Kind == KindLabel || stmt.Kind == KindSet || stmt.Kind == KindCommon; defines && s.defined() && !reassigned {
		a.errorf("symbol '%s' is already defined", s.Name)
		return
	}
	switch stmt.Kind {
	case KindLabel:
		a.placeHere(s)
	case KindGlobal:
		s.Bind = max(s.Bind, elf.STB_GLOBAL)
	case KindWeak:
		s.Bind = elf.STB_WEAK
	case KindType:
		s.Type = elf.SymType(stmt.Imm)
	case KindSize:
		s.size = &definition{a.expressionOf(stmt), a.origin}
	case KindSet:
		s.alias = &definition{a.expressionOf(stmt), a.origin}
	case KindCommon:
		s.Section, s.Bind, s.Type, s.Value, s.Size = object.Common, elf.STB_GLOBAL, elf.STT_OBJECT, 1<<stmt.Width, uint64(stmt.Imm)
	}
}

// substitute rewrites e so that it mentions no symbol defined by .set.
func (a *assembler) substitute(e expression, at origin) expression {
	for depth := 0; ; depth++ {
		var ok bool
		switch {
		case e.symbol != nil && e.symbol.alias != nil:
			alias := e.symbol.alias
			ok = alias.minus == nil || e.minus == nil
			if alias.minus != nil {
				e.minus = alias.minus
			}
			e.symbol, e.offset = alias.symbol, e.offset+alias.offset
		case e.minus != nil && e.minus.alias != nil:
			alias := e.minus.alias
			ok = alias.minus == nil
			e.minus, e.offset = alias.symbol, e.offset-alias.offset
		default:
			return e
		}
		if !ok || depth == maxAliasDepth {
			a.errorAt(at, "the definition of a symbol here is circular or too complex")
			return expression{}
		}
	}
}

// constant returns the value of e if it is a number or a distance within a section.
func (e expression) constant() (int64, bool) {
	if e.symbol == nil || e.minus == nil {
		return e.offset, e.symbol == e.minus
	}
	if e.symbol.section == nil || e.symbol.section != e.minus.section {
		return 0, false
	}
	return e.symbol.offset() + e.offset - e.minus.offset(), true
}

// finish lays out the sections and builds the object.
func (a *assembler) finish() *object.File {
	a.placeAliases()
	for _, s := range a.sections {
		for i := range s.pieces {
			p := &s.pieces[i]
			p.target = a.substitute(p.target, p.origin)
		}
		s.relax()
	}
	for _, s := range a.symbols.named {
		a.evaluate(s)
	}
	for _, s := range a.symbols.named {
		if s.Bind != elf.STB_LOCAL && s.alias == nil || s.Section != object.Undefined && !strings.HasPrefix(s.Name, ".L") {
			a.write(s)
		}
	}
	file := &object.File{Arch: a.usedArch.Attribute(), Flags: object.FlagDoubleABI}
	if a.usedArch.Has(isa.ExtC) {
		file.Flags |= object.FlagCompressed
	}
	for _, s := range a.sections {
		a.emit(s)
		file.Sections = append(file.Sections, s.Section)
	}
	file.Symbols = a.symbols.written
	return file
}

// placeAliases turns each symbol that is set to a label, plus a constant, into a label.
func (a *assembler) placeAliases() {
	for _, s := range a.symbols.named {
		if s.alias == nil {
			continue
		}
		if e := a.substitute(s.alias.expression, s.alias.origin); e.minus == nil && e.symbol != nil && e.symbol.section != nil {
			s.section, s.Section, s.place, s.Value = e.symbol.section, e.symbol.Section, e.symbol.place, e.symbol.Value+uint64(e.offset)
			s.alias = nil
		}
	}
}

// evaluate works out the size of s, and its value if that is a constant.
func (a *assembler) evaluate(s *symbol) {
	if s.alias != nil {
		if value, ok := a.substitute(s.alias.expression, s.alias.origin).constant(); ok {
			s.Section, s.Value = object.Absolute, uint64(value)
		}
	}
	if s.size != nil {
		size, ok := a.substitute(s.size.expression, s.size.origin).constant()
		if !ok {
			a.errorAt(s.size.origin, "the size of '%s' is not a constant", s.Name)
		}
		s.Size = uint64(size)
	}
}

// write adds s to the object, once, and returns its index there.
func (a *assembler) write(s *symbol) int {
	if s.number == 0 {
		written := s.Symbol
		if s.section != nil {
			written.Value = uint64(s.offset())
		} else if s.Section == object.Undefined {
			written.Bind = max(written.Bind, elf.STB_GLOBAL)
		}
		a.symbols.written = append(a.symbols.written, written)
		s.number = len(a.symbols.written)
	}
	return s.number - 1
}

func (a *assembler) addReloc(s *section, offset int64, kind elf.R_RISCV, target expression, at origin) {
	reloc := object.Reloc{Offset: uint64(offset), Type: kind, Symbol: object.NoSymbol, Addend: target.offset}
	if target.minus != nil {
		a.errorAt(at, "an instruction cannot take this difference of symbols")
	}
	if symbol := target.symbol; symbol != nil {
		if !symbol.defined() && symbol.number == 0 && symbol.Bind == elf.STB_LOCAL && strings.HasPrefix(symbol.Name, ".L") {
			a.errorAt(at, "label '%s' is not defined", writtenLabel(symbol.Name))
		}
		reloc.Symbol = a.write(symbol)
	}
	s.Relocs = append(s.Relocs, reloc)
}

func (a *assembler) applyFixups(s *section, fixups []fixup) {
	for _, f := range fixups {
		offset, e := s.offsetOf(f.place), a.substitute(f.expression, f.origin)
		value, isConstant := e.constant()
		switch log := elf.R_RISCV(bits.TrailingZeros8(f.width)); {
		case f.kind != elf.R_RISCV_NONE:
			a.addReloc(s, offset, f.kind, e, f.origin)
		case isConstant && (e.symbol == nil || !e.symbol.section.shrinks):
			appendInteger(s.Data[:offset], f.width, value)
		case e.minus != nil:
			a.addReloc(s, offset, elf.R_RISCV_ADD8+log, expression{symbol: e.symbol, offset: e.offset}, f.origin)
			a.addReloc(s, offset, elf.R_RISCV_SUB8+log, expression{symbol: e.minus}, f.origin)
		case f.width == 8:
			a.addReloc(s, offset, elf.R_RISCV_64, e, f.origin)
		case f.width == 4:
			a.addReloc(s, offset, elf.R_RISCV_32, e, f.origin)
		default:
			a.errorAt(f.origin, "the address of '%s' does not fit in %d bytes", e.symbol.Name, f.width)
		}
	}
}
