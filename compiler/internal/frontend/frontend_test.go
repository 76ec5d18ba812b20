package frontend

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/library"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// files is a folder in memory. Its source is main.sy.
type files map[string]string

func (f files) request() Request {
	return Request{Sources: []string{"main.sy"}, ReadFile: func(path string) ([]byte, error) {
		text, ok := f[path]
		if !ok {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}}
}

func program(text string) Request { return files{"main.sy": text}.request() }

func mustCompile(t testing.TB, r Request) *Unit {
	t.Helper()
	unit, diagnostics := Compile(t.Context(), r)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	if err := unit.Module.Verify(); err != nil {
		t.Fatal(err)
	}
	return unit
}

// outcome is all that a compilation shows.
func outcome(r Request) string {
	unit, diagnostics := Compile(context.Background(), r)
	text := diagnostics.Text(false)
	if unit != nil {
		text += string(llvm.PrintWith(unit.Module, llvm.Options{Positions: true}))
	}
	return text
}

func mustLibrary(t *testing.T, name, text string) *Unit {
	t.Helper()
	r := program(text)
	r.Library = name
	return mustCompile(t, r)
}

func TestInterpreterHasEveryBuiltin(t *testing.T) {
	arguments := map[lang.Type]string{lang.Int: "1", lang.Float: "1.5", lang.IntArray: "ints", lang.FloatArray: "floats", lang.String: `"text"`}
	for _, f := range lang.Runtime {
		if !f.Builtin {
			continue
		}
		var list []string
		for _, param := range f.Params {
			list = append(list, arguments[param])
		}
		unit := mustCompile(t, program(fmt.Sprintf("int ints[1]; float floats[1]; int main() { %s(%s); }", f.Symbol, strings.Join(list, ", "))))
		if _, err := interp.Run(unit.Module, []byte("1 2"), interp.Limits{}); err != nil {
			t.Errorf("%s: %v", f.Symbol, err)
		}
	}
}

// symbols lists what a module defines, marking what it exports with '+'.
func symbols(m *ir.Module) string {
	var names []string
	add := func(name string, linkage ir.Linkage) {
		if linkage == ir.External {
			name = "+" + name
		}
		names = append(names, name)
	}
	for _, g := range m.Globals {
		if !g.Declared {
			add(g.Name, g.Linkage)
		}
	}
	for _, f := range m.Funcs {
		if f.HasBody() {
			add(f.Name, f.Linkage)
		}
	}
	return strings.Join(names, " ")
}

func TestWhatIsEmittedAndExported(t *testing.T) {
	for _, c := range []struct {
		name, text, library, keep, want string
	}{
		{name: "only what main reaches", want: "used f +main", text: `int used, unused; const int n = 1;
			int f() { return used; } int g() { return unused; } int main() { return f() + n; }`},
		{name: "no unused overload", want: "f.1f +main", text: `int f(int x) { return 1; } int f(float x) { return 2; }
			int main() { return f(1.0); }`},
		{name: "nothing for an inactive #if", want: "+main", text: "void f() {}\nint main() {\n#if 0\nf();\n#endif\n}"},
		{name: "without main", want: "+v +n helper +f", text: `int v; const int n = 1; static int unused;
			static void helper() {} void f() { helper(); }`},
		{name: "kept", keep: "f g", want: "+f +main", text: "void f() {} static void g() {} int main() {}"},
		{name: "mentioned", want: "+v +f +main", text: `int v; void f() {} void call() {} int main() { asm("call f\n1: la t0, v # call"); }`},
		{name: "reserved", want: "memset..own putint..own +main", text: "void memset() {} void putint() {} int main() { memset(); putint(); }"},
		{name: "only in C's library", want: "abs +main", text: "void abs() {} int main() { abs(); }"},
		{name: "hiding the runtime", want: "+f +putch..own +memcpy", text: "void f() { putch(1); } void putch() {} void memcpy() {}"},
		{name: "locals in static memory", want: "main.a main.a.2 main.n main..string0 +main",
			text: `int main() { const int a[1] = {1}, k = 2; { const int a[1] = {2}; } static int n; putf("x"); }`},
		{name: "library", library: "math", want: "math$v +math$f", text: "static int v; const int n = 1; int f() { return v; }"},
		{name: "label", library: "@@m+//a:b", want: "+_m___a_b.51de38737e39$f", text: "void f() {}"},
	} {
		r := program(c.text)
		r.Library, r.Keep = c.library, strings.Fields(c.keep)
		if got := symbols(mustCompile(t, r).Module); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSavedFormsGiveTheSameProgram(t *testing.T) {
	const clean = "#define N \\\n  2\n// note\nint main() {\n  /* a\n b */ int x;\n  starttime();\n  return x + N;\n}\n"
	inUTF16 := func(mark string, high int) string {
		for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(clean, "note", "注释"))) {
			pair := []byte{byte(unit), byte(unit)}
			pair[high] = byte(unit >> 8)
			mark += string(pair)
		}
		return mark
	}
	want := outcome(program(clean))
	if !strings.Contains(want, "main.sy:8:10: warning") || !strings.Contains(want, "@_sysy_starttime(i32 7)") {
		t.Fatalf("the clean file gives\n%s", want)
	}
	for name, saved := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-8 mark":      "\uFEFF" + clean,
		"UTF-16LE":        inUTF16("\xFF\xFE", 1),
		"UTF-16BE":        inUTF16("\xFE\xFF", 0),
		"GBK":             strings.ReplaceAll(clean, "note", "\xD7\xA2\xCA\xCD\x95\x5C"),
		"Latin-1":         strings.ReplaceAll(clean, "note", "caf\xE9"),
		"tab, form feed":  strings.ReplaceAll(clean, "  starttime", "\f\tstarttime"),
		"blank after \\":  strings.ReplaceAll(clean, "\\\n", "\\ \n"),
		"no last newline": strings.TrimSpace(clean),
		"Ctrl-Z":          clean + "\x1a",
	} {
		if diff := cmp.Diff(want, outcome(program(saved))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestSourcesAreOneUnit(t *testing.T) {
	r := files{"a.sy": "#define TWICE(x) (2 * (x))\nstatic int f() { return N; }", "b.sy": "int main() { return TWICE(f()) + ON; }"}.request()
	r.Sources, r.Defines = []string{"a.sy", "b.sy"}, []string{"N=20", "ON"}
	result, err := interp.Run(mustCompile(t, r).Module, nil, interp.Limits{})
	if err != nil || result.ExitCode != 41 {
		t.Errorf("got %+v, %v; want 41", result, err)
	}
}

func TestImports(t *testing.T) {
	a := mustLibrary(t, "a", "const int n[2] = {0, 3}; int both, onlyA; static int secret; int f(int x) { return x; } int f(float x) { return 0; }").Interface
	b := mustLibrary(t, "b", "int both; void putch(int c) {}").Interface
	for text, want := range map[string]string{
		"int v[n[1]]; int main() { return v[onlyA]; }": "@a$onlyA = external",
		"int main() { return f(1.5); }":                "@a$f.1f(",
		"int main() { putch(1); }":                     "call void @b$putch",
		"int both; int main() { return both; }":        "@both = internal",
		`int main() { asm("la t0, onlyA"); }`:          "la t0, a$$onlyA",
		"int main() { return both; }":                  "'both' is ambiguous: both a and b define it",
		"int main() { return secret; }":                "'secret' is not defined",
		"int main() { return f(); }":                   "candidate: int f(float), from a",
	} {
		r := program(text)
		r.Imports = []*library.Interface{a, b, a}
		if got := strings.ReplaceAll(outcome(r), `"`, ""); !strings.Contains(got, want) {
			t.Errorf("%s: no %q in\n%s", text, want, got)
		}
	}
}

func TestInterfaceIgnoresBodiesAndPositions(t *testing.T) {
	before := mustLibrary(t, "l", "int v = 1; const int n = 2; int f(int a[]) { return 1; }")
	after := mustLibrary(t, "l", "\nstatic int g() { return 3; }\nint f(int b[]) { const int t[1] = {1}; return g(); }\nconst int n = 1 + 1; int v = 5;")
	if diff := cmp.Diff(string(before.Interface.Encode()), string(after.Interface.Encode())); diff != "" {
		t.Error(diff)
	}
}

func TestDeclaredHeaders(t *testing.T) {
	folder := files{"main.sy": "#include \"sylib.h\"\n#include \"a.h\"\nint main() { return A; }", "a.h": "#error the wrong one", "inc/a.h": "#define A 1"}
	r := folder.request()
	r.Target, r.IncludeDirs = "//p:t", []string{"inc"}
	if got, want := outcome(r), "main.sy:2:10: error: 'a.h' is not a declared header of //p:t: add it to"; !strings.HasPrefix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
	r.Headers = []string{"./inc/a.h"}
	mustCompile(t, r)
}

func TestContestHeaderIsSkipped(t *testing.T) {
	mustCompile(t, files{"main.sy": "#include \"sylib.h\"\nint main() { starttime(); }", "sylib.h": "#include <stdio.h>\nvoid _sysy_starttime(int);"}.request())
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if unit, diagnostics := Compile(ctx, program("int main() {}")); unit != nil || !diagnostics.HasErrors() {
		t.Errorf("got %v, %v", unit, diagnostics)
	}
}

func TestInlineAssemblyLowering(t *testing.T) {
	for statement, want := range map[string]string{
		`asm("a %0 $1");`: `volatile "a %0 $$1" "~{memory}"`,
		`asm("%0 %z1 %i[k] %1x %% %=" : "=r"(i) : "rJ"(i), [k]"rI"(7));`:     `"$0 ${1:z} ${2:i} ${1}x % ${:uid}" "=r,rJ,I" i32 i32`,
		`__asm__ volatile("" : "+r"(i), "=&f"(x) :: "a0", "fa1", "memory");`: `volatile "" "=r,=&f,0,~{x10},~{f11},~{memory}" i32`,
		`asm("" : "+m"(a[i]), "=A"(i) : "m"(a), "r"(a), "r"("s"));`:          `"" "=*m,=*A,*m,r,r,*m" ptr ptr ptr ptr ptr ptr`,
		`asm("" : [o]"=r"(x) : "[o]"(x), "f"(i), "rf"(x), "rm"(i < 1));`:     `"" "=r,0,f,f,r" i32 float float i32`,
		`asm("" : "=r,m"(i) : "I,r"(5000));`:                                 `"" "=*m,r" ptr i32`,
		`asm("" :: "i"(5000), "rI"(5000), "K"(31), "rJ"(0));`:                `volatile "" "i,rI,K,J" i32 i32 i32 i32`,
	} {
		main := mustCompile(t, program("int i, a[2]; float x; int main() { "+statement+" }")).Module.Func("main")
		values := slices.Collect(main.Values())
		v := values[slices.IndexFunc(values, func(v *ir.Value) bool { return v.Op == ir.OpAsm })]
		got := fmt.Sprintf("%q %q", v.Asm.Template, v.Asm.Constraints)
		if v.Flags&ir.Volatile != 0 {
			got = "volatile " + got
		}
		for _, argument := range v.Args {
			got += " " + argument.Type.String()
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", statement, got, want)
		}
	}
}
