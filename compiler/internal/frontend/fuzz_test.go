package frontend

import (
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/library"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

func addSeeds(f *testing.F, add func(text string)) {
	for _, archive := range archives(f) {
		for _, file := range archive.Files {
			if file.Name != "want" {
				add(string(file.Data))
			}
		}
	}
	add(`const int n = 2; static float a[n][2] = {{1}, 2.5}; int f(int p[][2], float x) { return p[0][1] && !x; }
		int f(int i) { asm("add%i2 %0, %1, %z2" : "=r"(i) : "0"(i), "rI"(n) : "t0"); return -i; }
		int main() { int b[2][2] = {f(1)}; while (a[0][1] < n || f(b, 1)) { if (b[0][0] % 2) break; else continue; } putf("%f\n", a[1][0]); }`)
	add(`const tensor int c[2][2] = 3; tensor float t[9][9], u[2][2] = -c @ c / 2; tensor float r(int, float[][9]);
		int main() { tensor int m[2][2][2] = {1}; m[0] = m[1] % 2 @ u; t = t + r(1, -t) * 2; while (t[0][0]) r(2, t); }
		tensor float r(int n, tensor float p[][9]) { if (n) return r(n - 1, p) @ t; p[0] = p[1]; return +t; }`)
	add(`char s[2][3] = {"ab", 'c'}, z = s[0][1]; char f(char, char[]); char f(char c, char p[]) { asm("" : "+r"(p[0])); return c; }
		int main() { char l[4] = "x"; for (int i = 0, j; ; i = 1, z = f(1.5, l)) if (getchar()) continue; else printf("%c", s[i][0]); }`)
}

// FuzzCompile checks that any text gives a located error, or IR that is valid and survives a library's file.
func FuzzCompile(f *testing.F) {
	addSeeds(f, func(text string) { f.Add(text, false, false) })
	f.Fuzz(func(t *testing.T, text string, strict, coverage bool) {
		syntax.ReadOutline(text)
		if _, err := source.Decode([]byte(text)); err != nil {
			t.Skip("this error is about the whole file, so it has no line")
		}
		r := program(text)
		r.Coverage, r.Library = coverage, "l"
		if strict {
			r.Dialect = lang.SysY2022
		} else if strings.Contains(text, "char") {
			r.Dialect = lang.BUAA
		}
		unit, diagnostics := Compile(t.Context(), r)
		if (unit == nil) != diagnostics.HasErrors() || unit == nil && diagnostics[0].Line == 0 {
			t.Fatalf("unit %v with\n%v", unit, diagnostics)
		}
		if unit == nil {
			return
		}
		if err := unit.Module.Verify(); err != nil {
			t.Fatal(err)
		}
		module := library.Module{Interface: unit.Interface, IR: unit.Module, Coverage: unit.Coverage}
		if _, err := library.ReadModule("l.sym", module.Encode(), nil); err != nil {
			t.Fatal(err)
		}
	})
}

// FuzzPreprocess checks that a header gives the same outcome from the cache, whoever put it there.
func FuzzPreprocess(f *testing.F) {
	addSeeds(f, func(text string) { f.Add("#define N 1", text) })
	f.Add("#define S(x) #x\n#define V(a, ...) a, ## __VA_ARGS__", strings.Join(editLines, "\n"))
	f.Fuzz(func(t *testing.T, prelude, header string) {
		store := cache.NewStore(1 << 20)
		for _, prelude := range []string{"", prelude, "\n" + prelude} {
			r := files{"main.sy": prelude + "\n#include \"a.h\"\n", "a.h": header}.request()
			if text, diagnostics := Preprocess(t.Context(), r); text != nil && diagnostics.HasErrors() {
				t.Fatalf("text with errors:\n%v", diagnostics)
			}
			cold := outcome(r)
			r.Cache = store.View()
			if warm := outcome(r); warm != cold {
				t.Fatalf("cold:\n%s\nwarm:\n%s", cold, warm)
			}
		}
	})
}
