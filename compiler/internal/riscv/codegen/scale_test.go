package codegen

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// shapes returns functions of about n instructions that would make a careless back end quadratic.
func shapes(n int) map[string]*ir.Module {
	build := func(live int, step func(at ir.Builder, hash, v *ir.Value) (ir.Builder, *ir.Value)) *ir.Module {
		m := newTestModule()
		m.AddGlobal(&ir.Global{Name: "cell", Size: 8, Align: 8, Data: []ir.Datum{{Type: ir.I64, Bits: 5}}})
		at := define(m, "main", ir.External, ir.I32)
		values := make([]*ir.Value, live)
		for i := range values {
			values[i] = at.BinaryConst(ir.OpAdd, at.Load(ir.I64, at.Func().Global("cell"), 0), int64(i))
		}
		hash := values[0]
		for i := range n / 8 {
			at, hash = step(at, hash, values[i%live])
		}
		printLine(at, hash)
		at.Return(at.Const(ir.I32, 0))
		return m
	}
	straight := func(at ir.Builder, hash, v *ir.Value) (ir.Builder, *ir.Value) { return at, mix(at, hash, v) }
	branching := func(at ir.Builder, hash, v *ir.Value) (ir.Builder, *ir.Value) {
		return at, at.Select(at.ICmp(ir.SLT, hash, v), at.Binary(ir.OpAdd, hash, v), at.Binary(ir.OpSub, hash, v))
	}
	looping := func(at ir.Builder, hash, v *ir.Value) (ir.Builder, *ir.Value) {
		return repeat(at, 2, hash, func(at ir.Builder, _, hash *ir.Value) (ir.Builder, *ir.Value) { return at, mix(at, hash, v) })
	}
	return map[string]*ir.Module{
		"straight": build(8, straight), "straight and crowded": build(n/8, straight),
		"branching": build(8, branching), "branching and crowded": build(n/8, branching),
		"looping": build(40, looping),
	}
}

func TestLargeFunctions(t *testing.T) {
	for name, m := range shapes(8000) {
		want, err := interp.Run(m, nil, interp.Limits{Steps: 1 << 30, Memory: 1 << 28})
		if err != nil {
			t.Fatal(err)
		}
		expectOutput(t, name, link(t, generate(t, m, Options{Arch: isa.RV64GC, Optimize: true})), string(want.Stdout))
	}
}

func TestManyExitsShareTheirRestores(t *testing.T) {
	const exits = 500
	text := "int main() { int x = getint(), y = getint(); if (x) { int a = getint(), b = getint(), c = getint(); putint(0); if (x" +
		tooltest.Numbered(exits, " && a * @ + b != c") + ") x = a; } putint(x); return y; }"
	m := optimized(t, translate(t, text))
	unit, err := Generate(t.Context(), m, Options{Arch: isa.RV64GC, Optimize: true})
	if err != nil {
		t.Fatal(err)
	}
	if size := len(unit.Stmts); size > 5*exits {
		t.Errorf("%d statements for %d tests", size, exits)
	}
}

func benchmarkGenerate(b *testing.B, m *ir.Module, options Options) {
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		clone := m.Clone()
		b.StartTimer()
		if _, err := Generate(b.Context(), clone, options); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkLargeFunctions(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		modules := shapes(n)
		for _, name := range slices.Sorted(maps.Keys(modules)) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) { benchmarkGenerate(b, modules[name], Options{Arch: isa.RV64GC, Optimize: true}) })
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	paths, err := filepath.Glob("../../../../benchmarks/*.sy")
	if err != nil || len(paths) == 0 {
		b.Fatal("no benchmark programs: ", err)
	}
	for _, path := range paths {
		b.Run(filepath.Base(path), func(b *testing.B) {
			benchmarkGenerate(b, optimized(b, translate(b, tooltest.Read(b, path))), Options{Arch: isa.RV64GC, Optimize: true})
		})
	}
}
