package asm

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

var le = binary.LittleEndian

const (
	maxErrors = 20
	// maxZeroed is the largest .bss section.
	maxZeroed = 1 << 36
)

// A fixup is a relocation, or an integer whose value is known only at the end.
type fixup struct {
	place
	kind  elf.R_RISCV // R_RISCV_NONE for an integer
	width uint8
	expression
	origin origin
}

// An origin is the statement to blame for a late error.
type origin struct {
	file *string
	stmt *Stmt
}

type assembler struct {
	options
	origin
	usedArch isa.Arch // beyond RV64GC, only what an instruction needs
	section  *section
	sections []*section
	byName   map[string]*section
	symbols  symbolTable
	contents int64  // bytes of strings and padding, which a short source can make many of
	label    string // the latest, which locates an error in statements that have no line
	errors   source.Diagnostics
}

// Assemble encodes the unit. It picks the shortest encodings, and like GNU as
// leaves calls and addresses for the linker to relax.
func Assemble(unit *Unit) (*object.File, error) {
	unit, err := ExpandInline(unit)
	if err != nil {
		return nil, err
	}
	a := &assembler{options: unit.options(), origin: origin{file: &unit.Name}, byName: map[string]*section{}}
	a.usedArch = a.arch & isa.RV64GC
	a.symbols.byName = make(map[string]*symbol, len(unit.Stmts)/8)
	text := Section(".text")
	a.statement(&text)
	lowerDebugInfo(unit.Stmts, func(stmt *Stmt) {
		if len(a.errors) < maxErrors {
			a.statement(stmt)
		}
	})
	note := Section(stackNote)
	a.statement(&note)
	if len(a.errors) > 0 {
		return nil, a.errors
	}
	file := a.finish()
	if len(a.errors) > 0 {
		return nil, a.errors
	}
	file.Name = unit.Name
	return file, nil
}

func (a *assembler) errorAt(at origin, format string, args ...any) {
	if len(a.errors) >= maxErrors {
		return
	}
	problem := source.Diagnostic{File: *at.file, Line: int(at.stmt.Line), Column: int(at.stmt.Column), Message: fmt.Sprintf(format, args...)}
	repeats := func(d source.Diagnostic) bool { // as a line under .rept does
		return d.File == problem.File && d.Line == problem.Line && d.Message == problem.Message
	}
	if !slices.ContainsFunc(a.errors, repeats) {
		a.errors = append(a.errors, problem)
	}
}

func (a *assembler) errorf(format string, args ...any) { a.errorAt(a.origin, format, args...) }

func (a *assembler) statement(stmt *Stmt) {
	a.stmt = stmt
	switch stmt.Kind {
	case KindInstruction:
		if a.holdsContents() {
			a.instruction(stmt.Inst)
		}
	case KindInteger:
		a.integer(stmt)
	case KindBytes:
		a.bytes(stmt)
	case KindFill:
		a.fill(stmt.Imm, stmt.Width)
	case KindAlign:
		a.align(stmt.Imm, stmt.Width)
	case KindSection:
		a.switchSection(stmt)
	case KindOption:
		a.options = stmt.options()
		a.usedArch |= a.arch & isa.RV64GC
	case KindOrigin:
		a.file = &stmt.Name
	case KindLabel:
		a.label = stmt.Name
		a.declare(stmt)
	case KindGlobal, KindWeak, KindType, KindSize, KindCommon, KindSet:
		a.declare(stmt)
	}
}

func (a *assembler) switchSection(stmt *Stmt) {
	if a.byName[stmt.Name] == nil {
		if len(a.sections) == object.MaxSections {
			a.errorf("more than %d sections", object.MaxSections)
			return
		}
		s := &section{Section: object.Section{Name: stmt.Name, Align: 1}, index: len(a.sections)}
		s.Type, s.Flags = stmt.sectionAttributes()
		a.sections, a.byName[stmt.Name] = append(a.sections, s), s
	}
	a.section = a.byName[stmt.Name]
}

func (a *assembler) holdsContents() bool {
	// To GNU as, .sbss is a section like any other.
	if s := a.section; s.Type == elf.SHT_NOBITS && strings.HasPrefix(s.Name, ".sbss") {
		zeros := int64(s.Size)
		s.Type, s.Size = elf.SHT_PROGBITS, 0
		a.fill(zeros, 0)
	}
	if a.section.Type == elf.SHT_NOBITS {
		a.errorf("section '%s' can hold only zeros", a.section.Name)
	}
	return a.section.Type != elf.SHT_NOBITS
}

// reserve reports whether count more bytes of contents are within the limit.
func (a *assembler) reserve(count int64) bool {
	if count < 0 || count > object.MaxContents-a.contents {
		where := ""
		if a.label != "" {
			where = ", at '" + a.label + "'"
		}
		a.errorf("more than %d MiB of initialized data%s", object.MaxContents>>20, where)
		return false
	}
	a.contents += count
	return true
}

func (a *assembler) fill(count int64, value byte) {
	s := a.section
	switch {
	case s.Type == elf.SHT_NOBITS && (value == 0 || !strings.HasPrefix(s.Name, ".sbss")): // GNU as ignores the value there
		if uint64(count) > maxZeroed-s.Size {
			a.errorf("section '%s' is larger than %d GiB", s.Name, maxZeroed>>30)
			return
		}
		s.Size += uint64(count)
	case a.holdsContents() && a.reserve(count):
		s.addGap(gap{size: count, pattern: string([]byte{value})})
	}
}

func (a *assembler) bytes(stmt *Stmt) {
	switch size := stmt.dataSize(); {
	case strings.Trim(stmt.Sym, "\x00") == "":
		a.fill(size, 0)
	case a.holdsContents() && a.reserve(size):
		a.section.addGap(gap{size: size, pattern: stmt.Sym})
	}
}

func (a *assembler) integer(stmt *Stmt) {
	if stmt.Sym == "" && stmt.Minus == "" && stmt.Imm == 0 && a.section.Type == elf.SHT_NOBITS {
		a.fill(int64(stmt.Width), 0)
		return
	}
	if !a.holdsContents() {
		return
	}
	s, value := a.section, stmt.Imm
	if stmt.Sym != "" || stmt.Minus != "" {
		s.fixups = append(s.fixups, fixup{place: s.here(), width: stmt.Width, expression: a.expressionOf(stmt), origin: a.origin})
		value = 0
	}
	s.extend(appendInteger(s.Data, stmt.Width, value))
}

func appendInteger(out []byte, width uint8, value int64) []byte {
	for i := range width {
		out = append(out, byte(value>>(8*i)))
	}
	return out
}

// instructionAlign is the size of the smallest instruction.
func (a *assembler) instructionAlign() int64 {
	if a.arch.Has(isa.ExtC) {
		return 2
	}
	return 4
}

func (a *assembler) align(bytes int64, filler byte) {
	s := a.section
	s.Align = max(s.Align, uint64(bytes))
	if !s.IsCode() && len(s.pieces) == 0 || s.Type == elf.SHT_NOBITS {
		a.fill(-int64(s.Size)&max(bytes-1, 0), filler)
		return
	}
	if bytes <= 1 || !a.reserve(bytes) {
		return
	}
	// Where the linker removes bytes it must also align. It gets the most padding that it could need.
	known := min(bytes, a.instructionAlign())
	if a.usedArch.Has(isa.ExtC) {
		known = 2
	}
	if a.noRelax && !s.shrinks || !s.IsCode() {
		known = bytes
	}
	s.pieces = append(s.pieces, piece{offset: int64(s.Size), align: known})
	if known < bytes {
		a.relocate(elf.R_RISCV_ALIGN, expression{offset: bytes - known})
		s.addGap(gap{size: bytes - known, nops: true})
		s.shrinks = true
	}
}

// relocate attaches a relocation to the bytes that come next.
func (a *assembler) relocate(kind elf.R_RISCV, target expression) {
	s := a.section
	s.fixups = append(s.fixups, fixup{place: s.here(), kind: kind, expression: target, origin: a.origin})
}
