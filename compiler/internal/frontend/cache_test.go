package frontend

import (
	"fmt"
	"maps"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// sharedHeader returns about 5,000 lines of macros, constants and functions.
func sharedHeader() string {
	var b strings.Builder
	b.WriteString("#ifndef SHARED_H\n#define SHARED_H\n#define MIX(a, b) ((a) * 31 + (b))\nconst int size = SIZE;\n")
	for i := range 500 {
		fmt.Fprintf(&b, `int f%d(int n) {
  int sum = %[1]d, i = 0, a[size] = {};
  while (i < n) {
    if (i %% 3 == 0 && sum > 7) a[i %% size] = MIX(sum, i);
    else sum = sum + a[(i + 1) %% size] / 2;
    i = i + 1;
  }
  return sum;
}

`, i)
	}
	return b.String() + "#endif\n"
}

func headerUser(header, prelude string, i int) Request {
	text := fmt.Sprintf("%s\n#include \"shared.h\"\nint main() { return f%d(getint()) + f%d(3); }", prelude, i%500, (i*7+1)%500)
	return files{"main.sy": text, "shared.h": header}.request()
}

func TestHeaderIsKeyedByWhatItReads(t *testing.T) {
	store, header := cache.NewStore(64<<20), sharedHeader()
	for i, c := range []struct {
		prelude         string
		parsed, checked bool // found in the cache
	}{
		{"#define SIZE 8", false, false},
		{"#define SIZE 8", true, true},
		{"// moved\n#define UNREAD 1\n#define  SIZE  8\nint unrelated;", true, true},
		{"#define SIZE 9", false, false},
		{"#define SIZE 8", true, true},
		{"#define SIZE 8\n#define sum total", false, false},
		{"#define SIZE 8\n#include \"shared.h\"", true, true},
	} {
		r := headerUser(header, c.prelude, i)
		cold := outcome(r)
		r.Cache = store.View()
		if diff := cmp.Diff(cold, outcome(r)); diff != "" {
			t.Errorf("%q: %s", c.prelude, diff)
		}
		counts := r.Cache.Counts()
		if parsed, checked := counts["header"].Hits > 0, counts["checked header"].Hits > 0; parsed != c.parsed || checked != c.checked {
			t.Errorf("%q: %v", c.prelude, counts)
		}
	}
}

func TestHeaderIsKeyedByTheDialect(t *testing.T) {
	for feature, header := range map[lang.Feature]string{
		lang.Static:    "static int x;",
		lang.Overloads: "void f(int x) {} void f(float x) {}",
	} {
		r := files{"main.sy": "#include \"a.h\"\nint main() { return 0; }", "a.h": header}.request()
		r.Cache = cache.NewStore(1 << 20).View()
		mustCompile(t, r)
		r.Dialect = lang.NewDialect("narrow", r.Dialect.Features()&^feature)
		if got := outcome(r); !strings.Contains(got, "which -std=narrow forbids") {
			t.Errorf("%s: a warm cache gives\n%s", header, got)
		}
	}
}

func TestCachedHeaderSeesWhetherACalleeWrites(t *testing.T) {
	store := cache.NewStore(1 << 20)
	for _, body := range []string{"putint(p[0]);", "p[0] = 2;", "p[0] = 3;", "putint(p[0]);"} {
		r := files{
			"main.sy": "void f(int p[]) { " + body + " }\n#include \"a.h\"\nint main() { return g(); }",
			"a.h":     "const int a[1] = {1}; int g() { const int b[1] = {1}; f(a); f(b); return a[0] + b[0]; }",
		}.request()
		cold := outcome(r)
		r.Cache = store.View()
		if diff := cmp.Diff(cold, outcome(r)); diff != "" {
			t.Errorf("%s: %s", body, diff)
		}
	}
}

func TestCachedHeaderSeesTheDialectsFacts(t *testing.T) {
	for _, c := range []struct {
		dialect  lang.Dialect
		header   string
		preludes []string
	}{
		{lang.BUAA, "int b = a + 1; int g() { return b; }", []string{"int a = 1;", "int a = 2;", "char a = 2;"}},
		{lang.Dialect{}, "int g() { t = t + f(); return t[0]; }", []string{
			"tensor int t[2]; int f() { return 1; }", "tensor int t[2]; int f() { t = 3; return 1; }", "tensor int t[2]; int f();", "int t[2]; int f();",
		}},
	} {
		store := cache.NewStore(1 << 20)
		for _, prelude := range c.preludes {
			r := files{"main.sy": prelude + "\n#include \"a.h\"\nint main() { return g(); }", "a.h": c.header}.request()
			r.Dialect = c.dialect
			cold := outcome(r)
			r.Cache = store.View()
			if diff := cmp.Diff(cold, outcome(r)); diff != "" {
				t.Errorf("%s: %s", prelude, diff)
			}
		}
	}
}

// editLines are what the property test builds its files from. '@' stands for a digit.
var editLines = []string{
	"", "// comment", "#pragma once", "#include \"a.h\"", "#include \"b.h\"", "#include \"c.h\"",
	"#undef N\n#define N @", "#undef N\n#define N 1", "#define M(x) (x + N)", "#undef M", "#define k N", "#undef k",
	"#if N > 1\n#undef N\n#define N 1\n#endif", "#ifdef M\nint viaMacro$() { return M(@); }\n#endif",
	"#ifndef K\n#define K\nconst int k[2] = {@, N};\n#endif", "#ifndef F\n#define F\nint f(int x) { return x + @; }\n#endif",
	"#ifndef G\n#define G\nint f(float x) { return __LINE__; }\n#endif", "#ifndef V\n#define V\nint v = @;\n#endif",
	"#ifndef V\n#define V\nfloat v;\n#endif", "#ifdef V\nint useV$() { return v + N; }\n#endif",
	"#ifdef K\nint useK$() { int a[k[0] + 1]; return a[1]; }\n#endif", "#if defined F || defined G\nint useF$() { return f(1.5) + f(N); }\n#endif",
	"int warned$() { int x; return x / (N - 1); }", "#ifndef P\n#define P\nvoid putint(float x) {}\n#endif", "void print$() { putint(N); }",
	"int p(int);\nint useP$() { return p(@); }", "#ifndef Q\n#define Q\nint p(int x) { return x * @; }\n#endif", "int getint();",
	"#ifndef T\n#define T\ntensor int t[N];\n#endif", "#ifdef T\ntensor int r();\nvoid useR$() { t = t + r(); }\n#endif",
	"#if defined T && !defined R\n#define R\ntensor int r() { return t * @; }\n#endif", "#if defined T && !defined R\n#define R\ntensor int r() { t = @; return t; }\n#endif",
	"int table$[2] = {\n#include \"values.h\"\n};",
}

func TestWarmEqualsCold(t *testing.T) {
	names := []string{"main.sy", "a.h", "b.h", "c.h"}
	rapid.Check(t, func(t *rapid.T) {
		store := cache.NewStore(rapid.SampledFrom([]int64{8 << 10, 1 << 20}).Draw(t, "limit"))
		folder, serial := files{"main.sy": "#include \"a.h\"\n#include \"b.h\"\n", "a.h": "", "b.h": "", "c.h": "", "values.h": "N, 2"}, 0
		var running sync.WaitGroup
		var warm, cold [30]string
		for step := range len(warm) {
			name := rapid.SampledFrom(names).Draw(t, "file")
			line := rapid.SampledFrom(editLines).Draw(t, "line")
			serial++
			line = strings.NewReplacer("@", fmt.Sprint(rapid.IntRange(0, 2).Draw(t, "digit")), "$", fmt.Sprint(serial)).Replace(line) + "\n"
			folder = maps.Clone(folder)
			previous := folder[name]
			if folder[name] = line + previous; rapid.Bool().Draw(t, "append") {
				folder[name] = previous + line
			}
			r := folder.request()
			r.Defines = []string{rapid.SampledFrom([]string{"N=1", "N=2"}).Draw(t, "define")}
			r.Library = rapid.SampledFrom([]string{"", "l"}).Draw(t, "library")
			cold[step] = outcome(r)
			r.Cache = store.View()
			running.Go(func() { warm[step] = outcome(r) })
			if strings.Contains(cold[step], "error:") {
				folder = maps.Clone(folder)
				folder[name] = previous
			}
			if rapid.Bool().Draw(t, "wait") {
				running.Wait()
			}
		}
		running.Wait()
		if diff := cmp.Diff(cold, warm); diff != "" {
			t.Fatal(diff)
		}
	})
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestCacheStaysWithinItsBound(t *testing.T) {
	const limit = 32 << 20
	header, padding := sharedHeader(), "/*"+strings.Repeat(" ", 1<<20)+"*/\n"
	before := liveBytes()
	store := cache.NewStore(limit)
	for i := range 12 {
		// The header reads a macro and a constant of a large source, which must not stay alive.
		r := headerUser(header, fmt.Sprintf("%sconst int n = 8;\n#define SIZE (n + %d)", padding, i), i)
		r.Cache = store.View()
		mustCompile(t, r)
	}
	held := liveBytes() - before
	runtime.KeepAlive(store)
	runtime.KeepAlive(header + padding)
	if held > limit || held < limit/3 {
		t.Errorf("a full cache of %d bytes holds %d", limit, held)
	}
}

func BenchmarkSharedHeader(b *testing.B) {
	header := sharedHeader()
	for _, mode := range []string{"cold", "warm"} {
		b.Run(mode, func(b *testing.B) {
			store := cache.NewStore(64 << 20)
			for i := 0; b.Loop(); i++ {
				r := headerUser(header, "#define SIZE 8", i)
				if mode == "warm" {
					r.Cache = store.View()
				}
				mustCompile(b, r)
			}
		})
	}
}
