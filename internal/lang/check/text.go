package check

import (
	"context"
	"io/fs"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// Text is Run for a program that is one text, and includes no file. If it does not compile, the error is source.Diagnostics.
func Text(ctx context.Context, text string, dialect lang.Dialect, options Options) (Result, error) {
	var log source.Log
	_, program := Analyze(ctx, text, dialect, &log)
	if program == nil {
		return Result{}, log.List
	}
	return Run(ctx, program, options)
}

// TextName is the file that diagnostics on a text name.
const TextName = "case.sy"

// Analyze parses and checks such a text. If it logs an error, the program is nil.
func Analyze(ctx context.Context, text string, dialect lang.Dialect, log *source.Log) (*syntax.Unit, *sema.Program) {
	read := func(path string) ([]byte, error) {
		if path != TextName {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}
	tree := syntax.Parse(ctx, syntax.Input{Sources: []string{TextName}, ReadFile: read, Dialect: dialect}, log)
	if tree == nil {
		return nil, nil
	}
	return tree, sema.Check(ctx, tree, sema.Options{}, log)
}
