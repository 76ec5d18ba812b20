package toolchain

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// buildAndCount builds the program from the given inputs, and returns what a run costs.
func (p program) buildAndCount(t *testing.T, inputs ...string) uint64 {
	counted := p.withCounters(t, inputs...)
	counters, _ := counted.count(t)
	return counted.wholeCost(t, counters).Cost
}

// Each function goes into a library of its own, with the globals above it.
func TestLibrariesCostNothingAtRunTime(t *testing.T) {
	for _, source := range benchmarks(t) {
		t.Run(strings.TrimSuffix(filepath.Base(source), ".sy"), func(t *testing.T) {
			p, folder := newProgram(t, source), t.TempDir()
			pieces := strings.SplitAfter(strings.TrimSpace(tooltest.Read(t, source)), "\n}\n")
			var modules []string
			for i, piece := range pieces[:len(pieces)-1] {
				name := string(rune('a' + i))
				module := filepath.Join(folder, name+".sym")
				tooltest.Run(t, tooltest.Sysy(t), append([]string{"-emit-module", "-library=" + name, tooltest.Write(t, folder, name+".sy", piece), "-o", module}, modules...)...)
				modules = append(modules, module)
			}
			whole := p.buildAndCount(t, source)
			split := p.buildAndCount(t, append(modules, tooltest.Write(t, folder, "main.sy", pieces[len(pieces)-1]))...)
			ratio := float64(split) / float64(whole)
			if t.Logf("%d libraries cost %.4f times the one file", len(modules), ratio); ratio > 1.02 {
				t.Fail()
			}
		})
	}
}
