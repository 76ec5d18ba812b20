package sim

import (
	"bytes"
	"context"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// assemble links a program without a C library. It starts at the first line, and exits after the last.
func assemble(t testing.TB, text string) []byte {
	t.Helper()
	source := tooltest.Temp(t, "x.s", []byte(".option norelax\n.globl _start\n_start:\n"+text+"\n.text\nli a0, 0\nli a7, 93\necall\n"))
	return tooltest.Build(t, tooltest.GNU+"gcc", "-march=rv64gc_zba_zbb", "-g", "-static", "-nostdlib", source)
}

// compileC links a program with glibc.
func compileC(t testing.TB, text string, flags ...string) []byte {
	t.Helper()
	return tooltest.Build(t, tooltest.GNU+"gcc", append([]string{"-O1", "-g", "-w", tooltest.Temp(t, "x.c", []byte(text))}, flags...)...)
}

func simulate(t testing.TB, coreName string, executable []byte, stdin io.Reader) (profile *cycles.Profile, stdout string) {
	t.Helper()
	c, err := core.Find(coreName)
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	profile, err = Run(t.Context(), executable, Options{Core: c, Budget: 100_000_000, Stdin: stdin, Stdout: &printed, Stderr: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	return profile, printed.String()
}

func TestARunThatDoesNotExitHasACauseAndNoFigure(t *testing.T) {
	for name, c := range map[string]struct {
		text     string
		outcome  cycles.Outcome
		exitCode int
		detail   string
	}{
		"null pointer":    {"nop\nlw a0, 8(zero)", cycles.Killed, 139, "SIGSEGV: it may not read the address 0x8, at 0x"},
		"wild pointer":    {"li a0, -8\nsd a0, (a0)", cycles.Killed, 139, "may not write to the address 0xfffffffffffffff8"},
		"store to code":   {"lla a0, _start\nsw a0, (a0)", cycles.Killed, 139, "may not write to"},
		"jump to data":    {"jr sp", cycles.Killed, 139, "may not jump to the address 0x3f"},
		"stack overflow":  {"li a0, 1 << 20\n1: sub sp, sp, a0\nsd a0, (sp)\nj 1b", cycles.Killed, 139, "may not write to"},
		"past the end":    {"li a0, 1 << 38\nld a0, -4(a0)", cycles.Killed, 139, "may not read"},
		"zeros":           {".word 0", cycles.Killed, 132, "SIGILL"},
		"breakpoint":      {"ebreak", cycles.Killed, 133, "in _start ("},
		"machine mode":    {"csrr a0, mstatus", cycles.Killed, 132, "control register 0x300"},
		"rounding":        {"fsrmi 5\nfadd.s f0, f0, f0", cycles.Killed, 132, "no rounding mode 5"},
		"unaligned":       {"addi a0, sp, 2\namoadd.w a0, a0, (a0)", cycles.Killed, 135, "not aligned"},
		"vector":          {".word 0x02000057", cycles.Unsupported, 1, "the instruction 0x02000057 is not in RV64GC"},
		"system call":     {"li a7, 198\necall", cycles.Unsupported, 1, "the system call 198"},
		"file":            {"li a7, 56\necall", cycles.Unsupported, 1, "opens a file"},
		"endless loop":    {"1: addi a0, a0, 1\n.rept 200\nnop\n.endr\nj 1b", cycles.OverBudget, 1, "budget of 100000000 instructions"},
		"rewritten code":  {"lla s0, 1f\njr s0\n.section .rwx, \"awx\"\n1: xori s1, s1, 1\nsw s1, 2000(s0)\nfence.i\n.rept 200\nnop\n.endr\nj 1b\n.zero 2000", cycles.Unsupported, 1, "different instructions"},
		"endless mapping": {"1: li a0, 0\nli a1, 1 << 36\nli a2, 3\nli a3, 0x22\nli a7, 222\necall\nsb a0, (a0)\nj 1b", cycles.Killed, 139, "0xfffffffffffffff4"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := tooltest.Temp(t, "x.s", []byte(".globl _start\n_start:\n"+c.text+"\n"))
			executable := tooltest.Build(t, tooltest.GNU+"gcc", "-g", "-static", "-nostdlib", "-Wl,--no-warn-rwx-segments", source)
			p, _ := simulate(t, "u74", executable, strings.NewReader(""))
			if p.Outcome != c.outcome || p.ExitCode != c.exitCode || !strings.Contains(p.Detail, c.detail) || p.Spent != (cycles.Spent{}) || p.Functions != nil {
				t.Errorf("got %+v", p)
			}
		})
	}
}

func TestGlibcRunsAsUnderQemu(t *testing.T) {
	const text = `#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
__thread int local = 7;
int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }
int depth(int n) { volatile char room[4000]; room[0] = n; return n ? depth(n - 1) + room[0] : 0; }
int main() {
  double x; int n;
  scanf("%la %d", &x, &n);
  int *a = malloc(n * sizeof *a);
  for (int i = 0; i < n; i++) a[i] = i * 7919 % n;
  qsort(a, n, sizeof *a, compare);
  a = realloc(a, 64 << 20);
  for (int i = 0; i < 300; i++) { char *p = calloc(1 << 30, 1); n += p[i]; p[i + 1] = 1; free(p); }
  for (int i = 0; i < 3; i++) { char *p = malloc(100000); memset(p, i, 100000); free(p); malloc_trim(0); }
  unsigned short *code = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 1; i < 4; i++) {
    code[0] = 0x4501 | i << 2, code[1] = 0x8082; // li a0, i; ret
    __builtin___clear_cache(code, code + 2);
    n = n * 10 + ((int (*)(void))code)();
  }
  printf("%.17g %a %d %d %d %d\n", x / 3, x, a[1234], n, local, depth(1500));
  fflush(stdout);
  writev(1, (struct iovec[]){{"two ", 4}, {"parts\n", 6}}, 2);
  return 300;
}`
	const input = "0x1.8p-3 5000\n"
	executable := compileC(t, text, "-static")
	want := tooltest.Emulate(t, executable, input)
	p, got := simulate(t, "boom", executable, strings.NewReader(input))
	if p.Outcome != cycles.Exited || p.ExitCode != want.ExitCode || got != want.Stdout || !strings.HasSuffix(got, "two parts\n") {
		t.Errorf("got %q and %d (%s), want %+v", got, p.ExitCode, p.Detail, want)
	}
	for _, f := range p.Functions {
		if isOwn := f.Name == "main" || f.Name == "compare" || f.Name == "depth"; isOwn && f.Runtime || f.Name == "printf" && !f.Runtime || f.Name == "__libc_start_main" && !f.Runtime {
			t.Errorf("is %s the runtime's? got %t", f.Name, f.Runtime)
		}
	}
}

func TestWhatGlibcCannotDoHereIsNamed(t *testing.T) {
	for body, detail := range map[string]string{
		"pthread_t t; pthread_create(&t, 0, main, 0);": "starts a thread or a process",
		"fork();": "starts a thread or a process",
		"signal(SIGSEGV, exit); *(volatile int *)0;": "it handles SIGSEGV",
		"abort();": "killed by SIGABRT",
	} {
		executable := compileC(t, "#include <pthread.h>\n#include <signal.h>\n#include <stdlib.h>\nint main() {"+body+"}", "-static")
		if p, _ := simulate(t, "u74", executable, strings.NewReader("")); p.Outcome == cycles.Exited || !strings.Contains(p.Detail, detail) {
			t.Errorf("%s: got %s: %s", body, p.Outcome, p.Detail)
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	whole := assemble(t, "")
	far := bytes.Clone(whole)
	far[18] = 62 // x86-64
	for cause, content := range map[string][]byte{
		"no ELF executable": []byte("int main() {}"),
		"cut short":         whole[:200],
		"not for RV64":      far,
		"link it first":     compileC(t, "int x;", "-c"),
		"with -static":      compileC(t, "int main() {}"),
	} {
		if _, err := Run(t.Context(), content, Options{Core: core.All()[0]}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestNothingOfTheHostChangesAProfile(t *testing.T) {
	executable := compileC(t, `#include <stdio.h>
#include <time.h>
int main() { int n, sum = 0; while (scanf("%d", &n) == 1) sum += n; printf("%d %ld %p\n", sum, clock(), &n); }`, "-static")
	input := strings.Repeat("12345 ", 2000)
	first, firstOutput := simulate(t, "boom", executable, strings.NewReader(input))
	second, secondOutput := simulate(t, "boom", executable, iotest.OneByteReader(strings.NewReader(input)))
	if diff := cmp.Diff(first, second); diff != "" || firstOutput != secondOutput || !strings.HasPrefix(firstOutput, "24690000 ") {
		t.Errorf("%q, then %q\n%s", firstOutput, secondOutput, diff)
	}
}

func TestAnExtensionThatTheCoreLacksIsNamed(t *testing.T) {
	executable := assemble(t, "sh1add a0, a0, a0")
	for name, want := range map[string]int{"boom": 1, "u74": 0} {
		if p, _ := simulate(t, name, executable, nil); len(p.Lacks) != want || p.Outcome != cycles.Exited {
			t.Errorf("%s lacks %v", name, p.Lacks)
		}
	}
}

func TestARunCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, assemble(t, "j _start"), Options{Core: core.All()[0], Budget: DefaultBudget}); err == nil {
		t.Error("it went on")
	}
}

func FuzzRun(f *testing.F) {
	f.Add(assemble(f, ".globl main\nmain: li a0, 9\n1: sd a0, (sp)\ndivw a1, a0, a0\nfdiv.s f0, f1, f2\ncall f\naddi a0, a0, -1\nbnez a0, 1b\nli a7, 214\necall\nj 2f\nf: ret\n2:"))
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, c := range core.All() {
			p, err := Run(t.Context(), content, Options{Core: c, Budget: 50_000, Stdin: strings.NewReader("1"), Stdout: io.Discard, Stderr: io.Discard})
			if err == nil && p.Outcome == cycles.Exited {
				checkSums(t, p)
			}
		}
	})
}
