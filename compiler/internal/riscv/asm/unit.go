// Package asm holds assembly as a list of statements. It prints and parses them in
// the syntax of GNU as, and assembles them into a relocatable object.
package asm

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Unit is the assembly of one object file.
type Unit struct {
	Name  string   // the file that errors name
	Arch  isa.Arch // zero means isa.RV64GC
	Stmts []Stmt
}

func (u *Unit) options() options { return options{arch: cmp.Or(u.Arch, isa.RV64GC)} }

// Stmt is one statement. It is a plain value that refers to others only by
// symbol, so lists of them can be cached and concatenated. A symbol is local
// unless it is declared otherwise, and one that starts with ".L" is a temporary label.
type Stmt struct {
	Kind Kind
	// Width is the size of an integer, or the byte that fills a gap.
	Width uint8
	// Line and Column locate a parsed statement, or the source of a Location or Inline.
	Line, Column int32
	// Inst is the instruction. Directives keep their value, Sym+Imm-Minus, in it too.
	isa.Inst
	Minus string
	Name  string // the symbol, section or file that the statement is about
}

// Kind tells statements apart.
type Kind uint8

// The kinds of statement; the function that builds each says what it means.
const (
	KindInstruction Kind = iota
	KindLabel
	KindSection // Imm holds the ELF type above the low 32 bits, which hold the flags
	KindAlign
	KindInteger
	KindBytes // Imm copies of Sym
	KindFill  // Imm bytes of the value Width
	KindGlobal
	KindWeak
	KindType // Imm is an elf.SymType
	KindSize
	KindCommon // Imm bytes, aligned to 1<<Width, that the linker allocates
	KindSet    // defines Name as the statement's value
	KindOption // from here on, Imm holds the isa.Arch, and Width is 1 if the linker may not relax
	KindOrigin // from here on, Line and Column are in the file Name
	KindLocation
	KindFrame  // Width is the frameRule
	KindInline // the text is in Sym
)

// Instruction wraps one instruction or macro.
func Instruction(in isa.Inst) Stmt { return Stmt{Inst: in} }

// Label defines name at the current address.
func Label(name string) Stmt { return Stmt{Kind: KindLabel, Name: name} }

// Section continues the named section. Its type and flags follow from the name:
// .text, .rodata, .srodata, .data, .sdata, .bss, .sbss, or one of them with a ".suffix".
func Section(name string) Stmt {
	kind, flags := sectionDefaults(name)
	return sectionWith(name, kind, flags)
}

func sectionWith(name string, kind elf.SectionType, flags elf.SectionFlag) Stmt {
	return Stmt{Kind: KindSection, Name: name, Inst: isa.Inst{Imm: int64(kind)<<32 | int64(flags)}}
}

func sectionDefaults(name string) (elf.SectionType, elf.SectionFlag) {
	const writable = elf.SHF_ALLOC | elf.SHF_WRITE
	family, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	if !strings.HasPrefix(name, ".") {
		family = ""
	}
	switch family {
	case "text":
		return elf.SHT_PROGBITS, elf.SHF_ALLOC | elf.SHF_EXECINSTR
	case "rodata", "rodata1", "srodata":
		return elf.SHT_PROGBITS, elf.SHF_ALLOC
	case "data", "data1", "sdata":
		return elf.SHT_PROGBITS, writable
	case "bss", "sbss":
		return elf.SHT_NOBITS, writable
	case "init_array":
		return elf.SHT_INIT_ARRAY, writable
	case "fini_array":
		return elf.SHT_FINI_ARRAY, writable
	case "preinit_array":
		return elf.SHT_PREINIT_ARRAY, writable
	}
	return elf.SHT_PROGBITS, 0
}

func (s *Stmt) sectionAttributes() (elf.SectionType, elf.SectionFlag) {
	return elf.SectionType(s.Imm >> 32), elf.SectionFlag(s.Imm)
}

// EntersCode reports whether the statement continues a section of instructions.
func (s *Stmt) EntersCode() bool {
	_, flags := s.sectionAttributes()
	return s.Kind == KindSection && flags&elf.SHF_EXECINSTR != 0
}

// options are the settings of .option and .attribute arch.
type options struct {
	arch    isa.Arch
	noRelax bool
}

func (o options) statement() Stmt {
	stmt := Stmt{Kind: KindOption, Inst: isa.Inst{Imm: int64(o.arch)}}
	if o.noRelax {
		stmt.Width = 1
	}
	return stmt
}

func (s *Stmt) options() options { return options{isa.Arch(s.Imm), s.Width != 0} }

// Align pads to a multiple of bytes, a power of two.
func Align(bytes int64) Stmt { return Stmt{Kind: KindAlign, Inst: isa.Inst{Imm: bytes}} }

// Integer emits value in 1, 2, 4 or 8 bytes.
func Integer(width int, value int64) Stmt {
	return Stmt{Kind: KindInteger, Width: uint8(width), Inst: isa.Inst{Imm: value}}
}

// Address emits the 8-byte address symbol+offset.
func Address(symbol string, offset int64) Stmt {
	return Stmt{Kind: KindInteger, Width: 8, Inst: isa.Inst{Sym: symbol, Imm: offset}}
}

// distanceBetween emits symbol-minus in width bytes, as a jump table does.
func distanceBetween(width int, symbol, minus string) Stmt {
	return Stmt{Kind: KindInteger, Width: uint8(width), Inst: isa.Inst{Sym: symbol}, Minus: minus}
}

// Bytes emits data, with no terminator.
func Bytes(data string) Stmt { return repeatedBytes(data, 1) }

func repeatedBytes(data string, count int64) Stmt {
	return Stmt{Kind: KindBytes, Inst: isa.Inst{Sym: data, Imm: count}}
}

// Zero emits count zero bytes. In a .bss section they take no space.
func Zero(count int64) Stmt { return Stmt{Kind: KindFill, Inst: isa.Inst{Imm: count}} }

// dataSize returns the size of an Integer, Bytes or Zero statement, and 0 for any other.
func (s *Stmt) dataSize() int64 {
	switch s.Kind {
	case KindInteger:
		return int64(s.Width)
	case KindBytes:
		return int64(len(s.Sym)) * s.Imm
	case KindFill:
		return s.Imm
	}
	return 0
}

// Global makes name visible to other objects.
func Global(name string) Stmt { return Stmt{Kind: KindGlobal, Name: name} }

// Weak makes name visible to other objects, whose own definition wins.
func Weak(name string) Stmt { return Stmt{Kind: KindWeak, Name: name} }

// Common asks the linker for size bytes of zeros, unless another object defines name.
func Common(name string, size, align int64) Stmt {
	return Stmt{Kind: KindCommon, Name: name, Width: uint8(bits.TrailingZeros64(uint64(align))), Inst: isa.Inst{Imm: size}}
}

// Function declares that name is a function.
func Function(name string) Stmt { return symbolType(name, elf.STT_FUNC) }

// Object declares that name is data.
func Object(name string) Stmt { return symbolType(name, elf.STT_OBJECT) }

func symbolType(name string, kind elf.SymType) Stmt {
	return Stmt{Kind: KindType, Name: name, Inst: isa.Inst{Imm: int64(kind)}}
}

// End records that the function or data called name ends here: ".size name, .-name".
func End(name string) Stmt {
	return Stmt{Kind: KindSize, Name: name, Inst: isa.Inst{Sym: here}, Minus: name}
}

// here is the symbol for the address of the statement that mentions it.
const here = "."

// Location says that the instructions that follow come from this place in the
// source. A unit with locations gets DWARF debugging information.
func Location(file string, line, column int) Stmt {
	return Stmt{Kind: KindLocation, Name: file, Line: int32(line), Column: int32(column)}
}

// Inline holds the text of an asm statement, with its operands already
// substituted. An error in it is reported at the given place in the source.
func Inline(text, file string, line, column int) Stmt {
	return Stmt{Kind: KindInline, Name: file, Line: int32(line), Column: int32(column), Inst: isa.Inst{Sym: text}}
}

// A frameRule is a call frame directive.
type frameRule uint8

const (
	frameStart frameRule = iota
	frameEnd
	frameAddress
	frameSaved
	frameRestored
)

func frame(rule frameRule, reg isa.Reg, offset int64) Stmt {
	return Stmt{Kind: KindFrame, Width: uint8(rule), Inst: isa.Inst{Rd: reg, Imm: offset}}
}

// FrameStart opens a function's call frame information, with the frame address at sp+0.
func FrameStart() Stmt { return frame(frameStart, 0, 0) }

// FrameEnd closes what FrameStart opened.
func FrameEnd() Stmt { return frame(frameEnd, 0, 0) }

// FrameAddress says that from here on the caller's sp is base+offset.
func FrameAddress(base isa.Reg, offset int64) Stmt { return frame(frameAddress, base, offset) }

// FrameSaved says that from here on the caller's reg is stored at the caller's sp plus offset.
func FrameSaved(reg isa.Reg, offset int64) Stmt { return frame(frameSaved, reg, offset) }

// FrameRestored says that from here on reg holds the caller's value.
func FrameRestored(reg isa.Reg) Stmt { return frame(frameRestored, reg, 0) }
