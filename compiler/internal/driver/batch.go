package driver

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/cli"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/format/bundle"
	"github.com/rules-sysy/rules_sysy/internal/format/status"
)

// Where a program of a batch is told to write. No file that Bazel knows has a colon in its name.
const (
	productPath  = "batch:product"
	statusPath   = "batch:status"
	coveragePath = "batch:coverage"
)

// A batch runs each of its programs as a command line of its own, so a program comes out as it would alone.
type batch struct {
	*cli.Batch
	ctx   context.Context
	files Files
	cache *cache.Cache
}

func (b batch) run() Outcome {
	build := b.fromSources
	if b.From != "" {
		build = b.fromBundle
	}
	programs, err := build()
	var data []byte
	if err == nil {
		data, err = bundle.Encode(programs)
	}
	if err == nil {
		err = b.files.WriteFile(b.Output, data, 0o666)
	}
	if err != nil {
		return Outcome{ExitCode: exitUsageOrBug, Stderr: strings.TrimSuffix(err.Error(), "\n") + "\n"}
	}
	return Outcome{}
}

func (b batch) fromSources() ([]bundle.Program, error) {
	programs := make([]bundle.Program, len(b.Programs))
	for i, p := range b.Programs {
		programs[i] = bundle.Program{Source: p.Source, Extension: b.Extension}
		if err := b.build(&programs[i], slices.Concat(b.Common, p.Args), map[string][]byte{}); err != nil {
			return nil, err
		}
	}
	return programs, nil
}

func (b batch) fromBundle() ([]bundle.Program, error) {
	data, err := b.files.ReadFile(b.From)
	if err != nil {
		return nil, err
	}
	programs, err := bundle.Decode(data)
	if err != nil {
		return nil, err
	}
	return programs, bundle.Advance(programs, b.Extension, func(before bundle.Program, next *bundle.Program) error {
		input := "./" + before.Name() // which is then no flag
		return b.build(next, slices.Concat([]string{input}, b.Common), map[string][]byte{input: before.Product})
	})
}

// build fails only for a wrong command line or an interruption. Whatever is wrong with the program is its status.
func (b batch) build(program *bundle.Program, args []string, inMemory map[string][]byte) error {
	args = append(args, "-o", productPath, "-status="+statusPath)
	if b.Coverage {
		args = append(args, "-coverage="+coveragePath)
	}
	var ended status.Status
	var err error
	if outcome := Run(b.ctx, args, overlay{b.files, inMemory}, b.cache); outcome.ExitCode != exitOK {
		err = errors.New(outcome.Stderr)
	} else {
		ended, err = status.Parse(inMemory[statusPath])
	}
	if err != nil {
		return fmt.Errorf("%s: %w", program.Source, err)
	}
	program.Product, program.CoverageMap = inMemory[productPath], inMemory[coveragePath]
	program.Statuses = append(program.Statuses, ended)
	return nil
}

// An overlay writes to memory, and reads from there first.
type overlay struct {
	below    Files
	inMemory map[string][]byte
}

func (o overlay) ReadFile(path string) ([]byte, error) {
	if data, ok := o.inMemory[path]; ok {
		return data, nil
	}
	return o.below.ReadFile(path)
}

func (o overlay) WriteFile(path string, data []byte, _ fs.FileMode) error {
	o.inMemory[path] = data
	return nil
}
