package benchmark

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const markup = `<img src=x onerror="document.title='markup ran'">`

func sampleReport() Report {
	var profiled Run
	profiled.Verdict = trial.Passed
	profiled.summarize(&profile.Report{
		CodeSize: 64, Whole: profile.Cost{Instructions: 900, Cost: 1500}, Timed: profile.Cost{Instructions: 600, Cost: 1000},
		Functions: []profile.FunctionCost{
			{Name: "read_input", Whole: profile.Cost{Cost: 500}},
			{Name: markup, Whole: profile.Cost{Cost: 1000}, Timed: profile.Cost{Cost: 1000}},
		},
		Blocks: []profile.BlockCost{{Function: "main", Label: ".L1", Executions: 500, Timed: profile.Cost{Cost: 1000}, Assembly: []string{"</pre>" + markup}}},
	})
	return NewReport(Heading{Name: "//:sample", Unit: Cost, Baseline: "gcc"}, named("=1+1", "gcc"), []Case{
		{Name: "a|" + markup, Points: 1, Runs: []Run{profiled, passed(4000)}},
		{Name: "wrong", Points: 1, Runs: []Run{Counted(trial.Result{Verdict: trial.WrongOutput, Detail: markup}, "", "", nil), passed(10)}},
		{Name: "性能/排序", Points: 5, Runs: []Run{passed(200), passed(200)}},
		{Name: "007", Points: 1, Runs: []Run{{Verdict: trial.Passed, Detail: "not counted: only code that the built-in assembler and linker handle can be"}, passed(30)}},
	})
}

func named(names ...string) (compilers []Compiler) {
	for _, name := range names {
		compilers = append(compilers, Compiler{Name: name})
	}
	return compilers
}

func passed(figure uint64) Run { return Run{Verdict: trial.Passed, Figure: figure} }

// figures returns a report of the compilers "a", "b" and so on, and of cases by name. A figure of 0 is a wrong output.
func figures(label string, cases map[string][]uint64) Report {
	var list []Case
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		c := Case{Name: name, Points: 1}
		for _, figure := range cases[name] {
			run := passed(figure)
			if figure == 0 {
				run.Verdict = trial.WrongOutput
			}
			c.Runs = append(c.Runs, run)
		}
		list = append(list, c)
	}
	return NewReport(Heading{Name: "//:r", Label: label, Unit: Cost, Baseline: "a"}, named("a", "b", "c")[:len(list[0].Runs)], list)
}

func format(t *testing.T, p Presentation, extension string) string {
	t.Helper()
	content, err := p.Formats()[extension]()
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func load(t *testing.T, content string) (*Report, error) {
	return Load(tooltest.Write(t, t.TempDir(), "stored.json", content))
}

// Version 1 is for good: a field or a column after the verdicts may be added to it, and nothing else may change.
func TestFormats(t *testing.T) {
	sample := Presentation{Report: sampleReport()}
	for extension, added := range map[string]string{".json": `,\n +"(bounded_mean|score|target)": [\w."]+`, ".csv": `(?m),(compiler's target|riscv64),.*$`} {
		got := regexp.MustCompile(added).ReplaceAllString(format(t, sample, extension), "")
		if difference := cmp.Diff(tooltest.Read(t, "testdata/version1"+extension), got); difference != "" {
			t.Errorf("%s (-want +got):\n%s", extension, difference)
		}
	}
	// Its padding is no part of the format. A Chinese character fills two columns.
	table, _, _ := strings.Cut(strings.Replace(tooltest.Read(t, "testdata/version1.md"), "性能/排序    ", "性能/排序", 1), "\n\n")
	if got := format(t, sample, ".md"); !strings.HasPrefix(got, "**Failures**: 7 of 8 runs passed. This is //:sample.\n\n"+table) {
		t.Errorf("the Markdown is:\n%s", got)
	}
	read, err := Load("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff(sample.Report, *read, cmpopts.IgnoreFields(Report{}, "Label"), cmpopts.IgnoreFields(Compiler{}, "BoundedMean", "Score")); difference != "" {
		t.Errorf("reading version 1:\n%s", difference)
	}
	sample.Previous = read
	if got := format(t, sample, ".md"); !strings.HasPrefix(got, "**Unchanged** since version1.json: 1 run still fails.") {
		t.Errorf("against version 1, the Markdown is:\n%s", got)
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	for content, want := range map[string]string{
		`{"version": 2, "cases": 1}`:                       "of version 2",
		`{"version": 1, "compilers": [{}], "cases": [{}]}`: "0 runs for 1 compilers",
		`{"version": 1, "core": "boom", "hertz": 5}`:       "neither compilers nor costs",
		"{\n\n<<<<<<< HEAD\n":                              "stored.json:3: ",
		"{":                                                "stored.json:1: ",
		"[]":                                               "no report of a benchmark",
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", content, err, want)
		}
	}
	for _, content := range []string{"", "\ufeff\r\n", "{}", `{"version": 1, "costs": {}}`} {
		if report, err := load(t, content); report != nil || err != nil {
			t.Errorf("%q gives %v, %v", content, report, err)
		}
	}
}

func TestOneOutlierDoesNotSwampTheMean(t *testing.T) {
	report := figures("", map[string][]uint64{"folded": {36, 7_290_000}, "plain": {1000, 500}})
	want := Compiler{Name: "b", Target: "riscv64", Passed: 2, Points: 2, Compared: 2, GeometricMean: 318.2, BoundedMean: 1.4142, Outliers: 1, Score: 0.22222}
	if difference := cmp.Diff(want, report.Compilers[1]); difference != "" || report.Compilers[0].Score != 70.711 {
		t.Error(difference, report.Compilers[0])
	}
	if got := format(t, Presentation{Report: report}, ".md"); !strings.Contains(got, "202500.000 † |") || !strings.Contains(got, "1.414 † |   0.2 |") {
		t.Errorf("the Markdown is:\n%s", got)
	}
}

func TestTheScoreIsAGeometricMean(t *testing.T) {
	report := figures("", map[string][]uint64{"x": {100, 400, 0}, "y": {100, 100, 100}})
	for i, want := range []float64{100, 50, 0} {
		if got := report.Compilers[i]; got.Score != want {
			t.Errorf("%s scores %v, want %v", got.Name, got.Score, want)
		}
	}
}

func TestHistoryRefusesAReportCutToNothing(t *testing.T) {
	_, err := LoadHistory([]string{"testdata/version1.json", tooltest.Write(t, t.TempDir(), "2.json", "")})
	if err == nil || !strings.Contains(err.Error(), "2.json: ") {
		t.Errorf("got %v", err)
	}
}

func TestAnExtensionThatTheCoreLacksIsPointedOut(t *testing.T) {
	simulation := &cycles.Profile{Core: "boom", Hertz: 1, Lacks: []string{"Zba"}, Spent: cycles.Spent{Whole: cycles.Cost{Cycles: 9}}}
	run := Simulated(trial.Result{Verdict: trial.Passed, Profile: simulation})
	p := Presentation{Report: NewReport(Heading{Baseline: "a"}, named("a"), []Case{{Runs: []Run{run}}})}
	for _, extension := range []string{".md", ".html"} {
		if !strings.Contains(format(t, p, extension), "In 1 case under a, the program uses Zba, which boom lacks") {
			t.Errorf("%s has no warning", extension)
		}
	}
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	if got, want := markdownText("__init__ a_b _c_\n# [x](y) <b>|*"), `\_\_init__ a_b \_c_ # \[x](y) &lt;b>\|\*`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSmallFiguresAreNotBlank(t *testing.T) {
	for ratio, want := range map[float64]string{0: "-", 12.3456: "12.346", 0.0123: "0.012", 0.00123: "0.0012", 0.0000456: "0.000046"} {
		if got := ratioText(ratio); got != want {
			t.Errorf("%v shows as %s, want %s", ratio, got, want)
		}
	}
	weightless := Run{Verdict: trial.Passed}
	weightless.summarize(&profile.Report{Whole: profile.Cost{Instructions: 9}})
	if got := weightless.Outcome(); got != "no cost" {
		t.Errorf("a run whose instructions weigh nothing shows as %q", got)
	}
}

func TestNamesStayTextInASpreadsheet(t *testing.T) {
	for name, marked := range map[string]bool{
		"=A1": true, "+x": true, "-x": true, "@x": true, "\t=x": true, "007": true, "1e5": true, "1-2": true, "mar1": true, "TRUE": true,
		"00_main": false, "matrix1": false, "张": false,
	} {
		if got := asText(name); (got != name) != marked {
			t.Errorf("asText(%q) = %q", name, got)
		}
	}
}

func TestTimed(t *testing.T) {
	stderr := []byte("Timer@0001-0002: 0H-0M-9S-0us\nTOTAL: 1H-2M-3S-4us\n")
	if got := Timed(trial.Result{Verdict: trial.Passed, Stderr: stderr}).Figure; got != 3723000004 {
		t.Errorf("the figure is %d", got)
	}
	if got := Timed(trial.Result{Verdict: trial.WrongOutput, Stderr: stderr}).Outcome(); got != "wrong output" {
		t.Errorf("a wrong result shows as %q", got)
	}
	if got := Timed(trial.Result{Verdict: trial.Passed}).Outcome(); got != "not timed" {
		t.Errorf("a run with no timers shows as %q", got)
	}
}
