package difftest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/nest"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
)

// planned optimizes a program, checks it on each input, and returns the names of the planner's parts that changed a function with the prefix.
func planned(t *testing.T, source, prefix string, options pass.Options, inputs ...string) (used []string) {
	t.Helper()
	before, err := compileToIR(t.Context(), Program{Source: source})
	if err != nil {
		t.Fatal(err)
	}
	options.Observe = func(event pass.Event) {
		if event.Changed && slices.Contains(nest.Plan.Parts, event.Pass) && strings.HasPrefix(event.Func.Name, prefix) {
			used = append(used, event.Pass.Name)
		}
	}
	after := before.Clone()
	if err := pass.Run(t.Context(), after, opt.Pipeline, options); err != nil {
		t.Fatal(err)
	}
	for _, input := range inputs {
		want, err := interp.Run(before, []byte(input), interp.Limits{Steps: maxSteps})
		if err != nil {
			t.Fatal(err)
		}
		got, err := interp.Run(after, []byte(input), interp.Limits{Steps: maxSteps})
		if err == nil {
			err = newOutcome(want.Stdout, want.ExitCode).compare(newOutcome(got.Stdout, got.ExitCode))
		}
		if err != nil {
			t.Errorf("input %s: %v", input, err)
		}
	}
	return used
}

func loop(counter, start, end string, body ...string) string {
	return fmt.Sprintf("{ int %[1]s = %[2]s; while (%[1]s < %[3]s) { %[4]s %[1]s = %[1]s + 1; } }\n", counter, start, end, strings.Join(body, " "))
}

func square(body ...string) string { return loop("i", "0", "n", loop("j", "0", "n", body...)) }

// withKernel returns a program that runs a kernel on matrices, once with distinct arguments and once with the same.
func withKernel(element string, side int, kernel string) string {
	put := map[string]string{"int": "putarray", "float": "putfarray"}[element]
	return fmt.Sprintf(`%[1]s a[%[2]d][%[2]d], b[%[2]d][%[2]d], c[%[2]d][%[2]d], e[%[2]d * %[2]d], f[%[2]d * %[2]d], v[%[2]d];
		void kernel(int n, %[1]s x[][%[2]d], %[1]s y[][%[2]d]) { %[3]s }
		int main() { int n = getint(); %[4]s kernel(n, a, b); kernel(n, b, b); %[5]s %[6]s(n * n, e); %[6]s(n, v); return 0; }`,
		element, side, kernel,
		square("a[i][j] = (i * 3 + j) % 7 * 0.7 + (i == j) * n; b[i][j] = (i + j * j) % 5 * 0.6; c[i][j] = j % 2; f[i * n + j] = i % 3 - j * 0.1;"),
		loop("i", "0", "n", put+"(n, a[i]);", put+"(n, b[i]);", put+"(n, c[i]);"), put)
}

// keepKernel names the passes that would move the kernel, or change its arrays.
var keepKernel = []string{"inline", "specialize", "interleave-arrays", "mirror-arrays", "narrow-arrays", "pad-arrays", "transpose-arrays"}

func product(element string) string {
	return square(element+" sum = 0;", loop("k", "0", "n", "sum = sum + a[i][k] * b[k][j];"), "c[i][j] = sum;")
}

func TestTextbookNestsGetTheirTransformations(t *testing.T) {
	relax := func(to, from string) string {
		return loop("i", "1", "n - 1", loop("j", "1", "n - 1",
			fmt.Sprintf("%[1]s[i][j] = (%[2]s[i - 1][j] + %[2]s[i + 1][j] + %[2]s[i][j - 1] + %[2]s[i][j + 1]) / 4;", to, from)))
	}
	for _, c := range []struct {
		name, element string
		side          int
		kernel        string
		want, never   string // parts
	}{
		{"a product of ints", "int", 500, product("int"), "loop-block unroll-and-jam loop-distribute", ""},
		{"a product of floats", "float", 500, product("float"), "loop-block unroll-and-jam", ""},
		{"a product whose rows evict one another", "int", 1024, product("int"), "loop-block loop-pack", ""},
		{"a product in place, of arguments that may overlap", "int", 500,
			square("x[i][j] = 0;", loop("k", "0", "n", "x[i][j] = x[i][j] + c[i][k] * y[k][j] + k;")), "loop-block unroll-and-jam", ""},
		{"a product of flat arrays", "int", 500,
			square("int sum = 0;", loop("k", "0", "n", "sum = sum + f[i * n + k] * f[k * n + j];"), "e[i * n + j] = sum;"), "loop-block unroll-and-jam", ""},
		{"a product that skips zeros", "int", 500,
			loop("k", "0", "n", loop("i", "0", "n", "if (b[i][k] != 0)", loop("j", "0", "n", "c[i][j] = c[i][j] + b[i][k] * a[k][j];"))), "unroll-and-jam", ""},
		{"elimination", "float", 500, loop("k", "0", "n", loop("i", "k + 1", "n", "a[i][k] = a[i][k] / a[k][k];",
			loop("j", "k + 1", "n", "a[i][j] = a[i][j] - a[i][k] * a[k][j];"))), "loop-block unroll-and-jam", ""},
		{"a triangular solve", "float", 500,
			loop("i", "0", "n", "float sum = b[i][0];", loop("j", "0", "i", "sum = sum - a[i][j] * v[j];"), "v[i] = sum / a[i][i];"), "unroll-and-jam", ""},
		{"a filter down the columns", "float", 500,
			loop("j", "0", "n", "float last = 0;", loop("i", "0", "n", "last = last * 0.5 + a[i][j]; c[i][j] = last;")), "interchange loop-distribute", ""},
		{"element-wise steps", "int", 500, square("c[i][j] = a[i][j] + b[i][j];") + square("a[i][j] = c[i][j] * 3;"), "loop-fuse", ""},
		{"element-wise steps on rectangles, each under its own test of the width", "int", 500, "int m = n / 2;" +
			loop("i", "0", "n", loop("j", "0", "m", "c[i][j] = a[i][j] + b[i][j];")) +
			loop("i", "0", "n", loop("j", "0", "m", "a[i][j] = c[i][j] * 3;")), "loop-fuse", ""},
		{"Jacobi steps", "float", 500, loop("t", "0", "n / 4", relax("b", "a"), relax("a", "b")), "loop-skew loop-block", ""},
		{"a Gauss-Seidel sweep", "float", 500, relax("a", "a"), "loop-skew unroll-and-jam", ""},
		{"a float sum down the columns", "float", 500, "float sum = 0;" + square("sum = sum + a[j][i];") + "v[0] = sum;", "", "interchange loop-block unroll-and-jam"},
		{"an int sum down the columns", "int", 500, "int sum = 0;" + square("sum = sum + a[j][i];") + "v[0] = sum;", "interchange", ""},
		{"shortest paths", "int", 500,
			loop("k", "0", "n", square("if (b[i][k] + b[k][j] - 1 < b[i][j]) b[i][j] = b[i][k] + b[k][j] - 1;")), "", "interchange loop-skew"},
	} {
		t.Run(c.name, func(t *testing.T) {
			used := planned(t, withKernel(c.element, c.side, c.kernel), "kernel", pass.Options{Skip: keepKernel}, "0", "1", "5", "70")
			for _, part := range strings.Fields(c.want) {
				if !slices.Contains(used, part) {
					t.Errorf("the plan has %v, and lacks %s", used, part)
				}
			}
			for _, part := range strings.Fields(c.never) {
				if slices.Contains(used, part) {
					t.Errorf("the plan has %s", part)
				}
			}
		})
	}
}

func TestEachPartOfThePlannerCanBeSkipped(t *testing.T) {
	source := withKernel("int", 1024, product("int"))
	for _, part := range planned(t, source, "kernel", pass.Options{Skip: keepKernel}) {
		if used := planned(t, source, "kernel", pass.Options{Skip: append([]string{part}, keepKernel...)}, "20"); slices.Contains(used, part) {
			t.Errorf("%s is skipped, but the plan has %v", part, used)
		}
	}
}

// A buffer in each of a million frames would overflow the stack.
func TestARecursiveFunctionGetsNoLargeBuffer(t *testing.T) {
	source := withKernel("int", 1024, "if (n > 0) kernel(n - 1, y, x);"+product("int"))
	if used := planned(t, source, "kernel", pass.Options{Skip: append([]string{"linear-recursion", "inline-recursion"}, keepKernel...)}, "9"); slices.Contains(used, "loop-pack") {
		t.Errorf("the plan has %v", used)
	}
}

func TestEveryLegalPlanKeepsTheResult(t *testing.T) {
	const programs = 100
	counts := map[string]int{}
	for seed := range uint64(programs) {
		program := generate.Nests(seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			for _, part := range planned(t, program.Source, "", pass.Options{Target: pass.Target{Eager: true}}, program.Input) {
				counts[part]++
			}
		})
	}
	for _, part := range nest.Plan.Parts {
		if counts[part.Name] < programs/50 {
			t.Errorf("%s fired only %d times", part.Name, counts[part.Name])
		}
	}
}
