package benchmark

import (
	"html"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const markup = `<img src=x onerror="document.title='markup ran'">`

func sampleReport() Report {
	passed := func(figure uint64) Run { return Run{Verdict: trial.Passed, Figure: figure} }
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
	return NewReport("//:sample", Cost, []string{"=1+1", "gcc"}, "gcc", []Case{
		{Name: "a|" + markup, Points: 1, Runs: []Run{profiled, passed(4000)}},
		{Name: "wrong", Points: 1, Runs: []Run{Counted(trial.Result{Verdict: trial.WrongOutput, Detail: markup}, "", "", nil), passed(10)}},
		{Name: "性能/排序", Points: 5, Runs: []Run{passed(200), passed(200)}},
		{Name: "007", Points: 1, Runs: []Run{Counted(trial.Result{Verdict: trial.Passed}, "", "", nil), passed(30)}},
	})
}

// The JSON file is version 1 for good: a field may be added to it, and nothing else may change.
func TestFormats(t *testing.T) {
	report := sampleReport()
	for name, format := range report.Formats() {
		got, err := format()
		if err != nil {
			t.Fatal(err)
		}
		if name == ".html" {
			continue
		}
		want := tooltest.Read(t, "testdata/version1"+name)
		if name == ".md" { // Its padding is no part of the format. A Chinese character fills two columns.
			want = strings.Replace(want, "性能/排序    ", "性能/排序", 1)
		}
		if difference := cmp.Diff(want, string(got)); difference != "" {
			t.Errorf("%s (-want +got):\n%s", name, difference)
		}
	}
	read, err := ReadReport([]byte(tooltest.Read(t, "testdata/version1.json")))
	if difference := cmp.Diff(report, read); err != nil || difference != "" {
		t.Errorf("reading version 1: %v\n%s", err, difference)
	}
	if _, err := ReadReport([]byte(`{"version": 2}`)); err == nil {
		t.Error("a later version was read")
	}
	if _, err := ReadReport([]byte(`{"version": 1, "compilers": [{}], "cases": [{}]}`)); err == nil {
		t.Error("a case that lacks a run was read")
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

func TestCompare(t *testing.T) {
	costing := func(figure uint64) Report {
		return NewReport("", Cost, []string{"sysy"}, "sysy", []Case{{Name: "a", Runs: []Run{{Verdict: trial.Passed, Figure: figure}}}})
	}
	file, err := costing(1000).Costs()
	if err != nil {
		t.Fatal(err)
	}
	for figure, want := range map[uint64][3]int{1000: {}, 1020: {}, 1021: {1, 0, 0}, 979: {0, 1, 0}, 0: {0, 0, 1}} {
		got, err := costing(figure).Compare(append([]byte("\ufeff"), file...), 2)
		if err != nil || [3]int{len(got.Costlier), len(got.Cheaper), len(got.Failed)} != want || got.Added != nil || got.Vanished != nil {
			t.Errorf("at %d: %q, %v", figure, got, err)
		}
	}
	got, err := costing(1).Compare([]byte(`{"version": 1, "costs": {"sysy": {"b": 1}, "gcc": {"a": 1}}}`), 2)
	if difference := cmp.Diff(Comparison{Added: []string{"a under sysy"}, Vanished: []string{"a under gcc", "b under sysy"}}, got); difference != "" {
		t.Error(difference, err)
	}
	if _, err := sampleReport().Costs(); err == nil {
		t.Error("a report with failures became a baseline")
	}
}

// The probe uses the page as a reader would, and replaces it with what it saw.
const probe = `<script>
addEventListener("load", () => {
  const seen = [], table = document.getElementById("cases");
  const order = () => [...table.tBodies[0].rows].map(row => row.cells[0].textContent.slice(0, 2)).join(" ");
  for (const column of [1, 1, 2]) {
    table.tHead.rows[0].cells[column].querySelector("button").click();
    seen.push(order());
  }
  const [chart, bar] = [".chart", ".chart .better"].map(name => table.querySelector(name).getBoundingClientRect());
  seen.push("bar " + bar.width / chart.width);
  table.querySelector("a").click();
  const [left, right] = [...document.querySelectorAll("details[open] section")].map(run => run.getBoundingClientRect());
  seen.push("side by side " + (left.top === right.top && left.right <= right.left));
  seen.push(document.querySelector("details[open] pre").textContent.trim().replace(/\s+/, " "));
  seen.push("images " + document.images.length, document.title, document.querySelector("#scoreboard .failed").textContent);
  document.querySelector("#scoreboard .failed a").click();
  seen.push(document.querySelector("details[open] :target pre").textContent, document.querySelector("#summary td.words").textContent);
  document.body.innerHTML = "<output></output>";
  document.body.firstChild.textContent = seen.join("\n");
});
</script>`

func TestPageInABrowser(t *testing.T) {
	page, err := sampleReport().html()
	if err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
		"file://" + tooltest.Write(t, t.TempDir(), "page.html", string(page)+probe),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it.
	}
	document := tooltest.Run(t, "chromium", args...)
	seen := regexp.MustCompile(`(?s)<body><output>(.*)</output>`).FindStringSubmatch(document)
	if seen == nil {
		t.Fatalf("the probe did not finish:\n%s", document)
	}
	want := []string{
		"性能 a| wr 00", "a| 性能 wr 00", "a| 性能 wr 00", "bar 0.5", "side by side true",
		".L1: </pre>" + markup, "images 0", "//:sample", "wrong output", markup, "wrong output 1",
	}
	if difference := cmp.Diff(want, strings.Split(html.UnescapeString(seen[1]), "\n")); difference != "" {
		t.Errorf("(-want +got):\n%s", difference)
	}
}
