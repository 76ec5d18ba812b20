package toolchain

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/profile"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// wholeCost builds a benchmark from the given inputs, checks its result and returns what the run cost.
func wholeCost(t *testing.T, benchmark string, inputs ...string) uint64 {
	folder := t.TempDir()
	program, mapPath, countsPath := filepath.Join(folder, "program"), filepath.Join(folder, "map"), filepath.Join(folder, "counts")
	tooltest.Run(t, tooltest.Sysy(t), append(inputs, "-o", program, "-count="+mapPath)...)
	result := tooltest.Try(t, tooltest.Read(t, benchmark+".in"), "qemu-riscv64", "-E", profile.CountersVariable+"="+countsPath, program)
	if !strings.HasPrefix(tooltest.Read(t, benchmark+".out"), result.Stdout) || result.Stdout == "" {
		t.Fatalf("wrong output: %.200s", result.Stdout)
	}
	blocks, mapErr := profile.ReadMap([]byte(tooltest.Read(t, mapPath)))
	counters, countsErr := profile.ReadCounters([]byte(tooltest.Read(t, countsPath)))
	if mapErr != nil || countsErr != nil {
		t.Fatal(mapErr, countsErr)
	}
	report, err := profile.Measure(blocks, counters, profile.DefaultWeights())
	if err != nil {
		t.Fatal(err)
	}
	return report.Whole.Cost
}

// Each function goes into a library of its own, with the globals above it.
func TestLibrariesCostNothingAtRunTime(t *testing.T) {
	sources, _ := filepath.Glob("../../benchmarks/*.sy")
	if !tooltest.IsFull() {
		sources = sources[:2]
	}
	for _, source := range sources {
		benchmark := strings.TrimSuffix(source, ".sy")
		t.Run(filepath.Base(benchmark), func(t *testing.T) {
			folder := t.TempDir()
			pieces := strings.SplitAfter(strings.TrimSpace(tooltest.Read(t, source)), "\n}\n")
			var modules []string
			for i, piece := range pieces[:len(pieces)-1] {
				name := string(rune('a' + i))
				module := filepath.Join(folder, name+".sym")
				tooltest.Run(t, tooltest.Sysy(t), append([]string{"-emit-module", "-library=" + name, tooltest.Write(t, folder, name+".sy", piece), "-o", module}, modules...)...)
				modules = append(modules, module)
			}
			whole := wholeCost(t, benchmark, source)
			split := wholeCost(t, benchmark, append(modules, tooltest.Write(t, folder, "main.sy", pieces[len(pieces)-1]))...)
			ratio := float64(split) / float64(whole)
			if t.Logf("%d libraries cost %.4f times the one file", len(modules), ratio); ratio > 1.02 {
				t.Fail()
			}
		})
	}
}
