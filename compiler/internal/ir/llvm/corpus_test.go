package llvm_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const libraryHeader = "../../../../toolchains/host/sylib.h"

var clangFlags = []string{"--target=riscv64-linux-gnu", "-march=rv64gc", "-w", "-fwrapv", "-ffp-contract=off", "-fno-pie"}

// TestCorpusThroughLLVM takes the official functional cases along each road between clang and sysy.
func TestCorpusThroughLLVM(t *testing.T) {
	tooltest.Slow(t)
	cases, err := filepath.Glob(filepath.Join(tooltest.Corpus(t), "*functional", "*.sy"))
	if err != nil || len(cases) == 0 {
		t.Fatalf("the corpus has no functional cases: %v", err)
	}
	sysy := tooltest.Sysy(t)
	for _, path := range cases {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			file := func(name string) string { return filepath.Join(folder, name) }
			check := func(road, input string) {
				tooltest.Run(t, sysy, file(input), "-o", file("program"))
				checkCase(t, road, strings.TrimSuffix(path, ".sy"), file("program"))
			}
			// SysY compiles as C++, whose const ints may be dimensions.
			for _, level := range []string{"-O0", "-O2"} {
				tooltest.Run(t, "clang-19", slices.Concat(clangFlags, []string{
					"-x", "c++", "-Wno-narrowing", "-fno-exceptions", "-fno-operator-names", "-cl-single-precision-constant",
					"-include", libraryHeader, level, "-S", "-emit-llvm", path, "-o", file("clang" + level + ".ll"),
				})...)
				check("clang "+level+", then sysy", "clang"+level+".ll")
			}

			tooltest.Run(t, sysy, "opt", file("clang-O0.ll"), "-o", file("opt.ll"))
			tooltest.Run(t, "llvm-as-19", file("opt.ll"), "-o", file("opt.bc"))
			tooltest.Run(t, "llc-19", "-filetype=obj", file("opt.bc"), "-o", file("opt.o"))
			check("clang, sysy opt, then llc", "opt.o")

			tooltest.Run(t, sysy, "-emit-llvm", path, "-o", file("sysy.ll"))
			tooltest.Run(t, "clang-19", slices.Concat(clangFlags, []string{"-O2", "-c", file("sysy.ll"), "-o", file("sysy.o")})...)
			check("sysy -emit-llvm, then clang", "sysy.o")
		})
	}
}

func checkCase(t *testing.T, road, stem, executable string) {
	t.Helper()
	input, err := os.ReadFile(stem + ".in")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	result := tooltest.Try(t, string(input), "qemu-riscv64", executable)
	got := strings.Fields(fmt.Sprintln(result.Stdout, result.ExitCode))
	if want := strings.Fields(tooltest.Read(t, stem+".out")); !slices.Equal(got, want) {
		t.Errorf("%s:\n got %.200s\nwant %.200s", road, strings.Join(got, " "), strings.Join(want, " "))
	}
}
