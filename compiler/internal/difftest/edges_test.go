package difftest

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

var (
	firstNest = flag.Uint64("first-nest", 0, "the first seed of TestNestsAtTheEdgesOfInt")
	nestCount = flag.Uint64("nests", 100, "how many programs TestNestsAtTheEdgesOfInt tries")
)

// Package generate keeps every subscript in range, so it never writes one that would wrap
// in an iteration that does not run. These nests have no such care. Each gets many
// inputs, and those count on which the reference meets nothing undefined.
func TestNestsAtTheEdgesOfInt(t *testing.T) {
	const inputs, steps = 60, 20_000
	valid := 0
	for seed := *firstNest; seed < *firstNest+*nestCount; seed++ {
		w := &nestWriter{random: rand.New(rand.NewPCG(seed, 1)), plain: seed%2 == 0}
		source := w.program()
		before, err := compileToIR(t.Context(), Program{Source: source})
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, source)
		}
		after := before.Clone()
		if err := pass.Run(t.Context(), after, opt.Pipeline, pass.Options{Target: pass.Target{Eager: seed%4 < 2}}); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, source)
		}
		for range inputs {
			input := w.input()
			want, err := interp.Run(before, input, interp.Limits{Steps: steps})
			if err != nil {
				continue
			}
			valid++
			got, err := interp.Run(after, input, interp.Limits{Steps: 10 * steps})
			if err == nil {
				err = newOutcome(want.Stdout, want.ExitCode).compare(newOutcome(got.Stdout, got.ExitCode))
			}
			if err != nil {
				t.Errorf("seed %d, input %s: %v\n%s", seed, input, err, source)
				break
			}
		}
	}
	if valid < int(*nestCount)*inputs/10 {
		t.Errorf("only %d runs were valid", valid)
	}
}

type nestWriter struct {
	random   *rand.Rand
	counters []string
	starts   []string // of the counters
	// plain keeps counters to their tests and to simple subscripts, which lets pointers replace them.
	plain bool
}

func (w *nestWriter) oneOf(texts ...string) string { return texts[w.random.IntN(len(texts))] }

// input returns values for p, q, r and t, which are often near each other, then the arrays.
func (w *nestWriter) input() (text []byte) {
	centres := []int32{0, 0, 0, math.MaxInt32, math.MaxInt32, 1 << 30}
	var centre int32
	for i := range 4 {
		if i == 0 || w.random.IntN(2) == 0 {
			centre = centres[w.random.IntN(len(centres))]
		}
		text = fmt.Append(text, centre+w.random.Int32N(int32(4+w.random.IntN(2)*18))-int32(w.random.IntN(3)), " ")
	}
	return fmt.Append(text, "6 3 0 1 4 0 2  6 1 5 0 0 2 7  4 2 0 1 3")
}

func (w *nestWriter) program() string {
	return fmt.Sprintf(`int A[40], B[40], M[20][20], s, u;
void f(int p, int q, int r, int t, int a[], int b[]) {
%s}
int main() {
int p = getint(), q = getint(), r = getint(), t = getint();
getarray(A); getarray(B); getarray(M[1]);
f(p, q, r, t, A, %s);
putint(s); putch(32); putint(u); putarray(40, A); putarray(40, B); putarray(400, M[0]);
return 0;
}
`, w.loop(), w.oneOf("A", "B", "B", "M[1]"))
}

func (w *nestWriter) offset() string { return w.oneOf("", "", "", " + 1", " - 1", " + 2") }

func (w *nestWriter) invariant() string {
	if w.plain {
		return w.oneOf("p", "q", "r")
	}
	return w.oneOf(append([]string{"p", "q", "r", "t", "0", "1", "18"}, w.counters...)...) + w.offset()
}

func (w *nestWriter) subscript() string {
	k := max(w.random.IntN(len(w.counters)), w.random.IntN(len(w.counters)))
	i, other := w.counters[k], w.oneOf(w.counters...)
	if w.plain {
		return i + w.oneOf("", " + 1", " - 1")
	}
	travelled := fmt.Sprintf("(%s - (%s))", i, w.starts[k])
	return w.oneOf(i, i, i, i, travelled, travelled, travelled+" * 2", i+" + "+other, i+" - "+other,
		other+" * t + "+i, i+" + r", "q - "+i, w.invariant()) + w.offset()
}

func (w *nestWriter) element() string {
	if w.random.IntN(4) == 0 {
		return fmt.Sprintf("M[%s][%s]", w.subscript(), w.subscript())
	}
	return fmt.Sprintf("%s[%s]", w.oneOf("a", "b", "A"), w.subscript())
}

func (w *nestWriter) condition() string {
	if w.plain {
		return w.oneOf("s", "u") + w.oneOf(" < 9", " != 7")
	}
	left := w.oneOf(w.oneOf(w.counters...)+w.offset(), w.subscript(), w.element(), "s", "t")
	return left + w.oneOf(" < ", " <= ", " > ", " >= ", " == ", " != ") + w.invariant()
}

func (w *nestWriter) statement() string {
	value := w.oneOf(w.element(), w.element(), w.element()+" + "+w.element(), w.subscript(), "0")
	switch kind := w.random.IntN(12); {
	case w.plain && kind > 5:
		return fmt.Sprintf("s = s + %s; u = u * 3 + 1;\n", w.element())
	case kind < 3 && len(w.counters) < 3:
		return w.loop()
	case kind < 5:
		return fmt.Sprintf("if (%s) {\n%s}\n", w.condition(), w.statement())
	case kind == 5:
		return fmt.Sprintf("if (%s) break;\n", w.condition())
	case kind == 6:
		return fmt.Sprintf("{ int x = %s; if (x >= 0 && x < 40) a[x] = b[x] + %s; }\n", w.subscript(), w.invariant())
	case kind < 9:
		return fmt.Sprintf(w.oneOf("s = s + %s;\n", "u = u * 3 + %s;\n", "s = (s + %s) %% 1000;\n", "u = %s;\n"), value)
	}
	target := w.element()
	return fmt.Sprintf("%s = %s%s;\n", target, w.oneOf("", target+" + "), value)
}

func (w *nestWriter) loop() string {
	i, start, bound := fmt.Sprint("i", len(w.counters)), w.invariant(), w.invariant()
	relation, step := w.oneOf("<", "<", "<", "<=", "!="), " + "
	if w.random.IntN(4) == 0 {
		relation, step = w.oneOf(">", ">=", "!="), " - "
	}
	step += w.oneOf("1", "1", "1", "1", "1", "2", "3", "t")
	w.counters, w.starts = append(w.counters, i), append(w.starts, start)
	test := strings.Join([]string{i + w.oneOf("", "", "", w.offset()), relation, bound}, " ")
	if w.plain || w.random.IntN(3) == 0 {
		test = w.oneOf(test+" && "+w.condition(), w.condition()+" && "+test)
	}
	body := w.statement() + w.oneOf("", w.statement())
	w.counters, w.starts = w.counters[:len(w.counters)-1], w.starts[:len(w.starts)-1]
	after := w.oneOf("", "", "", "u = u + "+i+";")
	return fmt.Sprintf("{ int %[1]s = %[2]s; while (%[3]s) {\n%[4]s%[1]s = %[1]s%[5]s; } %[6]s}\n", i, start, test, body, step, after)
}
