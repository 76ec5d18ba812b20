package codegen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/frontend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const withBitManipulation = isa.RV64GC | isa.ExtZba | isa.ExtZbb

// configurations covers both architectures, and code with and without optimization.
func configurations() []Options {
	return []Options{
		{Arch: isa.RV64GC, Verify: true},
		{Arch: isa.RV64GC, Verify: true, Optimize: true},
		{Arch: withBitManipulation, Verify: true, Optimize: true},
	}
}

func describe(o Options) string { return fmt.Sprintf("%v, optimize=%v", o.Arch, o.Optimize) }

func parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := llvm.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func translate(t testing.TB, text string) *ir.Module {
	t.Helper()
	read := func(string) ([]byte, error) { return []byte(text), nil }
	unit, diagnostics := frontend.Compile(t.Context(), frontend.Request{Sources: []string{"test.sy"}, ReadFile: read})
	if err := diagnostics.Err(); err != nil {
		t.Fatal(err)
	}
	return unit.Module
}

// generate leaves m as it is.
func generate(t testing.TB, m *ir.Module, options Options) *asm.Unit {
	t.Helper()
	unit, err := Generate(t.Context(), m.Clone(), options)
	if err != nil {
		t.Fatalf("%s: %v", describe(options), err)
	}
	return unit
}

func link(t testing.TB, unit *asm.Unit) []byte {
	t.Helper()
	file, err := asm.Assemble(unit)
	if err != nil {
		t.Fatal(err)
	}
	executable, err := runtime.Link([]*object.File{file})
	if err != nil {
		t.Fatal(err)
	}
	return executable
}

// expectOutput fails at the first line in which the program's output differs.
func expectOutput(t *testing.T, what string, executable []byte, want string) {
	t.Helper()
	result := tooltest.Emulate(t, executable, "")
	got, wanted := strings.Split(result.Stdout+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	for i := range min(len(got), len(wanted)) {
		if got[i] != wanted[i] {
			t.Fatalf("%s: line %d is %q, want %q (exit code %d)", what, i+1, got[i], wanted[i], result.ExitCode)
		}
	}
	if result.ExitCode != 0 {
		t.Fatalf("%s: exit code %d", what, result.ExitCode)
	}
}

// matchInterpreter runs m in every configuration, and compares with the IR interpreter.
func matchInterpreter(t *testing.T, m *ir.Module) {
	t.Helper()
	want, err := interp.Run(m, nil, interp.Limits{Steps: 1 << 30, Memory: 1 << 28})
	if err != nil || len(want.Stdout) == 0 {
		t.Fatalf("the interpreter printed %q: %v", want.Stdout, err)
	}
	for _, options := range configurations() {
		expectOutput(t, describe(options), link(t, generate(t, m, options)), string(want.Stdout))
	}
}

// newTestModule returns a module that declares the output functions.
func newTestModule() *ir.Module {
	m := ir.NewModule()
	m.AddFunc(ir.NewFunc("putint", ir.External, ir.Void, ir.I32))
	m.AddFunc(ir.NewFunc("putch", ir.External, ir.Void, ir.I32))
	return m
}

// define adds a function, and returns a builder for its entry.
func define(m *ir.Module, name string, linkage ir.Linkage, result ir.Type, params ...ir.Type) ir.Builder {
	f := ir.NewFunc(name, linkage, result, params...)
	m.AddFunc(f)
	return ir.AtEnd(f.NewBlock())
}

// widen returns the bits of v as an I64. Every NaN gives the same.
func widen(at ir.Builder, v *ir.Value) *ir.Value {
	if v.Type.IsFloat() {
		v = at.Select(at.FCmp(ir.UNO, v, v), at.Const(v.Type, 1), v)
		v = at.Emit(ir.OpBitcast, v.Type-ir.F32+ir.I32, v)
	}
	if v.Type == ir.I64 {
		return v
	}
	return at.Emit(ir.OpSExt, ir.I64, v)
}

// mix returns a digest of the I64 hash and v.
func mix(at ir.Builder, hash, v *ir.Value) *ir.Value {
	product := at.BinaryConst(ir.OpMul, at.Binary(ir.OpAdd, hash, widen(at, v)), 0x2545f4914f6cdd1d)
	return at.Binary(ir.OpXor, product, at.BinaryConst(ir.OpLShr, product, 29))
}

func printLine(at ir.Builder, hash *ir.Value) {
	at.Call("putint", ir.Void, at.Emit(ir.OpTrunc, ir.I32, hash))
	at.Call("putch", ir.Void, at.Const(ir.I32, '\n'))
}

// repeat emits a loop that threads a hash through body for 0 to count-1. It returns the place after it and the hash.
func repeat(at ir.Builder, count int, hash *ir.Value, body func(at ir.Builder, i, hash *ir.Value) (ir.Builder, *ir.Value)) (ir.Builder, *ir.Value) {
	header, after := at.Func().NewBlock(), at.Func().NewBlock()
	at.Jump(header)
	i, running := header.NewPhi(ir.I32, at.Const(ir.I32, 0)), header.NewPhi(ir.I64, hash)
	at, hash = body(ir.AtEnd(header), i, running)
	next := at.BinaryConst(ir.OpAdd, i, 1)
	at.Branch(at.ICmp(ir.SLT, next, at.Const(ir.I32, int64(count))), header, after)
	i.SetArg(1, next)
	running.SetArg(1, hash)
	return ir.AtEnd(after), hash
}
