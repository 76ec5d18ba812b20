package frontend

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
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

// cost returns the bytes allocated and the processor time used by a compilation.
func cost(t *testing.T, r Request) (uint64, time.Duration, source.Diagnostics) {
	used := func() (uint64, time.Duration) {
		var stats runtime.MemStats
		var usage syscall.Rusage
		runtime.ReadMemStats(&stats)
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			t.Fatal(err)
		}
		return stats.TotalAlloc, time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	bytesBefore, timeBefore := used()
	// On a new goroutine, so that each pays for its own stack.
	done := make(chan source.Diagnostics)
	go func() {
		_, diagnostics := Compile(t.Context(), r)
		done <- diagnostics
	}()
	diagnostics := <-done
	bytes, elapsed := used()
	return bytes - bytesBefore, elapsed - timeBefore, diagnostics
}

func expectRefusals(t *testing.T, cases map[string]files) {
	for name, folder := range cases {
		_, want, _ := strings.Cut(name, ": ")
		bytes, elapsed, diagnostics := cost(t, folder.request())
		t.Logf("%s: %d MiB, %v", name, bytes>>20, elapsed)
		if !diagnostics.HasErrors() || !strings.Contains(diagnostics[0].Message, want) || bytes > 1500<<20 {
			t.Errorf("%s: after allocating %d MiB, got %.500s", name, bytes>>20, diagnostics.Text(false))
		}
	}
}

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
		"parentheses: nest more than":    {"main.sy": inMain("x = " + nested(deep, "(", "x", ")") + ";")},
		"signs: nest more than":          {"main.sy": inMain("x = " + nested(deep, "- ", "x", "") + ";")},
		"calls: nest more than":          {"main.sy": inMain(nested(deep, "f(", "x", ")") + ";")},
		"blocks: nest more than":         {"main.sy": inMain(nested(deep, "{", "", "}"))},
		"ifs: nest more than":            {"main.sy": inMain(nested(deep, "if (x) ", ";", ""))},
		"functions: nest more than":      {"main.sy": nested(deep, "void f() {", "", "}")},
		"initializers: nest more than":   {"main.sy": "int a[1] = " + nested(deep, "{", "", "}") + ";"},
		"condition: nests more than":     {"main.sy": "#if " + nested(deep, "(", "1", ")") + "\n#endif"},
		"choices: nests more than":       {"main.sy": "#if " + nested(deep, "1 ? 1 : ", "1", "") + "\n#endif"},
		"macro chain: macros nest":       {"main.sy": numbered(2000, "#define M@ M~\n") + "M2000"},
		"include chain: includes nest":   chain,
		"include doubling: more than":    doubling,
		"array: the array is too large":  {"main.sy": "int a[2147483647][2147483647][2147483647];"},
		"rank: the array is too large":   {"main.sy": "int a" + strings.Repeat("[1]", 1000) + ";"},
		"overloads: which is the limit":  {"main.sy": numbered(300, "void f(int a[][@]) {}\n")},
		"file: larger than 32 MiB":       {"main.sy": strings.Repeat(" ", 32<<20+1)},
		"pasting: more than 4000000 tok": {"main.sy": "#define P(x) x##x\n#define Q(x) P(x)\n" + nested(40, "Q(", "a", ")")},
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
	bytes, _, diagnostics := cost(t, program(`int a[500000000] = {}; const int b[20000][20000] = {{}, {1}};
		int main() { int c[100000000] = {1}; return a[b[1][0]] + b[c[0]][0]; }`))
	if len(diagnostics) > 0 || bytes > 1<<20 {
		t.Errorf("%d bytes allocated\n%v", bytes, diagnostics)
	}
}

// shapes are programs that grow in one way each, with the size of the smaller of two.
var shapes = map[string]struct {
	size int
	text func(n int) string
}{
	"functions":    {2000, func(n int) string { return "int f0() { return 0; }\n" + numbered(n, "int f@() { return f~() + 1; }\n") }},
	"globals":      {2000, func(n int) string { return numbered(n, "int g@ = @;\n") }},
	"statements":   {2000, func(n int) string { return inMain(numbered(n, "x = x * 3 + @;\n")) }},
	"blocks":       {2000, func(n int) string { return inMain("while (x) {" + numbered(n, "if (x == @) break;\n") + "}") }},
	"dead blocks":  {2000, func(n int) string { return inMain("while (x) { break;" + numbered(n, "if (x == @) break;\n") + "}") }},
	"else if":      {2000, func(n int) string { return inMain(numbered(n, "if (x == @) x = 0; else ") + ";") }},
	"locals":       {2000, func(n int) string { return inMain("int v0 = x;" + numbered(n, "int v@ = v~;\n")) }},
	"parameters":   {2000, func(n int) string { return "void f(int p0" + numbered(n, ", int p@") + ") {}" }},
	"operators":    {2000, func(n int) string { return inMain("return x" + numbered(n, " + x * @") + ";") }},
	"conditions":   {2000, func(n int) string { return inMain("if (x" + numbered(n, " && x != @") + ") return 1;") }},
	"initializers": {2000, func(n int) string { return inMain(fmt.Sprintf("int a[%d] = {x%s};", n+1, numbered(n, ", @"))) }},
	"macros":       {2000, func(n int) string { return numbered(n, "#define M@(x) x + @\n") + inMain(numbered(n, "x = M@(x);")) }},
	"warnings":     {2000, func(n int) string { return inMain(numbered(n, "int v@; x = v@ / 0;")) }},
	"scopes":       {900, func(n int) string { return inMain(nested(n, "{ int y = g + x; ", "", "}")) }},
	"loops":        {400, func(n int) string { return inMain(nested(n, "while (x) { x = x - g; ", "", "}")) }},
	"parentheses":  {900, func(n int) string { return inMain("return " + nested(n, "(x + ", "x", ")") + ";") }},
}

func TestMemoryIsLinear(t *testing.T) {
	for name, shape := range shapes {
		small, _, _ := cost(t, program(shape.text(shape.size)))
		large, _, diagnostics := cost(t, program(shape.text(10*shape.size)))
		if diagnostics.HasErrors() || large > 15*small {
			t.Errorf("%s: %d bytes, and %d for ten times as many\n%v", name, small, large, diagnostics.Err())
		}
	}
}

// TestTimeIsLinear compares one large program with ten small ones. The collector
// runs only between them: in a small heap it would not run at all.
func TestTimeIsLinear(t *testing.T) {
	tooltest.Slow(t)
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for name, shape := range shapes {
		small, large := program(shape.text(shape.size)), program(shape.text(10*shape.size))
		timeOf := func(r Request, times int) (total time.Duration) {
			runtime.GC()
			for range times {
				_, elapsed, _ := cost(t, r)
				total += elapsed
			}
			return total
		}
		tenSmall, oneLarge := time.Hour, time.Hour
		for range 7 {
			tenSmall, oneLarge = min(tenSmall, timeOf(small, 10)), min(oneLarge, timeOf(large, 1))
		}
		ratio := 10 * float64(oneLarge) / float64(tenSmall)
		if t.Logf("%s: %.1f", name, ratio); ratio > 15 {
			t.Errorf("%s: ten times as many take %.1f times as long", name, ratio)
		}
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
