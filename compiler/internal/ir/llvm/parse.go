package llvm

import (
	"errors"
	"math"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// maxNesting bounds the depth of types and constants, and so the parser's stack.
const maxNesting = 500

// Parse reads a module and verifies it. Any error is a source.Diagnostics that
// holds the first fault. Unreachable blocks are dropped.
//
// A function without !pos metadata gets the positions of the text itself.
func Parse(name string, text []byte) (m *ir.Module, err error) {
	if len(text) > math.MaxInt32/2 {
		return nil, source.Diagnostics{source.Errorf(name, "the file is larger than 1 GiB")}
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case source.Diagnostic:
			m, err = nil, source.Diagnostics{failure}
		default:
			panic(failure)
		}
	}()
	decoded, err := source.Decode(text)
	if err != nil {
		return nil, source.Diagnostics{source.Errorf(name, "%v", err)}
	}
	p := newParser()
	file := source.NewFile(name, decoded)
	p.readsAddresses = strings.Contains(file.Text, "ptrtoint")
	p.read(file)
	p.placeAllocas()
	p.readHelpers()
	p.link()
	p.verify()
	p.module.Undefine(func(name string) bool { return p.availableElsewhere[name] })
	for _, f := range p.module.Funcs {
		if f.HasBody() {
			f.RemoveUnreachable()
		}
	}
	return p.module, nil
}

type parser struct {
	scanner
	module  *ir.Module
	opcodes map[string]ir.Op
	scalars map[string]*textType
	named   map[string]*textType
	files   map[string]*ir.File
	depth   int
	weight  int // of the finished functions

	dataCount int // see maxData

	symbols  map[string]string // copies of names, so that the module does not keep the text alive
	mentions []token           // the first of each symbol
	origins  map[*ir.Func]origin

	typeDefinitions    map[string]scanner // by name, once a type is needed before its definition
	availableElsewhere map[string]bool    // definitions that only describe another object's
	variadicBodies     map[string]bool    // functions whose last parameter points to the variable arguments
	laterAllocas       []*ir.Value        // those outside an entry block
	growsStack         map[*ir.Func]bool  // functions that use the second stack
	splatElements      int64
	privateGlobals     int // how many the parser has made

	architecture   string // the first part of the target triple
	narrowPointers bool   // the text was made for a 32-bit target
	readsAddresses bool   // the text has a ptrtoint, and so can tell how an object is aligned
}

// origin holds the offsets in the text of a function and, by id, of its values.
type origin struct {
	offset int
	values []int32
}

func newParser() *parser {
	p := &parser{
		module:  ir.NewModule(),
		opcodes: map[string]ir.Op{},
		scalars: map[string]*textType{},
		named:   map[string]*textType{},
		files:   map[string]*ir.File{},
		symbols: map[string]string{},
		origins: map[*ir.Func]origin{},

		availableElsewhere: map[string]bool{},
		variadicBodies:     map[string]bool{},
		growsStack:         map[*ir.Func]bool{},
	}
	for op := range ir.NumOps {
		if op.IsCast() || ir.OpAdd <= op && op <= ir.OpAShr || ir.OpFAdd <= op && op <= ir.OpFNeg {
			p.opcodes[op.String()] = op
		}
	}
	return p
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxNesting {
		p.failAt(p.offset, "types or constants are nested more than %d deep", maxNesting)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) read(file *source.File) {
	p.scanner = scanner{file: file, line: 1}
	p.next()
	for p.kind != endOfFile {
		p.entity()
	}
}

// readHelpers adds the helpers that the text has come to mention.
func (p *parser) readHelpers() {
	file := p.file
	p.narrowPointers = false
	for _, helper := range helpers {
		if _, mentioned := p.symbols[helper.name]; mentioned && !p.module.Has(helper.name) {
			p.read(source.NewFile(file.Name, helper.text))
		}
	}
	p.file = file
}

// helper returns the name of a helper, which the module then gets.
func (p *parser) helper(name string) string { return p.symbol(token{text: name, offset: p.offset}) }

func (p *parser) entity() {
	switch {
	case p.at("define") || p.at("declare"):
		p.function()
	case p.kind == globalName:
		p.global()
	case p.kind == localName:
		p.typeDefinition()
	case p.kind == metaName:
		p.next()
		p.expect("=")
		p.skipMetadata()
	case p.accept("attributes"):
		p.attributeGroup()
	case p.accept("source_filename"):
		p.expect("=")
		p.take(quoted, "a string")
	case p.accept("target"):
		p.target()
	case p.kind == comdatName: // its members become weak
		p.next()
		p.expect("=")
		p.expect("comdat")
		p.take(word, "a kind of comdat")
	case p.at("module"):
		p.failAt(p.offset, "unsupported construct 'module asm'")
	default:
		p.expected("a definition or declaration")
	}
}

func (p *parser) target() {
	property := p.take(word, "'triple' or 'datalayout'")
	p.expect("=")
	value := p.take(quoted, "a string")
	if property.text != "datalayout" {
		p.architecture, _, _ = strings.Cut(value.text, "-")
		return
	}
	for part := range strings.SplitSeq(value.text, "-") {
		if part == "E" {
			p.failAt(value.offset, "unsupported big-endian data layout")
		}
		p.narrowPointers = p.narrowPointers || strings.HasPrefix(part, "p:") && !strings.HasPrefix(part, "p:64")
	}
}

// needWidePointers refuses a construct whose meaning depends on the size of a pointer.
func (p *parser) needWidePointers(offset int, what string) {
	if p.narrowPointers {
		p.failAt(offset, "%s is unsupported in a data layout whose pointers are not 64 bits wide", what)
	}
}

// symbol returns the name of a global or function, and notes that it must exist.
func (p *parser) symbol(name token) string {
	kept, ok := p.symbols[name.text]
	if !ok {
		kept = strings.Clone(name.text)
		p.symbols[kept] = kept
		p.mentions = append(p.mentions, name)
	}
	return kept
}

func (p *parser) newSymbol(name token) string {
	if p.module.Has(name.text) {
		p.failAt(name.offset, "@%s is defined twice", name.text)
	}
	return p.symbol(name)
}

func (p *parser) verify() {
	err := analysis.Verify(p.module)
	if err == nil {
		return
	}
	fault, ok := errors.AsType[*ir.VerifyError](err)
	if !ok {
		panic(source.Errorf(p.file.Name, "%v", err))
	}
	origin := p.origins[fault.Func]
	if v := fault.Value; v != nil && int(v.ID) < len(origin.values) {
		p.failAt(int(origin.values[v.ID]), "invalid '%v': %v", v.Op, fault.Cause)
	}
	p.failAt(origin.offset, "invalid function @%s: %v", fault.Func.Name, fault.Cause)
}
