package limits

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// How many times as much a program of ten times the size may cost.
// Large slices grow in smaller steps than small ones, and so allocate more for each element.
const maxAllocationGrowth, maxStepGrowth = 20, 15

func TestTenTimesTheProgramAllocatesAtMostTwentyTimesAsMuch(t *testing.T) {
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			size := shape.size
			if !tooltest.IsFull() {
				size /= 4
			}
			small, large := allocated(t, write(t, shape.text(size)), ""), allocated(t, write(t, shape.text(10*size)), "")
			if t.Logf("%.1f MiB, then %.1f times as much", small, large/small); large > maxAllocationGrowth*small {
				t.Fail()
			}
		})
	}
}

func TestTenTimesTheProgramTakesAtMostFifteenTimesTheSteps(t *testing.T) {
	tooltest.Slow(t)
	counter := newStepCounter(t)
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			small, large := counter.steps(t, write(t, shape.text(shape.size))), counter.steps(t, write(t, shape.text(10*shape.size)))
			if t.Logf("%.0f million steps, then %.1f times as many", small/1e6, large/small); large > maxStepGrowth*small {
				t.Fail()
			}
		})
	}
}

var (
	endlessCall   = "int f(int n) { while (n != 1) n = n * 2; return n; }" + inMain("x = f(2);")
	deepRecursion = "int f(int m, int n) { if (m == 0) return n + 1; if (n == 0) return f(m - 1, 1); return f(m - 1, f(m, n - 1)); }" + inMain("x = f(9, 9);")
)

// extremes are programs that would take the compiler minutes or gigabytes, were it not for a budget or a limit.
var extremes = []struct {
	name    string
	text    func() string
	refusal string
	maxMiB  float64 // allocated in all, which is more than is held at once
	slow    bool
}{
	{"zeroed arrays", func() string {
		return "int a[400000000] = {};" + inMain("int b[100000000] = {1}; a[x] = b[y]; x = a[y];")
	}, "", 20, false},
	{"endless call", func() string { return endlessCall }, "", 20, false},
	{"deep recursion", func() string { return deepRecursion }, "", 20, false},
	{"a memo table beside huge globals", func() string {
		return "int a[268400000], b[268400000];" + strings.Replace(recursions(2), "putarray", "putarray(y, a); putarray(y, b); putarray", 1)
	}, "", 20, false},
	{"many recursions", func() string { return recursions(4000) }, "", 1400, false},
	{"local table", func() string {
		return "int main() { int a[700001] = {0" + numbered(700000, ", @") + "}; return a[getint()]; }"
	}, "", 900, false},
	{"repeats in inline assembly", func() string {
		return "int main() {" + strings.Repeat(`asm(".rept 1000000\nnop\n.endr");`, 200) + "return 0; }"
	}, "more than 16 MiB of text", 1200, false},
	{"repeats in many functions", func() string {
		return numbered(200, `void f@(int x) { if (x) f@(x - 1); asm(".rept 500000\nnop\n.endr"); }`) + inMain(numbered(200, "f@(x);"))
	}, "more than 16 MiB of text", 1200, true},
	{"operations", func() string { return inMain("if (x" + strings.Repeat(" && x", 200_000) + ") x = 1;") }, "more than 1000000 operations", 500, false},
	{"arguments", func() string {
		return "void f(int p0" + numbered(200, ", int p@") + ") {}" + inMain(strings.Repeat("f(x"+strings.Repeat(", 1", 200)+");", 6000))
	}, "more than 1000000 operations", 1000, true},
	{"nesting", func() string { return inMain("x = " + nested(5_000_000, "(", "x", ")") + ";") }, "tokens", 400, true},
	{"size", func() string { return strings.Repeat(" ", 33<<20) }, "larger than 32 MiB", 200, true},
	{"tokens", func() string { return inMain(strings.Repeat(";", 30<<20)) }, "tokens", 400, true},
	{"expansion", func() string { return "#define M0 ;\n" + numbered(60, "#define M@ M~ M~\n") + inMain("M60") }, "tokens", 400, true},
	{"includes", func() string { return `#include "a.sy"` }, "include cycle", 20, false},
	{"array", func() string { return "int a[2147483647][2147483647];" }, "too large", 20, false},
}

func TestExtremesCompileOrAreRefusedCheaply(t *testing.T) {
	for _, c := range extremes {
		t.Run(c.name, func(t *testing.T) {
			if c.slow {
				tooltest.Slow(t)
			}
			used := allocated(t, write(t, c.text()), c.refusal)
			if t.Logf("%.0f MiB allocated", used); used > c.maxMiB {
				t.Errorf("want at most %.0f", c.maxMiB)
			}
		})
	}
}

// Evaluating a call allocates almost nothing, so only steps show whether its budget holds.
func TestCallsThatNeverEndAreNotEvaluatedForLong(t *testing.T) {
	tooltest.Slow(t)
	counter := newStepCounter(t)
	for _, text := range []string{endlessCall, deepRecursion} {
		if steps := counter.steps(t, write(t, text)); steps > 20e6 {
			t.Errorf("%.0f steps for %s", steps, text)
		}
	}
}

func TestLLVMTextHasTheSameLimits(t *testing.T) {
	for refusal, text := range map[string]string{
		"more than 1000000 operations": "define i32 @main() {\nb0:\n" + numbered(300_000, "br label %b@\nb@:\n") + "ret i32 0\n}",
		"more than 4194304 nonzero":    `@s = global [5000000 x i8] c"` + strings.Repeat("a", 5_000_000) + `"`,
	} {
		if used := allocated(t, tooltest.Write(t, t.TempDir(), "a.ll", text), refusal); used > 1200 {
			t.Errorf("%s: %.0f MiB allocated", refusal, used)
		}
	}
}

// The limit on operations is there to keep any program within 1 GiB, which leaves the runtime some room under this ulimit.
func TestTheLargestProgramsFitInMemory(t *testing.T) {
	tooltest.Slow(t)
	sizes := map[string]int{"chain of globals": 110_000, "call chain": 28_000, "parameters": 70_000, "conditions": 110_000}
	for _, shape := range shapes {
		if sizes[shape.name] == 0 {
			continue
		}
		source := write(t, shape.text(sizes[shape.name]))
		for _, level := range []string{"-O0", "-O1"} {
			command := exec.Command("sh", "-c", `ulimit -d 1572864; exec "$@"`, "sh",
				tooltest.Sysy(t), "-w", "-g", level, source, "-o", filepath.Join(t.TempDir(), "out"))
			if output, err := command.CombinedOutput(); err != nil {
				t.Errorf("%s at %s: %v\n%.600s", shape.name, level, err, output)
			}
		}
	}
}

func TestLongLocalTablesHoldTheirValues(t *testing.T) {
	const n = 300
	source := write(t, fmt.Sprintf(`int main() {
		int round = 0;
		while (round < 2) {
			int a[3][%d] = {{round%s, a[0][%d] + 1%s}, {}, {0, 0, 2%[2]s}};
			float b[%[3]d] = {-1%[5]s}, sum = 0;
			int c[%[3]d + 9] = {0%[2]s}, i = 0, hash = 0;
			while (i < 3 * %[1]d) { hash = hash * 31 + a[i / %[1]d][i %% %[1]d]; i = i + 1; }
			while (i > %[3]d) i = i - 1;
			while (i > 0) { i = i - 1; sum = sum + b[i]; hash = hash * 31 + c[i + 9]; }
			putint(hash); putch(32); putint(sum); putch(10);
			a[0][7] = 99; a[1][5] = 99; b[3] = 99;
			round = round + 1;
		}
		return 0;
	}`, 2*n+2, numbered(n, ", @"), n, numbered(n, ", -@"), numbered(n-1, ", @")))
	var want string
	for round := range int32(2) {
		var a [3][2*n + 2]int32
		var c [n + 9]int32
		a[0][0], a[0][n+1], a[2][2] = round, n+1, 2
		for i := int32(1); i <= n; i++ {
			a[0][i], a[0][n+1+i], a[2][2+i], c[i] = i, -i, i, i
		}
		var hash int32
		for _, row := range a {
			for _, x := range row {
				hash = hash*31 + x
			}
		}
		for i := n - 1; i >= 0; i-- {
			hash = hash*31 + c[i+9]
		}
		want += fmt.Sprintln(hash, n*(n-1)/2-1)
	}
	for _, level := range []string{"-O0", "-O1"} {
		if got := tooltest.Run(t, tooltest.Sysy(t), "run", "-w", level, source); got != want {
			t.Errorf("at %s it printed\n%swant\n%s", level, got, want)
		}
	}
}

func TestAHugeStringFitsInMemory(t *testing.T) {
	size := 1 << 20
	if tooltest.IsFull() {
		size = 30 << 20
	}
	text := strings.Repeat("0123456789!", size/11)
	source := write(t, `int main() { putf("`+text+`"); return 0; }`)
	if used := allocated(t, source, ""); used > 40+float64(50*size>>20) {
		t.Errorf("%.0f MiB allocated", used)
	}
	if got := tooltest.Run(t, tooltest.Sysy(t), "run", source); got != text {
		t.Errorf("it printed %d other bytes", len(got))
	}
}

func publicCases(t testing.TB) (paths []string) {
	err := filepath.WalkDir(tooltest.Corpus(t), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".sy" && !strings.Contains(path, "/invalid/") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no public cases: %v", err)
	}
	return paths
}

func TestEveryPublicCaseCompilesCheaply(t *testing.T) {
	tooltest.Slow(t)
	for _, path := range publicCases(t) {
		if used := allocated(t, path, ""); used > 300 {
			t.Errorf("%s allocated %.0f MiB", path, used)
		}
	}
}
