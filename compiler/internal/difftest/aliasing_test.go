package difftest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
)

var aliasingCount = flag.Uint64("aliasing", 10, "how many programs TestLoopsOverOneMatrix tries")

// Package generate seldom repeats an address in a loop with a near miss in between. These loops
// reuse a few elements of one matrix, which often only the loop's bounds tell apart.
func TestLoopsOverOneMatrix(t *testing.T) {
	checker := Checker{Pipeline: opt.Pipeline}
	for seed := range *aliasingCount {
		w := &aliasingWriter{random: rand.New(rand.NewPCG(seed, 2))}
		program := Program{Source: w.program(), Input: "44"}
		failures, err := checker.Check(t.Context(), []Program{program})
		if err != nil {
			t.Fatal(err)
		}
		if failures[0] != nil {
			t.Fatalf("seed %d: %v\n%s", seed, failures[0], program.Source)
		}
	}
}

// aliasingWriter writes loops in which m is at most 3, and n and i at most 10, so every subscript is in range.
type aliasingWriter struct {
	random   *rand.Rand
	elements []string // those that the present loop accesses
}

func (w *aliasingWriter) choose(options ...string) string {
	return options[w.random.IntN(len(options))]
}

func (w *aliasingWriter) program() string {
	var functions, calls strings.Builder
	for f := range 20 {
		fmt.Fprintf(&functions, "int f%d(int x[], int n, int m) {\nint h = 1;\n%sreturn h;\n}\n", f, w.loop())
		fmt.Fprintf(&calls, "k = 0; while (k < runs) { putint(f%d(M[%s], k / 4, k %% 4)); k = k + 1; }\n", f, w.choose("0", "1", "k % 3"))
	}
	return fmt.Sprintf("int M[16][64];\n%sint main() {\nint runs = getint(), k;\n%sreturn 0;\n}\n", &functions, &calls)
}

func (w *aliasingWriter) loop() string {
	w.elements = w.elements[:0]
	for range 2 {
		fixed := w.choose("0", "0", "1", "m", "n")
		moving := w.choose("i", "i", "i + 1", "i + n", "i + m", "i * 2", "i * i % 7")
		w.elements = append(w.elements, w.choose("x", "M[1]", "M[m]")+"["+fixed+"]", w.choose("x", "M[1]", "M[m]", "M[m]", "M[i]")+"["+moving+"]")
	}
	var body strings.Builder
	for range 4 + w.random.IntN(5) {
		body.WriteString(w.statement(2) + "\n")
	}
	return fmt.Sprintf("int i = %s;\nwhile (i %s n) {\n%si = i + 1;\n}\n", w.choose("0", "1", "m", "m", "m + 1"), w.choose("<", "<="), &body)
}

func (w *aliasingWriter) statement(depth int) string {
	element, other := w.choose(w.elements...), w.choose(w.elements...)
	switch kind := w.random.IntN(5); {
	case kind == 0 && depth > 0:
		test := w.choose("h % 3 == 0", "i == m", "i > 0", "i < n - 1", element+" > "+other)
		return fmt.Sprintf("if (%s) { %s %s }", test, w.statement(depth-1), w.statement(depth-1))
	case kind <= 2:
		return "h = h * 3 + " + element + ";"
	}
	return element + " = " + w.choose("h", "h + i", other+" + 1") + ";"
}
