package limits

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// usage is what one compile took. Processor time does not depend on the machine's load as wall time does.
type usage struct {
	time    time.Duration
	peakMiB int64
}

func (u usage) String() string {
	return fmt.Sprintf("%v and %d MiB", u.time.Round(time.Millisecond), u.peakMiB)
}

// compile builds an executable with at most 2 GiB of data and 15 s of processor time.
func compile(t *testing.T, source string, wantExitCode int) usage {
	t.Helper()
	command := exec.Command("sh", "-c", `ulimit -d 2097152; ulimit -t 15; exec "$@"`, "sh",
		tooltest.Sysy(t), "-w", source, "-o", filepath.Join(t.TempDir(), "out"))
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != wantExitCode {
		t.Fatalf("%s: %v\n%.600s", source, err, output)
	}
	state := command.ProcessState
	return usage{state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss >> 10}
}

func compileText(t *testing.T, text string, wantExitCode int) usage {
	t.Helper()
	return compile(t, tooltest.Write(t, t.TempDir(), "a.sy", text), wantExitCode)
}

var numbered, nested = tooltest.Numbered, tooltest.Nested

// inMain keeps body alive: what it reads is unknown, and what it writes is printed.
func inMain(body string) string {
	return "int g[1000]; int main() { int x = getint(), y = getarray(g); " + body + " putarray(y, g); return x; }"
}

var shapes = []struct {
	name string
	size int // of the smaller of two programs
	text func(n int) string
}{
	{"call chain", 500, func(n int) string {
		return "int f0(int x) { return getint(); }\n" + numbered(n, "int f@(int x) { putint(x); return f~(x + 1) * @; }\n") + inMain(fmt.Sprintf("x = f%d(x);", n))
	}},
	{"functions", 300, func(n int) string {
		return numbered(n, "int f@(int a[], int n) { int s = 0; while (n > 0) { n = n - 1; s = s + a[n] * @; } return s; }\n") + inMain(numbered(n, "x = x + f@(g, y);\n"))
	}},
	{"globals", 1000, func(n int) string {
		return numbered(n, "int v@ = @;\n") + "void f(int x) { if (x) f(x - 1); putint(0" + numbered(n, " + v@") + "); }" + inMain(numbered(n, "v@ = v@ + x;")+"f(x); f(y);")
	}},
	{"statements", 2000, func(n int) string { return inMain(numbered(n, "x = x * y + @;\n")) }},
	{"stores", 1000, func(n int) string { return inMain(numbered(n, "g[x + @] = g[y + @] + g[@ % 1000];\n")) }},
	{"blocks", 1000, func(n int) string { return inMain(numbered(n, "if (x > g[@ % 1000]) x = x - y; else putint(x);\n")) }},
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

func TestTenTimesTheProgramCostsAtMostFifteenTimesAsMuch(t *testing.T) {
	tooltest.Slow(t)
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			// A machine's speed drifts. So each large run lies amid ten small ones, which take
			// about as long together, and the median of three such rounds counts.
			var ratios []float64
			for range 3 {
				var small, large usage
				for i := range 10 {
					used := compileText(t, shape.text(shape.size), 0)
					small = usage{small.time + used.time/10, used.peakMiB}
					if i == 4 {
						large = compileText(t, shape.text(10*shape.size), 0)
					}
				}
				ratios = append(ratios, float64(large.time)/float64(small.time))
				if large.peakMiB > 15*small.peakMiB {
					t.Errorf("%v, then %v", small, large)
				}
			}
			slices.Sort(ratios)
			if t.Logf("%.1f times as long, of %.1f", ratios[1], ratios); ratios[1] > 15 {
				t.Fail()
			}
		})
	}
}

func TestWorkAtCompileTimeIsBounded(t *testing.T) {
	for name, text := range map[string]string{
		"zeroed arrays":  "int a[400000000] = {};" + inMain("int b[100000000] = {1}; a[x] = b[y]; x = a[y];"),
		"endless call":   "int f(int n) { while (n != 1) n = n * 2; return n; }" + inMain("x = f(2);"),
		"deep recursion": "int f(int m, int n) { if (m == 0) return n + 1; if (n == 0) return f(m - 1, 1); return f(m - 1, f(m, n - 1)); }" + inMain("x = f(9, 9);"),
	} {
		if used := compileText(t, text, 0); used.time > time.Second || used.peakMiB > 100 {
			t.Errorf("%s took %v", name, used)
		}
	}
}

func TestAHugeStringFitsInMemory(t *testing.T) {
	size := 1 << 20
	if tooltest.IsFull() {
		size = 30 << 20
	}
	text := strings.Repeat("0123456789!", size/11)
	source := tooltest.Write(t, t.TempDir(), "a.sy", `int main() { putf("`+text+`"); return 0; }`)
	compile(t, source, 0)
	if got := tooltest.Run(t, tooltest.Sysy(t), "run", source); got != text {
		t.Errorf("it printed %d other bytes", len(got))
	}
}

func TestEveryPublicCaseCompilesCheaply(t *testing.T) {
	tooltest.Slow(t)
	var worst usage
	err := filepath.WalkDir(tooltest.Corpus(t), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".sy" && !strings.Contains(path, "/invalid/") {
			used := compile(t, path, 0)
			if used.time > 2*time.Second || used.peakMiB > 500 {
				t.Errorf("%s took %v", path, used)
			}
			worst = usage{max(worst.time, used.time), max(worst.peakMiB, used.peakMiB)}
		}
		return err
	})
	if t.Logf("at most %v", worst); err != nil {
		t.Error(err)
	}
}

// This comes last: its sources are huge, and a child's peak memory starts from its parent's.
func TestRefusalsComeQuickly(t *testing.T) {
	tooltest.Slow(t)
	for name, text := range map[string]string{
		"nesting":   inMain("x = " + nested(5_000_000, "(", "x", ")") + ";"),
		"size":      strings.Repeat(" ", 33<<20),
		"tokens":    inMain(strings.Repeat(";", 30<<20)),
		"expansion": "#define M0 ;\n" + numbered(60, "#define M@ M~ M~\n") + inMain("M60"),
		"includes":  `#include "a.sy"`,
		"array":     "int a[2147483647][2147483647];",
	} {
		if used := compileText(t, text, 1); used.time > 2*time.Second {
			t.Errorf("too much %s was refused after %v", name, used)
		}
	}
}
