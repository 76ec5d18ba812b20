package reduce

import (
	"context"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const tensorProgram = `const int N = 4;
const tensor int k[2] = {3, 5};
tensor float weights[N][3] = {{0.5, 1, 2}, {4, 0.25, 8}, {1, 2, 3}, {7}};
tensor float scaled(float by) { return weights * by; }
void bump(tensor float t[][N]) { t[0] = t[1] + 1; }
int first(int row[]) { return row[0]; }
int main() {
    tensor float x[3][4] = {{1, 2}, {3, 4}, {5, 6}}, y[4][4];
    tensor int c[2] = -k * 2 % 7, d[2][2] = c[0];
    tensor int e[2][2] = d + d;
    bump(x);
    y = scaled(getint()) @ x / 4.0;
    e[1] = c - k;
    putint(first(e[1] + c));
    putfarray(16, y);
    return 0;
}
`

const prototypeProgram = `const int N = 3;
int even(int);
static int odd(int n, float[][N]);
float odd(float);
void putint(int);
void absent(int, int list[]);
tensor int pair(int);
float table[2][3];
int main() {
    tensor int p[2] = pair(2);
    putint(even(getint()) + p[1] + odd(1.5));
    return 0;
}
int even(int n) { if (n == 0) return 1; return odd(n - 1, table); }
int even(int);
static int odd(int m, float rows[][3]) { if (m == 0) return rows[1][2]; return even(m - 1) * 7 % 4; }
float odd(float x) { return x; }
tensor int pair(int x) { tensor int t[2] = {1, x}; return t; }
`

const courseProgram = `const char word[6] = "la\"mp";
int base = 2, next = base + 1;
char shift(char c, char by[]) { static int calls = 0; calls = calls + 1; return c + by[0] + calls; }
int main() {
    int low, high;
    char letter, steps[2][2] = {"a", {'\'', '\n'}};
    high = getint();
    letter = getchar();
    for (low = 0, high = high + next; low < high; low = low + 1, high = high - 1) {
        if (low == 1) continue;
        for (;;) break;
        for (int i = 0; i < 2;) i = i + 1;
        printf("%d%% of %c is %d\n", low, shift(word[low], steps[1]), letter / 2);
    }
    for (; 0; low = 1) ;
    return 0;
}
`

var dialectCases = []struct {
	Case
	dialect lang.Dialect
}{{Case{tensorProgram, "3\n"}, lang.Dialect{}}, {Case{prototypeProgram, "4\n"}, lang.Dialect{}}, {Case{courseProgram, "3\nz"}, lang.BUAA}}

func TestDialectsPrintAsTheyWereWritten(t *testing.T) {
	for _, c := range dialectCases {
		s, errs := analyze(t.Context(), c.Case, c.dialect)
		if errs != nil {
			t.Fatal(errs)
		}
		if printed := s.tree.String(); strings.Join(strings.Fields(printed), " ") != strings.Join(strings.Fields(c.Source), " ") {
			t.Errorf("this\n%s\nis printed as\n%s", c.Source, printed)
		}
	}
}

// Keeping the whole text tries each change to it, and keeping one line tries those to what is left.
func TestEveryChangeToADialectCanBeMade(t *testing.T) {
	for _, c := range dialectCases {
		original, err := Examine(t.Context(), c.Case, c.dialect, 0)
		if err != nil || !original.IsChecked {
			t.Fatal(err, original.Errors, original.Finding)
		}
		whole, _ := analyze(t.Context(), c.Case, c.dialect)
		for i, kept := range append([]string{whole.tree.String()}, strings.Split(whole.tree.String(), "\n")...) {
			if i%6 != 0 && !tooltest.IsFull() {
				continue
			}
			small, err := Shrink(t.Context(), original, Options{Fails: func(_ context.Context, p Program) (bool, error) {
				return strings.Contains(p.Source, strings.TrimSpace(kept)), nil
			}})
			if _, invalid := runText(t.Context(), small.Case, c.dialect, true, 0); err != nil || invalid != nil {
				t.Fatalf("keeping %q gives %v, %v and\n%s", kept, err, invalid, small.Source)
			}
		}
	}
}

func TestDialectsShrink(t *testing.T) {
	for _, test := range []struct {
		name  string
		from  int
		fails func(Program) bool
		want  string
	}{
		{"a product", 0, matching("@"), "tensor int weights[1][1];\nint main() {\n    tensor int x[1][1] = {}, y[1][1] = weights @ x;\n    return 0;\n}\n"},
		{"a tensor as an argument", 0, misreading("%", "/"), "tensor int k[1] = {1};\nint first(int row[]) {\n    return row[0];\n}\nint main() {\n    putint(first(k % 1));\n    return 0;\n}\n"},
		{"an unnamed parameter", 1, matching(`(?s)\[\]\[\w\]\);.*\[\]\[\w\]\) {`), "int odd(int[][1]);\nint main() {\n    return 0;\n}\nint odd(int rows[][1]) {\n    return 1;\n}\n"},
		{"no prototype that is not needed", 1, misreading("%", "/"), "int main() {\n    putint(1 % 1);\n    return 0;\n}\n"},
		{"a step", 2, matching(`(?s)for \(.*; .*; \w+ = .*continue`), "int main() {\n    int high;\n    for (; 0; high = 0) continue;\n    return 0;\n}\n"},
		{"a read that stays an assignment", 2, func(p Program) bool {
			return strings.Contains(string(p.Output), "61") && !strings.Contains(p.Source, "61") && !strings.Contains(p.Source, "122")
		}, "int main() {\n    int letter;\n    letter = getchar();\n    printf(\"%d\", letter / 2);\n    return 0;\n}\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := dialectCases[test.from]
			original, _ := Examine(t.Context(), c.Case, c.dialect, 0)
			small, err := Shrink(t.Context(), original, Options{Fails: func(_ context.Context, p Program) (bool, error) { return test.fails(p), nil }})
			if err != nil || small.Source != test.want {
				t.Errorf("got %v and\n%s", err, small.Source)
			}
		})
	}
}

func TestNoExtensionIsGained(t *testing.T) {
	original := examine(t, Case{Source: "int main() { tensor int t[1] = 1; return t[0]; }"})
	if got := original.standard.dialect.Features(); got != lang.Tensors {
		t.Errorf("smaller programs may have the features %b", got)
	}
}

func TestACalledFunctionStaysDefined(t *testing.T) {
	from := Case{Source: "int f(); /**/\nint main() { return f(); }\nint f() { return 1; }\n"}
	if small, _ := shrink(t, from, matching(`(?s)/\*.*return f\(`), Options{MayBeUndefined: true}); !strings.Contains(small.Source, "f() {") {
		t.Errorf("no linker takes\n%s", small.Source)
	}
}
