package asm

import (
	"debug/elf"
	"math"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// This file reads the directives that set how later statements are understood:
// the section, the options, and the debugging state.

type sectionState struct {
	current, previous Stmt
	pushed            [][2]Stmt
}

func (p *parser) enter(section Stmt) {
	p.sections.current, p.sections.previous = section, p.sections.current
	p.add(section)
}

// subsection reads the number of a subsection. There is only the first.
func (p *parser) subsection() {
	if start := p.mark(); p.item(0, math.MinInt64, math.MaxInt64) != 0 {
		p.failAt(start, "subsections other than 0 are not supported")
	}
}

// section ignores merging and groups. Weak symbols already remove duplicates, and the linker drops unused sections.
func (p *parser) section() {
	start := p.mark()
	var name string
	if p.peek() == '"' {
		name = p.name()
	} else {
		p.position += strings.IndexAny(p.text[start:]+",", ", \t\r\x00")
		if name = p.text[start:p.position]; name == "" {
			p.expected("a section's name")
		}
	}
	kind, flags := sectionDefaults(name)
	if p.accept(',') {
		flags |= p.sectionFlags()
	}
	if p.accept(',') {
		start := p.mark()
		index := slices.Index(sectionTypeNames[:], p.typeName())
		if index <= 0 {
			p.failAt(start, "expected a section type such as @progbits or @nobits")
		}
		kind = elf.SectionType(index)
		if p.accept(',') {
			p.skipOperands()
		}
	}
	if p.failure == "" {
		p.enter(sectionWith(name, kind, flags))
	}
}

func (p *parser) sectionFlags() (flags elf.SectionFlag) {
	start := p.mark()
	letters := p.string()
	if unknown := strings.Trim(letters, "awxTRMSGoe?"); unknown != "" {
		p.failAt(start, "unknown section flag %q", unknown[0])
	}
	for _, known := range sectionFlagLetters {
		if strings.IndexByte(letters, known.letter) >= 0 {
			flags |= known.flag
		}
	}
	return flags
}

func (p *parser) pushSection() {
	s := &p.sections
	s.pushed = append(s.pushed, [2]Stmt{s.current, s.previous})
	p.section()
}

func (p *parser) popSection() {
	s := &p.sections
	last := len(s.pushed) - 1
	if last < 0 {
		p.failAt(p.start, ".popsection without .pushsection")
		return
	}
	s.current, s.previous, s.pushed = s.pushed[last][0], s.pushed[last][1], s.pushed[:last]
	p.add(s.current)
}

func (p *parser) option() {
	start := p.mark()
	switch word := p.word(); word {
	case "rvc":
		p.arch |= isa.ExtC
	case "norvc":
		p.arch &^= isa.ExtC
	case "relax", "norelax":
		p.noRelax = word == "norelax"
	case "push":
		p.savedOptions = append(p.savedOptions, p.options)
		return
	case "pop":
		last := len(p.savedOptions) - 1
		if last < 0 {
			p.failAt(start, ".option pop without .option push")
			return
		}
		p.options, p.savedOptions = p.savedOptions[last], p.savedOptions[:last]
	case "arch":
		p.expect(',')
		p.list(p.archChange)
	default: // pic and nopic change nothing in a static executable, and GNU as skips what it does not know
		p.skipOperands()
		return
	}
	p.add(p.options.statement())
}

// archChange reads +extension, -extension or a whole architecture.
func (p *parser) archChange() {
	start, sign := p.mark(), p.peek()
	if !p.accept('+') && !p.accept('-') {
		p.setArch(p.word(), start)
		return
	}
	if p.atItemEnd() {
		p.expected("an extension")
	}
	if own, implied := isa.NamedExtension(p.word()); sign == '+' {
		p.arch |= own | implied
	} else {
		p.arch &^= own
	}
}

func (p *parser) setArch(text string, position int) {
	arch, err := isa.ParseNamedArch(text)
	if err != nil {
		p.failAt(position, "%v", err)
		return
	}
	p.arch = arch
}

func (p *parser) attribute() {
	tag := p.word()
	p.expect(',')
	if tag != "arch" && tag != "5" && tag != "Tag_RISCV_arch" {
		p.skipOperands()
		return
	}
	start := p.mark()
	p.setArch(p.string(), start)
	p.add(p.options.statement())
}

type debugState struct {
	files       map[int64]string
	frameBase   isa.Reg
	inFrame     bool
	unknownRule bool
}

// file reads `.file "name"` or `.file number ["directory"] "name" ...`.
func (p *parser) file() {
	if p.peek() != '"' {
		number := p.constant(0, math.MaxInt32)
		name := p.string()
		if p.peek() == '"' {
			name = p.string()
		}
		p.debug.files[number] = name
	}
	p.skipOperands()
}

func (p *parser) location() {
	start := p.mark()
	file, known := p.debug.files[p.constant(0, math.MaxInt32)]
	if !known {
		p.failAt(start, "no .file directive has this number")
	}
	line, column := p.constant(0, math.MaxInt32), int64(0)
	if isDigit(p.peek()) {
		column = p.constant(0, math.MaxInt32)
	}
	p.skipOperands()
	p.add(Location(file, int(line), int(column)))
}

// otherFrameRules are those of GNU as that are read but not recorded.
const otherFrameRules = `adjust_cfa_offset def_cfa_register escape fde_data inline_lsda label lsda negate_ra_state personality
	personality_id register rel_offset remember_state restore_state return_column same_value signal_frame undefined
	val_encoded_addr val_offset window_save`

func (p *parser) frameRule(rule string) {
	switch {
	case rule == "sections":
		p.skipOperands()
		return
	case rule == "startproc" && p.debug.inFrame:
		p.failAt(p.start, "expected .cfi_endproc before another .cfi_startproc")
	case rule != "startproc" && !p.debug.inFrame:
		p.failAt(p.start, "expected .cfi_startproc before .cfi_%s", rule)
	}
	switch rule {
	case "startproc":
		p.debug.frameBase, p.debug.inFrame = isa.SP, true
		p.skipOperands()
		p.add(FrameStart())
	case "endproc":
		p.debug.inFrame = false
		p.add(FrameEnd())
	case "def_cfa":
		p.debug.frameBase = p.frameRegister()
		p.expect(',')
		fallthrough
	case "def_cfa_offset":
		p.add(FrameAddress(p.debug.frameBase, p.anyConstant()))
	case "offset":
		reg := p.frameRegister()
		p.expect(',')
		p.add(FrameSaved(reg, p.anyConstant()))
	case "restore":
		p.list(func() { p.add(FrameRestored(p.frameRegister())) })
	default:
		if !slices.Contains(strings.Fields(otherFrameRules), rule) {
			p.unknown("directive", ".cfi_"+rule)
		}
		p.debug.unknownRule = true
		p.skipOperands()
	}
}

func (p *parser) frameRegister() isa.Reg {
	start := p.mark()
	if reg, ok := isa.ParseReg(p.word()); ok {
		return reg
	}
	p.position = start
	return isa.Reg(p.constant(0, isa.NumRegs-1))
}
