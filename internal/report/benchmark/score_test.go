package benchmark

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

func failed(verdict trial.Verdict, detail string) Run { return Run{Verdict: verdict, Detail: detail} }

// sheet returns the rows of the CSV file, each with the cells of some columns.
func sheet(t *testing.T, r Report, columns ...string) (cells []string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(format(t, Presentation{Report: r}, ".csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		var picked []string
		for _, column := range columns {
			picked = append(picked, row[slices.Index(rows[0], column)])
		}
		cells = append(cells, strings.Join(picked, ","))
	}
	return cells
}

func expectSheet(t *testing.T, r Report, columns string, want ...string) {
	t.Helper()
	if difference := cmp.Diff(want, sheet(t, r, strings.Split(columns, ",")...)); difference != "" {
		t.Errorf("%s (-want +got):\n%s", columns, difference)
	}
}

// expectText checks that both the Markdown and the page have some sentences.
func expectText(t *testing.T, p Presentation, sentences ...string) {
	t.Helper()
	for _, extension := range []string{".md", ".html"} {
		got := format(t, p, extension)
		for _, sentence := range sentences {
			if !strings.Contains(got, sentence) {
				t.Errorf("%s lacks %q; the Markdown is:\n%s", extension, sentence, p.Markdown())
			}
		}
	}
}

func TestSpeedPoints(t *testing.T) {
	threaded := Run{Verdict: trial.Passed, Detail: "not comparable: it started a thread or a process"}
	r := NewReport(Heading{Unit: Cost, Baseline: "a"}, named("a", "b", "c"), []Case{
		{Name: "=x", Points: 1, SpeedPoints: 5, Runs: []Run{passed(1000), passed(4000), failed(trial.WrongOutput, "")}},
		{Name: "y", Points: 1, SpeedPoints: 10, Runs: []Run{passed(300), threaded, passed(100)}},
		{Name: "z", Points: 2, Runs: []Run{passed(9), passed(1), passed(1)}},
	})
	expectSheet(t, r, "points,possible points,speed points,possible speed points,total points,figure: =x,figure: y",
		"4,4,8.33,15,12.33,1000,300", "4,4,1.25,15,5.25,4000,", "3,4,10.00,15,13.00,,100")
	expectText(t, Presentation{Report: r}, "12.33", "In 1 case under b, the run earns no speed points")

	const columns = "\ufeffcompiler,points,possible points,passed,geometric mean,'=x,y,z,compiler's target,figures' unit," +
		"figure: =x,figure: y,figure: z,speed points,possible speed points,total points,bounded mean,score"
	if got, _, _ := strings.Cut(format(t, Presentation{Report: r}, ".csv"), "\n"); got != columns {
		t.Errorf("the columns are %s", got)
	}
}

func TestABrokenCaseCountsForNobody(t *testing.T) {
	r := NewReport(Heading{Unit: Cost, Baseline: "a"}, named("a", "b"), []Case{
		{Name: "x", Points: 1, SpeedPoints: 2, Runs: []Run{passed(10), passed(20)}},
		{Name: "y", Points: 7, SpeedPoints: 7, Runs: []Run{failed(trial.CompileError, ""), failed(trial.BrokenCase, "y.out is a pointer")}},
	})
	expectSheet(t, r, "y,points,possible points,speed points,possible speed points,bounded mean,score",
		"broken case,1,1,2.00,2,1.000,100.0", "broken case,1,1,1.00,2,2.000,50.0")
	expectText(t, Presentation{Report: r}, "The case y is broken, and counts for no compiler: y.out is a pointer.", "of 1")

	before := figures("old", map[string][]uint64{"x": {10, 20}, "y": {5, 5}})
	p := Presentation{Report: r, Previous: &before, History: []Report{before}}
	if means := p.comparison().Means; means["a"] != 1 || means["b"] != 1 || p.history().Mean.Lines[0][1].ratio != 1 {
		t.Errorf("it moves the mean change, %v, or the history", means)
	}
}

func TestOneTeamCannotBreakACaseForTheOthers(t *testing.T) {
	r := NewReport(Heading{Unit: Cost, Baseline: "a"}, named("a", "b"), []Case{
		{Name: "x", Points: 3, Runs: []Run{passed(10), failed(trial.BrokenCase, "oops\nthe comparator was killed by SIGSEGV")}},
	})
	expectSheet(t, r, "x,points,possible points", "passed,3,3", "broken case,0,3")
	expectText(t, Presentation{Report: r}, "In 1 case under b, the run earns nothing, since the comparator was killed by SIGSEGV.")
}

func TestMustFailCasesEarnPointsAndLeaveTheScore(t *testing.T) {
	rejected := Judged(trial.Result{Verdict: trial.Passed, Detail: "x.sy:1: no\n"})
	day := func(second Run) Report {
		return NewReport(Heading{Unit: Cost, Baseline: "a"}, named("a", "b"), []Case{
			{Name: "bad", Points: 2, MustFail: true, Runs: []Run{rejected, second}},
			{Name: "x", Points: 1, Runs: []Run{passed(10), passed(20)}},
		})
	}
	good, bad := day(rejected), day(failed(trial.NotRejected, ""))
	expectSheet(t, bad, "bad,points,bounded mean,score", "passed,3,1.000,100.0", "not rejected,1,2.000,50.0")
	if got := rejected.Outcome(); got != "rejected" {
		t.Errorf("a rejection shows as %q", got)
	}
	stored := asBaseline(t, good)
	if got := worstOutcome(good, stored); got != Holds {
		t.Errorf("against its own baseline, the outcome is %d", got)
	}
	if _, err := bad.Costs(); err == nil || worstOutcome(bad, stored) != Fails {
		t.Error("an accepted program passes the gate, or becomes a baseline")
	}
}

func asBaseline(t *testing.T, r Report) Report {
	t.Helper()
	file, err := r.Costs()
	if err != nil {
		t.Fatal(err)
	}
	stored, err := load(t, string(file))
	if err != nil {
		t.Fatal(err)
	}
	return *stored
}

func worstOutcome(report, stored Report) Outcome {
	findings := Gate{Exact: true}.Check(report, stored)
	return findings[len(findings)-1].Outcome
}

func TestOutputForTheWrongMachineIsNoGrade(t *testing.T) {
	const advice = "this is assembly for riscv32: set its target"
	r := NewReport(Heading{Unit: Cost, Baseline: "a"}, named("a", "lost"), []Case{
		{Name: "leaf", Points: 1, SpeedPoints: 4, Runs: []Run{passed(10), passed(1)}},
		{Name: "x", Points: 1, Runs: []Run{passed(10), failed(trial.WrongMachine, advice)}},
	})
	expectSheet(t, r, "x,points,passed,figure: leaf,speed points,total points,bounded mean,score",
		"passed,2,2,10,4.00,6.00,1.000,100.0", "wrong machine,,,,,,,")
	expectText(t, Presentation{Report: r}, "lost is not graded: "+advice)
}
