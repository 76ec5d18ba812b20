package codegen

import (
	"context"
	"errors"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/frame"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/isel"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/legalize"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/miropt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/regalloc"
	"github.com/rules-sysy/rules_sysy/internal/fault"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// code is the immutable result for one function.
type code struct {
	stmts    []asm.Stmt
	clobbers mir.RegSet
	routines []string // the block routines that it calls
}

func (p *program) compile(ctx context.Context, fn *function) (*code, error) {
	var f *mir.Func
	err := fault.Guard("select", fn.source.Name, func() (err error) {
		f, err = p.selectInstructions(fn)
		return err
	})
	if err != nil {
		return nil, locate(err)
	}
	for _, pass := range p.steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := fault.Guard(pass.name, f.Name, func() error { return pass.run(f) }); err != nil {
			return nil, locate(err)
		}
	}
	result := &code{stmts: emit(f, fn.source, p.Debug), clobbers: f.Pinned}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			result.clobbers |= in.Writes() & mir.Allocatable &^ f.Preserved
			if in.Op == isa.CALL && isRoutine(in.Sym) && !slices.Contains(result.routines, in.Sym) {
				result.routines = append(result.routines, in.Sym)
			}
		}
	}
	return result, nil
}

func (p *program) selectInstructions(fn *function) (*mir.Func, error) {
	return isel.Select(fn.source, legalize.Run(fn.source, p.Arch, p.Optimize), isel.Target{
		Arch: p.Arch, Tuning: p.Tuning, Optimize: p.Optimize, Debug: p.Debug,
		Private: fn.private, Preserved: fn.preserved(), Recursive: fn.recursive && p.Optimize,
		CallersAdapt: fn.private && !fn.mutual,
		Program:      p.factsFor(fn),
		Callee:       func(name string) mir.Callee { return p.callee(fn, name) },
		Near:         func(name string) bool { return p.near[name] },
		Routine:      routineName,
	})
}

// step is a named part of the way from selected instructions to finished ones.
type step struct {
	name string
	run  func(*mir.Func) error
}

func (p *program) listSteps() []step {
	var steps []step
	add := func(passes ...miropt.Pass) {
		for _, pass := range passes {
			if pass.Required || p.Optimize {
				steps = append(steps, step{pass.Name, func(f *mir.Func) error { pass.Run(f); return nil }})
			}
		}
	}
	add(miropt.BeforeAllocation()...)
	steps = append(steps, step{"allocate", p.allocate})
	add(miropt.AfterAllocation()...)
	add(miropt.Pass{Name: "frame", Run: func(f *mir.Func) { frame.Build(f, p.Optimize) }, Required: true})
	add(miropt.AfterFrame()...)
	return steps
}

func (p *program) allocate(f *mir.Func) error {
	if !p.Verify {
		return regalloc.Allocate(f)
	}
	before := f.Clone()
	if err := regalloc.Allocate(f); err != nil {
		return err
	}
	if err := regalloc.Check(before, f); err != nil {
		return &fault.Error{Stage: "register allocation", Func: f.Name, Cause: err}
	}
	return nil
}

// locate turns a mistake in inline assembly into a diagnostic at its statement.
func locate(err error) error {
	var mistake *mir.AsmError
	if !errors.As(err, &mistake) {
		return err
	}
	return source.Diagnostics{{File: fileName(mistake.Pos), Line: int(mistake.Pos.Line), Column: int(mistake.Pos.Column), Message: mistake.Error()}}
}

func fileName(pos ir.Pos) string {
	if pos.File == nil {
		return ""
	}
	return pos.File.Name
}
