package lang

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/format/coverage"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// measureCoverage builds main against a library, runs it, and returns the LCOV.
func measureCoverage(t *testing.T, library, main, flag string) string {
	folder := t.TempDir()
	counts, mapFile := filepath.Join(folder, "counts"), filepath.Join(folder, "map.json")
	module := tooltest.Write(t, folder, "sign.sym", string(build(t, library, "-emit-module", "-library=//a:sign", "-coverage="+mapFile)))
	executable := build(t, main, module, flag, "-coverage="+mapFile)
	t.Setenv(counters.Variable, counts)
	if result := tooltest.Emulate(t, executable, ""); result.ExitCode != 0 {
		t.Fatalf("%+v", result)
	}
	tables, err := counters.Read([]byte(tooltest.Read(t, counts)))
	if err != nil {
		t.Fatal(err)
	}
	m, err := coverage.ReadMap([]byte(tooltest.Read(t, mapFile)))
	if err != nil {
		t.Fatal(err)
	}
	lcov, err := m.LCOV(tables)
	if err != nil {
		t.Fatal(err)
	}
	return string(lcov)
}

func TestCoverageMarksExactlyTheUntakenLines(t *testing.T) {
	const main, library = "testdata/coverage/main.sy", "testdata/coverage/sign.sy"
	var want, got []string
	for _, path := range []string{main, library} {
		want = append(want, "SF:"+path)
		for i, line := range strings.Split(tooltest.Read(t, path), "\n") {
			if strings.HasSuffix(line, "// untaken") {
				want = append(want, fmt.Sprintf("DA:%d,0", i+1))
			}
		}
	}
	lcov := measureCoverage(t, library, main, "-O0")
	records := strings.Split(lcov, "\n")
	for _, record := range records {
		if strings.HasPrefix(record, "SF:") || strings.HasPrefix(record, "DA:") && strings.HasSuffix(record, ",0") {
			got = append(got, record)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, record := range []string{
		"FNDA:1,main", "DA:4,4", "DA:5,3", "BRDA:4,0,0,3", "BRDA:4,0,1,1", "BRDA:6,0,0,0",
		"FNDA:3,sign", "FNDA:0,unused", "BRDA:4,0,0,1", "BRDA:4,1,0,0", "BRDA:4,1,1,2",
	} {
		if !slices.Contains(records, record) {
			t.Errorf("no %s in\n%s", record, lcov)
		}
	}
	if diff := cmp.Diff(lcov, measureCoverage(t, library, main, "-O1")); diff != "" {
		t.Errorf("optimizing changes the counts:\n%s", diff)
	}
	here, err := filepath.Abs(".")
	if err != nil {
		t.Fatal(err)
	}
	tracefile := tooltest.Write(t, t.TempDir(), "lcov.info", strings.ReplaceAll(lcov, "SF:", "SF:"+here+"/"))
	tooltest.Run(t, "genhtml", "--branch-coverage", "-o", t.TempDir(), tracefile)
}
