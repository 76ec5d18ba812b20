package toolchain

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/sim/explain"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// checkInnocent fails if a right program is accused of anything, even with doubt, when its output is called wrong.
func checkInnocent(t *testing.T, builder, executable, source string) {
	t.Helper()
	got, err := explain.Run(t.Context(), []byte(tooltest.Read(t, executable)), explain.Options{
		Budget: 10_000_000, Stdin: strings.NewReader(inputOf(source)),
		Compare: func(stdout []byte, _ bool, _ int) (string, int) { return "so they say", len(stdout) },
	})
	if err != nil || !strings.Contains(got.Text, "No misuse of") || strings.Contains(got.Text, "killed") {
		t.Errorf("%s: error %v:\n%s", builder, err, got.Text)
	}
}

func TestExplainAccusesNoRightCompiler(t *testing.T) {
	sysy := tooltest.Sysy(t)
	runtime := step(t, "sylib.o", tooltest.GNU+"gcc", "-O2", "-c", "../../toolchains/host/sylib.c")
	check := func(t *testing.T, source string) {
		checkInnocent(t, "ours", step(t, "x", sysy, "-w", source), source)
		checkInnocent(t, "ours at -O0", step(t, "x", sysy, "-w", "-O0", source), source)
		checkInnocent(t, "gcc with glibc", step(t, "x", tooltest.GNU+"gcc", "-static", gccAssembly(t, source), runtime), source)
		checkInnocent(t, "clang", step(t, "x", sysy, clangAssembly(t, source)), source)
	}
	for _, source := range benchmarks(t) {
		t.Run("benchmarks/"+filepath.Base(source), func(t *testing.T) { check(t, source) })
	}
	t.Run("corpus", func(t *testing.T) {
		forEachProgram(t, []string{"functional"}, func(t *testing.T, p program) { check(t, p.source) })
	})
	t.Run("wild", func(t *testing.T) {
		tooltest.Slow(t)
		sources, _ := filepath.Glob(besideCorpus(t, "wild/*.[sl]*"))
		if len(sources) == 0 {
			t.Fatal("no cases")
		}
		for _, source := range sources {
			checkInnocent(t, source, step(t, "x", sysy, "-w", source), source)
		}
	})
}
