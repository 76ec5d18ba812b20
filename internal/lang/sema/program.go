// Package sema checks a tree: scopes, types, constants and overloads. It leaves
// the tree alone and writes what it learns in side tables.
package sema

import (
	"context"

	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// Options says how to check a unit.
type Options struct {
	IsLibrary bool
	Imports   []*Symbol // of the libraries that the unit depends on directly
	Cache     *cache.Cache
}

// Program is a checked unit.
type Program struct {
	Definitions      []Definition // in source order
	Dialect          lang.Dialect
	globals          map[string]*binding
	writtenConstants map[arrayName]bool
}

// Definition is a top-level name of the unit, with its part of the tree and the facts about it.
type Definition struct {
	*defined
	Tables *Tables
	chunk  *syntax.Chunk
}

// defined is the part of a Definition that has no pointer into the tree, and so can be cached.
type defined struct {
	Symbol *Symbol
	Locals int // the Slots of a function are below it

	decl, variable   int         // its place in the chunk
	uses             []*Symbol   // the top-level and runtime symbols that a function refers to
	mentions         []string    // the words of its inline assembly that may be symbols
	foldedArrays     []*Symbol   // the top-level const arrays that it reads at constant subscripts
	writtenConstants []arrayName // the const arrays that it may write to
	callsItself      bool
	callsOut         bool // it calls a library, or has inline assembly
	usesTensors      bool // it has an expression whose value is a tensor
}

// Func returns the tree of a function, or nil.
func (d *Definition) Func() *syntax.FuncDecl {
	f, _ := d.chunk.Decls[d.decl].(*syntax.FuncDecl)
	return f
}

// Var returns the tree of a variable or a constant, or nil.
func (d *Definition) Var() *syntax.Var {
	if decl, ok := d.chunk.Decls[d.decl].(*syntax.VarDecl); ok {
		return &decl.Vars[d.variable]
	}
	return nil
}

func (d *Definition) pos() source.Pos {
	if v := d.Var(); v != nil {
		return v.Pos()
	}
	return d.Func().Pos()
}

// Tables holds the facts about the nodes of one chunk.
type Tables struct {
	facts          []Fact
	asms           map[syntax.ID]*Asm
	changesEarlier map[syntax.ID]bool
}

// Fact is what is known about one node.
type Fact struct {
	// Symbol is what a Ref or Call names, or what a Var or Param declares.
	Symbol *Symbol
	// Bits is the value of a constant expression, or of a Chain up to a Step.
	// For an Init with an expression, it is the index of the scalar that it sets.
	Bits       uint32
	Basic      Basic
	IsConstant bool
	IsTensor   bool
	readsArray bool
}

// Fact returns what is known about a node.
func (t *Tables) Fact(id syntax.ID) Fact { return t.facts[id] }

// Asm returns the checked form of an inline assembly statement.
func (t *Tables) Asm(s *syntax.Asm) *Asm { return t.asms[s.ID()] }

// Check checks all of a unit, reachable or not. If it logs an error, the result is nil.
func Check(ctx context.Context, unit *syntax.Unit, options Options, log *source.Log) *Program {
	c := checkOnce(ctx, unit, options, nil)
	// A call may come above the return statement that gives its shape. Each further round knows more shapes.
	for round := 1; c.shapeless != nil && round < maxShapeRounds && c.learnShapes(); round++ {
		options.Cache = nil
		c = checkOnce(ctx, unit, options, c.shapes)
	}
	c.reportShapeless()
	for _, d := range c.log.List {
		log.Add(d)
	}
	switch {
	case ctx.Err() != nil:
		log.Add(source.Errorf("", "%v", ctx.Err()))
	case !options.IsLibrary && !unit.Dialect.Has(lang.OptionalMain) && !c.HasMain() && unit.End.Origin != nil:
		log.Errorf(unit.End, "the program has no 'int main()'")
	}
	if log.Failed() {
		return nil
	}
	for _, d := range c.Definitions {
		for _, name := range d.writtenConstants {
			c.writtenConstants[name] = true
		}
	}
	return c.Program
}

func checkOnce(ctx context.Context, unit *syntax.Unit, options Options, shapes map[string]Type) *checker {
	declarations := 0
	for _, chunk := range unit.Chunks {
		declarations += len(chunk.Decls)
	}
	c := &checker{Options: options, dialect: unit.Dialect, ctx: ctx, log: new(source.Log), names: map[string]*localName{}, tensors: tensors{shapes: shapes}}
	c.Program = &Program{Definitions: make([]Definition, 0, declarations), Dialect: unit.Dialect, writtenConstants: map[arrayName]bool{}}
	c.importAll(declarations)
	for _, chunk := range unit.Chunks {
		c.cachedChunk(chunk)
	}
	c.resolvePrototypes()
	return c
}

// HasMain reports whether the unit defines the function main.
func (p *Program) HasMain() bool {
	s := p.Lookup("main")
	return s != nil && s.Home == TopLevel && s.Kind == Function
}

// Lookup returns what a name means at the end of the unit, or nil. Of overloads, it returns the first.
func (p *Program) Lookup(name string) *Symbol {
	b := p.globals[name]
	if b == nil {
		return nil
	}
	for b.earlier != nil {
		b = b.earlier
	}
	return p.Resolve(b.symbol)
}
