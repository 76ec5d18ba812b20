// Package frontend turns SysY source into IR. It is the compiler's entry to the
// packages syntax, sema and irgen.
package frontend

import (
	"context"
	"errors"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/irgen"
	"github.com/rules-sysy/rules_sysy/compiler/internal/library"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/format/coverage"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// Request says what to compile, and how.
type Request struct {
	Sources     []string // read in order, as one unit
	ReadFile    func(path string) ([]byte, error)
	IncludeDirs []string
	Defines     []string // NAME or NAME=VALUE
	Dialect     lang.Dialect

	// If Target is set, only Headers and Sources may be included, and the error names it.
	Target  string
	Headers []string

	Library  string               // the unit's name, if it is a library
	Imports  []*library.Interface // of its direct dependencies
	Keep     []string             // names that other inputs mention, exported even beside main
	Coverage bool                 // count lines, functions and branches

	Cache *cache.Cache // may be nil
}

// Unit is a compiled translation unit.
type Unit struct {
	Module    *ir.Module
	Interface *library.Interface // nil unless it is a library
	Coverage  coverage.Map       // empty unless it is asked for
}

// Compile returns the unit and any warnings, or nil and errors.
func Compile(ctx context.Context, r Request) (*Unit, source.Diagnostics) {
	unit, diagnostics := compile(ctx, r)
	if unit == nil && r.Cache != nil && ctx.Err() == nil {
		// An error shows its chain of includes, which cached headers do not record.
		r.Cache = nil
		return compile(ctx, r)
	}
	return unit, diagnostics
}

// Analyze returns the checked tree and any warnings, or nil and errors.
func Analyze(ctx context.Context, r Request) (*sema.Program, source.Diagnostics) {
	var log source.Log
	tree := syntax.Parse(ctx, r.input(), &log)
	if tree == nil {
		return nil, log.List
	}
	options := sema.Options{IsLibrary: r.Library != "", Imports: r.importedSymbols(&log), Cache: r.Cache}
	program := sema.Check(ctx, tree, options, &log)
	return program, log.List
}

func compile(ctx context.Context, r Request) (*Unit, source.Diagnostics) {
	program, diagnostics := Analyze(ctx, r)
	if program == nil {
		return nil, diagnostics
	}
	module, counters, err := irgen.Generate(ctx, program, irgen.Options{Library: r.Library, Keep: r.Keep, Coverage: r.Coverage})
	if refusal, ok := errors.AsType[source.Diagnostics](err); ok {
		return nil, append(diagnostics, refusal...)
	} else if err != nil {
		return nil, append(diagnostics, source.Errorf("", "%v", err))
	}
	unit := &Unit{Module: module}
	if counters != nil {
		unit.Coverage.Units = []*coverage.Unit{counters}
	}
	if r.Library != "" {
		unit.Interface = library.NewInterface(r.Library, program)
	}
	return unit, diagnostics
}

// Preprocess returns the text after preprocessing and any warnings, or nil and errors.
func Preprocess(ctx context.Context, r Request) ([]byte, source.Diagnostics) {
	var log source.Log
	text := syntax.Preprocess(ctx, r.input(), &log)
	if log.Failed() {
		return nil, log.List
	}
	return text, log.List
}

func (r Request) input() syntax.Input {
	return syntax.Input{
		Sources: r.Sources, ReadFile: r.ReadFile, IncludeDirs: r.IncludeDirs, Defines: r.Defines,
		Dialect: r.Dialect, Target: r.Target, Headers: r.Headers, Cache: r.Cache,
	}
}

// importedSymbols lists the symbols of each imported library once.
func (r Request) importedSymbols(log *source.Log) []*sema.Symbol {
	var symbols []*sema.Symbol
	seen := map[string]bool{}
	for _, imported := range r.Imports {
		if imported.Name == r.Library {
			log.Add(source.Errorf("", "library %s cannot import a library of the same name", r.Library))
		}
		if !seen[imported.Name] {
			seen[imported.Name], symbols = true, append(symbols, imported.Symbols...)
		}
	}
	return symbols
}
