package asm

import (
	"debug/elf"
	"encoding/binary"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// plainDirectives holds the directives that do not parse further statements, which expansionDirective does.
var plainDirectives = sync.OnceValue(func() map[string]func(*parser) {
	table := map[string]func(*parser){}
	for names, parse := range map[string]func(*parser){
		".byte":                   func(p *parser) { p.integers(1) },
		".half .short .2byte":     func(p *parser) { p.integers(2) },
		".word .long .int .4byte": func(p *parser) { p.integers(4) },
		".dword .quad .8byte":     func(p *parser) { p.integers(8) },
		".float .single":          func(p *parser) { p.list(func() { p.float(32) }) },
		".double":                 func(p *parser) { p.list(func() { p.float(64) }) },
		".ascii":                  func(p *parser) { p.strings("") },
		".asciz .string":          func(p *parser) { p.strings("\x00") },
		".uleb128":                func(p *parser) { p.list(p.unsignedLEB) },
		".sleb128":                func(p *parser) { p.list(p.signedLEB) },
		".zero .space .skip":      (*parser).space,
		".fill":                   (*parser).fill,
		".align .p2align":         func(p *parser) { p.align(1 << p.constant(0, int64(bits.Len(object.MaxAlign)-1))) },
		".balign":                 func(p *parser) { p.align(p.powerOfTwo()) },

		".text":        func(p *parser) { p.enter(Section(".text")) },
		".data":        func(p *parser) { p.enter(Section(".data")) },
		".bss":         func(p *parser) { p.enter(Section(".bss")) },
		".section":     (*parser).section,
		".pushsection": (*parser).pushSection,
		".popsection":  (*parser).popSection,
		".previous":    func(p *parser) { p.enter(p.sections.previous) },

		".globl .global": func(p *parser) { p.list(func() { p.add(Global(p.name())) }) },
		".weak":          func(p *parser) { p.list(func() { p.add(Weak(p.name())) }) },
		".local":         func(p *parser) { p.list(func() { p.locals[p.name()] = true }) },
		".type":          (*parser).symbolType,
		".size":          func(p *parser) { p.addValue(KindSize, p.nameAndComma(), p.expression()) },
		".set .equ":      func(p *parser) { p.assign(p.nameAndComma()) },
		".equiv":         (*parser).equiv,
		".comm":          func(p *parser) { p.common(false) },
		".lcomm":         func(p *parser) { p.common(true) },

		".option":    (*parser).option,
		".attribute": (*parser).attribute,
		".file":      (*parser).file,
		".loc":       (*parser).location,
		".error":     func(p *parser) { p.failAt(p.start, "%s", p.string()) },
		".end":       func(p *parser) { p.stopped = true },

		// These make no difference to a static executable.
		".extern .ident .warning .addrsig":                      func(p *parser) { p.rest() },
		".hidden .protected .internal .variant_cc .addrsig_sym": func(p *parser) { p.name(); p.rest() },

		".insn .org .incbin .weakref .subsection .tdata .tbss": func(p *parser) {
			p.position = p.start
			p.failAt(p.start, "the directive '%s' is not supported", p.word())
		},
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = parse
		}
	}
	return table
})

func (p *parser) directive(name string) {
	if parse := plainDirectives()[name]; parse != nil {
		parse(p)
	} else if rule, ok := strings.CutPrefix(name, ".cfi_"); ok {
		p.frameRule(rule)
	} else if !p.expansionDirective(name) {
		p.unknown("directive", name, slices.Collect(maps.Keys(plainDirectives())), strings.Fields(expansionDirectives))
	}
}

func (p *parser) list(item func()) {
	for more := !p.atEnd(); more; more = p.accept(',') {
		item()
	}
}

func (p *parser) nameAndComma() string {
	name := p.name()
	p.expect(',')
	return name
}

func (p *parser) addValue(kind Kind, name string, v value) {
	p.add(Stmt{Kind: kind, Name: name, Inst: isa.Inst{Sym: v.symbol, Imm: v.number}, Minus: v.minus})
}

func (p *parser) integers(width int) {
	p.list(func() {
		v := p.dataValue()
		if v == (value{}) {
			p.zeros(int64(width))
			return
		}
		stmt := distanceBetween(width, v.symbol, v.minus)
		stmt.Imm = v.number
		p.add(stmt)
	})
}

// zeros joins the zeros just before it, for some compilers write out each element of a huge array.
func (p *parser) zeros(count int64) {
	stmt := Zero(count)
	if last := len(p.stmts) - 1; last >= 0 && p.stmts[last].Kind == KindFill && p.stmts[last].Width == 0 {
		p.stmts[last].Imm += count
		p.track(&stmt)
		return
	}
	p.add(stmt)
}

func (p *parser) float(size int) {
	start := p.mark()
	for p.word() != "" || p.accept('-') || p.accept('+') {
	}
	text := strings.TrimSpace(p.text[start:p.position])
	// GNU as lets a number begin with 0 and a letter for its type.
	number, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimPrefix(text, "0f"), "0d"), size)
	switch {
	case err != nil:
		p.failAt(start, "expected a %d-bit floating-point number, found '%s'", size, text)
	case size == 32:
		p.add(Integer(4, int64(math.Float32bits(float32(number)))))
	default:
		p.add(Integer(8, int64(math.Float64bits(number))))
	}
}

func (p *parser) strings(terminator string) {
	p.list(func() {
		text := []byte(p.string())
		for p.peek() == '"' {
			text = append(text, p.string()...)
		}
		p.add(Bytes(string(text) + terminator))
	})
}

func (p *parser) unsignedLEB() {
	p.add(Bytes(string(binary.AppendUvarint(nil, uint64(p.anyConstant())))))
}

func (p *parser) signedLEB() { p.add(Bytes(string(appendSigned(nil, p.anyConstant())))) }

// optional reads ", constant" if it is there.
func (p *parser) optional(fallback, low, high int64) int64 {
	if !p.accept(',') || p.peek() == ',' {
		return fallback
	}
	return p.constant(low, high)
}

func (p *parser) space() {
	stmt := Zero(p.constant(0, maxZeroed))
	stmt.Width = uint8(p.optional(0, -128, 255))
	p.add(stmt)
}

func (p *parser) fill() {
	count := p.constant(0, maxZeroed)
	size := p.optional(1, 0, 8)
	pattern := uint32(p.optional(0, math.MinInt64, math.MaxInt64)) // GNU as keeps four bytes of it
	if pattern == 0 || size == 0 {
		p.add(Zero(count * size))
	} else if p.charge(count * size) {
		p.add(Bytes(strings.Repeat(string(appendInteger(nil, uint8(size), int64(pattern))), int(count))))
	}
}

func (p *parser) powerOfTwo() int64 {
	start := p.mark()
	value := max(p.constant(0, object.MaxAlign), 1)
	if value&(value-1) != 0 {
		p.failAt(start, "expected a power of two, found %d", value)
	}
	return value
}

// align ignores a limit on the padding: to align is never wrong.
func (p *parser) align(bytes int64) {
	stmt := Align(bytes)
	stmt.Width = uint8(p.optional(0, -128, 255))
	p.optional(0, 0, math.MaxInt64)
	p.add(stmt)
}

func (p *parser) assign(name string) {
	v := p.expression()
	_, wasConstant := p.constants[name]
	if _, defined := p.labels[name]; defined && !wasConstant {
		p.failAt(p.start, "symbol '%s' is already defined", name)
	}
	delete(p.constants, name)
	at := p.locate(v.symbol)
	if v.isConstant() {
		p.constants[name] = v.number
	} else if v.minus != "" {
		at = spot{}
	}
	p.labels[name] = spot{run: at.run, offset: at.offset + v.number}
	p.addValue(KindSet, name, v)
}

func (p *parser) equiv() {
	name := p.nameAndComma()
	delete(p.constants, name) // so that assign refuses to change it
	p.assign(name)
}

// typeName reads @name, %name or "name".
func (p *parser) typeName() string {
	_ = p.accept('@') || p.accept('%')
	return p.name()
}

func (p *parser) symbolType() {
	name := p.name()
	p.accept(',')
	start := p.mark()
	kind := p.typeName()
	switch kind {
	case "STT_FUNC":
		kind = "function"
	case "STT_OBJECT", "gnu_unique_object":
		kind = "object"
	}
	index := slices.Index(symbolTypeNames[:], kind)
	if index < 0 {
		p.failAt(start, "expected @function, @object or @notype, found '%s'", kind)
	}
	p.add(symbolType(name, elf.SymType(index)))
}

func (p *parser) common(local bool) {
	name := p.nameAndComma()
	size := p.constant(0, maxZeroed)
	align := min(int64(1)<<bits.Len64(uint64(max(size, 1)-1)), 16)
	if p.accept(',') {
		align = p.powerOfTwo()
	}
	if !local && !p.locals[name] {
		p.add(Stmt{Kind: KindCommon, Name: name, Width: uint8(bits.TrailingZeros64(uint64(align))), Inst: isa.Inst{Imm: size}})
		return
	}
	for _, stmt := range [...]Stmt{Section(".bss.local"), Align(align), Object(name), Label(name), Zero(size), End(name), p.sections.current} {
		p.add(stmt)
	}
}
