// Package codegen turns a module of IR into assembly. It decides what concerns the
// whole module, and takes each function through the other packages of the back end:
// legalize, isel, miropt, regalloc and frame.
package codegen

import (
	"context"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/fault"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/parallel"
)

// Options steer code generation.
type Options struct {
	Arch     isa.Arch
	Tuning   core.Tuning
	Optimize bool
	Debug    bool // emit source locations and call frame information
	Verify   bool // check the register allocation
	Cache    *cache.Cache
}

// minParallelSize is the number of IR values from which goroutines pay.
const minParallelSize = 1500

// Generate translates m, and may change it. An error in inline assembly is returned as source.Diagnostics.
func Generate(ctx context.Context, m *ir.Module, options Options) (*asm.Unit, error) {
	p := newProgram(m, options)
	for _, wave := range p.waves {
		size := 0
		for _, fn := range wave {
			size += fn.source.NumValues()
		}
		err := parallel.ForEach(ctx, stage, len(wave), size >= minParallelSize, func(i int) error {
			return fault.Guard(stage, wave[i].source.Name, func() error { return p.generate(ctx, wave[i]) })
		})
		if err != nil {
			return nil, err
		}
	}
	parts := [][]asm.Stmt{{asm.Section(".text")}}
	var jumps asm.JumpExtender
	for _, fn := range p.order {
		parts = append(parts, jumps.Extend(fn.code.stmts))
	}
	parts = append(append(parts, p.routines()...), p.data(), p.linkerSymbols())
	return &asm.Unit{Arch: options.Arch, Stmts: slices.Concat(parts...)}, nil
}

const stage = "code generation"
