package codegen

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/rules-sysy/rules_sysy/compiler/internal/cache"
	"github.com/rules-sysy/rules_sysy/compiler/internal/fault"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/frame"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/isa"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/isel"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/legalize"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/miropt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/regalloc"
	"github.com/rules-sysy/rules_sysy/compiler/internal/source"
)

// code is the immutable result for one function.
type code struct {
	stmts    []asm.Stmt
	clobbers mir.RegSet
	routines []string // the block routines that it calls
}

const cacheKind cache.Kind = "code"

// generate sets fn.code, from the cache if it can.
func (p *program) generate(ctx context.Context, fn *function) (err error) {
	if p.Cache == nil {
		fn.code, err = p.compile(ctx, fn)
		return err
	}
	key := p.key(fn)
	if cached, ok := cache.Get[*code](p.Cache, cacheKind, key); ok {
		fn.code = cached
		return nil
	}
	if fn.code, err = p.compile(ctx, fn); err == nil {
		p.Cache.Put(cacheKind, key, fn.code, fn.code.detach())
	}
	return err
}

// key digests all that compile reads.
func (p *program) key(fn *function) cache.Key {
	data := fn.source.AppendFingerprint(make([]byte, 0, 8*fn.source.NumValues()), p.Debug)
	flags := func(flags ...bool) {
		for _, flag := range flags {
			data = strconv.AppendBool(data, flag)
		}
	}
	data = binary.AppendUvarint(data, uint64(p.Arch))
	flags(p.Optimize, p.Debug, p.Verify, fn.private, fn.recursive, fn.mutual)
	for name := range fn.source.Symbols() {
		callee := p.callee(fn, name)
		data = binary.AppendUvarint(data, uint64(callee.Clobbers))
		flags(callee.Private, p.near[name])
	}
	return sha256.Sum256(data)
}

// detach gives c its own copy of each string, since those may be parts of a source file. It returns c's size.
func (c *code) detach() int64 {
	size := int64(cap(c.stmts)) * int64(unsafe.Sizeof(asm.Stmt{}))
	copies := map[string]string{"": ""}
	for i := range c.stmts {
		for _, text := range [...]*string{&c.stmts[i].Sym, &c.stmts[i].Name, &c.stmts[i].Minus} {
			copied, ok := copies[*text]
			if !ok {
				copied = strings.Clone(*text)
				copies[copied], size = copied, size+int64(len(copied))
			}
			*text = copied
		}
	}
	return size
}

func (p *program) compile(ctx context.Context, fn *function) (*code, error) {
	f, err := p.selectInstructions(fn)
	if err != nil {
		return nil, locate(err)
	}
	for _, pass := range p.passes() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := pass.run(f); err != nil {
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
		Arch: p.Arch, Optimize: p.Optimize, Debug: p.Debug,
		Private: fn.private, Preserved: fn.preserved(), Recursive: fn.recursive && p.Optimize,
		CallersAdapt: fn.private && !fn.mutual,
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

func (p *program) passes() []step {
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
