package llvm

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// linkage reads the linkage of a symbol, if one is stated, and returns its keyword too.
func (p *parser) linkage() (ir.Linkage, string) {
	if p.kind == word {
		switch p.text {
		case "private", "internal":
			return ir.Internal, p.next().text
		case "weak", "weak_odr", "linkonce", "linkonce_odr", "common", "extern_weak":
			return ir.Weak, p.next().text
		case "external", "available_externally", "appending":
			return ir.External, p.next().text
		}
	}
	return ir.External, ""
}

// isQualifier reports whether a word before "global" makes no difference to a static executable with one thread.
func isQualifier(word string) bool {
	switch word {
	case "dso_local", "dso_preemptable", "default", "hidden", "protected", "unnamed_addr", "local_unnamed_addr",
		"dllimport", "dllexport", "externally_initialized", "thread_local":
		return true
	}
	return false
}

func (p *parser) global() {
	name := p.next()
	p.expect("=")
	linkage, keyword := p.linkage()
	g := &ir.Global{Linkage: linkage, Declared: keyword == "external" || keyword == "extern_weak", Common: keyword == "common"}
	for p.skipAddressSpace(); !p.at("global") && !p.at("constant"); p.skipAddressSpace() {
		if p.kind != word {
			p.expected("'global' or 'constant'")
		} else if !isQualifier(p.text) {
			p.refuse("kind of global")
		}
		p.next()
		p.skipArguments()
	}
	g.ReadOnly = p.next().text == "constant"
	offset := p.offset
	t := p.anyType()
	if g.Declared && t.kind == opaqueType && !p.findDefinition(t) {
		t = &textType{kind: structType}
	}
	isList := strings.HasPrefix(name.text, "llvm.")
	narrow := p.narrowPointers
	p.narrowPointers = narrow && !isList // only the parser reads a list
	p.layOut(t, offset)
	p.needBytes(t, offset)
	g.Size, g.Align = t.size, min(t.align, maxObjectAlignment)
	if !g.Declared {
		g.Data = p.initializer(nil, t, 0)
	}
	p.narrowPointers = narrow
	section := p.globalProperties(g)
	switch {
	case isList:
		p.specialList(name, t, g.Data)
		return
	case keyword == "appending":
		p.failAt(name.offset, "unsupported linkage 'appending'")
	case g.Common && len(g.Data) > 0:
		p.failAt(name.offset, "a common global must be all zeros")
	}
	g.Name = p.newSymbol(name)
	if keyword == "available_externally" {
		p.availableElsewhere[g.Name] = true
	}
	p.module.AddGlobal(g)
	p.runSection(section, g.Data)
}

// globalProperties reads what follows an initializer, and returns the section that it names.
func (p *parser) globalProperties(g *ir.Global) (section token) {
	var a attributes
	for p.accept(",") {
		switch {
		case p.at("align") || p.at("comdat") || p.kind == word && strings.Contains(p.text, "sanitize"):
			p.attribute(&a)
		case p.accept("section"):
			section = p.take(quoted, "a section's name")
		case p.accept("partition") || p.accept("code_model"):
			p.take(quoted, "a string")
		case p.kind == metaName:
			p.next()
			p.skipMetadata()
		default:
			p.refuse("property of a global")
		}
	}
	// Some front ends state 4 for every type, so a definition gets at least its type's alignment.
	stated := max(a.align, p.trailingAttributes().align)
	if g.Declared && stated != 0 {
		g.Align = stated
	}
	if g.Align = max(g.Align, stated); g.Align > maxObjectAlignment {
		p.failAt(p.offset, "the global before this is aligned to more than %d bytes", maxObjectAlignment)
	}
	g.Linkage = a.linkage(g.Linkage)
	return section
}

// specialList acts on a global whose name starts with "llvm.".
func (p *parser) specialList(name token, t *textType, data []ir.Datum) {
	linkage := ir.Constructor
	switch name.text {
	case "llvm.used", "llvm.compiler.used", "llvm.global.annotations":
		return
	case "llvm.global_ctors":
	case "llvm.global_dtors":
		linkage = ir.Destructor
	default:
		p.failAt(name.offset, "unsupported global '@%s'", name.text)
	}
	entry := t.element
	if t.kind != arrayType || len(entry.fields) < 2 || entry.kind != structType || entry.fields[0].scalar != ir.I32 || entry.fields[1].scalar != ir.Ptr {
		p.failAt(name.offset, "@%s must be an array of { i32, ptr, ptr }", name.text)
	}
	var priority ir.Datum // a priority of zero has no datum
	for _, d := range data {
		switch start := d.Offset - d.Offset%entry.size; {
		case d.Offset == start:
			priority = d
		case d.Offset == start+entry.offsets[1] && priority.Offset == start:
			p.addCall(linkage, min(ir.I32.Unsigned(priority.Bits), ir.DefaultPriority), d)
		case d.Offset == start+entry.offsets[1]:
			p.addCall(linkage, 0, d)
		}
	}
}

// runSection has the functions in data called at the start or the exit, if the section asks for that.
// No other section makes a difference to what a program does.
func (p *parser) runSection(section token, data []ir.Datum) {
	family, suffix, _ := strings.Cut(strings.TrimPrefix(section.text, "."), ".")
	linkage := ir.Constructor
	switch family {
	case "init_array":
	case "fini_array":
		linkage = ir.Destructor
	case "preinit_array", "ctors", "dtors":
		p.failAt(section.offset, "unsupported section '%s'", section.text)
	default:
		return
	}
	priority, err := strconv.ParseUint(cmp.Or(suffix, "65535"), 10, 16)
	if err != nil {
		p.failAt(section.offset, "the priority of this section is no number up to %d", ir.DefaultPriority)
	}
	for _, d := range data {
		p.addCall(linkage, priority, d)
	}
}

// addCall adds a constructor or destructor.
func (p *parser) addCall(linkage ir.Linkage, priority uint64, function ir.Datum) {
	if function.Sym == "" {
		p.failAt(p.offset, "a constructor or destructor before this is not the address of a function")
	}
	function.Offset = 0
	size := ir.Ptr.Size()
	p.addPrivate(&ir.Global{Linkage: linkage, Priority: uint16(priority), Size: size, Align: size, Data: []ir.Datum{function}})
}

// addPrivate adds a global that the text does not name, and returns the name that it gets.
func (p *parser) addPrivate(g *ir.Global) string {
	for taken := true; taken; _, taken = p.symbols[g.Name] {
		p.privateGlobals++
		g.Name = helperPrefix + "data." + strconv.Itoa(p.privateGlobals)
	}
	p.module.AddGlobal(g)
	return g.Name
}
