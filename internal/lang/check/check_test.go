package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func run(t *testing.T, text, input string, options Options) (Result, *Finding) {
	t.Helper()
	options.ReadInput = func() ([]byte, error) { return []byte(input), nil }
	result, err := Text(t.Context(), text, lang.Dialect{}, options)
	finding, isFinding := errors.AsType[*Finding](err)
	if err != nil && !isFinding {
		t.Fatal(err)
	}
	return result, finding
}

// Each program does its wrong on its second line.
func TestEachKindOfFinding(t *testing.T) {
	const counter = "int n; int next() { n = n + 1; return n; } int peek() { return n; }"
	for _, test := range []struct {
		kind                 Kind
		before, main, detail string
	}{
		{Subscript, "int a[3][4];", "return a[0][getint()];", "index 4 .* dimension 2 of 'a', whose length is 4"},
		{Subscript, "", "int a[2]; a[-1] = 0;", "index -1"},
		{Subscript, "int a[3][4]; int f(int p[][4]) {", "return p[3][0]; } int main() { return f(a);", "length is 3"},
		{Subscript, "int a[3][4]; int f(int p[]) {", "return p[8]; } int main() { return f(a[1]);", "length is 8"},
		{Subscript, "int a[0];", "return a[0];", "length is 0"},
		{Subscript, "int a[3];", "getarray(a);", "getarray is to pass over 4 elements"},
		{Subscript, "int a[2][2];", "putarray(3, a[1]);", "has 2 from there on"},
		{Unset, "", "int x; return x;", "'x' is read"},
		{Unset, "", "int x = x + 1;", "'x' is read"},
		{Unset, "", "int i = 0; while (i < 2) { int x; if (i) return x; x = 1; i = 1; }", "'x' is read"},
		{Unset, "", "int i = 0; while (i < 2) { int a[2][3]; if (i) return a[1][2]; a[1][2] = 1; i = 1; }", `'a\[1]\[2]' is read`},
		{Unset, "int f(int set) {", "int a[1]; if (set) a[0] = 1; return a[0]; } int main() { f(1); f(0);", `'a\[0]'`},
		{Unset, "", "int a[2]; a[0] = 1; putarray(2, a);", `'a\[1]'`},
		{Unset, "", "int a[2] = {a[1], 1};", `'a\[1]'`},
		{DivisionByZero, "int z;", "return 7 / z;", "7 / 0"},
		{DivisionByZero, "", "return 7 % 0;", "7 % 0"},
		{FloatRange, "", "int x = 2147483648.0;", `2.1474836e\+09`},
		{FloatRange, "float z;", "return z / z;", "NaN"},
		{FloatRange, "void f(int x) {}", "f(-3e9);", "-3e"},
		{FloatRange, "", "const int x = 1e10;", `1e\+10`},
		{MissingResult, "int f(int x) { if (x) return 1; }", "f(0); return f(1) + f(0);", "the result of 'f' is used"},
		{ConstantWrite, "const int c[2] = {1, 2}; void f(int p[]) {", "p[1] = 0; } int main() { f(c);", `'c\[1]', which is const`},
		{ConstantWrite, "", "const int c[4] = {}; getarray(c);", `'c\[0]'`},
		{EndOfInput, "", "while (1) getint();", "getint reads past the end"},
		{EndOfInput, "", "while (1) getch();", "getch reads past the end"},
		{EndOfInput, "", "while (1) getfloat();", "getfloat reads past the end"},
		{Format, "", `putf("%d %d", 1);`, "more than the 1"},
		{Format, "", `putf("%d", 1.0);`, "as int, but its type is float"},
		{Unchecked, "", "while (1) {}", "budget of 1000000 steps"},
		{Unchecked, "int f(int n) {", "return f(n + 1) * 2; } int main() { return f(0);", "calls nest"},
		{Unchecked, "void f() { int a[100000000];", "f(); } int main() { f();", "1 GiB"},
		{Unset, "", "tensor int a[2], b[2]; a[0] = 1; b = a + 1;", `'a\[1]' is read`},
		{Subscript, "tensor int m[2][3];", "m[0] = m[getint()];", "index 4 .* dimension 1 of 'm'"},
		{Subscript, "tensor int a[2]; int f(int p[]) {", "return p[2]; } int main() { return f(-a);", "length is 2"},
		{DivisionByZero, "tensor int a[2] = {1};", "a = 7 / a;", "7 / 0"},
		{FloatRange, "tensor int a[2] = 1;", "a = a * 3e9;", "3e"},
		{MissingResult, "tensor int a[2]; tensor int f(int x) { if (x) return a; }", "f(0); a = f(1) + f(0);", "the result of 'f' is used"},
		{ConstantWrite, "const tensor int c[2][2] = 1; void f(tensor int p[][2]) {", "p[1] = 0; } int main() { f(c);", `'c\[1]\[0]', which is const`},
		{Overflow, "tensor int a[1][2] = 40000, b[2][1] = 40000;", "a @ b;", `1600000000 \+ 1600000000`},
		{Unchecked, "int f(int);", "return f(1);", "'f' has only a prototype"},
		{Unchecked, "", `asm("nop");`, "inline assembly"},

		{Overflow, "int big = 2147483647;", "return big + 1;", `2147483647 \+ 1`},
		{Overflow, "int big = 65536;", "return big * big;", `65536 \* 65536`},
		{Overflow, "int least = -2147483648;", "return least - 1;", "- 1"},
		{Overflow, "int least = -2147483648;", "return -least;", "-.-2147483648"},
		{Overflow, "int least = -2147483648;", "return least % -1;", "% -1"},
		{Overflow, "", "const int c = 2000000000 + 2000000000;", "overflows"},
		{Overflow, "", "return 0x80000000;", "does not fit"},
		{Order, counter, "return n + next();", "one reads 'n', which another writes"},
		{Order, counter, "return next() * 2 + 1 + peek();", "one writes 'n', which another reads"},
		{Order, counter, "int a[9]; a[n] = next();", "'n'"},
		{Order, counter, "int a[2] = {next(), next()};", "'n'"},
		{Order, counter + " void f(int a[], int b) {} int m[3][3];", "f(m[n], next());", "'n'"},
		{Order, "int set(int p[]) { p[0] = 1; return 0; }", "int a[1] = {}; return set(a) + set(a);", `both write 'a\[0]'`},
		{Order, "", "return getint() - getint();", "both read the input"},
		{Order, "int say() { putch(65); return 0; }", "return say() + say();", "both print"},
		{NaNSign, "float z;", "putfloat(z / z);", "NaN"},
		{RowOverrun, "int a[3][4]; int f(int p[]) {", "return p[4]; } int main() { return f(a[1]);", "length is 4"},
	} {
		text := test.before + " int main() {\n" + test.main + "\n}"
		if strings.HasSuffix(test.before, "{") || strings.HasSuffix(test.before, "0000];") {
			text = test.before + "\n" + test.main + "\n}"
		}
		needsPortable := test.kind == Overflow || test.kind == Order || test.kind == NaNSign || test.kind == RowOverrun
		_, finding := run(t, text, "4 5\n", Options{Portable: needsPortable, Budget: 1_000_000})
		if finding == nil || finding.Kind != test.kind || finding.Line != 2 || !regexp.MustCompile(test.detail).MatchString(finding.Message) {
			t.Errorf("%s\nwant %s: %s, got %v", text, test.kind, test.detail, finding)
		}
		if _, finding := run(t, text, "4 5\n", Options{Budget: 1_000_000}); needsPortable && finding != nil {
			t.Errorf("%s\nis reported though the run is not portable: %v", text, finding)
		}
	}
}

func TestWhatIsDefinedPasses(t *testing.T) {
	const text = `
		int n, memo[4];
		int next() { n = n + 1; return n; }
		int peek() { return n; }
		int none() { }
		int scratch(int x) { int a[2]; a[0] = x; return a[0]; }
		int set(int i) { memo[i] = i; return i; }
		int main() {
			none();
			int x = peek() + peek() + n, a[2][2] = {{1}, 2};
			n = next();
			if (next() && next() || 1 / 0) x = x + scratch(1) * scratch(2) + set(1) + set(2);
			float wide = 3000000000 * 2;
			putarray(4, a);
			putf("%d %d %f %f", x, -2147483648, wide, 1.0 / 0);
			return -1;
		}`
	result, finding := run(t, text, "", Options{Portable: true})
	if want := "4: 1 0 2 0\n5 -2147483648 6000000000.000000 inf"; finding != nil || string(result.Output) != want || result.ExitCode != 255 {
		t.Errorf("got %q and %d: %v", result.Output, result.ExitCode, finding)
	}
}

func TestAFindingShowsTheCallsAndKeepsTheOutput(t *testing.T) {
	result, finding := run(t, "int down(int n) {\nif (n) return down(n - 1);\nreturn 1 / n; }\nint main() { putint(7); return down(99); }", "", Options{})
	var notes []string
	for _, note := range finding.Notes {
		notes = append(notes, fmt.Sprint(note.Line, " ", note.Message))
	}
	const inner = "2 in this call of 'down'\n"
	want := strings.Repeat(inner, 10) + "0 87 more calls\n" + inner + inner + "4 in this call of 'down'"
	if got := strings.Join(notes, "\n"); got != want || string(result.Output) != "7" {
		t.Errorf("printed %q, with the notes\n%s", result.Output, got)
	}
}

// Running out of Go's stack would end the process, so the costliest closures must reach the limit first.
func TestDeepRecursionStaysWithinTheStack(t *testing.T) {
	for _, wrap := range []string{"a[%s]", "g(%s, a[0])", "(%s + g(0, 0))", "h(b[%s])", "!%s"} {
		call := "f()"
		for range 50 {
			call = fmt.Sprintf(wrap, call)
		}
		text := "int a[1], b[1][1]; int g(float x, int y) { return y; } int h(int p[]) { return 0; }" +
			"int f() { int x[1] = {" + call + "}; return x[0]; } int main() { return f(); }"
		if _, finding := run(t, text, "", Options{Portable: true}); finding == nil || finding.Kind != Unchecked {
			t.Errorf("%s: %v", wrap, finding)
		}
	}
}

func TestAnEndlessProgramEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := Options{ReadInput: func() ([]byte, error) { cancel(); return []byte("1"), nil }}
	if _, err := Text(ctx, "int main() { int go = getint(); while (go) {} }", lang.Dialect{}, options); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestOfficialCasesGiveTheirOutput(t *testing.T) {
	sources, _ := filepath.Glob(tooltest.Corpus(t) + "/*functional/*.sy")
	var reported []Kind
	for _, source := range sources {
		stem := strings.TrimSuffix(source, ".sy")
		input, _ := os.ReadFile(stem + ".in") // It is optional.
		result, finding := run(t, tooltest.Read(t, source), string(input), Options{})
		if finding != nil {
			reported = append(reported, finding.Kind)
			t.Log(source, finding)
		} else if difference := output.Difference([]byte(tooltest.Read(t, stem+".out")), output.Transcript(result.Output, result.ExitCode)); difference != "" {
			t.Error(source, difference)
		}
	}
	// One of them converts a float that it never set.
	if len(sources) != 140 || len(reported) != 1 || reported[0] != Unset {
		t.Errorf("of %d cases, these were reported: %v", len(sources), reported)
	}
}
