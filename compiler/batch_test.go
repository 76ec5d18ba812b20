package compiler_test

import (
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler"
	"github.com/rules-sysy/rules_sysy/internal/format/bundle"
)

func TestABatchWritesWhatSingleRunsDo(t *testing.T) {
	files := memoryFiles{"a.sy": "int main() { return N; }", "bad.sy": "int main( {", "b.sy": "int main() { return N + M; }"}
	run := func(line string) compiler.Result {
		return compiler.NewSession(1<<20).Run(t.Context(), strings.Fields(line), files)
	}
	for _, line := range []string{
		"-batch=s.zip -extension=.s -S -DN=1 -program=a.sy a.sy -program=bad.sy bad.sy -program=b.sy -DM=2 b.sy",
		"-batch=elf.zip -extension=.elf -from=s.zip",
		"-S -DN=1 -DM=2 b.sy -o b.sy.s", "b.sy.s -o b.elf", "bad.sy -status=bad.status",
	} {
		if result := run(line); result.ExitCode != 0 {
			t.Fatal(line, result)
		}
	}
	programs, err := bundle.Decode([]byte(files["elf.zip"]))
	if err != nil || len(programs) != 3 {
		t.Fatal(programs, err)
	}
	if bad := programs[1].Statuses; len(bad) != 1 || string(bad[0].Bytes()) != files["bad.status"] {
		t.Errorf("the statuses of bad.sy are %v, and alone it has %s", bad, files["bad.status"])
	}
	if b := programs[2]; b.Failed() || b.Name() != "b.sy.elf" || string(b.Product) != files["b.elf"] {
		t.Errorf("%s differs from the single run's: %v", b.Name(), b.Statuses)
	}

	// A wrong flag is no fault of the program, so it fails the batch as it would a single run.
	result := run("-batch=none.zip -extension=.elf -program=a.sy -bogus a.sy")
	if _, written := files["none.zip"]; written || result.ExitCode != 2 || !strings.HasPrefix(result.Stderr, "a.sy: sysy: error: unknown flag") {
		t.Error(result)
	}
}
