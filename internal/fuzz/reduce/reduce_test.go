package reduce

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/check"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func examine(t *testing.T, c Case) Original {
	t.Helper()
	original, err := Examine(t.Context(), c, lang.Dialect{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return original
}

func runText(ctx context.Context, c Case, dialect lang.Dialect, portable bool, budget int64) (check.Result, error) {
	return check.Text(ctx, c.Source, dialect, check.Options{Portable: portable, Budget: budget, ReadInput: func() ([]byte, error) { return []byte(c.Input), nil }})
}

// misreading is the fault of a compiler that reads one text as another.
func misreading(pattern, replacement string) func(Program) bool {
	return func(p Program) bool {
		misread := Case{regexp.MustCompile(pattern).ReplaceAllString(p.Source, replacement), p.Input}
		got, err := runText(context.Background(), misread, lang.Dialect{}, false, 2*p.Steps+100)
		return err == nil && (got.ExitCode != p.ExitCode || string(got.Output) != string(p.Output))
	}
}

func matching(pattern string) func(Program) bool {
	return func(p Program) bool { return regexp.MustCompile(pattern).MatchString(p.Source) }
}

func shrink(t *testing.T, c Case, fails func(Program) bool, options Options) (small Program, runs int) {
	t.Helper()
	var count atomic.Int64
	options.Fails = func(_ context.Context, p Program) (bool, error) {
		count.Add(1)
		return fails(p), nil
	}
	small, err := Shrink(t.Context(), examine(t, c), options)
	if err != nil || !fails(small) {
		t.Fatalf("with the error %v, this need not fail:\n%s", err, small.Source)
	}
	return small, int(count.Load())
}

// firstFailing returns the first generated program of over a hundred lines that fails.
func firstFailing(t *testing.T, fails func(Program) bool) Case {
	t.Helper()
	for seed := range uint64(60) {
		g, err := generate.Strict(t.Context(), seed, 0)
		if p := (Program{Case(g.Program), g.Result, true}); err == nil && strings.Count(p.Source, "\n") > 100 && fails(p) {
			return p.Case
		}
	}
	t.Fatal("no program fails")
	return Case{}
}

func TestGeneratedProgramsShrinkInFewRuns(t *testing.T) {
	var sizes, costs []int
	for _, fault := range [][2]string{{" <= ", " < "}, {" && ", " || "}, {`-(\d+)\b`, "$1"}, {" % ", " / "}, {`\[[a-z]\w*\] = `, "[0] = "}} {
		fails := misreading(fault[0], fault[1])
		small, runs := shrink(t, firstFailing(t, fails), fails, Options{})
		got, err := runText(t.Context(), small.Case, lang.SysY2022, true, 0)
		if err != nil || got.ExitCode != small.ExitCode || string(got.Output) != string(small.Output) {
			t.Errorf("this is not strict and portable, or has another result (%v):\n%s", err, small.Source)
		}
		t.Logf("%q, in %d runs:\n%s%s", fault, runs, small.Source, small.Input)
		sizes, costs = append(sizes, strings.Count(small.Source, "\n")), append(costs, runs)
	}
	slices.Sort(sizes)
	if slices.Sort(costs); sizes[len(sizes)/2] > 12 || costs[len(costs)/2] > 200 {
		t.Errorf("they shrank to %v lines, in %v runs", sizes, costs)
	}
}

func TestCoresDoNotChangeTheResult(t *testing.T) {
	fails := misreading(" - ", " + ")
	c := firstFailing(t, fails)
	alone, _ := shrink(t, c, fails, Options{})
	if together, _ := shrink(t, c, fails, Options{Concurrent: true}); together.Case != alone.Case {
		t.Errorf("one core gives\n%s\nand several\n%s", alone.Source, together.Source)
	}
}

func TestPrintingKeepsTheMeaning(t *testing.T) {
	for seed := range uint64(40) {
		g, err := generate.Strict(t.Context(), seed, 0)
		if errors.Is(err, generate.ErrSkipped) {
			continue
		}
		s, _ := analyze(t.Context(), Case(g.Program), lang.SysY2022)
		printed := s.tree.String()
		got, err := runText(t.Context(), Case{printed, g.Input}, lang.SysY2022, true, 0)
		if err != nil || got.ExitCode != g.ExitCode || string(got.Output) != string(g.Output) {
			t.Fatalf("seed %d means something else (%v) as\n%s", seed, err, printed)
		}
	}
}

func TestWhatIsKept(t *testing.T) {
	for _, test := range []struct {
		name      string
		from      Case
		fails     func(Program) bool
		undefined bool
		want      Case
	}{
		{
			name:  "the spelling of literals",
			from:  Case{Source: "int main() { putint(1); putfloat(0X1.8P+1 + 017 - -1e-2); return 0; }"},
			fails: matching(`0X1\.8P\+1 \+ 017 - -1e-2`),
			want:  Case{Source: "int main() {\n    putfloat(0X1.8P+1 + 017 - -1e-2);\n    return 0;\n}\n"},
		},
		{
			name:  "the input that a kept call reads",
			from:  Case{"int main() { int a[3]; getarray(a); int x = getint(); int y = getint(); putint(a[1] + x); return y; }", "2 10 20\n30 41 50\n"},
			fails: func(p Program) bool { return p.ExitCode == 41 && !strings.Contains(p.Source, "41") },
			want:  Case{"int main() {\n    return getint();\n}\n", "41\n"},
		},
		{
			name:  "no function, parameter or dimension that is not needed",
			from:  Case{Source: "int g12[2][3];\nint pick(int unused, int row[], int i) { row[i] = 7; return row[i] % 4; }\nint main() { return pick(9, g12[1], 0); }"},
			fails: misreading(`\] %`, "] /"),
			want:  Case{Source: "int a[2];\nint main() {\n    a[1] = 1;\n    return a[1] % 1;\n}\n"},
		},
		{
			name:  "a comment",
			from:  Case{Source: "int x;\nint main() {\n  x = 2; /* a **/\n  putint(x);\n  return 0;\n}\n"},
			fails: matching(`\*\*/`),
			want:  Case{Source: "int main() {\n /**/\n  return 0;\n}\n"},
		},
		{
			name:  "no directive that is not needed",
			from:  Case{Source: "#define N 0x10\n#if N\nint main() { putint(2); return N / 3; }\n#endif\n"},
			fails: matching(" / "),
			want:  Case{Source: "int main() {\n    return 1 / 1;\n}\n"},
		},
		{
			name:  "the CR of its line ends",
			from:  Case{Source: "int x;\r\nint main() {\r\n  putint(x);\r\n  return 0;\r\n}\r\n"},
			fails: matching("\r"),
			want:  Case{Source: "int main() {\r\n  return 0;\r\n}\r\n"},
		},
		{
			name:  "every variable set",
			from:  Case{Source: "int main() { int x; x = 5; return x; }"},
			fails: matching(`(?s)int x;.*return x`),
			want:  Case{Source: "int main() {\n    int x;\n    x = 1;\n    return x;\n}\n"},
		},
		{
			name:      "no more than validity, if it is undefined",
			from:      Case{Source: "int main() { int a[2]; putint(3); return a[0]; }"},
			fails:     matching(`return a\[`),
			undefined: true,
			want:      Case{Source: "int main() {\n    int a[1];\n    return a[0];\n}\n"},
		},
		{
			name:  "its first error",
			from:  Case{Source: "int y;\nint main() {\n  y = 1;\n  break;\n}\n"},
			fails: matching(`main`),
			want:  Case{Source: "int main() {\n  break;\n}\n"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			if small, _ := shrink(t, test.from, test.fails, Options{MayBeUndefined: test.undefined}); small.Case != test.want {
				t.Errorf("got %q, want %q", small.Case, test.want)
			}
		})
	}
}

func TestAnErrorLeavesTheSmallestSoFar(t *testing.T) {
	broken, runs := errors.New("the machine broke"), 0
	var last Program
	small, err := Shrink(t.Context(), examine(t, firstFailing(t, matching("while"))), Options{
		Accepted: func(p Program) { last = p },
		Fails: func(_ context.Context, p Program) (bool, error) {
			if runs++; runs == 4 {
				return false, broken
			}
			return strings.Contains(p.Source, "while"), nil
		},
	})
	if !errors.Is(err, broken) || runs != 4 || small.Case != last.Case {
		t.Errorf("after %d runs it gave %v and\n%s", runs, err, small.Source)
	}
}

// These programs have all that generated ones lack, such as macros, overloads, static locals and strings.
func TestHandWrittenProgramsShrink(t *testing.T) {
	paths, _ := filepath.Glob("../../../tests/lang/testdata/extensions/*.sy")
	if tooltest.IsFull() {
		paths, _ = filepath.Glob("../../../tests/lang/testdata/*/*.sy")
	}
	shrunk := 0
	for _, path := range paths {
		input, _ := os.ReadFile(strings.TrimSuffix(path, ".sy") + ".in") // Most have none.
		original, err := Examine(t.Context(), Case{tooltest.Read(t, path), string(input)}, lang.Dialect{}, 100_000)
		if err != nil || !original.IsChecked || len(original.Output) == 0 {
			continue
		}
		// The last thing that it prints depends on the most.
		words := strings.Fields(string(original.Output))
		fails := func(p Program) bool {
			return strings.HasSuffix(strings.TrimSpace(string(p.Output)), words[len(words)-1])
		}
		shrunk++
		t.Run(filepath.Base(path), func(t *testing.T) {
			if small, runs := shrink(t, original.Case, fails, Options{}); strings.Count(small.Source, "\n") > 15 {
				t.Errorf("in %d runs it shrank only to\n%s", runs, small.Source)
			}
		})
	}
	if shrunk < 3 {
		t.Errorf("only %d programs were fit to shrink", shrunk)
	}
}

func TestChangesThatAllLoseTheFaultAreSampled(t *testing.T) {
	original, runs := examine(t, Case{"int main() { return 0; }", strings.Repeat("1 ", 5000)}), 0
	r := &reducer{ctx: t.Context(), standard: original.standard, stepLimit: firstStepLimit, futile: map[string]bool{}}
	r.Fails = func(context.Context, Program) (bool, error) {
		runs++
		return false, nil
	}
	r.adopt(original.Program)
	r.run(pass{changes: func(s *specimen) (changes []change) {
		for _, word := range words(s.Input) {
			changes = append(changes, editInput(span{word.start, len(s.Input)}, ""))
		}
		return changes
	}})
	if runs < 2*window || runs > 10*window {
		t.Errorf("5000 changes took %d runs", runs)
	}
}
