package generate_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/check"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// cases returns the strict programs of count seeds, by seed. Under 2% may be skipped.
func cases(t *testing.T, first, count uint64, without generate.Features) map[uint64]generate.Case {
	t.Helper()
	all := map[uint64]generate.Case{}
	var skips []error
	for seed := first; seed < first+count; seed++ {
		if c, err := generate.Strict(t.Context(), seed, without); err == nil {
			all[seed] = c
		} else {
			skips = append(skips, fmt.Errorf("seed %d: %w", seed, err))
		}
	}
	if uint64(len(skips))*50 >= count {
		t.Fatalf("without %q, %d of %d seeds are skipped:\n%v", without, len(skips), count, errors.Join(skips...))
	}
	return all
}

func TestASeedFixesItsStrictProgram(t *testing.T) {
	if all := cases(t, 7, 2, 0); !reflect.DeepEqual(all, cases(t, 7, 2, 0)) || all[7].Source == all[8].Source {
		t.Error("programs do not follow their seeds")
	}
}

const host = "../../../toolchains/host/"

// checkCompiler builds the programs as one executable, each in a namespace, and runs them.
func checkCompiler(t *testing.T, all map[uint64]generate.Case, compiler, runtime string, emulator ...string) {
	t.Helper()
	var text, calls strings.Builder
	for seed, c := range all {
		fmt.Fprintf(&text, "namespace seed%d {\n%s\n}\n", seed, c.Source)
		fmt.Fprintf(&calls, "case %[1]d: return seed%[1]d::main();\n", seed)
	}
	fmt.Fprintf(&text, "int main() { switch (getint()) {\n%s} }\n", &calls)
	folder := t.TempDir()
	words, executable := strings.Fields(compiler), filepath.Join(folder, "programs")
	tooltest.Run(t, words[0], append(words[1:], "-w", "-include", host+"sylib.h", tooltest.Write(t, folder, "programs.cc", text.String()), runtime, "-o", executable)...)
	command := append(emulator, executable)
	for seed, c := range all {
		got := tooltest.Try(t, fmt.Sprintln(seed)+c.Input, command[0], command[1:]...)
		if got.Stdout != string(c.Output) || got.ExitCode != c.ExitCode {
			t.Errorf("%s is blamed for seed %d: it prints %.300q and exits with %d, not %.300q and %d", compiler, seed, got.Stdout, got.ExitCode, c.Output, c.ExitCode)
		}
	}
}

func buildRuntime(t *testing.T, compiler string) string {
	return tooltest.Temp(t, "sylib.o", tooltest.Build(t, compiler, "-c", host+"sylib.c"))
}

// Neither compiler is told to wrap, to read literals as floats, or to allow narrowing.
func TestCorrectCompilersAreNeverBlamed(t *testing.T) {
	batch, count := uint64(60), uint64(60)
	if tooltest.IsFull() {
		batch, count = 200, 2000
	}
	runtime := buildRuntime(t, "gcc")
	for first := uint64(1); first <= count; first += batch {
		t.Run(fmt.Sprint("from seed ", first), func(t *testing.T) {
			t.Parallel()
			all := cases(t, first, batch, 0)
			t.Log(len(all), "programs")
			for seed, c := range all {
				options := check.Options{Portable: true, ReadInput: func() ([]byte, error) { return []byte(c.Input), nil }}
				if _, err := check.Text(t.Context(), c.Source, lang.SysY2022, options); err != nil {
					t.Errorf("seed %d: %v", seed, err)
				}
			}
			for _, compiler := range []string{"g++ -O0", "g++ -O2", "clang++-19 -O0", "clang++-19 -O2"} {
				checkCompiler(t, all, compiler+" -ffp-contract=off", runtime)
			}
		})
	}
}

func TestFusingIsHarmlessWithoutFloatProducts(t *testing.T) {
	tooltest.Slow(t)
	checkCompiler(t, cases(t, 1, 100, generate.FloatProducts), tooltest.GNU+"g++ -O2 -ffp-contract=fast -static", buildRuntime(t, tooltest.GNU+"gcc"), tooltest.Qemu)
}

func TestProgramsWithoutConstantsAreC(t *testing.T) {
	folder := t.TempDir()
	// A local may hide one of these after a call of it, which an implicit declaration would forbid.
	const runtime = "int getint(), getch(), getarray(), getfarray(); float getfloat(); void putint(), putch(), putfloat(), putarray(), putfarray();"
	args := []string{"-w", "-std=c17", "-fsyntax-only", "-include", tooltest.Write(t, folder, "runtime.h", runtime)}
	for seed, c := range cases(t, 1, 20, generate.Constants) {
		args = append(args, tooltest.Write(t, folder, fmt.Sprint(seed, ".c"), c.Source))
	}
	tooltest.Run(t, "gcc", args...)
}
