package difftest

import (
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

func runOptimized(t *testing.T, source, input string, steps int64, skip ...string) interp.Result {
	t.Helper()
	m, err := compileToIR(t.Context(), Program{Source: source})
	if err == nil {
		err = pass.Run(t.Context(), m, opt.Pipeline, pass.Options{Skip: skip})
	}
	if err != nil {
		t.Fatal(err)
	}
	result, err := interp.Run(m, []byte(input), interp.Limits{Steps: steps})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Each of these takes an exponential time without its table.
func TestMemoizedWorkIsLinearInTheSubproblems(t *testing.T) {
	const stepsEach = 200
	for _, c := range []struct {
		name, function, call, input, want string
		subproblems                       int64
	}{
		{"deep", "int f(int n) { if (n < 2) return n; return (f(n - 1) + f(n - 2)) % 1000000007; }",
			"f(getint())", "17000", "294356866", 17000},
		{"keys far apart", "int f(int n) { if (n < 131072) return n / 65536; return (f(n - 65536) + f(n - 131072)) % 1000000007; }",
			"f(getint() * 65536)", "17000", "294356866", 17000},
		{"float keys", "int f(float n) { if (n < 2) return n; return (f(n - 1) + f(n - 2)) % 1000000007; }",
			"f(getint())", "17000", "294356866", 17000},
		{"a long chain first", `int f(int n, int coin) { if (n == 0) return 1; if (n < 0 || coin == 0) return 0;
			return (f(n, coin - 1) + f(n - coin, coin)) % 10007; }`,
			"f(getint(), 4)", "30000", "1223", 4 * 30000},
		{"a distant overlap", "int f(int n) { if (n < 20000) return 1; return (f(n - 1) + f(n - 20000)) % 10007; }",
			"f(getint())", "60000", "53", 40000},
		{"grid", "int f(int i, int j) { if (i == 0 || j == 0) return 1; return (f(i - 1, j) + f(i, j - 1)) % 1000000007; }",
			"f(getint(), getint())", "200 200", "587893473", 200 * 200},
		{"intervals", `int f(int i, int j) { if (j - i < 2) return 1; int s = 0, k = i + 1;
			while (k < j) { s = (s + f(i, k) * f(k, j)) % 10007; k = k + 1; } return s; }`,
			"f(0, getint())", "60", "245", 60 * 60 * 60 / 6},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := runOptimized(t, c.function+"int main() { putint("+c.call+"); return 0; }", c.input, stepsEach*c.subproblems)
			if string(got.Stdout) != c.want {
				t.Errorf("got %s, want %s", got.Stdout, c.want)
			}
		})
	}
}

func TestAMemoTableThatDoesNotPayIsDropped(t *testing.T) {
	const source = `int f(int l, int r) { if (r - l == 1) return l * l; int m = (l + r) / 2; return f(l, m) * 3 - f(m, r); }
		int main() { putint(f(0, getint())); return 0; }`
	with, without := runOptimized(t, source, "500000", 1e8), runOptimized(t, source, "500000", 1e8, "memoize")
	if string(with.Stdout) != string(without.Stdout) || with.Steps > without.Steps*105/100 {
		t.Errorf("got %s in %d steps with the table, and %s in %d without", with.Stdout, with.Steps, without.Stdout, without.Steps)
	}
}
