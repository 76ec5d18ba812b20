package asm

import (
	"debug/elf"
	"fmt"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Print returns the unit as text that GNU as, and Parse, accept.
func Print(unit *Unit) []byte {
	p := printer{out: make([]byte, 0, 20*len(unit.Stmts)+256), options: unit.options(), files: map[string]int{}}
	p.linef(".option\tnopic")
	p.linef(".attribute\tarch, \"%s\"", p.options.arch)
	for i := range unit.Stmts {
		p.statement(&unit.Stmts[i])
	}
	p.linef(".section\t%s,\"\",@progbits", stackNote)
	return p.out
}

// stackNote is the empty section that tells other linkers the stack holds no code.
const stackNote = ".note.GNU-stack"

type printer struct {
	out       []byte
	options   options
	files     map[string]int // the numbers that .file has given
	hasFrames bool
}

func (p *printer) linef(format string, args ...any) {
	p.out = append(fmt.Appendf(append(p.out, '\t'), format, args...), '\n')
}

func symbolText(name string) []byte { return isa.AppendSymbol(nil, name) }

func appendValue(out []byte, stmt *Stmt) []byte {
	out = isa.AppendValue(out, stmt.Sym, stmt.Imm)
	if stmt.Minus != "" {
		out = isa.AppendSymbol(append(out, '-'), stmt.Minus)
	}
	return out
}

var integerDirectives = [...]string{1: "\t.byte\t", 2: "\t.half\t", 4: "\t.word\t", 8: "\t.quad\t"}

func (p *printer) statement(stmt *Stmt) {
	switch stmt.Kind {
	case KindInstruction:
		p.out = append(stmt.Append(append(p.out, '\t')), '\n')
	case KindLabel:
		p.out = append(isa.AppendSymbol(p.out, stmt.Name), ":\n"...)
	case KindInteger:
		p.out = append(appendValue(append(p.out, integerDirectives[stmt.Width]...), stmt), '\n')
	case KindSection:
		p.section(stmt)
	case KindAlign:
		p.fill(".balign", stmt)
	case KindFill:
		p.fill(".zero", stmt)
	case KindBytes:
		if stmt.Imm == 1 {
			p.linef(".ascii\t%s", quote(stmt.Sym))
		} else {
			p.linef(".rept\t%d; .ascii %s; .endr", stmt.Imm, quote(stmt.Sym))
		}
	case KindGlobal:
		p.linef(".globl\t%s", symbolText(stmt.Name))
	case KindWeak:
		p.linef(".weak\t%s", symbolText(stmt.Name))
	case KindType:
		p.linef(".type\t%s, @%s", symbolText(stmt.Name), symbolTypeNames[stmt.Imm])
	case KindSize:
		p.linef(".size\t%s, %s", symbolText(stmt.Name), appendValue(nil, stmt))
	case KindSet:
		p.linef(".set\t%s, %s", symbolText(stmt.Name), appendValue(nil, stmt))
	case KindCommon:
		p.linef(".comm\t%s, %d, %d", symbolText(stmt.Name), stmt.Imm, 1<<stmt.Width)
	case KindOption:
		p.option(stmt.options())
	case KindLocation:
		p.location(stmt)
	case KindFrame:
		p.frame(stmt)
	case KindInline:
		p.out = fmt.Appendf(p.out, "#APP\n\t%s\n#NO_APP\n", stmt.Sym)
	}
}

func (p *printer) fill(directive string, stmt *Stmt) {
	if stmt.Width != 0 {
		p.linef("%s\t%d, %d", directive, stmt.Imm, stmt.Width)
	} else if stmt.Imm != 0 {
		p.linef("%s\t%d", directive, stmt.Imm)
	}
}

// symbolTypeNames is indexed by elf.SymType.
var symbolTypeNames = [...]string{"notype", "object", "function"}

var sectionTypeNames = [...]string{
	elf.SHT_PROGBITS: "progbits", elf.SHT_NOTE: "note", elf.SHT_NOBITS: "nobits",
	elf.SHT_INIT_ARRAY: "init_array", elf.SHT_FINI_ARRAY: "fini_array", elf.SHT_PREINIT_ARRAY: "preinit_array",
}

var sectionFlagLetters = [...]struct {
	letter byte
	flag   elf.SectionFlag
}{{'a', elf.SHF_ALLOC}, {'w', elf.SHF_WRITE}, {'x', elf.SHF_EXECINSTR}, {'T', elf.SHF_TLS}, {'R', object.SectionRetained}}

func (p *printer) section(stmt *Stmt) {
	if stmt.Name == ".text" || stmt.Name == ".data" || stmt.Name == ".bss" {
		p.linef("%s", stmt.Name)
		return
	}
	kind, flags := stmt.sectionAttributes()
	var letters []byte
	for _, known := range sectionFlagLetters {
		if flags&known.flag != 0 {
			letters = append(letters, known.letter)
		}
	}
	p.linef(".section\t%s,\"%s\",@%s", symbolText(stmt.Name), letters, sectionTypeNames[kind])
}

func (p *printer) option(next options) {
	for _, name := range (next.arch &^ p.options.arch).Names() {
		p.linef(".option\tarch, +%s", name)
	}
	for _, name := range (p.options.arch &^ next.arch).Names() {
		p.linef(".option\tarch, -%s", name)
	}
	if next.noRelax && !p.options.noRelax {
		p.linef(".option\tnorelax")
	} else if !next.noRelax && p.options.noRelax {
		p.linef(".option\trelax")
	}
	p.options = next
}

func (p *printer) location(stmt *Stmt) {
	if p.files[stmt.Name] == 0 {
		p.files[stmt.Name] = len(p.files) + 1
		p.linef(".file\t%d %s", len(p.files), quote(stmt.Name))
	}
	p.linef(".loc\t%d %d %d", p.files[stmt.Name], stmt.Line, stmt.Column)
}

func (p *printer) frame(stmt *Stmt) {
	switch frameRule(stmt.Width) {
	case frameStart:
		if !p.hasFrames {
			p.hasFrames = true
			p.linef(".cfi_sections\t.debug_frame")
		}
		p.linef(".cfi_startproc")
	case frameEnd:
		p.linef(".cfi_endproc")
	case frameAddress:
		p.linef(".cfi_def_cfa\t%s, %d", stmt.Rd, stmt.Imm)
	case frameSaved:
		p.linef(".cfi_offset\t%s, %d", stmt.Rd, stmt.Imm)
	case frameRestored:
		p.linef(".cfi_restore\t%s", stmt.Rd)
	}
}

// quote writes a string literal. Octal escapes, unlike hexadecimal ones, end after three digits.
func quote(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\n':
			out.WriteString(`\n`)
		case c < ' ' || c > '~' || c == '"' || c == '\\':
			out.WriteString(`\` + strconv.FormatUint(0o1000|uint64(c), 8)[1:])
		default:
			out.WriteByte(c)
		}
	}
	return out.String() + `"`
}
