package foreign

import (
	"context"
	"fmt"
	"os"

	"github.com/rules-sysy/rules_sysy/internal/format/bundle"
)

// Batch is a tool's run on each program of a batch, as rules/private/bundles.bzl writes it.
type Batch struct {
	Tool
	// The programs are the Sources, or in a later step the products in the bundle From.
	Sources []string `json:"sources"`
	From    string   `json:"from"`
	// Extension is that of each product in the bundle Output.
	Extension string `json:"extension"`
	Output    string `json:"output"`
}

// Run writes the bundle, unless Tool.Run fails for a program. Each program has a process and limits of its own.
func (b Batch) Run(ctx context.Context) error {
	programs, err := b.inputs()
	if err != nil {
		return err
	}
	err = bundle.Advance(programs, b.Extension, func(before bundle.Program, next *bundle.Program) error {
		product, ended, err := b.Tool.Run(ctx, Source{Path: before.Name(), Text: before.Product}, b.Extension)
		if err != nil {
			return fmt.Errorf("%s: %w", before.Source, err)
		}
		next.Product, next.Statuses = product, append(next.Statuses, ended)
		return nil
	})
	if err != nil {
		return err
	}
	data, err := bundle.Encode(programs)
	if err != nil {
		return err
	}
	return os.WriteFile(b.Output, data, 0o666)
}

// inputs returns the programs before this step. A source is the product of no step.
func (b Batch) inputs() ([]bundle.Program, error) {
	if b.From != "" {
		data, err := os.ReadFile(b.From)
		if err != nil {
			return nil, err
		}
		return bundle.Decode(data)
	}
	programs := make([]bundle.Program, len(b.Sources))
	for i, path := range b.Sources {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		programs[i] = bundle.Program{Source: path, Product: text}
	}
	return programs, nil
}
