package layout_test

import (
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/frontend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/layout"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/memory"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/scalar"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// The programs follow these macros, and read n = 20 first.
const macros = `
#define FOR(i, from, to, body) { int i = from; while (i < to) { body; i = i + 1; } }
#define COLUMNS(a) FOR(r, 0, n, FOR(j, 0, n, FOR(i, 0, n, s = s * 3 + a[i][j] + 1; a[i][j] = s)))
#define ROWS(a) FOR(r, 0, n, FOR(i, 0, n, FOR(j, 0, n, s = s * 3 + a[i][j] + 1; a[i][j] = s)))
#define TABLE(a) FOR(i, 0, n, FOR(j, 0, n, FOR(k, i, j, s = s * 3 + a[i][k] - a[k][j]) a[i][j] = s + 1))
#define FLAGS(value) FOR(i, 0, 9 * n, s = s * 5 + a[i / 2] + 77; a[i + 1] = value)
#define MAIN(body) int main() { n = getint(); body; putint(s); return 0; }
int n, s;
`

var programs = []struct{ name, source, passes string }{
	{"columns", "int a[32][256]; MAIN(COLUMNS(a))", "transpose"},
	{"long columns", "int a[256][32]; MAIN(COLUMNS(a))", "transpose pad"},
	{"rows and columns", "int a[32][256] = {{1}, {2, 3}}; MAIN(ROWS(a) COLUMNS(a))", "pad"},
	{"rows just over a power of two", "int a[32][1025]; MAIN(ROWS(a) COLUMNS(a))", "pad"},
	{"rows that spread already", "int a[32][400]; MAIN(ROWS(a) COLUMNS(a))", ""},
	{"within the cache", "int a[20][128]; MAIN(COLUMNS(a))", ""},
	{"local", "MAIN(int a[32][256] = {1}; ROWS(a) COLUMNS(a))", "pad"},
	{"planes", "int a[20][20][256]; MAIN(FOR(k, 0, n, ROWS(a[k]) COLUMNS(a[k])))", "pad"},
	{"parameters", `int a[32][256], b[20][256];
		void f(int d, int p[][256], int q[][256]) { if (d) f(d - 1, q, p); ROWS(p) COLUMNS(q) }
		MAIN(f(n / 9, a, b); f(n / 19, a, a))`, "pad"},
	{"parameters by columns", `int a[32][256], b[32][256];
		void f(int d, int p[][256], int q[][256]) { if (d) f(d - 1, q, p); COLUMNS(p) COLUMNS(q) }
		MAIN(f(n / 9, a, b))`, "transpose"},
	{"the runtime crosses rows", `int a[64][64];
		MAIN(COLUMNS(a) getarray(a[1]); COLUMNS(a) putarray(300, a); putarray(0, a); putarray(64, a[63]); COLUMNS(a))`, "pad"},
	{"a row as a flat array", `int a[32][256];
		int f(int p[], int i) { if (i == 0) return 0; putint(p[i]); return f(p, i / 2) * 2 + p[i]; }
		MAIN(COLUMNS(a) s = f(a[0], n * n))`, ""},

	{"a table", "int a[32][400] = {{1}, {2, 3}}; MAIN(TABLE(a) FOR(j, 0, 99, a[2][j] = -1) TABLE(a) putarray(999, a))", "mirror"},
	{"tables as parameters", `int a[32][400], b[32][400];
		void f(int d, int p[][400], int q[][400]) { if (d) f(d - 1, q, p); TABLE(p) q[1][2] = s; }
		MAIN(f(n / 9, a, b); f(n / 19, a, a))`, "mirror"},
	{"whole columns of a table", `int a[32][400];
		MAIN(FOR(i, 0, n, FOR(j, 0, n, FOR(k, 0, i, s = s * 3 + a[i][k] - a[k][j]) a[i][j] = s + 1)))`, ""},
	{"a column outside the innermost loop", `int a[32][400];
		MAIN(a[n][n] = n; FOR(j, 0, n, FOR(i, 0, n, int x = a[i][j]; FOR(k, 0, n, s = s * x + k))))`, ""},
	{"a table that is read in", "int a[32][400]; MAIN(getarray(a); TABLE(a))", ""},

	{"characters", "int a[9000]; MAIN(FLAGS(getch()))", "narrow"},
	{"flags", "int a[9000]; MAIN(FLAGS(s > 0))", "narrow"},
	{"unsigned bytes", "int a[9000] = {255}; MAIN(FLAGS((s % 256 + 256) % 256))", "narrow"},
	{"signed halves", "int a[9000] = {-32768}; MAIN(FLAGS(s % 32768))", "narrow"},
	{"just over 16 bits", "int a[9000] = {-1}; MAIN(FLAGS((s % 32769 + 32769) % 32769))", ""},
	{"a wide initial value", "int a[9000] = {65536}; MAIN(FLAGS(1))", ""},
	{"copies of small values", "int a[9000], b[3] = {-5, 300}; MAIN(b[n / 10] = 4; FLAGS(b[i % 3]))", "narrow"},
	{"copies of input", "int a[9000], b[70]; MAIN(getarray(b); FLAGS(b[i % 3]))", ""},

	{"linked nodes", `int next[5000], key[5000] = {5, 6};
		MAIN(FOR(i, 0, n, int p = i; FOR(j, 0, n, s = s * 3 + key[p]; key[p] = s; int q = next[p]; next[p] = (s % n + n) % n; p = q)))`, "interleave"},
}

// These break the rule that a subscript stays within its dimension, as some real programs do.
var overruns = []string{
	"FOR(k, 0, n * n, s = s * 3 + a[0][k])",
	"FOR(i, 0, n, FOR(j, 0, n, s = s * 3 + a[0][i * 256 + j]))",
	"FOR(i, 0, n, FOR(j, 0, 257, s = s * 3 + a[i][j]))",
	"FOR(i, 1, n, FOR(j, 0, n, s = s * 3 + a[i][j - 1]))",
}

func TestProgramsKeepTheirOutput(t *testing.T) {
	input := []byte("20 70" + strings.Repeat(" 100000 -7", 35))
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			unit := compile(t, p.source)
			want, err := interp.Run(unit.Module, input, interp.Limits{})
			if err != nil {
				t.Fatal(err)
			}
			if fired := optimize(t, unit); fired != p.passes {
				t.Errorf("the passes that fired are %q, want %q", fired, p.passes)
			}
			if got, err := interp.Run(unit.Module, input, interp.Limits{}); err != nil || string(got.Stdout) != string(want.Stdout) {
				t.Errorf("got %q and %v, want %q", got.Stdout, err, want.Stdout)
			}
		})
	}
}

func TestRowsStayWhereASubscriptPlainlyLeavesOne(t *testing.T) {
	for _, overrun := range overruns {
		fired := optimize(t, compile(t, "int a[32][256]; MAIN(COLUMNS(a) "+overrun+" COLUMNS(a))"))
		if fired != "" {
			t.Errorf("%s: %s fired", overrun, fired)
		}
	}
}

// LLVM text can bring a padded program back, and the pipeline then gives its row movers their constant arguments.
func TestASecondPaddingHasItsOwnRowMovers(t *testing.T) {
	input := []byte("20" + strings.Repeat(" 300"+strings.Repeat(" 5 -7 9", 100), 2))
	unit := compile(t, "int a[64][256], b[40][128]; MAIN(getarray(a); getarray(b); ROWS(a) COLUMNS(a) ROWS(b) COLUMNS(b))")
	want, err := interp.Run(unit.Module, input, interp.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	// Only a is larger than this core's cache.
	options := pass.Options{Target: pass.Target{Tuning: core.Tunings()["u74"]}}
	if err := pass.Run(t.Context(), unit.Module, pass.Once("first", memory.Mem2Reg, scalar.Simplify, layout.Pad), options); err != nil {
		t.Fatal(err)
	}
	if !unit.Module.Has("__layout.spread") {
		t.Fatal("the first run moves no rows")
	}
	if fired := optimize(t, unit); fired != "pad" {
		t.Errorf("the passes that fired are %q, want pad", fired)
	}
	if got, err := interp.Run(unit.Module, input, interp.Limits{}); err != nil || string(got.Stdout) != string(want.Stdout) {
		t.Errorf("got %q and %v, want %q", got.Stdout, err, want.Stdout)
	}
}

func compile(t *testing.T, source string) *frontend.Unit {
	t.Helper()
	read := func(string) ([]byte, error) { return []byte(macros + source), nil }
	unit, diagnostics := frontend.Compile(t.Context(), frontend.Request{Sources: []string{"program.sy"}, ReadFile: read})
	if unit == nil {
		t.Fatal(diagnostics)
	}
	return unit
}

// optimize runs the whole pipeline, and names the layout passes that changed something.
func optimize(t *testing.T, unit *frontend.Unit) string {
	t.Helper()
	var fired []string
	err := pass.Run(t.Context(), unit.Module, opt.Pipeline, pass.Options{Verify: true, Observe: func(event pass.Event) {
		if name, ok := strings.CutSuffix(event.Pass.Name, "-arrays"); ok && event.Changed {
			fired = append(fired, name)
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(fired, " ")
}
