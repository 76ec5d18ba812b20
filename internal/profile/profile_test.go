package profile

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sampleMap = `{"version": 1, "counters": 3, "functions": [
	{"name": "main", "size": 8, "blocks": [
		{"counter": 0, "instructions": [{"text": "lw", "class": "load", "file": "a.sy", "line": 3}]},
		{"counter": 1, "instructions": [{"text": "div", "class": "divide", "file": "a.sy", "line": 4}]}]},
	{"name": "putch", "runtime": true, "size": 4, "blocks": [{"counter": 2, "instructions": [{"text": "ret", "class": "jump"}]}]}]}`

func TestMeasure(t *testing.T) {
	m, err := ReadMap([]byte(sampleMap))
	if err != nil {
		t.Fatal(err)
	}
	weights, err := ReadWeights([]byte(`{"load": 5}`))
	if err != nil {
		t.Fatal(err)
	}
	got, err := Measure(m, Counters{WholeTable: {2, 0, 30}, TimedTable: {1, 0, 0}, CloneTable: {0}}, weights)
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
	if text := strings.Join(strings.Fields(got.Text()), " "); !strings.Contains(text, "30 75.0% 30 putch (runtime)") || !strings.Contains(text, "10 25.0% 2 a.sy:3") {
		t.Error(got.Text())
	}
	if _, err := Measure(m, Counters{WholeTable: {1}}, weights); err == nil {
		t.Error("another program's counters were accepted")
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	whole := slices.Concat(CountersHeader(1), TableHeader("key", 1), le.AppendUint64(nil, 9))
	if got, err := ReadCounters(whole); err != nil || got["key"][0] != 9 {
		t.Fatalf("got %v, %v", got, err)
	}
	for length := range whole {
		if _, err := ReadCounters(whole[:length]); err == nil {
			t.Errorf("the first %d bytes were accepted", length)
		}
	}
	if _, err := ReadCounters(slices.Concat(CountersHeader(1<<60), TableHeader("key", 1<<61))); err == nil {
		t.Error("impossible sizes were accepted")
	}
	if _, err := ReadMap([]byte(`{"version": 2}`)); err == nil {
		t.Error("a newer map was accepted")
	}
	if _, err := ReadWeights([]byte(`{"lod": 2}`)); err == nil || !strings.Contains(err.Error(), `"lod"`) {
		t.Errorf("a misspelt class gives %v", err)
	}
}
