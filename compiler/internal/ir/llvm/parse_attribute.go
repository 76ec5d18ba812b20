package llvm

import (
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

const (
	maxAlignment       = 1 << 32
	maxObjectAlignment = 1 << 20 // of a global or an alloca
)

// attributes is what matters among those of a symbol, a parameter, an argument or a result.
type attributes struct {
	align, extent int64
	zeroExtend    bool
	comdat        bool
	byValue       *textType // of which the callee gets a copy
}

// passedAs returns the type that carries a value of type t across a call. The IR
// passes narrow integers sign-extended, so zero-extended ones travel as I32.
func (a attributes) passedAs(t ir.Type) ir.Type {
	if a.zeroExtend && (t == ir.I8 || t == ir.I16) {
		return ir.I32
	}
	return t
}

// returnedAs is passedAs for a result. An aggregate is written to an address that comes first among the arguments.
func (a attributes) returnedAs(t *textType) ir.Type { return a.passedAs(t.scalar) }

// linkage returns that of a symbol with these attributes. The linker keeps one of a comdat's copies, as of weak ones.
func (a attributes) linkage(stated ir.Linkage) ir.Linkage {
	if a.comdat && stated == ir.External {
		return ir.Weak
	}
	return stated
}

// changesMeaning reports whether a program would be misread without this attribute.
func changesMeaning(attribute string) bool {
	switch attribute {
	case "byref", "inalloca", "preallocated", "nest", "swiftself", "swifterror", "swiftasync",
		"naked", "returns_twice", "personality", "prefix", "prologue", "gc":
		return true
	case "ccc", "fastcc", "coldcc":
		return false
	}
	return strings.HasSuffix(attribute, "cc")
}

// isFlag reports whether word only gives LLVM a freedom that this compiler does not take.
func isFlag(word string) bool {
	switch word {
	case "nsw", "nuw", "nusw", "exact", "disjoint", "nneg", "samesign", "inbounds",
		"fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc":
		return true
	}
	return false
}

func (p *parser) skipFlags() {
	for p.kind == word && isFlag(p.text) {
		p.next()
	}
}

func (p *parser) skipArguments() {
	if p.at("(") {
		p.skipGroup()
	}
}

// skipAddressSpace skips a mention of the only address space that there is.
func (p *parser) skipAddressSpace() bool {
	offset := p.offset
	if !p.accept("addrspace") {
		return false
	}
	if p.expect("("); p.count() != 0 {
		p.failAt(offset, "unsupported 'addrspace' other than 0")
	}
	p.expect(")")
	return true
}

func (p *parser) alignment() int64 {
	offset := p.offset
	align := p.count()
	if align&(align-1) != 0 || align > maxAlignment {
		p.failAt(offset, "an alignment must be a power of two, at most 2^32")
	}
	return align
}

// attribute reads one attribute, known or not, into a.
func (p *parser) attribute(a *attributes) {
	if p.kind == word && changesMeaning(p.text) {
		p.refuse("attribute")
	}
	if p.skipAddressSpace() {
		return
	}
	name := p.next()
	switch {
	case name.kind == word && name.text == "zeroext":
		a.zeroExtend = true
	case name.kind == word && name.text == "comdat":
		a.comdat = true
		p.skipArguments()
	case name.kind == word && name.text == "byval":
		p.expect("(")
		a.byValue = p.sizedType()
		p.expect(")")
	case name.text == "align" && p.kind == number:
		a.align = p.alignment()
	case p.accept("="):
		if value := p.next(); name.text == "extent" {
			a.extent, _ = strconv.ParseInt(value.text, 10, 64) // zero promises nothing
		}
	default:
		p.skipArguments()
	}
}

// valueAttributes reads the attributes that come before a result's type, or after a parameter's.
func (p *parser) valueAttributes() (a attributes) {
	for p.kind == quoted || p.kind == word && !isTypeWord(p.text) && !p.isConstantWord(p.text) {
		p.attribute(&a)
	}
	return a
}

// trailingAttributes reads the attributes after a call, a declaration or a global.
func (p *parser) trailingAttributes() (a attributes) {
	for p.kind == groupName && !p.atDebugRecord() || p.kind == quoted || p.kind == word && p.isTrailingAttribute() {
		p.attribute(&a)
	}
	return a
}

// isTrailingAttribute reports whether the current word belongs to what comes before it.
// One that is not known does if it is on the same line, so that a mistyped instruction is not skipped.
func (p *parser) isTrailingAttribute() bool {
	switch p.text {
	case "align", "alignstack", "allockind", "allocsize", "alwaysinline", "argmemonly", "builtin", "cold", "convergent", "hot",
		"inaccessiblememonly", "inaccessiblemem_or_argmemonly", "inlinehint", "local_unnamed_addr", "memory", "minsize", "mustprogress",
		"nobuiltin", "nocallback", "noduplicate", "nofree", "noimplicitfloat", "noinline", "nomerge", "nonlazybind", "norecurse",
		"noredzone", "noreturn", "nosync", "nounwind", "optnone", "optsize", "readnone", "readonly", "speculatable", "ssp", "sspreq",
		"sspstrong", "strictfp", "unnamed_addr", "uwtable", "willreturn", "writeonly":
		return true
	case "define", "declare", "attributes", "source_filename", "target", "module",
		"alloca", "load", "store", "getelementptr", "call", "tail", "musttail", "notail", "icmp", "fcmp", "select", "phi", "frem",
		"freeze", "extractvalue", "insertvalue", "extractelement", "insertelement", "shufflevector", "va_arg", "fence", "atomicrmw",
		"cmpxchg", "invoke", "indirectbr", "br", "switch", "ret", "unreachable":
		return false
	}
	return !p.startsLine && p.opcodes[p.text] == ir.OpInvalid
}

func (p *parser) atDebugRecord() bool {
	return p.kind == groupName && strings.HasPrefix(p.text, "dbg_")
}

func (p *parser) attributeGroup() {
	p.take(groupName, "an attribute group")
	p.expect("=")
	p.expect("{")
	for !p.accept("}") {
		if p.kind != word && p.kind != quoted {
			p.expected("an attribute")
		}
		p.attribute(&attributes{})
	}
}

// skipMetadata skips one node: !0, !{...}, !"text" or !Name(...).
func (p *parser) skipMetadata() {
	p.accept("distinct")
	switch {
	case p.kind == metaName:
		p.next()
		p.skipArguments()
	case !p.accept("!"):
		p.expected("metadata")
	case p.kind == quoted || p.kind == number:
		p.next()
	default:
		p.skipGroup()
	}
}

// position reads the node of a !pos attachment. The file may be left out.
func (p *parser) position(file *ir.File) ir.Pos {
	p.expect("!")
	p.expect("{")
	if p.accept("}") {
		return ir.Pos{}
	}
	if p.accept("!") {
		file = p.fileNamed(p.take(quoted, "a file name").text)
		p.expect(",")
	}
	p.expect("i32")
	line := p.count()
	p.expect(",")
	p.expect("i32")
	column := p.count()
	p.expect("}")
	return ir.Pos{File: file, Line: int32(line), Column: int32(column)}
}

func (p *parser) fileNamed(name string) *ir.File {
	if p.files[name] == nil {
		p.files[name] = &ir.File{Name: strings.Clone(name)}
	}
	return p.files[name]
}

// textPosition returns where the current token is.
func (p *parser) textPosition() ir.Pos {
	return ir.Pos{File: p.fileNamed(p.file.Name), Line: int32(p.line), Column: int32(p.offset - p.lineStart + 1)}
}

// attachments reads the metadata after an instruction, whose main value is v, if it has one.
func (p *funcParser) attachments(v *ir.Value) {
	for p.accept(",") {
		name := p.take(metaName, "metadata").text
		op := ir.OpInvalid
		if v != nil && v.ID >= p.firstNewID {
			op = v.Op
		}
		switch {
		case !p.at("!"): // the attachments of this package are all inline
		case name == "pos":
			p.setPosition(p.position(p.f.Pos.File))
			continue
		case name == "extent" && (op == ir.OpIndex || op == ir.OpLoad || op == ir.OpCall):
			p.expect("!")
			p.expect("{")
			p.expect("i64")
			if op == ir.OpIndex {
				v.Extent = p.count()
			} else {
				v.ValueBound = p.count()
			}
			p.expect("}")
			continue
		case name == "typed" && (op == ir.OpLoad || op == ir.OpStore):
			v.Flags |= ir.Typed
		case name == "likely" && op == ir.OpBranch:
			v.Aux = ir.HintLikely
		case name == "unlikely" && op == ir.OpBranch:
			v.Aux = ir.HintUnlikely
		case name == "fallback.true" && op == ir.OpBranch:
			v.Flags = ir.FallbackIfTrue
		case name == "fallback.false" && op == ir.OpBranch:
			v.Flags = ir.FallbackIfFalse
		}
		p.skipMetadata()
	}
}

// setPosition moves all that the current instruction has added to its block.
func (p *funcParser) setPosition(pos ir.Pos) {
	for v := p.b.Block().Last(); v != nil && v.ID >= p.firstNewID; v = v.Prev() {
		v.Pos = pos
	}
}
