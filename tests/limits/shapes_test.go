package limits

import (
	"fmt"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

var numbered, nested = tooltest.Numbered, tooltest.Nested

// inMain keeps body alive: what it reads is unknown, and what it writes is printed.
func inMain(body string) string {
	return "int g[1000]; int main() { int x = getint(), y = getarray(g); " + body + " putarray(y, g); return x; }"
}

func recursions(n int) string {
	return numbered(n, "int f@(int n, int m) { if (n < 2) return m; return f@(n - 1, m) + f@(n - 2, m + @); }\n") + inMain(numbered(n, "x = x + f@(y, x);"))
}

// shapes are programs that grow in one way each.
var shapes = []struct {
	name string
	size int // of the smaller of two programs
	text func(n int) string
}{
	{"large arrays", 40, func(n int) string {
		return "int x, all[64][128];" + numbered(n, `int flags@[64][128];
			void f@(int n) { int i = 0; while (i < n) { x = x + all[i][@ % 128] + flags@[i][x]; flags@[i][n] = all[n][i]; i = i + 1; } all[n][x] = @; }
			`) + "int main() {" + numbered(n, "f@(getint()); f@(getint());") + "return x; }"
	}},
	{"copies of one table", 100, func(n int) string {
		return fmt.Sprintf("int table[%d] = {1%s};", 200*n+1, strings.Repeat(", 2, 3", 100*n)) +
			numbered(n, "int copy@[9000]; void f@(int i) { copy@[i] = table[i]; putint(copy@[i / 2]); }\n") + inMain(numbered(n, "f@(x);"))
	}},
	{"call chain", 500, func(n int) string {
		return "int f0(int x) { return getint(); }\n" + numbered(n, "int f@(int x) { putint(x); return f~(x + 1) * @; }\n") + inMain(fmt.Sprintf("x = f%d(x);", n))
	}},
	{"functions", 300, func(n int) string {
		return numbered(n, "int f@(int a[], int n) { int s = 0; while (n > 0) { n = n - 1; s = s + a[n] * @; } return s; }\n") + inMain(numbered(n, "x = x + f@(g, y);\n"))
	}},
	{"globals", 1000, func(n int) string {
		return numbered(n, "int v@ = @;\n") + "void f(int x) { if (x) f(x - 1); putint(0" + numbered(n, " + v@") + "); }" + inMain(numbered(n, "v@ = v@ + x;")+"f(x); f(y);")
	}},
	{"chain of globals", 1000, func(n int) string {
		return "int v0;" + numbered(n, "int v@;\n") + inMain("v0 = x;"+numbered(n, "v@ = v~ + 1;\n")+fmt.Sprintf("x = v%d;", n))
	}},
	{"chain of globals in a loop", 1000, func(n int) string {
		return "int v0;" + numbered(n, "int v@;\n") + inMain("while (x) { v0 = getint();"+numbered(n, "v@ = v@ + v~;\n")+fmt.Sprintf("x = v%d; }", n))
	}},
	{"chain of globals through calls", 400, func(n int) string {
		return "int v0; int f0(int x) { return v0 + x; }\n" + numbered(n, "int v@; int f@(int x) { v@ = v@ + v~; return f~(x) + v@; }\n") + inMain(fmt.Sprintf("x = f%d(x);", n))
	}},
	{"chain of globals through loops", 100, func(n int) string {
		return "int v0;" + numbered(n, "int v@; void f@() { while (v~ > 0) { v@ = v@ + v~ % 7; v~ = v~ - 1; } }\n") + inMain("v0 = x;"+numbered(n, "f@();")+fmt.Sprintf("x = v%d;", n))
	}},
	{"chain of constants", 2000, func(n int) string {
		return "const int c0[1] = {1};" + numbered(n, "const int c@[1] = {c~[0] + 1};\n") + inMain(fmt.Sprintf("x = c%d[y];", n))
	}},
	{"recursions", 100, recursions},
	{"linear recursions in a loop", 200, func(n int) string {
		return numbered(n, "int f@(int n) { if (n < 1) return @; return f@(n / 2) * 3 % 7; }\n") + inMain("while (y) {"+numbered(n, "x = f@(x);")+"y = y - 1; }")
	}},
	{"local table", 5000, func(n int) string {
		return inMain(fmt.Sprintf("float a[%d][2] = {0%s}; a[x][1] = 3; x = a[y][x];", n, numbered(n, ", @")))
	}},
	{"sparse local tables", 1500, func(n int) string { return inMain(numbered(n, "{ int a[4096] = {@}; x = a[x]; }\n")) }},
	{"statements", 2000, func(n int) string { return inMain(numbered(n, "x = x * y + @;\n")) }},
	{"stores", 1000, func(n int) string { return inMain(numbered(n, "g[x + @] = g[y + @] + g[@ % 1000];\n")) }},
	{"blocks", 1000, func(n int) string { return inMain(numbered(n, "if (x > g[@ % 1000]) x = x - y; else putint(x);\n")) }},
	{"unpredictable branches", 400, func(n int) string {
		return inMain("while (x) {" + numbered(n, "if (g[@ % 1000] > y) x = x + y; y = y * 33 + x;\n") + "getarray(g); }")
	}},
	{"exits", 1000, func(n int) string {
		return inMain("while (x) {" + numbered(n, "x = x + y; if (x == @) break;\n") + "}")
	}},
	{"else if", 1000, func(n int) string { return inMain(numbered(n, "if (x == @) x = y * @; else ") + ";") }},
	{"conditions", 1000, func(n int) string { return inMain("if (x" + numbered(n, " && x * @ != y") + ") x = 1;") }},
	{"loops", 200, func(n int) string {
		return inMain(numbered(n, "{ int i = 0; while (i < y) { g[i] = g[i] * @ + x; i = i + 1; } x = g[x]; }\n"))
	}},
	{"live locals", 1000, func(n int) string {
		return inMain(numbered(n, "int v@ = getint();\n") + "while (x) { x = getint(); v1 = v2 + x; }" + numbered(n, "putint(v@);\n"))
	}},
	{"locals in branches", 300, func(n int) string {
		return inMain(numbered(n, "int v@ = 0; if (getint()) v@ = getint();\n") + numbered(n, "putint(v@);\n"))
	}},
	{"parameters", 1000, func(n int) string {
		return "void f(int p0" + numbered(n, ", int p@") + ") {" + numbered(n, "putint(p@);") + "}" + inMain("f(x"+numbered(n, ", x + @")+"); f(y"+numbered(n, ", y")+");")
	}},
	{"operators", 2000, func(n int) string { return inMain("x = x" + numbered(n, " + g[@ % 1000] / (y + @)") + ";") }},
	{"local initializers", 2000, func(n int) string {
		return inMain(fmt.Sprintf("int a[%d] = {x%s}; x = a[y];", n+1, numbered(n, ", x + @")))
	}},
	{"global initializers", 20000, func(n int) string {
		return fmt.Sprintf("int a[%d] = {0%s};", n+1, numbered(n, ", @")) + inMain("x = a[y];")
	}},
	{"nested scopes", 900, func(n int) string { return inMain(nested(n, "{ int z = x + y; x = z * z; ", "", "}")) }},
	{"nested ifs", 400, func(n int) string { return inMain(nested(n, "if (x > y) { x = getint(); ", "", "putint(x); }")) }},
	{"nested loops", 100, func(n int) string {
		return inMain(nested(n, "{ int i = 0; while (i < y) { i = i + 1; ", "x = x * 3 + i;", "}}"))
	}},
	{"nested parentheses", 900, func(n int) string { return inMain("x = " + nested(n, "(y + x * ", "x", ")") + ";") }},
}
