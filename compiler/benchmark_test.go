package compiler_test

import (
	"path/filepath"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// BenchmarkStages takes the benchmark programs through one part of the compiler at a time, cold.
func BenchmarkStages(b *testing.B) {
	sources, _ := filepath.Glob("../benchmarks/*.sy")
	programs := make([]memoryFiles, len(sources))
	for i, source := range sources {
		programs[i] = memoryFiles{"a.sy": tooltest.Read(b, source)}
	}
	// Each stage reads what an earlier one wrote.
	stages := []struct {
		name string
		args []string
	}{
		{"front end", []string{"a.sy", "-O0", "-emit-llvm", "-o", "plain.ll"}},
		{"optimizer", []string{"opt", "plain.ll", "-o", "optimized.ll"}},
		{"code generator", []string{"optimized.ll", "-pass-limit=0", "-S", "-o", "a.s"}},
		{"assembler", []string{"as", "a.s", "-o", "a.o"}},
		{"linker", []string{"a.o"}},
		{"contest command", []string{"-S", "-o", "a.s", "a.sy", "-O1"}},
	}
	for _, stage := range stages {
		runAll := func(b *testing.B) {
			for _, files := range programs {
				if result := new(compiler.Session).Run(b.Context(), stage.args, files); result.ExitCode != 0 {
					b.Fatal(result.Stderr)
				}
			}
		}
		b.Run(stage.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				runAll(b)
			}
		})
		runAll(b)
	}
}
