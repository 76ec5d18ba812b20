package benchmark

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"pgregory.net/rapid"
)

func TestMarkdownListsWhatChangedWorstFirst(t *testing.T) {
	before := figures("abc", map[string][]uint64{"same": {10}, "bit": {1e7}, "lot": {100}, "gain": {100}, "zbroke": {100}, "mended": {0}, "bad": {0}, "gone": {1}})
	now := figures("def", map[string][]uint64{"same": {10}, "bit": {1e7 + 3}, "lot": {120}, "gain": {95}, "zbroke": {0}, "mended": {7}, "bad": {0}, "new": {1}})
	const want = `**Broken** since abc: 1 run newly fails, 2 runs are slower, 1 run is faster, 1 run is fixed, 1 run still fails; the mean is +35.45% under a. This is //:r at def.

| Case   | Compiler |       Before |          Now |      Change |
|--------|---------:|-------------:|-------------:|------------:|
| zbroke |        a |          100 | wrong output | newly fails |
| lot    |        a |          100 |          120 |     +20.00% |
| bit    |        a |   10,000,000 |   10,000,003 |   +0.00003% |
| gain   |        a |          100 |           95 |      -5.00% |
| mended |        a | wrong output |            7 |       fixed |

New under a: new.

No longer measured under a: gone.

`
	got, _, _ := strings.Cut(format(t, Presentation{Report: now, Previous: &before}, ".md"), "| Compiler | Mean")
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestVerdicts(t *testing.T) {
	before := figures("abc", map[string][]uint64{"x": {100}, "y": {300}})
	for want, now := range map[string]map[string][]uint64{
		"**Unchanged** since abc: every figure is the same.":                   {"x": {100}, "y": {300}},
		"**Slower** than abc: 1 run is slower; the mean is +10.00% under a.":   {"x": {121}, "y": {300}},
		"**Faster** than abc: 1 run is slower, 1 run is faster; the mean is -": {"x": {101}, "y": {200}},
		"**As fast** as abc: 1 run is slower, 1 run is faster.":                {"x": {300}, "y": {100}},
		"**Broken** since abc: 1 run newly fails.":                             {"x": {100}, "new": {0}},
		"**Not comparable** with abc: no run has a figure in both reports.":    {"z": {100}},
	} {
		if got := format(t, Presentation{Report: figures("", now), Previous: &before}, ".md"); !strings.HasPrefix(got, want) {
			t.Errorf("want %s in:\n%s", want, got)
		}
	}
}

func TestNoRatioAcrossUnitsOrCores(t *testing.T) {
	now := figures("", map[string][]uint64{"x": {100}, "y": {0}})
	now.Unit, now.Core = Cycles, "boom"
	for _, heading := range []Heading{{Label: "old", Unit: Cost}, {Label: "old", Unit: Cycles, Core: "u74"}} {
		before := figures("", map[string][]uint64{"x": {777}, "y": {777}})
		before.Heading = heading
		p := Presentation{Report: now, Previous: &before, History: []Report{before}}
		want := "old is in " + before.MeasureOf(before.Compilers[0]).String() + " and this report in cycles on boom, so their figures are not compared"
		if got := format(t, p, ".md"); !strings.HasPrefix(got, "**Broken** since old: 1 run newly fails; "+want) || strings.Contains(got, "777") || strings.Contains(got, "%") {
			t.Errorf("the Markdown is:\n%s", got)
		}
		if got := format(t, p, ".html"); !strings.Contains(got, want) || !strings.Contains(got, "core or target differs: old (a in "+before.MeasureOf(before.Compilers[0]).String()) || strings.Contains(got, "777") {
			t.Errorf("against %v, the page has its figures or lacks the reason", heading)
		}
	}
}

func TestFailingNeverImprovesAMean(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func() Report {
			cases := map[string][]uint64{}
			for _, name := range []string{"x", "y", "z"} {
				cases[name] = rapid.SliceOfN(rapid.Uint64Range(1, 1000), 2, 2).Draw(t, name)
			}
			return figures("", cases)
		}
		before, now := draw(), draw()
		mean, change := now.Compilers[1], now.Compare(before).Means["b"]
		now.Cases[rapid.IntRange(0, 2).Draw(t, "case")].Runs[1] = Run{Verdict: trial.Signal}
		now = NewReport(now.Heading, named("a", "b"), now.Cases)
		if failed := now.Compilers[1]; failed.BoundedMean < mean.BoundedMean || failed.Score > mean.Score || now.Compare(before).Means["b"] < change {
			t.Fatalf("%+v became %+v", mean, failed)
		}
	})
}

func TestGate(t *testing.T) {
	file, err := figures("", map[string][]uint64{"x": {1000}, "y": {1000}}).Costs()
	if err != nil {
		t.Fatal(err)
	}
	stored, err := load(t, "\ufeff"+string(file))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		gate Gate
		now  map[string][]uint64
		want string // The findings that do not simply hold.
	}{
		{Gate{MarginPercent: 0.1}, map[string][]uint64{"x": {1001}, "y": {999}}, ""},
		{Gate{MarginPercent: 0.1}, map[string][]uint64{"x": {1002}, "y": {998}}, "y improves, x outdated, "},
		{Gate{MarginPercent: 1, MeanMarginPercent: new(0.5)}, map[string][]uint64{"x": {1005}, "y": {1005}}, ""},
		{Gate{MarginPercent: 1, MeanMarginPercent: new(0.5)}, map[string][]uint64{"x": {1006}, "y": {1005}}, " outdated, "},
		{Gate{MeanMarginPercent: new(0.0)}, map[string][]uint64{"x": {1000}, "y": {1000}}, ""},
		{Gate{}, map[string][]uint64{"x": {0}, "y": {1000}}, "x fails, "},
		{Gate{}, map[string][]uint64{"x": {1000}, "z": {5}}, "z excused, y excused, "},
		{Gate{Exact: true}, map[string][]uint64{"x": {1000}, "z": {5}}, "z outdated, y outdated, "},
	} {
		got := ""
		for _, finding := range c.gate.Check(figures("", c.now), *stored) {
			if finding.Outcome != Holds {
				got += fmt.Sprintf("%s %s, ", finding.Case, []string{Improves: "improves", Excused: "excused", Outdated: "outdated", Fails: "fails"}[finding.Outcome])
			}
		}
		if got != c.want {
			t.Errorf("%+v on %v finds %q, want %q", c.gate, c.now, got, c.want)
		}
	}
	if _, err := sampleReport().Costs(); err == nil {
		t.Error("a report with failures became a baseline")
	}
}
