package lang

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// checkDialect runs each case of a folder unoptimized, optimized, and on the checker.
func checkDialect(t *testing.T, folder, std string, refusal string, refusingFlags ...string) {
	eachCase(t, folder, func(t *testing.T, source string) {
		expectOutput(t, source, build(t, source, std, "-O0"))
		expectOutput(t, source, build(t, source, std, "-verify"))
		expectRefusal(t, refusal, append(refusingFlags, source)...)
		name := strings.TrimSuffix(source, ".sy")
		stdin, _ := os.ReadFile(name + ".in") // Some cases have none.
		checked := tooltest.Try(t, string(stdin), tooltest.Sysy(t), "check", std, source)
		if got, want := fmt.Sprintln(checked.Stdout+fmt.Sprint(checked.ExitCode)), tooltest.Read(t, name+".out"); got != want {
			t.Errorf("sysy check gives\n%s%s", got, checked.Stderr)
		}
	})
}

func TestTensors(t *testing.T) {
	checkDialect(t, "tensors", "-std=sysy2026", "'tensor' is an extension", "-std=sysy2022")
}

func TestBUAA(t *testing.T) { checkDialect(t, "buaa", "-std=buaa", "-std=buaa allows this") }

// linkWithLibc links as the contest does, so the stack is qemu's, of 8 MiB.
func linkWithLibc(t *testing.T, args ...string) []byte {
	assembly := tooltest.Temp(t, "x.s", build(t, append(args, "-S")...))
	return tooltest.Build(t, tooltest.GNU+"gcc", "-static", assembly, "../../toolchains/host/sylib.c")
}

func expectExit(t *testing.T, executable []byte, stdin string, want int) {
	t.Helper()
	if got := tooltest.Emulate(t, executable, stdin); got.ExitCode != want {
		t.Errorf("got %+v, want the exit code %d", got, want)
	}
}

func TestLargeTemporariesAreNotOnTheStack(t *testing.T) {
	source := tooltest.Temp(t, "large.sy", []byte(`
		tensor int a[1500][1500], column[1500][1], row[1][1500];
		int corner(int t[][1500]) { return t[1499][1499]; }
		tensor int deep(int n) { if (n == 0) return column @ row; return deep(n - 1) + 1; }
		int main() { column = getint(); row = 3; return corner(a + 1) + corner(deep(2)); }`))
	for _, level := range []string{"-O0", "-O1"} {
		expectExit(t, linkWithLibc(t, source, level), "5", 1+17)
	}
}

func TestATemporaryOnlyWhereOneIsNeeded(t *testing.T) {
	const declarations = `tensor float a[40][40], b[40][40], c[40][40];
		float pure(float x) { return x * 2; } float clear() { b = 0; return 1; } tensor float twice() { return a * 2; }`
	for statement, want := range map[string]int{
		"a = -a * 2 + b / (c - a);":   0,
		"a[0] = a[1] + a[0];":         0,
		"a = a * pure(2);":            0,
		"a = (b @ c + a) * 2;":        0,
		"a = twice();":                0,
		"a = a @ b;":                  1,
		"a = (b + c) @ c;":            1,
		"a = b * clear();":            1,
		"a = b @ b @ c @ c @ b @ b;":  2,
		"a = a @ b; b = b @ (+c);":    1,
		"a = twice() + twice() + 1; ": 2,
	} {
		source := tooltest.Temp(t, "t.sy", []byte(declarations+"int main() { "+statement+" return 0; }"))
		if got := strings.Count(string(build(t, source, "-O0", "-emit-llvm")), "\n@main..temporary"); got != want {
			t.Errorf("%s takes %d temporaries, want %d", statement, got, want)
		}
	}
}

func TestTensorsLeaveAUnitItsOwnFree(t *testing.T) {
	unit := tooltest.Temp(t, "pool.sy", []byte("tensor int used[4]; int free(int n) { used = used + n; return used[3]; }"))
	caller := tooltest.Temp(t, "main.s", []byte(".globl main\nmain: li a0, 42\ntail free\n"))
	expectExit(t, build(t, caller, tooltest.Temp(t, "pool.o", build(t, unit, "-c"))), "", 42)
}

func TestTheCoursesGetintServesEveryLink(t *testing.T) {
	const text = "declare i32 @getint(...) declare i32 @getchar()\n" +
		"define i32 @main() { %n = call i32 (...) @getint() %c = call i32 @getchar() ret i32 %c }"
	source, llvm := tooltest.Temp(t, "x.sy", []byte("int main() { getint(); return getchar(); }")), tooltest.Temp(t, "x.ll", []byte(text))
	assembly := tooltest.Temp(t, "x.s", build(t, llvm, "-S"))
	// The blanks straddle the runtime's buffers.
	padding := strings.Repeat("0", 1<<16-3)
	for _, executable := range [][]byte{build(t, "-std=buaa", source), build(t, "-std=buaa", llvm), build(t, "-std=buaa", assembly), linkWithLibc(t, "-std=buaa", source)} {
		for stdin, want := range map[string]int{"1\nq": 'q', "1 \r\nq": 'q', "1\t q": '\t', "1\n\nq": '\n', padding + "1\t    q": '\t', padding + "1    \nq": 'q'} {
			expectExit(t, executable, stdin, want)
		}
	}
	expectExit(t, build(t, assembly), "1\nq", '\n')
}

func TestAPrototypeNamesAFunctionOfAnotherInput(t *testing.T) {
	// The cycle runs through code that the optimizer may not see, and each call has its own array.
	source := tooltest.Temp(t, "main.sy", []byte(`int relay(int n); float sqrtf(float);
		int down(int n) { int kept[300] = {n}; if (n == 0) return 0; kept[n] = relay(n - 1); return kept[0] + kept[n]; }
		int main() { return down(getint()) + sqrtf(4); }`))
	llvm := tooltest.Temp(t, "relay.ll", []byte("declare i32 @down(i32)\ndefine i32 @relay(i32 %n) { %r = call i32 @down(i32 %n) ret i32 %r }"))
	assembly := tooltest.Temp(t, "relay.s", []byte(".globl relay\nrelay: tail down\n"))
	for _, other := range []string{llvm, assembly, tooltest.Temp(t, "relay.o", build(t, assembly, "-c"))} {
		for _, level := range []string{"-O0", "-O1"} {
			expectExit(t, build(t, source, other, level), "10", 57)
		}
	}
	expectRefusal(t, `main.sy:2:\d+: error: 'relay' has a prototype, but no input defines it`, source)
	expectRefusal(t, `:1:\d+: error: 'sqrt' has other types in the runtime`, tooltest.Temp(t, "root.sy", []byte("float sqrt(float); int main() { return sqrt(4); }")))
}

func TestAssemblyMayCallBack(t *testing.T) {
	for assembly, text := range map[string]string{
		".globl again\nagain: tail main\n":   "int again(); int depth; int main() { depth = depth + 1; if (getint()) again(); return depth; }",
		".globl putint\nputint: tail bump\n": "int n; void bump() { n = n + 1; } int main() { n = 1; putint(0); return n; }",
	} {
		for _, level := range []string{"-O0", "-O1"} {
			expectExit(t, build(t, tooltest.Temp(t, "main.sy", []byte(text)), tooltest.Temp(t, "other.s", []byte(assembly)), level), "1 0", 2)
		}
	}
}

func TestLibrariesHaveTheDialects(t *testing.T) {
	library := func(name, text string, flags ...string) string {
		return tooltest.Temp(t, name+".sym", build(t, slices.Concat(flags, []string{"-emit-module", "-library=" + name, tooltest.Temp(t, name+".sy", []byte(text))})...))
	}
	matrices := library("matrices", `const tensor int ONES[30][30] = 1; tensor int total[30][30]; int weight(int n);
		tensor int scaled(tensor int t[][30][30], int n) { total = total + 1; return t[0] @ ONES * weight(n); }`)
	letters := library("letters", `char name[3] = "ab"; char after(char c, char rest[]) { return c + rest[1]; }`, "-std=buaa")
	source := tooltest.Temp(t, "main.sy", []byte(`tensor int scaled(int t[][30][30], int);
		tensor int m[1][30][30] = 2;
		int weight(int n) { if (n == 0) return 1; tensor int r[30][30] = total + scaled(m, n - 1) + scaled(m, 0) - 60; return r[29][29] - 59; }
		int main() { m[0] = scaled(m, 1); return m[0][3][4] + after(200, name); }`))
	for _, level := range []string{"-O0", "-O1"} {
		expectExit(t, build(t, source, matrices, letters, level), "", 120+42)
	}
}

func TestCoverageOfTheDialects(t *testing.T) {
	library := tooltest.Temp(t, "sign.sy", []byte("tensor int t[9][9];\nint grow(int n) {\nt = t @ t + n;\nif (n > 5)\nt = 0;\nreturn 0; }"))
	main := tooltest.Temp(t, "main.sy", []byte("int twice(int);\nint main() { int i;\nfor (i = 0;\ni < 3;\ni = i + 1)\ntwice(i);\nreturn 0; }\nint twice(int n) { return grow(n) + grow(n); }"))
	records := strings.Fields(measureCoverage(t, library, main, "-std=buaa"))
	for _, record := range []string{"DA:3,1", "DA:4,4", "DA:5,3", "DA:6,3", "FNDA:3,twice", "DA:3,6", "DA:5,0"} {
		if !slices.Contains(records, record) {
			t.Errorf("no %s in %q", record, records)
		}
	}
}
