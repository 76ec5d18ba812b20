package benchmark

import (
	"html"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// browse runs a probe that uses the page as a reader would, and checks what it puts in `seen`.
func browse(t *testing.T, p Presentation, probe string, want ...string) {
	t.Helper()
	script := `<script>addEventListener("load", () => {
  const seen = [], one = selector => document.querySelector(selector), all = selector => [...document.querySelectorAll(selector)];
  const box = element => element.getBoundingClientRect(), texts = selector => all(selector).map(e => e.textContent.trim()).join("|");
  try {` + probe + `} catch (error) { seen.push(error); }
  seen.push("images " + document.images.length, document.title);
  document.body.innerHTML = "<output></output>";
  document.body.firstChild.textContent = seen.join("\n");
});</script>`
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
		"file://" + tooltest.Write(t, t.TempDir(), "page.html", format(t, p, ".html")+script),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it.
	}
	document := tooltest.Run(t, "chromium", args...)
	seen := regexp.MustCompile(`(?s)<body><output>(.*)</output>`).FindStringSubmatch(document)
	if seen == nil {
		t.Fatalf("the probe did not finish:\n%s", document)
	}
	if difference := cmp.Diff(append(want, "images 0", p.Name), strings.Split(html.UnescapeString(seen[1]), "\n")); difference != "" {
		t.Errorf("(-want +got):\n%s", difference)
	}
}

func TestPageInABrowser(t *testing.T) {
	browse(t, Presentation{Report: sampleReport()}, `
  const table = one("#cases");
  for (const column of [1, 1, 2]) {
    table.tHead.rows[0].cells[column].querySelector("button").click();
    seen.push([...table.tBodies[0].rows].map(row => row.cells[0].textContent.slice(0, 2)).join(" "));
  }
  seen.push("bar " + (box(one("#cases .better")).width / box(one("#cases .chart")).width).toFixed(2));
  one("#cases a").click();
  const [left, right] = all("details[open] section").map(box);
  seen.push("side by side " + (left.top === right.top && left.right <= right.left));
  seen.push(one("details[open] pre").textContent.trim().replace(/\s+/, " "), texts("#scoreboard .failed"));
  one("#scoreboard .failed a").click();
  seen.push(texts("details[open] :target pre"), one("#summary td:last-child").textContent);`,
		"性能 a| wr 00", "a| 性能 wr 00", "a| 性能 wr 00", "bar 0.95", "side by side true",
		".L1: </pre>"+markup, "wrong output", markup, "wrong output 1")
}

func TestBarsScaleToTheFilteredCases(t *testing.T) {
	report := figures("", map[string][]uint64{"Five": {100, 95}, "folded": {36, 1e6}, "ten": {10000, 9025}, "wrong": {1, 0}})
	browse(t, Presentation{Report: report}, `
  const look = () => seen.push(all("#cases tbody tr").filter(row => row.checkVisibility()).map(row => {
    const [chart, bar] = row.querySelectorAll(".chart, .chart span");
    return row.cells[0].textContent + " " + (bar ? box(bar).width / box(chart).width : 0).toFixed(2);
  }).join(", ") + "; " + texts("#shown") + "; " + all(".case, #scoreboard th").filter(e => e.checkVisibility()).length);
  const set = (selector, value, event) => { one(selector).value = value; one(selector).dispatchEvent(new Event(event)); look(); };
  look();
  set("#filter", "fiv WRO", "input");
  set("#kind", "failing", "change");
  one("#filter").value = "";
  set("#kind", "outlier", "change");`,
		"Five 0.25, folded 0.50, ten 0.50, wrong 0.00; 4 of 4; 10", "Five 0.95, wrong 0.00; 2 of 4; 6", "wrong 0.00; 1 of 4; 4", "folded 0.95; 1 of 4; 4")
}

// simulated returns the run of one loop at an address. Each instruction issues in 100 cycles, and a division takes 400 more.
func simulated(address uint64, code ...string) Run {
	loop := cycles.Loop{Function: markup, Depth: 1, Iterations: 100}
	for i, text := range code {
		cost := cycles.Cost{Instructions: 100, Cycles: 100, Causes: cycles.Causes{cycles.Issue: 100}}
		if strings.HasPrefix(text, "div") {
			cost.Add(cycles.Cost{Cycles: 400, Causes: cycles.Causes{cycles.Divide: 400}})
		}
		loop.Code = append(loop.Code, cycles.Instruction{Address: address + 4*uint64(i), Text: text, Spent: cycles.Spent{Whole: cost}})
		loop.Whole.Add(cost)
	}
	return Simulated(trial.Result{Verdict: trial.Passed, Profile: &cycles.Profile{Hertz: 1000, Spent: loop.Spent, Loops: []cycles.Loop{loop}}})
}

func TestPageShowsTheCauseOfARegression(t *testing.T) {
	day := func(label string, run Run) Report {
		theirs := simulated(0x500, "lw t0, 0(t1)", "sraiw t0, t0, 1", "addi t1, t1, 4", "xor "+markup, "bltu t1, t2, 0x500")
		return NewReport(Heading{Name: "//:r", Label: label, Unit: Cycles, Core: "boom", Baseline: "gcc"}, named("mine", "gcc"), []Case{{Name: "x", Runs: []Run{run, theirs}}})
	}
	old := day(markup, simulated(0x100, "lw a0, 0(a1)", "sraiw a0, a0, 1", "addi a1, a1, 4", "bne a1, a2, 0x100"))
	before, err := load(t, format(t, Presentation{Report: old}, ".json"))
	if err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff(old, *before); difference != "" {
		t.Fatalf("storing changed the report:\n%s", difference)
	}
	now := day("new", simulated(0x200, "lw a0, 0(a1)", "divw a0, a0, a3", "addi a1, a1, 8", "bne a1, a2, 0x200"))
	history := []Report{*before, day("bad", Run{Verdict: trial.Signal})}
	browse(t, Presentation{Report: now, Previous: before, History: history}, `
  seen.push(texts("#verdict b"), texts("#changes tbody td"));
  one("#changes a").click();
  seen.push(...all(".change tbody tr").map(row => [...row.cells].map(cell => cell.textContent.trim()).filter(Boolean).join("|")));
  seen.push(texts(".change td.alone"), texts(".change td.operands"), texts(".loops:not(.change) td.alone"));
  seen.push("colors " + new Set(all(".change td.text").map(cell => getComputedStyle(cell).backgroundColor)).size);
  const [left, right] = all(".change td.alone").map(box);
  seen.push("side by side " + (left.width > 0 && left.top === right.top && left.right <= right.left));
  const full = box(all(".breakdown .stack")[1]).width;
  seen.push(all(".breakdown .stack i").map(part => part.className + " " + (box(part).width / full).toFixed(2)).join(", "));
  seen.push(texts("#mean-history g:first-of-type title"), texts(".charts g:first-of-type title"));
  const [first, failed, last] = all("#mean-history g:first-of-type circle").map(point => box(point).top);
  seen.push("worse is higher " + (failed < last && last < first));`,
		"Slower", "x|mine|400|800|+100.00%|dividing +100.00%",
		"L1:|lw a0, 0(a1)|100|L1:|lw a0, 0(a1)|100",
		"sraiw a0, a0, 1|100|divw a0, a0, a3|500|dividing|+100.00%",
		"addi a1, a1, 4|100|addi a1, a1, 8|100",
		"bne a1, a2, L1|100|bne a1, a2, L1|100",
		"sraiw a0, a0, 1|divw a0, a0, a3", "addi a1, a1, 4|addi a1, a1, 8", "divw a0, a0, a3|sraiw t0, t0, 1|xor "+markup,
		"colors 4", "side by side true", "issue 0.50, issue 0.50, divide 0.50, issue 0.63",
		markup+", mine: -50.00%|bad, mine: +300.00%, with 1 failure|new, mine: 0%",
		markup+", mine: 400|bad, mine: signal|new, mine: 800", "worse is higher true")
}
