package syntax

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestOutline(t *testing.T) {
	for _, c := range []struct{ name, text, includes, exports, private, free string }{
		{name: "top level", text: "const int a = n, b[2] = {1, m}; static float c; static void f() {} int g() { return a; }",
			exports: "a b g", private: "c f", free: "m n static"},
		{name: "scopes", text: "int f(int p[], int q) { { int x; x = p[q]; } while (q) { int y, q; } if (1) {} else { int z; z = q; } return x + y; } int g() { return q; }",
			exports: "f g", free: "q x y"},
		{name: "comments and strings", text: "/* int main() */ void f() { putf(\"int x; y\"); } // z", exports: "f", free: "putf"},
		{name: "directives", text: "#include \"a.h\"\n#include <b/c.h>\n#define H \"d.h\"\n#include H\n#define M(x) \\\n g(x)\n#pragma what\n#include\n#define",
			includes: "a.h b/c.h d.h", private: "H M", free: "g"},
		{name: "every branch", text: "#if A\nint f() { return a; }\n#else\nint g() { return b; }\n#endif", exports: "f g", free: "a b"},
		{name: "branches with one brace each", text: "#if A\nint f(int x) {\n#else\nint f(float x) {\n#endif\n return x; }\nint main() {}", exports: "f main"},
		{name: "syntax from a macro", text: "int main() { int i; EACH(i) { work(i); } return done; }", exports: "main", free: "EACH done work"},
		{name: "prototypes", text: "int f(int x, int[]); int g(float y); int g(float z) { return f(x); }", exports: "g", free: "f x"},
		{name: "dialects", text: "tensor int t[n]; char f(char c) { for (c = m; ; ) { char d = 'e'; t = t @ d; } }", exports: "f t", free: "char for m n tensor"},
		{name: "many errors", text: strings.Repeat("wrong = 1;\n", 50) + "int main() {}", exports: "main", free: "wrong"},
	} {
		o := ReadOutline(c.text)
		var exports, private, free []string
		for _, name := range slices.Sorted(maps.Keys(o.Defines)) {
			if o.Defines[name] {
				exports = append(exports, name)
			} else {
				private = append(private, name)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(o.Uses)) {
			if _, defined := o.Defines[name]; !defined {
				free = append(free, name)
			}
		}
		got := [...]string{strings.Join(o.Includes, " "), strings.Join(exports, " "), strings.Join(private, " "), strings.Join(free, " ")}
		if want := [...]string{c.includes, c.exports, c.private, c.free}; got != want {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}
