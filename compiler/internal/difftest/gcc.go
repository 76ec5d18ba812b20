package difftest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// gccPrelude is the SysY library, and a function that runs one program in a process of its own.
const gccPrelude = `
extern "C" {
typedef struct FILE FILE;
extern FILE *stdout;
FILE *fmemopen(const void *, unsigned long, const char *);
int printf(const char *, ...), fscanf(FILE *, const char *, ...), fgetc(FILE *), fflush(FILE *), fork(void), wait(int *);
unsigned alarm(unsigned);
void exit(int);
}
static FILE *input;
static int getint(void) { int x = 0; fscanf(input, "%d", &x); return x; }
static int getch(void) { return fgetc(input) & 255; }
static float getfloat(void) { float x = 0; fscanf(input, "%a", &x); return x; }
static int getarray(void *a) { int n = getint(); for (int i = 0; i < n; i++) ((int *)a)[i] = getint(); return n; }
static int getfarray(void *a) { int n = getint(); for (int i = 0; i < n; i++) ((float *)a)[i] = getfloat(); return n; }
static void putint(int x) { printf("%d", x); }
static void putch(int x) { printf("%c", x); }
static void putfloat(float x) { printf("%a", x); }
static void putarray(int n, const void *a) { printf("%d:", n); for (int i = 0; i < n; i++) printf(" %d", ((int *)a)[i]); putch(10); }
static void putfarray(int n, const void *a) { printf("%d:", n); for (int i = 0; i < n; i++) printf(" %a", ((float *)a)[i]); putch(10); }
static void starttime(void) {}
static void stoptime(void) {}
static void run(int (*program)(), const char *text, unsigned long length) {
  int status;
  if (fork() == 0) { alarm(20); input = fmemopen(text, length, "r"); exit(program()); }
  wait(&status);
  printf("\nexit %d%c", status & 127 ? -1 : status >> 8 & 255, 0);
  fflush(stdout);
}
`

const keywords = " int float void const if else while break continue return static for char printf "

// runGCC builds the programs for the host as one file, in which each has its
// own names, and runs them. It is C++, since C has no constants for dimensions.
func (c *Checker) runGCC(ctx context.Context, programs []*subject) ([]outcome, error) {
	// Comments, literals and numbers may hold letters too.
	identifier := regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|"(\\.|[^"\\])*"|'\\?.'|\d[\w.]*|[A-Za-z_]\w*`)
	var text, calls strings.Builder
	text.WriteString(gccPrelude)
	for i, program := range programs {
		suffix := "_" + strconv.Itoa(i)
		text.WriteString(identifier.ReplaceAllStringFunc(cmp.Or(program.Plain, program.Source), func(name string) string {
			if name[0] <= '9' || strings.Contains(keywords, " "+name+" ") || lang.IsBuiltin(name) {
				return name
			}
			return name + suffix
		}))
		text.WriteByte('\n') // A program may end inside a line comment.
		fmt.Fprintf(&calls, "run(main%s, %q, %d);\n", suffix, program.Input, len(program.Input))
	}
	fmt.Fprintf(&text, "\nint main(void) {\n%s}\n", &calls)

	folder, err := os.MkdirTemp(c.Scratch, "gcc")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	executable := filepath.Join(folder, "programs")
	// Without -frounding-math, gcc 12 turns 0.0 - x into -x for an int x, and so gives -0.0 for 0.
	gcc := exec.CommandContext(ctx, "g++", "-x", "c++", "-O0", "-w", "-fpermissive", "-Wno-narrowing", "-fno-exceptions", "-pipe", "-fwrapv", "-funsigned-char", "-ffp-contract=off",
		"-frounding-math", "-fsingle-precision-constant", "-o", executable, "-")
	gcc.Stdin = strings.NewReader(text.String())
	if messages, err := gcc.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("gcc: %w\n%s", err, messages)
	}
	output, err := exec.CommandContext(ctx, executable).Output()
	if err != nil {
		return nil, fmt.Errorf("running gcc's executable: %w", err)
	}
	outcomes := splitOutcomes(output)
	if len(outcomes) != len(programs) {
		return nil, fmt.Errorf("gcc's executable gave %d results for %d programs; does one print a zero byte?", len(outcomes), len(programs))
	}
	return outcomes, nil
}
