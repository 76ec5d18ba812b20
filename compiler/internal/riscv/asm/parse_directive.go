package asm

import (
	"debug/elf"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// plainDirectives holds the directives that do not parse further statements, which expansionDirective does.
var plainDirectives = sync.OnceValue(func() map[string]func(*parser) {
	table := map[string]func(*parser){}
	for names, parse := range map[string]func(*parser){
		".byte .dc.b":                          func(p *parser) { p.integers(1) },
		".half .hword .short .2byte .dc.w .dc": func(p *parser) { p.integers(2) },
		".word .long .int .4byte .dc.l":        func(p *parser) { p.integers(4) },
		".dword .quad .8byte .dc.a":            func(p *parser) { p.integers(8) },
		".octa":                                func(p *parser) { p.list(p.octa) },
		".float .single .dc.s":                 func(p *parser) { p.list(func() { p.float(32) }) },
		".double .dc.d":                        func(p *parser) { p.list(func() { p.float(64) }) },
		".ascii":                               func(p *parser) { p.strings("") },
		".asciz .string .string8":              func(p *parser) { p.strings("\x00") },
		".uleb128":                             func(p *parser) { p.list(p.unsignedLEB) },
		".sleb128":                             func(p *parser) { p.list(p.signedLEB) },
		".zero .space .skip .ds.b":             (*parser).space,
		".fill":                                (*parser).fill,
		".align .p2align":                      func(p *parser) { p.align(1 << p.item(0, 0, int64(bits.Len(object.MaxAlign)-1))) },
		".balign":                              func(p *parser) { p.align(p.powerOfTwo()) },

		".text":          func(p *parser) { p.subsection(); p.enter(Section(".text")) },
		".data":          func(p *parser) { p.subsection(); p.enter(Section(".data")) },
		".bss":           func(p *parser) { p.enter(Section(".bss")) },
		".section .sect": (*parser).section,
		".subsection":    (*parser).subsection,
		".pushsection":   (*parser).pushSection,
		".popsection":    (*parser).popSection,
		".previous":      func(p *parser) { p.enter(p.sections.previous) },

		".globl .global .xdef": func(p *parser) { p.names(func(name string) { p.add(Global(name)) }) },
		".weak":                func(p *parser) { p.names(func(name string) { p.add(Weak(name)) }) },
		".local":               func(p *parser) { p.names(func(name string) { p.locals[name] = true }) },
		".type":                (*parser).symbolType,
		".size":                func(p *parser) { p.addValue(KindSize, p.nameAndComma(), p.expression()) },
		".set .equ":            func(p *parser) { p.assign(p.nameAndComma()) },
		".equiv .eqv":          (*parser).equiv,
		".comm .common":        func(p *parser) { p.common(false) },
		".lcomm":               func(p *parser) { p.common(true) },

		".nop":       func(p *parser) { p.instruction("nop") },
		".option":    (*parser).option,
		".attribute": (*parser).attribute,
		".file":      (*parser).file,
		".loc":       (*parser).location,
		".error":     func(p *parser) { p.failAt(p.start, "%s", p.string()) },
		".end":       func(p *parser) { p.skipOperands(); p.stopped = true },

		// These make no difference to a static executable.
		".extern .ident .warning .addrsig": (*parser).skipOperands,
		".print .title .sbttl .list .nolist .eject .psize .version .line .ln .loc_mark_labels": (*parser).skipOperands,
		".func .endfunc .stabs .stabn .stabd .gnu_attribute":                                   (*parser).skipOperands,
		".hidden .protected .internal .variant_cc .addrsig_sym":                                func(p *parser) { p.name(); p.skipOperands() },

		".insn .org .incbin .weakref .reloc .tdata .tbss": func(p *parser) {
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

// atItemEnd reports whether nothing comes before the next comma or the end of the statement.
func (p *parser) atItemEnd() bool { return p.atEnd() || p.peek() == ',' }

// names reads a list of symbols, which may end in a comma.
func (p *parser) names(use func(string)) {
	for more := !p.atEnd(); more; more = p.accept(',') && !p.atEnd() {
		use(p.name())
	}
}

// item reads a constant that may be left out.
func (p *parser) item(fallback, low, high int64) int64 {
	if p.atItemEnd() {
		return fallback
	}
	return p.constant(low, high)
}

// optional reads ", constant" if it is there.
func (p *parser) optional(fallback, low, high int64) int64 {
	if !p.accept(',') {
		return fallback
	}
	return p.item(fallback, low, high)
}

func (p *parser) nameAndComma() string {
	name := p.name()
	p.expect(',')
	return name
}

func (p *parser) addValue(kind Kind, name string, v value) {
	p.add(Stmt{Kind: kind, Name: name, Inst: isa.Inst{Sym: v.symbol, Imm: v.number}, Minus: v.minus})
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
	name := p.name()
	p.accept(',')
	size := p.constant(0, maxZeroed)
	align := int64(1) << bits.Len64(uint64(max(p.optional(min(size, 16), 0, object.MaxAlign), 1)-1))
	if !local && !p.locals[name] {
		p.add(Common(name, size, align))
		return
	}
	for _, stmt := range [...]Stmt{Section(".bss.local"), Align(align), Object(name), Label(name), Zero(size), End(name), p.sections.current} {
		p.add(stmt)
	}
}
