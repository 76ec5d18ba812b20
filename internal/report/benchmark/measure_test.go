package benchmark

import (
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// mixed has two compilers in cycles, one in cycles for a target of the user's, and two in emulated time.
func mixed(label string, time uint64) Report {
	compilers := []Compiler{
		{Name: "rv", Unit: Cycles}, {Name: "arm", Target: "aarch64", Unit: EmulatedTime, Baseline: "arm_gcc"}, {Name: "gcc", Unit: Cycles},
		{Name: "bare", Target: "//:bare", Unit: Cycles}, {Name: "arm_gcc", Target: "aarch64", Unit: EmulatedTime, Baseline: "arm_gcc"},
	}
	runs := []Run{simulated(0, "add a0", "add a1"), passed(3 * time), simulated(0, "add a0"), simulated(0, "div a0"), passed(time)}
	return NewReport(Heading{Name: "//:r", Label: label, Unit: Cycles, Core: "boom", Baseline: "gcc"}, compilers, []Case{{Name: "x", Points: 1, SpeedPoints: 6, Runs: runs}})
}

func TestNoRatioAcrossTargets(t *testing.T) {
	expectSheet(t, mixed("", 7), "compiler's target,figures' unit,figure: x,geometric mean,bounded mean,score,speed points",
		"riscv64,cycles,200,2.000,2.000,50.0,3.00",
		"aarch64,emulated microseconds,21,3.000,3.000,33.3,2.00",
		"riscv64,cycles,100,1.000,1.000,100.0,6.00",
		"//:bare,cycles,500,1.000,1.000,100.0,6.00",
		"aarch64,emulated microseconds,7,1.000,1.000,100.0,6.00")
	expectText(t, Presentation{Report: mixed("", 7)}, "emulated microseconds for aarch64", "to arm_gcc", "Emulated time is")
}

func TestAnUntimedTrackHasVerdictsAndNoSpeedPoints(t *testing.T) {
	r := mixed("", 0)
	if got := sheet(t, r, "x", "points", "figure: x", "speed points", "total points")[1]; got != "passed,1,,," {
		t.Errorf("the row has %s", got)
	}
	expectText(t, Presentation{Report: r}, "verdicts for aarch64", "bazel run adds the emulated time")

	missing := []Case{{Points: 1, SpeedPoints: 1, Runs: []Run{failed(trial.MissingCompiler, "")}}}
	expectSheet(t, NewReport(Heading{Unit: Cost}, []Compiler{{Unit: EmulatedTime}}, missing), "total points", "0.00")
}

func TestEmulatedTimeIsComparedWithNothingStored(t *testing.T) {
	before, now := mixed("old", 333), mixed("new", 5000)
	p := Presentation{Report: now, Previous: &before, History: []Report{before}}
	expectText(t, p, "since old: every figure is the same", "15,000")
	if page := format(t, p, ".html"); strings.Contains(page, "old, arm") || !strings.Contains(page, "old, rv: 200") {
		t.Error("the history has emulated time, or lacks the cycles")
	}
	stored := asBaseline(t, before)
	if len(stored.Compilers) != 3 || worstOutcome(now, stored) != Holds || worstOutcome(now, before) != Holds || worstOutcome(mixed("", 0), before) != Holds {
		t.Errorf("emulated time is held to %+v", stored.Compilers)
	}
	now.Cases[0].Runs[1] = failed(trial.Signal, "")
	if worstOutcome(now, stored) != Fails {
		t.Error("a failure under the emulator passes the gate")
	}
}

func TestACompilerThatChangesItsTargetIsNotComparedWithItself(t *testing.T) {
	day := func(label, target string, figure uint64) Report {
		compilers := []Compiler{{Name: "a"}, {Name: "b", Target: target}}
		return NewReport(Heading{Label: label, Unit: Microseconds, Baseline: "a"}, compilers, []Case{{Name: "x", Runs: []Run{passed(100), passed(figure)}}})
	}
	before, now := day("old", "armv7", 7771), day("new", "aarch64", 50)
	p := Presentation{Report: now, Previous: &before, History: []Report{before}}
	expectText(t, p, "old has b in microseconds for armv7 and this report in microseconds for aarch64, so its figures are not compared")
	if page := format(t, p, ".html"); strings.Contains(page, "7,771") || !strings.Contains(page, "old, a: 100") {
		t.Error("the page has the other target's figure, or lacks the history of the compiler that stayed")
	}
	if means := now.Compare(before).Means; len(means) != 1 || worstOutcome(now, before) != Outdated {
		t.Errorf("the means are %v", means)
	}
}

func TestPageKeepsTargetsApart(t *testing.T) {
	browse(t, Presentation{Report: mixed("", 7)}, `
  one("#cases a").click();
  seen.push(texts("#summary tr:nth-child(2) td"), texts("#cases th div"), texts("#cases tbody td"), texts("#scoreboard td:last-child"));
  seen.push(...all(".loops").map(section => [...section.querySelectorAll("h3, th")].map(e => e.textContent.split(": ")[0]).join("|")));
  seen.push(texts(".breakdown td:first-child"), all(".breakdown .causes div").map(bar => bar.style.width).join(" "));`,
		"arm|aarch64|emulated microseconds|arm_gcc|3.000|33.3||1|1|1|2.00|3.00|none",
		"cycles on boom|to gcc|emulated microseconds for aarch64|to arm_gcc|cycles on boom|cycles on boom for //:bare|emulated microseconds for aarch64",
		"x|200|2.000|||21|3.000|100|||500|||7", "passed +3.00|passed +2.00|passed +6.00|passed +6.00|passed +6.00",
		"Hot loops for riscv64|rv|gcc", "Hot loops for //:bare|bare", "rv|gcc|bare", "100% 50% 100%")
}
