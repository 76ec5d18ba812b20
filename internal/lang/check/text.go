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
	const name = "case.sy"
	read := func(path string) ([]byte, error) {
		if path != name {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}
	var log source.Log
	var program *sema.Program
	if tree := syntax.Parse(ctx, syntax.Input{Sources: []string{name}, ReadFile: read, Dialect: dialect}, &log); tree != nil {
		program = sema.Check(ctx, tree, sema.Options{}, &log)
	}
	if program == nil {
		return Result{}, log.List
	}
	return Run(ctx, program, options)
}
