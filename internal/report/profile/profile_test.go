package profile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const sampleMap = `{"version": 1, "counters": 3, "functions": [
	{"name": "main", "size": 8, "blocks": [
		{"counter": 0, "instructions": [{"text": "lw", "class": "load", "file": "a.sy", "line": 3}]},
		{"counter": 1, "instructions": [{"text": "div", "class": "divide", "file": "a.sy", "line": 4}]}]},
	{"name": "putch", "runtime": true, "size": 4, "blocks": [{"counter": 2, "instructions": [{"text": "ret", "class": "jump"}]}]}]}`

func TestMeasure(t *testing.T) {
	m, err := counters.ReadMap([]byte(sampleMap))
	if err != nil {
		t.Fatal(err)
	}
	weights, err := ReadWeights([]byte(`{"load": 5}`))
	if err != nil {
		t.Fatal(err)
	}
	got, err := Measure(m, counters.Tables{counters.WholeTable: {2, 0, 30}, counters.TimedTable: {1, 0, 0}, counters.CloneTable: {0}}, weights)
	if err != nil {
		t.Fatal(err)
	}
	load, timed, jumps := Cost{2, 10}, Cost{1, 5}, Cost{30, 30}
	want := &Report{
		Comparable: true, CodeSize: 8, Whole: Cost{32, 40}, Timed: timed,
		Functions: []FunctionCost{{"putch", true, 4, jumps, Cost{}}, {"main", false, 8, load, timed}},
		Blocks:    []BlockCost{{"putch", "", 30, []string{"ret"}, jumps, Cost{}}, {"main", "", 2, []string{"lw"}, load, timed}},
		Lines:     []LineCost{{"a.sy", 3, load, timed}},
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
	if _, err := Measure(m, counters.Tables{counters.WholeTable: {1}}, weights); err == nil {
		t.Error("another program's counters were accepted")
	}
}

// The files are from a run of three turns round a loop, and stand for what users have kept.
func TestVersion1StillOpens(t *testing.T) {
	m, err := counters.ReadMap([]byte(tooltest.Read(t, "testdata/version1.json")))
	if err != nil {
		t.Fatal(err)
	}
	tables, err := counters.Read([]byte(tooltest.Read(t, "testdata/version1.counts")))
	if err != nil {
		t.Fatal(err)
	}
	got, err := Measure(m, tables, DefaultWeights())
	if err != nil {
		t.Fatal(err)
	}
	if got.Whole != (Cost{12, 18}) || got.CodeSize != 18 || got.Lines[0] != (LineCost{"x.sy", 4, Cost{11, 17}, Cost{}}) {
		t.Errorf("got %+v", got)
	}
}

func TestCopiesCountAsTheirFunction(t *testing.T) {
	code := []counters.Block{{Instructions: []counters.Instruction{{Class: "load"}}}}
	m := &counters.Map{Counters: 1, Functions: []counters.Function{
		{Name: "f", Size: 4, Blocks: code}, {Name: "f.memo", Size: 4, Blocks: code}, {Name: "f", Runtime: true, Size: 2, Blocks: code},
	}}
	got, err := Measure(m, counters.Tables{counters.WholeTable: {1}, counters.TimedTable: {0}, counters.CloneTable: {0}}, DefaultWeights())
	if err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff([]FunctionCost{{"f", false, 8, Cost{2, 4}, Cost{}}, {"f", true, 2, Cost{1, 2}, Cost{}}}, got.Functions); difference != "" {
		t.Error(difference)
	}
}

func TestText(t *testing.T) {
	report := Report{
		Comparable: true, Whole: Cost{5003, 10004},
		Functions: []FunctionCost{
			{Name: "main", Whole: Cost{4000, 8000}}, {Name: "putch", Runtime: true, Whole: Cost{1000, 2000}},
			{Name: "rare", Whole: Cost{2, 3}}, {Name: "rarer", Whole: Cost{1, 1}},
		},
		Lines: []LineCost{{File: "a.sy", Line: 2, Whole: Cost{3000, 6000}}, {File: "gone.h", Line: 10, Whole: Cost{1000, 2000}}},
	}
	t.Chdir(t.TempDir())
	tooltest.Write(t, ".", "a.sy", "int main() {\r\n\treturn  f();\x1b\r\n}")
	const want = `whole run: cost 10,004 in 5,003 instructions

           cost  share    instructions  function, with what was inlined into it
          8,000  80.0%           4,000  main
          2,000  20.0%           1,000  putch (runtime)
              4   0.0%               3  (2 more)

           cost  share    instructions  line
          6,000  60.0%           3,000  a.sy:2     return f();
          2,000  20.0%           1,000  gone.h:10
`
	if difference := cmp.Diff(want, report.Text()); difference != "" {
		t.Error(difference)
	}
}

func TestUnknownClassIsRefused(t *testing.T) {
	if _, err := ReadWeights([]byte(`{"lod": 2}`)); err == nil || !strings.Contains(err.Error(), `"lod"`) {
		t.Errorf("a misspelt class gives %v", err)
	}
}
