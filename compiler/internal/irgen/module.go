// Package irgen lowers a checked program to IR. It lowers only what the
// program's exported names reach, and keeps every variable in memory.
package irgen

import (
	"context"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/format/coverage"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// Options says which names a module exports, and how they are qualified.
type Options struct {
	Library  string   // qualifies the symbols, if the unit is a library
	Keep     []string // names to export even though the unit defines main
	Coverage bool     // count lines, functions and branches
}

type generator struct {
	program *sema.Program
	module  *ir.Module
	names
	reentry  sema.Reentry
	files    map[string]*ir.File
	coverage *coverage.Unit // nil unless it is asked for
	weight   int            // of the finished functions
}

// Generate returns the module of a program and, if asked, the map of its coverage
// counters. It fails if ctx is done, and with source.Diagnostics if the program is too large.
func Generate(ctx context.Context, program *sema.Program, options Options) (_ *ir.Module, _ *coverage.Unit, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case source.Diagnostics:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	g := &generator{program: program, module: ir.NewModule(), reentry: sema.NewReentry(program), files: map[string]*ir.File{}}
	g.names = newNames(program, options)
	if options.Coverage {
		g.startCoverage()
	}
	// Coverage must show the functions that nothing calls.
	reach := program.Reach(func(s *sema.Symbol) bool { return g.isExported(s) || options.Coverage && s.Kind == sema.Function })
	g.mentioned, g.runtimeUsed = reach.Mentioned, reach.Runtime

	// All definitions are added before any body is lowered, so a name that a body declares is external.
	functions := make([]*ir.Func, len(reach.Definitions))
	for i, d := range reach.Definitions {
		if s := d.Symbol; s.Kind == sema.Function {
			functions[i] = g.addFunction(s, g.linkage(s))
		} else {
			g.addGlobal(s, g.linkage(s))
		}
	}
	for i, d := range reach.Definitions {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		if functions[i] != nil {
			g.lowerFunction(functions[i], d)
		}
	}
	if options.Coverage {
		g.addCounters()
	}
	return g.module, g.coverage, nil
}

func basicType(b sema.Basic) ir.Type {
	switch b {
	case sema.Int, sema.Char:
		return ir.I32
	case sema.Float:
		return ir.F32
	case sema.Void:
		return ir.Void
	}
	return ir.Ptr // to a string
}

func valueType(t sema.Type) ir.Type {
	if t.IsArray() {
		return ir.Ptr
	}
	return basicType(t.Basic)
}

// elementType returns the type that the scalars of a variable have in memory.
func elementType(t sema.Type) ir.Type {
	if t.ElementSize() == 1 {
		return ir.I8
	}
	return basicType(t.Basic)
}

// resultType returns what a function returns. A tensor goes to an address, which the caller passes first.
func resultType(s *sema.Symbol) ir.Type {
	if s.Type.IsTensor {
		return ir.Void
	}
	return basicType(s.Type.Basic)
}

func (g *generator) addFunction(s *sema.Symbol, linkage ir.Linkage) *ir.Func {
	f := ir.NewFunc(g.symbol(s), linkage, resultType(s))
	if s.Type.IsTensor {
		f.AddParam(ir.Ptr)
	}
	for _, t := range s.Params {
		f.AddParam(valueType(t))
	}
	if s.TakesLine() {
		f.AddParam(ir.I32)
	}
	f.Variadic = s.IsVariadic()
	g.module.AddFunc(f)
	return f
}

func (g *generator) addGlobal(s *sema.Symbol, linkage ir.Linkage) {
	global := &ir.Global{
		Name:     g.symbol(s),
		Linkage:  linkage,
		Size:     s.Type.Size(),
		Align:    sema.WordSize,
		ReadOnly: g.program.IsReadOnly(s),
		Declared: s.Home == sema.Imported,
	}
	if s.Type.IsArray() {
		global.Align = 8 // so that it can be filled and copied by double words
	}
	if !global.Declared {
		global.Data = slices.Grow(global.Data, len(s.Values))
		t := elementType(s.Type)
		for _, e := range s.Values {
			global.Data = append(global.Data, ir.Datum{Offset: int64(e.Index) * s.Type.ElementSize(), Type: t, Bits: t.Wrap(int64(e.Bits))})
		}
	}
	g.module.AddGlobal(global)
}

// declared returns the symbol of s, after declaring it if it is from outside the unit.
func (g *generator) declared(s *sema.Symbol) string {
	name := g.symbol(s)
	switch {
	case s.Home < sema.Imported || g.module.Has(name):
	case s.Kind == sema.Function:
		g.addFunction(s, ir.External)
	default:
		g.addGlobal(s, ir.External)
	}
	return name
}

func (g *generator) position(pos source.Pos) ir.Pos {
	name, line, column := pos.Locate()
	file := g.files[name]
	if file == nil {
		file = &ir.File{Name: name}
		g.files[name] = file
	}
	return ir.Pos{File: file, Line: int32(line), Column: int32(column)}
}
