package frontend

import (
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/compiler/internal/irgen"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

var numbered, nested = tooltest.Numbered, tooltest.Nested

func inMain(body string) string { return "int g; int main() { int x = getint(); " + body + " }" }

// allocations is the work of a compilation, in a measure that the machine's load does not change.
type allocations struct{ bytes, objects uint64 }

func cost(t *testing.T, r Request) (allocations, source.Diagnostics) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, diagnostics := Compile(t.Context(), r)
	runtime.ReadMemStats(&after)
	return allocations{after.TotalAlloc - before.TotalAlloc, after.Mallocs - before.Mallocs}, diagnostics
}

func expectRefusals(t *testing.T, cases map[string]files) {
	for name, folder := range cases {
		_, want, _ := strings.Cut(name, ": ")
		used, diagnostics := cost(t, folder.request())
		if !diagnostics.HasErrors() || !strings.Contains(diagnostics[0].Message, want) || used.bytes > 1500<<20 {
			t.Errorf("%s: after allocating %d MiB, got %.500s", name, used.bytes>>20, diagnostics.Text(false))
		}
	}
}

// shapesInARow returns n tensor functions that each take their shape from the next.
func shapesInARow(n int) string {
	text := "tensor int a[2];"
	for i := range n {
		text += fmt.Sprintf("tensor int f%d(); tensor int f%d() { return f%[1]d(); }\n", i+1, i)
	}
	return text + fmt.Sprintf("tensor int f%d() { return a; }", n)
}

func TestShapesWithinTheLimit(t *testing.T) { mustCompile(t, program(shapesInARow(15))) }

func TestLimits(t *testing.T) {
	chain := files{"main.sy": `#include "0.h"`}
	doubling := files{"main.sy": `#include "0.h"`, "40.h": ""}
	for i := range 300 {
		line := fmt.Sprintf("#include \"%d.h\"\n", i+1)
		if chain[fmt.Sprint(i, ".h")] = line; i < 40 {
			doubling[fmt.Sprint(i, ".h")] = line + line
		}
	}
	const deep = 50_000
	expectRefusals(t, map[string]files{
		"parentheses: nest more than":       {"main.sy": inMain("x = " + nested(deep, "(", "x", ")") + ";")},
		"signs: nest more than":             {"main.sy": inMain("x = " + nested(deep, "- ", "x", "") + ";")},
		"calls: nest more than":             {"main.sy": inMain(nested(deep, "f(", "x", ")") + ";")},
		"blocks: nest more than":            {"main.sy": inMain(nested(deep, "{", "", "}"))},
		"ifs: nest more than":               {"main.sy": inMain(nested(deep, "if (x) ", ";", ""))},
		"functions: nest more than":         {"main.sy": nested(deep, "void f() {", "", "}")},
		"initializers: nest more than":      {"main.sy": "int a[1] = " + nested(deep, "{", "", "}") + ";"},
		"condition: nests more than":        {"main.sy": "#if " + nested(deep, "(", "1", ")") + "\n#endif"},
		"choices: nests more than":          {"main.sy": "#if " + nested(deep, "1 ? 1 : ", "1", "") + "\n#endif"},
		"macro chain: macros nest":          {"main.sy": numbered(2000, "#define M@ M~\n") + "M2000"},
		"include chain: includes nest":      chain,
		"include doubling: more than":       doubling,
		"array: the array is too large":     {"main.sy": "int a[2147483647][2147483647][2147483647];"},
		"rank: the array is too large":      {"main.sy": "int a" + strings.Repeat("[1]", 1000) + ";"},
		"shapes: the limit of 15 functions": {"main.sy": shapesInARow(16)},
		"overloads: which is the limit":     {"main.sy": numbered(300, "void f(int a[][@]) {}\n")},
		"file: larger than 32 MiB":          {"main.sy": strings.Repeat(" ", 32<<20+1)},
		"pasting: more than 4000000 tok":    {"main.sy": "#define P(x) x##x\n#define Q(x) P(x)\n" + nested(40, "Q(", "a", ")")},
	})
}

func TestLimitOnTokens(t *testing.T) {
	tooltest.Slow(t)
	expectRefusals(t, map[string]files{
		"plain: tokens":     {"main.sy": strings.Repeat(";", 30<<20)},
		"body: tokens":      {"main.sy": "#define M " + strings.Repeat(";", 30<<20)},
		"doubling: tokens":  {"main.sy": "#define M0 ;\n" + numbered(60, "#define M@ M~ M~\n") + "M60"},
		"empty: tokens":     {"main.sy": "#define M0\n" + numbered(60, "#define M@ M~ M~\n") + "M60"},
		"arguments: tokens": {"main.sy": "#define D(x) x x\n" + nested(60, "D(", ";", ")")},
		"nested: tokens":    {"main.sy": "#define I(x) x\n" + nested(100_000, "I(", ";", ")")},
		"name: tokens":      {"main.sy": "#define M0 " + strings.Repeat("a", 1<<20) + "\n" + numbered(60, "#define M@ M~ M~\n") + "M60"},
	})
}

func TestHugeZeroedArraysCostNothing(t *testing.T) {
	used, diagnostics := cost(t, program(`int a[500000000] = {}; const int b[20000][20000] = {{}, {1}};
		int main() { int c[100000000] = {1}; return a[b[1][0]] + b[c[0]][0]; }`))
	if len(diagnostics) > 0 || used.bytes > 1<<20 {
		t.Errorf("%d bytes allocated\n%v", used.bytes, diagnostics)
	}
}

// shapes are programs that grow in one way each, with the size of the smaller of two.
var shapes = map[string]struct {
	size int
	text func(n int) string
}{
	"functions":   {2000, func(n int) string { return "int f0() { return 0; }\n" + numbered(n, "int f@() { return f~() + 1; }\n") }},
	"globals":     {2000, func(n int) string { return numbered(n, "int g@ = @;\n") }},
	"statements":  {2000, func(n int) string { return inMain(numbered(n, "x = x * 3 + @;\n")) }},
	"blocks":      {2000, func(n int) string { return inMain("while (x) {" + numbered(n, "if (x == @) break;\n") + "}") }},
	"dead blocks": {2000, func(n int) string { return inMain("while (x) { break;" + numbered(n, "if (x == @) break;\n") + "}") }},
	"else if":     {2000, func(n int) string { return inMain(numbered(n, "if (x == @) x = 0; else ") + ";") }},
	"locals":      {2000, func(n int) string { return inMain("int v0 = x;" + numbered(n, "int v@ = v~;\n")) }},
	"prototypes": {2000, func(n int) string {
		return numbered(n, "int f@(int);\n") + "int f0(int x) { return 0; }" + numbered(n, "int f@(int x) { return f~(x); }\n")
	}},
	"tensor calls": {1000, func(n int) string {
		return "tensor int t[99]; tensor int f() { t = 1; return t; }" + inMain("t = t"+strings.Repeat(" + f()", n)+";")
	}},
	"parameters":    {2000, func(n int) string { return "void f(int p0" + numbered(n, ", int p@") + ") {}" }},
	"operators":     {2000, func(n int) string { return inMain("return x" + numbered(n, " + x * @") + ";") }},
	"conditions":    {2000, func(n int) string { return inMain("if (x" + numbered(n, " && x != @") + ") return 1;") }},
	"initializers":  {2000, func(n int) string { return inMain(fmt.Sprintf("int a[%d] = {x%s};", n+1, numbered(n, ", @"))) }},
	"macros":        {2000, func(n int) string { return numbered(n, "#define M@(x) x + @\n") + inMain(numbered(n, "x = M@(x);")) }},
	"wide literals": {2000, func(n int) string { return inMain("float f = 0" + numbered(n, " + 300000000@0") + ";") }},
	"arrays passed": {2000, func(n int) string {
		return "void f(int p0[]" + numbered(n, ", int p@[]") + ") { p0[0] = 1; f(" + numbered(n, "p@, ") + "p0); }"
	}},
	"warnings":    {2000, func(n int) string { return inMain(numbered(n, "int v@; x = v@ / 0;")) }},
	"scopes":      {900, func(n int) string { return inMain(nested(n, "{ int y = g + x; ", "", "}")) }},
	"loops":       {400, func(n int) string { return inMain(nested(n, "while (x) { x = x - g; ", "", "}")) }},
	"parentheses": {900, func(n int) string { return inMain("return " + nested(n, "(x + ", "x", ")") + ";") }},
}

func TestAllocationsAreLinear(t *testing.T) {
	for name, shape := range shapes {
		small, _ := cost(t, program(shape.text(shape.size)))
		large, diagnostics := cost(t, program(shape.text(10*shape.size)))
		if diagnostics.HasErrors() || large.bytes > 15*small.bytes || large.objects > 15*small.objects {
			t.Errorf("%s: %+v, and %+v for ten times as many\n%v", name, small, large, diagnostics.Err())
		}
	}
}

// BenchmarkGrowth reports how many times as long a program of ten times the size takes; 10 is linear.
// The collector runs only between measurements, because a small heap would not trigger it at all.
func BenchmarkGrowth(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		b.Run(name, func(b *testing.B) {
			shape := shapes[name]
			small, large := program(shape.text(shape.size)), program(shape.text(10*shape.size))
			timeOf := func(r Request, times int) time.Duration {
				runtime.GC()
				start := time.Now()
				for range times {
					// On a new goroutine, so that each pays for growing its own stack.
					var done sync.WaitGroup
					done.Go(func() { _, _ = Compile(b.Context(), r) }) // the test above checks the result
					done.Wait()
				}
				return time.Since(start)
			}
			tenSmall, oneLarge := time.Hour, time.Hour
			for b.Loop() {
				tenSmall, oneLarge = min(tenSmall, timeOf(small, 10)), min(oneLarge, timeOf(large, 1))
			}
			b.ReportMetric(10*float64(oneLarge)/float64(tenSmall), "growth")
		})
	}
}

func BenchmarkStages(b *testing.B) {
	for _, c := range []struct{ name, text string }{
		{"functions", "#define SIZE 8\n" + sharedHeader()},
		{"locals", inMain(numbered(100_000, "  int i@ = @;\n"))},
	} {
		r, log := program(c.text), new(source.Log)
		tree := syntax.Parse(b.Context(), r.input(), log)
		checked := sema.Check(b.Context(), tree, sema.Options{}, log)
		stage := func(name string, run func() bool) {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(c.text)))
				b.ReportAllocs()
				for b.Loop() {
					if !run() {
						b.Fatal("the stage failed")
					}
				}
			})
		}
		stage("preprocess", func() bool { return syntax.Preprocess(b.Context(), r.input(), log) != nil })
		stage("parse", func() bool { return syntax.Parse(b.Context(), r.input(), log) != nil })
		stage("check", func() bool { return sema.Check(b.Context(), tree, sema.Options{}, log) != nil })
		stage("lower", func() bool {
			_, _, err := irgen.Generate(b.Context(), checked, irgen.Options{})
			return err == nil
		})
	}
}
