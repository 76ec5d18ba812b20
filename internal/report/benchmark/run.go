// Package benchmark measures cases under several compilers, and presents the
// results as JSON, Markdown, CSV and a web page.
package benchmark

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/report/hotloop"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
)

// How much of a profile a run keeps.
const (
	keptFunctions    = 5
	keptBlocks       = 3
	keptInstructions = 80
)

// Run is one case under one compiler.
type Run struct {
	Verdict trial.Verdict `json:"verdict"`
	// Detail explains a failure, or why a run that passed has no figure, or warns of its figure.
	Detail string `json:"detail,omitempty"`
	// Figure is what is compared, in its compiler's unit. It is 0 unless the run passed and can be compared.
	Figure uint64 `json:"figure,omitempty"`
	// Ratio is Figure over that of the baseline's run, or 0 if either has none.
	Ratio float64 `json:"ratio,omitempty"`
	// Outlier says that Ratio is beyond the bound of the mean.
	Outlier bool `json:"outlier,omitempty"`
	// SpeedPoints is its share of the case's.
	SpeedPoints float64 `json:"speed_points,omitempty"`

	CodeSize  int        `json:"code_size,omitempty"`
	Whole     Total      `json:"whole,omitzero"`
	Timed     Total      `json:"timed,omitzero"`
	Functions []Function `json:"functions,omitempty"`
	Blocks    []Block    `json:"blocks,omitempty"`

	// Only a simulated run has these. They are within the figure.
	Seconds float64        `json:"seconds,omitempty"` // On the core's board.
	Causes  cycles.Causes  `json:"causes,omitzero"`
	Loops   []hotloop.Loop `json:"loops,omitempty"`
}

// Total is what a part of a run took: a cost, or cycles.
type Total struct {
	Instructions uint64 `json:"instructions"`
	Cost         uint64 `json:"cost,omitempty"`
	Cycles       uint64 `json:"cycles,omitempty"`
}

// Function is one of a run's costliest functions, without its callees.
type Function struct {
	Name    string `json:"name"`
	Cost    uint64 `json:"cost,omitempty"`
	Cycles  uint64 `json:"cycles,omitempty"`
	Runtime bool   `json:"runtime,omitempty"`
}

// Figure returns its part of the run's figure.
func (f Function) Figure() uint64 { return max(f.Cost, f.Cycles) }

// Block is one of a run's costliest basic blocks.
type Block struct {
	Function   string   `json:"function"`
	Label      string   `json:"label"`
	Executions uint64   `json:"executions"` // In the whole run.
	Cost       uint64   `json:"cost"`
	Assembly   []string `json:"assembly"`
}

// Failed reports whether the run has a verdict other than Passed.
func (r Run) Failed() bool { return r.Verdict != trial.Passed }

func newRun(result trial.Result) Run {
	return Run{Verdict: result.Verdict, Detail: strings.TrimSuffix(output.Excerpt([]byte(result.Detail)), "\n")}
}

// Judged returns a run that is a verdict alone: of a case that must fail, or of a program without counters.
func Judged(result trial.Result) Run {
	run := newRun(result)
	if !run.Failed() && run.Detail != "" {
		run.Detail = "rejected:\n" + run.Detail
	}
	return run
}

// Counted returns the run of a program that left its counters in folder.
func Counted(result trial.Result, folder, mapPath string, weights profile.Weights) Run {
	run := newRun(result)
	if run.Failed() {
		return run
	}
	report, err := weigh(folder, mapPath, weights)
	switch {
	case err != nil:
		run.Detail = "not counted: " + err.Error()
	case !report.Comparable:
		run.Detail = "not comparable: it started a thread or a process"
	default:
		run.summarize(report)
	}
	return run
}

func weigh(folder, mapPath string, weights profile.Weights) (*profile.Report, error) {
	text, err := os.ReadFile(mapPath)
	if err != nil {
		return nil, err
	}
	code, err := counters.ReadMap(text)
	if err != nil {
		return nil, err
	}
	tables, err := trial.ReadCounters(folder)
	if err != nil {
		return nil, err
	}
	return profile.Measure(code, tables, weights)
}

// summarize keeps the part that the contest scores, between the timers, if the program has one.
func (r *Run) summarize(report *profile.Report) {
	scored := func(whole, timed profile.Cost) uint64 {
		if report.Timed.Instructions > 0 {
			return timed.Cost
		}
		return whole.Cost
	}
	r.Figure, r.CodeSize = scored(report.Whole, report.Timed), report.CodeSize
	r.Whole = Total{Instructions: report.Whole.Instructions, Cost: report.Whole.Cost}
	r.Timed = Total{Instructions: report.Timed.Instructions, Cost: report.Timed.Cost}
	if r.Figure == 0 {
		r.Detail = "no cost: every instruction that it ran has the weight 0"
	}
	for _, function := range report.Functions {
		r.Functions = append(r.Functions, Function{Name: function.Name, Cost: scored(function.Whole, function.Timed), Runtime: function.Runtime})
	}
	for _, block := range report.Blocks {
		assembly := block.Assembly
		if omitted := len(assembly) - keptInstructions; omitted > 0 {
			assembly = append(assembly[:keptInstructions:keptInstructions], fmt.Sprintf("# and %d more", omitted))
		}
		r.Blocks = append(r.Blocks, Block{block.Function, block.Label, block.Executions, scored(block.Whole, block.Timed), assembly})
	}
	r.Functions = costliest(r.Functions, keptFunctions, Function.Figure)
	r.Blocks = costliest(r.Blocks, keptBlocks, func(block Block) uint64 { return block.Cost })
}

// Simulated returns the run of a program in the simulator. Its figure is the timed part, if it has one.
func Simulated(result trial.Result) Run {
	run := newRun(result)
	if run.Failed() {
		return run
	}
	report := result.Profile
	scored := func(spent cycles.Spent) cycles.Cost {
		if report.Timed.Cycles > 0 {
			return spent.Timed
		}
		return spent.Whole
	}
	run.Figure, run.Causes, run.CodeSize = scored(report.Spent).Cycles, scored(report.Spent).Causes, report.CodeSize
	if len(report.Lacks) > 0 {
		run.Detail = fmt.Sprintf("the program uses %s, which %s lacks: the real core would kill it", strings.Join(report.Lacks, " and "), report.Core)
	}
	run.Seconds = rounded(float64(run.Figure) / float64(report.Hertz))
	run.Whole = Total{Instructions: report.Whole.Instructions, Cycles: report.Whole.Cycles}
	run.Timed = Total{Instructions: report.Timed.Instructions, Cycles: report.Timed.Cycles}
	for _, function := range report.Functions {
		run.Functions = append(run.Functions, Function{Name: function.Name, Cycles: scored(function.Spent).Cycles, Runtime: function.Runtime})
	}
	run.Functions, run.Loops = costliest(run.Functions, keptFunctions, Function.Figure), hotloop.Hottest(report, scored)
	return run
}

func costliest[T any](items []T, count int, cost func(T) uint64) []T {
	items = slices.DeleteFunc(items, func(item T) bool { return cost(item) == 0 })
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(cost(b), cost(a)) })
	return items[:min(count, len(items))]
}

// Timed returns the run of a program on a board or under an emulator, whose figure is on the runtime's TOTAL line.
func Timed(result trial.Result) Run {
	run := newRun(result)
	if run.Failed() {
		return run
	}
	totals := regexp.MustCompile(`TOTAL: (\d{1,6})H-(\d{1,2})M-(\d{1,2})S-(\d{1,7})us`).FindAllSubmatch(result.Stderr, -1)
	if len(totals) > 0 {
		for i, microseconds := range []uint64{3600e6, 60e6, 1e6, 1} {
			count, _ := strconv.ParseUint(string(totals[len(totals)-1][i+1]), 10, 64) // A few digits.
			run.Figure += count * microseconds
		}
	}
	if run.Figure == 0 {
		run.Detail = "not timed: it must call starttime() and stoptime(), and the emulator must pass on stderr"
	}
	return run
}
