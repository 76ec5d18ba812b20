package sema

import (
	"context"
	"fmt"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

type checker struct {
	Options
	*Program
	dialect lang.Dialect
	ctx     context.Context
	log     *source.Log

	// The chunk being checked.
	chunk    *syntax.Chunk
	tables   *Tables
	reads    map[string][]*Symbol // the first lookup of each top-level name; nil unless the chunk is to be cached
	recorded []*defined           // what such a chunk has declared

	// Each name maps to its innermost local, so lookup costs the same at any depth.
	names  map[string]*localName
	locals []*local // in scope, outermost first
	depth  int

	function     *function      // nil at the top level
	initializing *Symbol        // whose Values are not complete
	wideLiterals []*wideLiteral // of the present top-level declaration

	prototypes []*binding
	tensors
}

// binding is what a top-level name means: one thing, overloads, or clashing imports.
type binding struct {
	symbol     *Symbol
	definition int // its index, for a TopLevel symbol that is no prototype
	earlier    *binding
	hidden     *binding   // what the name would mean without this and the earlier ones
	prototype  *prototype // if the function has had one
}

func (b *binding) symbols() []*Symbol {
	var symbols []*Symbol
	for ; b != nil; b = b.earlier {
		symbols = append(symbols, b.symbol)
	}
	return symbols
}

type localName struct {
	innermost *local
	function  *function // the last to declare it
}

type local struct {
	name *localName
	*Symbol
	node   syntax.Node
	depth  int
	hidden *local // the local that this one shadows
	unset  *unsetLocal
}

// bind makes b the meaning of its name. A unit's own names hide imported ones, which hide the runtime's.
func (p *Program) bind(b *binding) {
	b.hidden = p.globals[b.symbol.Name]
	if earlier := b.hidden; earlier != nil && earlier.symbol.Home == b.symbol.Home {
		b.earlier, b.hidden = earlier, earlier.hidden
	}
	p.globals[b.symbol.Name] = b
}

func (c *checker) importAll(declarations int) {
	symbols := append(builtins(c.dialect), c.Imports...)
	c.globals = make(map[string]*binding, len(symbols)+declarations)
	bindings := make([]binding, len(symbols))
	for i, s := range symbols {
		bindings[i].symbol = s
		c.bind(&bindings[i])
	}
}

// global returns what a top-level name means. Every read of the table goes through it.
func (c *checker) global(name string) *binding {
	b := c.globals[name]
	if c.reads != nil {
		if _, seen := c.reads[name]; !seen {
			c.reads[name] = b.symbols()
		}
	}
	return b
}

// define adds a definition or a prototype from the present chunk, using b to bind a new one.
func (c *checker) define(d *defined, b *binding) {
	if c.reads != nil {
		c.recorded = append(c.recorded, d)
	}
	if declared := c.bindingOf(d.Symbol); declared != nil {
		b = declared
		b.symbol = d.Symbol
	} else {
		b.symbol = d.Symbol
		c.bind(b)
	}
	definition := Definition{d, c.tables, c.chunk}
	if d.Symbol.IsPrototype {
		b.prototype, c.prototypes = &prototype{pos: definition.pos()}, append(c.prototypes, b)
		return
	}
	b.definition, c.Definitions = len(c.Definitions), append(c.Definitions, definition)
}

// bindingOf finds a top-level symbol by name and link, because a cached header may hold an earlier unit's copy of it.
func (p *Program) bindingOf(s *Symbol) *binding {
	for b := p.globals[s.Name]; b != nil && b.symbol.Home == TopLevel; b = b.earlier {
		if b.symbol.Link == s.Link {
			return b
		}
	}
	return nil
}

// declaredAt returns where a top-level name is defined, or else where its prototype is.
func (c *checker) declaredAt(b *binding) source.Pos {
	if b.symbol.IsPrototype {
		return b.prototype.pos
	}
	return c.Definitions[b.definition].pos()
}

func (c *checker) openScope() { c.depth++ }

func (c *checker) closeScope() {
	c.depth--
	for len(c.locals) > 0 && c.locals[len(c.locals)-1].depth > c.depth {
		l := c.locals[len(c.locals)-1]
		c.locals = c.locals[:len(c.locals)-1]
		l.name.innermost = l.hidden
	}
}

// local returns the local that a name means here, or nil.
func (c *checker) local(name string) *local {
	if n := c.names[name]; n != nil {
		return n.innermost
	}
	return nil
}

func (c *checker) declareLocal(node syntax.Node, s *Symbol) *local {
	name := c.names[s.Name]
	if name == nil {
		name = new(localName)
		c.names[s.Name] = name
	}
	l := &local{name: name, Symbol: s, node: node, depth: c.depth, hidden: name.innermost}
	if l.hidden != nil && l.hidden.depth == c.depth {
		c.redefined(node.Pos(), s.Name, l.hidden.node.Pos(), "")
	}
	name.innermost, name.function = l, c.function
	c.locals = scratch.Push(c.locals, l)
	if s.Home == Frame {
		l.Slot = int32(c.function.Locals)
		c.function.Locals++
	}
	c.tables.facts[node.ID()].Symbol = s
	return l
}

// errorWithNotes logs an error with notes that explain it.
func (c *checker) errorWithNotes(pos source.Pos, message string, notes ...source.Diagnostic) {
	d := pos.Diagnose(source.Error, message)
	d.Notes = append(d.Notes, notes...)
	c.log.Add(d)
}

func (c *checker) redefined(pos source.Pos, name string, earlier source.Pos, detail string) {
	if !c.log.Full() {
		c.errorWithNotes(pos, fmt.Sprintf("'%s' is already defined%s", name, detail), earlier.Diagnose(source.Note, "the earlier definition is here"))
	}
}

// noteAt returns a note at the definition of a top-level name.
func (c *checker) noteAt(b *binding, message string) source.Diagnostic {
	switch b.symbol.Home {
	case TopLevel:
		return c.declaredAt(b).Diagnose(source.Note, message)
	case Imported:
		return source.Diagnostic{Severity: source.Note, Message: message + ", from " + b.symbol.Library}
	}
	return source.Diagnostic{Severity: source.Note, Message: message + ", from the runtime"}
}

// resolveGlobal returns what a top-level name means, or reports that it is undefined or ambiguous.
func (c *checker) resolveGlobal(pos source.Pos, name string) *binding {
	b := c.global(name)
	if b == nil {
		if !c.log.Full() {
			c.log.Errorf(pos, "'%s' is not defined%s", name, c.whyUndefined(name))
		}
		return nil
	}
	if c.isAmbiguous(pos, b) {
		return nil
	}
	return b
}

// isAmbiguous reports, and returns true, if two libraries define the name.
func (c *checker) isAmbiguous(pos source.Pos, b *binding) bool {
	for other := b.earlier; other != nil; other = other.earlier {
		if other.symbol.Library != b.symbol.Library {
			c.log.Errorf(pos, "'%s' is ambiguous: both %s and %s define it", b.symbol.Name, other.symbol.Library, b.symbol.Library)
			return true
		}
	}
	return false
}
